package org.atoll.trainer.table;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.JulianFields;
import java.util.Locale;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.atoll.trainer.model.Numbers;
import org.jspecify.annotations.Nullable;

/**
 * One row group's cells of a flat Parquet column, as text. Dates and times are ISO-8601. Stored models have these texts
 * as levels, so their digits and offsets must stay as they are.
 */
final class ParquetColumn {
    private static final DateTimeFormatter INT96 = timestampFormat(9, false);

    private final ColumnReader values;
    private final Supplier<String> format;
    private final DoubleSupplier number;
    private final int definedLevel;
    private long position;
    private @Nullable String text;

    /** Takes the number in the row group of the first of the values. */
    ParquetColumn(ColumnReader values, long firstRow) {
        this.values = values;
        position = firstRow;
        definedLevel = values.getDescriptor().getMaxDefinitionLevel();
        number = number(values);
        format = format(values);
    }

    /** Returns the cell of a row, counted from the group's first, or nothing for a null. Rows cannot go back. */
    String text(long row) {
        moveTo(row);
        if (text == null) {
            text = hasValue() ? format.get() : "";
        }
        return text;
    }

    /** Returns the number that a cell's text would spell, if the cell is stored as one, and otherwise NaN. */
    double number(long row) {
        moveTo(row);
        double value = hasValue() ? number.getAsDouble() : Double.NaN;
        return Double.isFinite(value) ? value + 0.0 : Double.NaN;
    }

    private void moveTo(long row) {
        for (; position < row; position++) {
            if (hasValue()) {
                values.skip();
            }
            values.consume();
            text = null;
        }
    }

    private boolean hasValue() {
        return values.getCurrentDefinitionLevel() == definedLevel;
    }

    private static DoubleSupplier number(ColumnReader values) {
        PrimitiveType type = values.getDescriptor().getPrimitiveType();
        LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
        if (meaning != null && !(meaning instanceof IntLogicalTypeAnnotation whole && whole.isSigned())) {
            return () -> Double.NaN;
        }
        return switch (type.getPrimitiveTypeName()) {
            case DOUBLE -> values::getDouble;
            case FLOAT -> () -> widen(values.getFloat());
            case INT32 -> values::getInteger;
            case INT64 -> () -> (double) values.getLong();
            default -> () -> Double.NaN;
        };
    }

    /** A {@code float} has the digits that a text file would give it. */
    private static double widen(float value) {
        return JavaDoubleParser.parseDouble(NumberOutput.toString(value, true));
    }

    private static Supplier<String> format(ColumnReader values) {
        PrimitiveType type = values.getDescriptor().getPrimitiveType();
        LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
        // The library's own text for these two drops the sign of a year.
        if (meaning instanceof DateLogicalTypeAnnotation) {
            return () -> LocalDate.ofEpochDay(values.getInteger()).toString();
        } else if (meaning instanceof TimestampLogicalTypeAnnotation timestamp) {
            return switch (timestamp.getUnit()) {
                case MILLIS -> timestamps(values, ChronoUnit.MILLIS, timestampFormat(3, timestamp.isAdjustedToUTC()));
                case MICROS -> timestamps(values, ChronoUnit.MICROS, timestampFormat(6, timestamp.isAdjustedToUTC()));
                case NANOS -> timestamps(values, ChronoUnit.NANOS, timestampFormat(9, timestamp.isAdjustedToUTC()));
            };
        }
        return switch (type.getPrimitiveTypeName()) {
            case DOUBLE -> () -> Numbers.text(values.getDouble());
            case FLOAT -> () -> Numbers.text(widen(values.getFloat()));
            case BOOLEAN -> () -> Boolean.toString(values.getBoolean());
            case INT32 -> () -> type.stringifier().stringify(values.getInteger());
            case INT64 -> () -> type.stringifier().stringify(values.getLong());
            case INT96 -> () -> int96(values.getBinary());
            case BINARY, FIXED_LEN_BYTE_ARRAY ->
                meaning == null
                        ? () -> values.getBinary().toStringUsingUTF8()
                        : () -> type.stringifier().stringify(values.getBinary());
        };
    }

    private static Supplier<String> timestamps(ColumnReader values, ChronoUnit unit, DateTimeFormatter format) {
        return () -> format.format(Instant.EPOCH.plus(values.getLong(), unit));
    }

    private static DateTimeFormatter timestampFormat(int digits, boolean withOffset) {
        String pattern = "uuuu-MM-dd'T'HH:mm:ss." + "S".repeat(digits) + (withOffset ? "Z" : "");
        return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).withZone(ZoneOffset.UTC);
    }

    /** The timestamp of Spark, Hive and Impala: the nanoseconds since midnight, and then the Julian day. */
    private static String int96(Binary value) {
        ByteBuffer bytes = ByteBuffer.wrap(value.getBytes()).order(ByteOrder.LITTLE_ENDIAN);
        long nanos = bytes.getLong();
        LocalDate day = LocalDate.EPOCH.with(JulianFields.JULIAN_DAY, bytes.getInt());
        return INT96.format(day.atStartOfDay().plusNanos(nanos));
    }
}
