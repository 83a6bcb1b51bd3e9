package org.atoll.examples.bgd;

import javax.inject.Inject;
import org.apache.reef.io.serialization.Codec;
import org.atoll.examples.passes.Decoder;
import org.atoll.examples.passes.Encoder;
import org.atoll.examples.passes.Query;

/** What the master broadcasts. */
sealed interface Request {
    /**
     * Asks every slave a query.
     *
     * @param round counts this master's broadcasts
     * @param victim the id of a slave that is to fail on purpose; empty for none
     */
    record Ask(long round, String victim, Query query) implements Request {}

    /** Ends the slaves. */
    record Stop() implements Request {}

    /** Its form on the wire. */
    final class Wire implements Codec<Request> {
        @Inject
        Wire() {}

        @Override
        public byte[] encode(Request request) {
            Encoder out = new Encoder().putBoolean(request instanceof Ask);
            if (request instanceof Ask ask) {
                ask.query().writeTo(out.putLong(ask.round()).putString(ask.victim()));
            }
            return out.toBytes();
        }

        @Override
        public Request decode(byte[] bytes) {
            Decoder in = new Decoder(bytes);
            return in.getBoolean() ? new Ask(in.getLong(), in.getString(), Query.readFrom(in)) : new Stop();
        }
    }
}
