package org.atoll.trainer.passes;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;

/**
 * Asks how many copies there are of each distinct row whose hash is in one slice of all hashes.
 *
 * @param byGroup whether all rows of a group count as copies of one
 * @param unitWeight what a block has for a weight of 1
 */
record CopiesQuery(boolean byGroup, double unitWeight, int slices, int slice) implements Query {
    /** More copies would be spread no more evenly, and their sum could overflow. */
    private static final long MAX_COPIES = 1 << 24;

    /** The rows are counted about so many at a time, which bounds the memory for that. */
    private static final int SLICE_ROWS = 1 << 17;

    private record Count(long lines, long copies) {
        Count plus(Count other) {
            return new Count(lines + other.lines, copies + other.copies);
        }
    }

    static int slicesFor(long rows) {
        return Math.toIntExact(rows / SLICE_ROWS + 1);
    }

    /** Returns for how many copies a line stands. However light it is, it is one observation. */
    static long copies(double weight) {
        return Math.max(1, Math.min(MAX_COPIES, Math.round(weight)));
    }

    Aggregate.Counts ask(Data data) throws IOException, InterruptedException {
        return (Aggregate.Counts) data.ask(this);
    }

    @Override
    public Aggregate answer(List<Rows> share, WorkerThreads threads) throws InterruptedException {
        return threads.run(share, () -> new Pass(threads));
    }

    private final class Pass implements WorkerThreads.Pass {
        private final Map<Long, Count> counts = new TreeMap<>();
        private final WorkerThreads threads;

        Pass(WorkerThreads threads) {
            this.threads = threads;
        }

        @Override
        public void add(Block block) {
            long[] hashes = byGroup ? DigestQuery.groupHashes(block) : threads.rowHashes(block);
            for (int row = 0; row < hashes.length; row++) {
                long own = (Integer.toUnsignedLong((int) hashes[row]) * slices) >>> Integer.SIZE;
                if (own == slice && block.weight(row) > 0) {
                    counts.merge(hashes[row], new Count(1, copies(block.weight(row) / unitWeight)), Count::plus);
                }
            }
        }

        @Override
        public Aggregate finish() {
            return new Aggregate.Counts(
                    counts.keySet().stream().mapToLong(hash -> hash).toArray(),
                    counts.values().stream().mapToLong(Count::lines).toArray(),
                    counts.values().stream().mapToLong(Count::copies).toArray());
        }
    }
}
