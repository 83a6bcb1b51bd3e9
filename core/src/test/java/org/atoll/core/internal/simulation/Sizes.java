package org.atoll.core.internal.simulation;

import java.util.SplittableRandom;
import org.atoll.core.internal.collective.Participants;
import org.atoll.core.internal.spec.OperatorSpec;
import org.atoll.core.internal.transport.SimulatedNetwork;

/**
 * The sizes in a job's data plane. They are tiny, so that a short value spans many chunks, frames and credit windows.
 *
 * @param valueBytes the most that a value has, beside what identifies it
 * @param minLinkBytes the least credit of a link; the most is four times that, and a channel's is eight times
 */
record Sizes(int hosts, int valueBytes, int chunkBytes, int minLinkBytes, SimulatedNetwork.Settings network) {
    private static final long LINK_TIMEOUT_MILLIS = Scenario.TIMEOUTS.heartbeatMillis();

    /** Nothing is split, and nobody waits for credit. */
    static final Sizes AMPLE = new Sizes(
            1, 0, Participants.CHUNK_BYTES, 1 << 16, new SimulatedNetwork.Settings(4096, 0, LINK_TIMEOUT_MILLIS));

    static Sizes random(SplittableRandom random) {
        int chunkBytes = 8 << random.nextInt(7);
        return new Sizes(
                1 + random.nextInt(3),
                random.nextInt(Math.min(4 * chunkBytes, 200)),
                chunkBytes,
                16 << Math.max(random.nextInt(7), random.nextInt(3)),
                network(random, 56 + 8 * random.nextInt(1 << random.nextInt(8))));
    }

    /** For many members, whose results are long even if their values are not. */
    static Sizes crowded(SplittableRandom random) {
        return new Sizes(
                1 + random.nextInt(8),
                random.nextInt(2048),
                1024 << random.nextInt(3),
                256 << random.nextInt(3),
                network(random, 8 * random.nextInt(32, 128)));
    }

    /** Values that are long enough for the automatic topology to choose a ring. */
    static Sizes bulk(SplittableRandom random) {
        return new Sizes(
                1 + random.nextInt(3),
                80 << 10,
                4096 << random.nextInt(4),
                2048 << random.nextInt(4),
                network(random, 8 * random.nextInt(512, 2048)));
    }

    Sizes onOneHost() {
        return new Sizes(1, valueBytes, chunkBytes, minLinkBytes, network);
    }

    int maxLinkBytes() {
        return 4 * minLinkBytes;
    }

    int channelBytes() {
        return 8 * minLinkBytes;
    }

    /** Returns the most that a token is filled up by. Those of which a result holds many get less. */
    int fillerBytes(Scenario.Step step) {
        return step.operator().kind() == OperatorSpec.Kind.BROADCAST ? valueBytes : valueBytes / 8;
    }

    /** Returns a length that all members agree on for an operation, and that differs from one to the next. */
    int elements(long operation) {
        return new SplittableRandom(operation / 2 * 31 + valueBytes).nextInt(1 + valueBytes / Integer.BYTES);
    }

    private static SimulatedNetwork.Settings network(SplittableRandom random, int pipeBytes) {
        return new SimulatedNetwork.Settings(pipeBytes, random.nextInt(1 + random.nextInt(60)), LINK_TIMEOUT_MILLIS);
    }
}
