package org.atoll.cli.bgd;

import javax.inject.Inject;
import org.apache.reef.io.serialization.Codec;
import org.atoll.trainer.passes.Columns;
import org.atoll.trainer.passes.Wire;
import org.atoll.trainer.table.Cuts;
import org.jspecify.annotations.Nullable;

/** The control message with which the master begins a round. */
sealed interface RoundRequest {
    /**
     * Asks every slave a query.
     *
     * @param round counts this master's requests
     * @param victim the id of a slave that is to fail on purpose; empty for none
     * @param header the query, less its columns and vectors
     * @param sameModel whether the query's first vector is that of the last query that had any, and so is not sent
     * @param vectors how many vectors follow
     * @param columns null unless a slave may lack them
     * @param cuts those of a table; null unless a slave may lack them
     * @param encoded whether the query is about the rows under the master's encoding
     * @param encoding empty unless a slave may lack it
     */
    record Ask(
            long round,
            String victim,
            byte[] header,
            boolean sameModel,
            int vectors,
            Routing routing,
            @Nullable Columns columns,
            @Nullable Cuts cuts,
            boolean encoded,
            byte[] encoding)
            implements RoundRequest {}

    /**
     * How a round's vectors travel.
     *
     * @param renews whether the master and the slaves must first agree on the route's features
     * @param used if it renews {@link Route#USED}, those features as the words of a {@link java.util.BitSet}
     */
    record Routing(Route route, boolean renews, long[] used) {
        static final Routing WHOLE = new Routing(Route.WHOLE, false, new long[0]);
    }

    /** Ends the slaves. */
    record Stop() implements RoundRequest {}

    /** Its form on the wire. */
    final class WireCodec implements Codec<RoundRequest> {
        @Inject
        WireCodec() {}

        @Override
        public byte[] encode(RoundRequest request) {
            return Wire.encode(request);
        }

        @Override
        public RoundRequest decode(byte[] bytes) {
            return Wire.decode(bytes, RoundRequest.class);
        }
    }
}
