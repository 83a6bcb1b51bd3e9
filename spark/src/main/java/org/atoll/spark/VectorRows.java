package org.atoll.spark;

import java.util.Iterator;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.RowSource;
import org.atoll.trainer.model.Family;
import org.jspecify.annotations.Nullable;

/**
 * Rows of a label, a vector, and perhaps a weight and an offset, read where Spark stores them. Element 0 of a vector
 * has index 1, as Spark's own reader of LIBSVM files has it. Rows of weight 0 are left out.
 */
final class VectorRows implements RowSource {
    private static final int LABEL = 0;
    private static final int FEATURES = 1;
    private static final int WEIGHT = 2;
    private static final int OFFSET = 3;

    // The fields of a stored vector. A dense one has only the last.
    private static final int VECTOR_SIZE = 1;
    private static final int VECTOR_INDICES = 2;
    private static final int VECTOR_VALUES = 3;
    private static final int VECTOR_FIELDS = 4;

    private final Iterator<InternalRow> rows;
    private final @Nullable Family family;
    private int[] indices = {};
    private double[] values = {};
    private int size;
    private double label;
    private double weight;
    private double offset;
    private Extremes extremes = Extremes.NONE;

    /** The least and the greatest of some rows' vector sizes and weights. */
    record Extremes(int shortest, int longest, double lightest, double heaviest) {
        static final Extremes NONE = new Extremes(Integer.MAX_VALUE, 0, Double.MAX_VALUE, 0);

        boolean include(int size, double weight) {
            return shortest <= size && size <= longest && lightest <= weight && weight <= heaviest;
        }

        Extremes and(Extremes other) {
            return new Extremes(
                    Math.min(shortest, other.shortest),
                    Math.max(longest, other.longest),
                    Math.min(lightest, other.lightest),
                    Math.max(heaviest, other.heaviest));
        }
    }

    /** Takes the family of a regression. */
    VectorRows(Iterator<InternalRow> rows, @Nullable Family family) {
        this.rows = rows;
        this.family = family;
    }

    @Override
    public boolean next() {
        while (rows.hasNext()) {
            InternalRow row = rows.next();
            weight = row.numFields() > WEIGHT ? number(row, WEIGHT, "weight") : 1;
            if (weight < 0) {
                throw new BadInputException("A row has the weight " + weight + ", and none may be below 0.");
            } else if (weight > 0) {
                read(row);
                return true;
            }
        }
        return false;
    }

    Extremes extremes() {
        return extremes;
    }

    @Override
    public double label() {
        return label;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public int[] indices() {
        return indices;
    }

    @Override
    public double[] values() {
        return values;
    }

    /** Returns the row's own, which {@link GroupInput} scales once the heaviest is known. */
    @Override
    public double weight() {
        return weight;
    }

    @Override
    public double offset() {
        return offset;
    }

    @Override
    public void close() {}

    private void read(InternalRow row) {
        // Adding zero makes -0 the same class as 0.
        label = number(row, LABEL, "label") + 0.0;
        offset = row.numFields() > OFFSET ? number(row, OFFSET, "offset") : 0;
        if (family != null) {
            Optional<String> objection = family.objectionToLabel(label).or(() -> family.objectionToOffset(offset));
            if (objection.isPresent()) {
                throw new BadInputException("A row has the label " + label + ": " + objection.get() + ".");
            }
        }
        if (row.isNullAt(FEATURES)) {
            throw new BadInputException("A row's features are null. Remove such rows, or fill them in.");
        }
        InternalRow vector = row.getStruct(FEATURES, VECTOR_FIELDS);
        ArrayData stored = vector.getArray(VECTOR_VALUES);
        ArrayData places = vector.isNullAt(VECTOR_INDICES) ? null : vector.getArray(VECTOR_INDICES);
        size = stored.numElements();
        if (size > values.length) {
            indices = new int[size];
            values = new double[size];
        }
        for (int i = 0; i < size; i++) {
            indices[i] = 1 + (places == null ? i : places.getInt(i));
            values[i] = stored.getDouble(i);
            if (!Double.isFinite(values[i])) {
                throw new BadInputException("Element " + (indices[i] - 1) + " of a row's features is " + values[i]
                        + ". Remove such rows, or fill the value in, as Imputer does.");
            }
        }
        int length = places == null ? size : vector.getInt(VECTOR_SIZE);
        if (!extremes.include(length, weight)) {
            extremes = extremes.and(new Extremes(length, length, weight, weight));
        }
    }

    private static double number(InternalRow row, int field, String name) {
        if (row.isNullAt(field) || !Double.isFinite(row.getDouble(field))) {
            throw new BadInputException("A row's " + name + " is "
                    + (row.isNullAt(field) ? "null" : row.getDouble(field)) + ". Remove such rows, or fill it in.");
        }
        return row.getDouble(field);
    }
}
