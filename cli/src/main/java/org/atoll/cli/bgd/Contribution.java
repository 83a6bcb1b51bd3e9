package org.atoll.cli.bgd;

import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.LongStream;
import javax.inject.Inject;
import org.apache.reef.io.network.group.api.operators.Reduce;
import org.apache.reef.io.serialization.Codec;
import org.atoll.trainer.passes.Aggregate;
import org.atoll.trainer.passes.Wire;

/**
 * The answer of one slave, or of several once reduced, less its sums.
 *
 * @param shards whose rows it counts; one that was counted twice is listed twice
 * @param aggregate the answer itself, or {@link #NO_SUMS} in place of one that consists of sums
 */
record Contribution(long round, long[] shards, Aggregate aggregate) {
    static final Aggregate.Sums NO_SUMS = new Aggregate.Sums(new long[0]);

    /** Tells whether it counts each shard of the input exactly once. */
    boolean covers(int shardCount) {
        return Arrays.equals(
                Arrays.stream(shards).sorted().toArray(),
                LongStream.range(0, shardCount).toArray());
    }

    private Contribution merge(Contribution other) {
        if (round != other.round) {
            throw new IllegalStateException(
                    "Answers to rounds " + round + " and " + other.round + " met in one reduce");
        }
        return new Contribution(
                round,
                LongStream.concat(Arrays.stream(shards), Arrays.stream(other.shards))
                        .toArray(),
                aggregate.merge(other.aggregate));
    }

    /** Reduces contributions. */
    static final class Merge implements Reduce.ReduceFunction<Contribution> {
        @Inject
        Merge() {}

        @Override
        public Contribution apply(Iterable<Contribution> contributions) {
            Iterator<Contribution> rest = contributions.iterator();
            Contribution merged = rest.next();
            while (rest.hasNext()) {
                merged = merged.merge(rest.next());
            }
            return merged;
        }
    }

    /** Its form on the wire. */
    static final class WireCodec implements Codec<Contribution> {
        @Inject
        WireCodec() {}

        @Override
        public byte[] encode(Contribution contribution) {
            return Wire.encode(contribution);
        }

        @Override
        public Contribution decode(byte[] bytes) {
            return Wire.decode(bytes, Contribution.class);
        }
    }
}
