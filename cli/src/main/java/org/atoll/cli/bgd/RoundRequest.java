package org.atoll.cli.bgd;

import javax.inject.Inject;
import org.apache.reef.io.serialization.Codec;
import org.atoll.trainer.passes.Columns;
import org.atoll.trainer.passes.Decoder;
import org.atoll.trainer.passes.Encoder;
import org.jspecify.annotations.Nullable;

/** The control message with which the master begins a round. */
sealed interface RoundRequest {
    /**
     * Asks every slave a query.
     *
     * @param round counts this master's requests
     * @param victim the id of a slave that is to fail on purpose; empty for none
     * @param header the query, less its columns and vectors
     * @param vectors how many broadcasts of {@link BgdGroups.VectorBroadcast} follow
     * @param columns null unless a slave may lack them
     * @param encoded whether the query is about the rows under the master's encoding
     * @param encoding empty unless a slave may lack it
     */
    record Ask(
            long round,
            String victim,
            byte[] header,
            int vectors,
            @Nullable Columns columns,
            boolean encoded,
            byte[] encoding)
            implements RoundRequest {}

    /** Ends the slaves. */
    record Stop() implements RoundRequest {}

    /** Its form on the wire. */
    final class Wire implements Codec<RoundRequest> {
        @Inject
        Wire() {}

        @Override
        public byte[] encode(RoundRequest request) {
            Encoder out = new Encoder().putBoolean(request instanceof Ask);
            if (request instanceof Ask ask) {
                out.putLong(ask.round()).putString(ask.victim()).putBytes(ask.header());
                Columns columns = ask.columns();
                out.putInt(ask.vectors()).putBoolean(columns != null);
                if (columns != null) {
                    columns.writeTo(out);
                }
                out.putBoolean(ask.encoded()).putBytes(ask.encoding());
            }
            return out.toBytes();
        }

        @Override
        public RoundRequest decode(byte[] bytes) {
            Decoder in = new Decoder(bytes);
            if (!in.getBoolean()) {
                return new Stop();
            }
            return new Ask(
                    in.getLong(),
                    in.getString(),
                    in.getBytes(),
                    in.getInt(),
                    in.getBoolean() ? Columns.readFrom(in) : null,
                    in.getBoolean(),
                    in.getBytes());
        }
    }
}
