package org.atoll.trainer.passes;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Query} with its large parts out of band, so that vectors can be sent as plain arrays, and the columns only
 * to those who lack them. Nothing large is copied.
 *
 * @param header the rest of the query, encoded
 * @param columns the same for every query about one problem; they may be null if the query does not use them
 * @param vectors its {@link Query#models}, unless they are short
 */
public record QueryParts(byte[] header, @Nullable Columns columns, List<double[]> vectors) {
    /** A shorter array is not worth a message of its own. */
    private static final int MAX_DOUBLES_IN_HEADER = 64;

    public static QueryParts of(Query query) {
        List<Columns> columns = new ArrayList<>();
        List<double[]> vectors = new ArrayList<>();
        List<double[]> models = query.models();
        byte[] header = Wire.encode(query, part -> {
            if (part instanceof Columns own) {
                return columns.add(own);
            }
            return part instanceof double[] array
                    && array.length > MAX_DOUBLES_IN_HEADER
                    && models.contains(array)
                    && vectors.add(array);
        });
        return new QueryParts(header, columns.isEmpty() ? null : columns.get(0), List.copyOf(vectors));
    }

    /**
     * Returns the query.
     *
     * @throws IllegalStateException if it needs columns or a vector that these parts lack
     */
    public Query join() {
        Iterator<double[]> unread = vectors.iterator();
        return Wire.decode(header, Query.class, type -> type == Columns.class ? requireColumns() : next(unread));
    }

    private Columns requireColumns() {
        if (columns == null) {
            throw new IllegalStateException("The query came without its columns");
        }
        return columns;
    }

    private double[] next(Iterator<double[]> unread) {
        if (!unread.hasNext()) {
            throw new IllegalStateException("The query came with too few vectors: " + vectors.size());
        }
        return unread.next();
    }
}
