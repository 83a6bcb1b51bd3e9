package org.atoll.trainer.passes;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Query} with its large parts out of band, so that vectors can be sent as plain arrays, and the columns only
 * to those who lack them. Nothing large is copied.
 *
 * @param header the rest of the query, encoded
 * @param columns the same for every query about one problem; they may be null if the query does not use them
 * @param vectors such as the model
 */
public record QueryParts(byte[] header, @Nullable Columns columns, List<double[]> vectors) {
    public static QueryParts of(Query query) {
        Encoder out = Encoder.outOfBand();
        query.writeTo(out);
        return out.toParts();
    }

    /**
     * Returns the query.
     *
     * @throws IllegalStateException if it needs columns or a vector that these parts lack
     */
    public Query join() {
        return Query.readFrom(new Decoder(this));
    }
}
