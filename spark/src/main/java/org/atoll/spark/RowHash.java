package org.atoll.spark;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.apache.spark.SparkEnv;
import org.apache.spark.serializer.SerializerInstance;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.jspecify.annotations.Nullable;
import scala.Product;
import scala.reflect.ClassTag$;

/**
 * Hashes a row by its contents, alike in every process. The hashes of a partition's rows are added up, since a shuffle
 * gives them in any order. For one thread.
 */
final class RowHash {
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    private @Nullable SerializerInstance serializer;

    long of(@Nullable Object value) {
        long hash = (unmixed(value) + 1) * MULTIPLIER;
        hash = (hash ^ (hash >>> 32)) * MULTIPLIER;
        return hash ^ (hash >>> 29);
    }

    private long unmixed(@Nullable Object value) {
        if (value == null) {
            return -1;
        } else if (value instanceof UnsafeRow row) {
            // Its own hashCode is slower, and has only 32 bits.
            return XXH64.hashUnsafeBytes(row.getBaseObject(), row.getBaseOffset(), row.getSizeInBytes(), 0);
        } else if (value instanceof InternalRow
                || value instanceof String
                || value instanceof Number
                || value instanceof Boolean) {
            return value.hashCode();
        } else if (value instanceof double[] numbers) {
            return Arrays.hashCode(numbers);
        } else if (value.getClass().isArray()) {
            return ofParts(Array.getLength(value), i -> Array.get(value, i));
        } else if (value instanceof Row row) {
            return ofParts(row.size(), row::get);
        } else if (value instanceof Product tuple && !(value instanceof scala.collection.Iterable<?>)) {
            return ofParts(tuple.productArity(), tuple::productElement);
        }
        // Any other hashCode may be that of an address, or of only a part.
        serializer = serializer == null ? SparkEnv.get().serializer().newInstance() : serializer;
        ByteBuffer bytes = serializer.serialize(value, ClassTag$.MODULE$.Object());
        return bytes.hashCode();
    }

    private long ofParts(int count, IntFunction<@Nullable Object> part) {
        long hash = count;
        for (int i = 0; i < count; i++) {
            hash = hash * MULTIPLIER + of(part.apply(i));
        }
        return hash;
    }
}
