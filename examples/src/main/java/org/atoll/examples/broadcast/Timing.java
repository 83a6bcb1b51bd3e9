package org.atoll.examples.broadcast;

import java.nio.ByteBuffer;

/**
 * The master's result.
 *
 * @param deliveries the models that slaves acknowledged, in all rounds
 */
record Timing(int rounds, long deliveries, long nanos) {
    static Timing decode(byte[] bytes) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        return new Timing(buffer.getInt(), buffer.getLong(), buffer.getLong());
    }

    byte[] encode() {
        return ByteBuffer.allocate(Integer.BYTES + 2 * Long.BYTES)
                .putInt(rounds)
                .putLong(deliveries)
                .putLong(nanos)
                .array();
    }

    double millisPerRound() {
        return rounds == 0 ? 0 : nanos / 1e6 / rounds;
    }

    double mebibytesPerSecond(int dimensions) {
        return rounds == 0 ? 0 : (double) deliveries * dimensions * Double.BYTES / (1 << 20) / (nanos / 1e9);
    }
}
