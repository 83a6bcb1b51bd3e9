package org.atoll.spark;

import java.util.List;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;

/** Checks and extends a stage's columns. An empty name stands for no column. */
final class Schemas {
    private Schemas() {}

    /** Returns the column of exactly this name, even if that has a dot. */
    static Column column(String name) {
        return functions.col("`" + name.replace("`", "``") + "`");
    }

    static void requireVectors(StructType schema, String name) {
        if (!schema.apply(name).dataType().equals(SQLDataTypes.VectorType())) {
            throw wrongType(schema, name, "vectors, as VectorAssembler makes them");
        }
    }

    static void requireNumbers(StructType schema, String... names) {
        for (String name : names) {
            DataType type = name.isEmpty() ? null : schema.apply(name).dataType();
            if (type != null && !(type instanceof NumericType || type instanceof BooleanType)) {
                throw wrongType(schema, name, "numbers, which StringIndexer makes of classes");
            }
        }
    }

    static StructType add(StructType schema, String name, DataType type) {
        if (List.of(schema.fieldNames()).contains(name)) {
            throw new IllegalArgumentException("There is a column " + name + " already");
        }
        return name.isEmpty() ? schema : schema.add(name, type);
    }

    private static IllegalArgumentException wrongType(StructType schema, String name, String wanted) {
        return new IllegalArgumentException("The column " + name + " has the type "
                + schema.apply(name).dataType().simpleString() + ", and must have " + wanted);
    }
}
