package org.atoll.trainer.passes;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Rows;
import org.jspecify.annotations.Nullable;

/** The threads of one worker. Each has sums of its own, and takes the next block whenever it is free. */
public final class WorkerThreads implements AutoCloseable {
    /** One thread's part of a pass. */
    interface Pass {
        void add(Block block);

        Aggregate finish();
    }

    private final int count;
    private final ExecutorService threads;
    private @Nullable TermCache lastTerms;
    private final BlockCache<Subset, Block> folded = new BlockCache<>();

    // A sample's rows and its blocks, by its bits.
    final BlockCache<Integer, int[]> sampleRows = new BlockCache<>();
    final BlockCache<Integer, Block> samples = new BlockCache<>();

    /** Kept from the first pass that counts copies to the first of a fold, whose weights take their memory. */
    private final Map<Block, long[]> hashes = Collections.synchronizedMap(new IdentityHashMap<>());

    public WorkerThreads(int count) {
        this.count = count;
        threads = Executors.newFixedThreadPool(count);
    }

    /** Looks for an interrupt before each block. However it ends, the other threads stop after their current one. */
    Aggregate run(List<Rows> share, Supplier<Pass> start) throws InterruptedException {
        List<Block> blocks =
                share.stream().flatMap(rows -> rows.blocks().stream()).toList();
        AtomicInteger next = new AtomicInteger();
        List<Future<Aggregate>> others = IntStream.range(1, Math.min(count, blocks.size()))
                .mapToObj(other -> threads.submit(() -> runLane(start.get(), blocks, next)))
                .toList();
        try {
            Aggregate aggregate = runLane(start.get(), blocks, next);
            for (Future<Aggregate> other : others) {
                aggregate = aggregate.merge(other.get());
            }
            return aggregate;
        } catch (ExecutionException e) {
            throw new IllegalStateException("A pass over the rows failed", e.getCause());
        } finally {
            next.set(blocks.size());
        }
    }

    /** Returns the rows' terms at a model, which the last passes may have found already. */
    synchronized TermCache terms(Expansion at) {
        if (lastTerms == null || !lastTerms.isFor(at)) {
            lastTerms = new TermCache(at);
        }
        return lastTerms;
    }

    /** Returns the hashes of a block's rows, which the last passes may have found already. */
    long[] rowHashes(Block block) {
        long[] known = hashes.get(block);
        if (known == null) {
            known = DigestQuery.rowHashes(block);
            hashes.put(block, known);
        }
        return known;
    }

    /** Returns the rows under the weights of a fold, which the last passes may have found already. */
    List<Rows> folded(Subset subset, List<Rows> share, UnaryOperator<Block> weigh) {
        hashes.clear();
        return Rows.map(share, folded.of(subset, share, weigh));
    }

    /** Returns the blocks for a pass on one thread, and looks for an interrupt before each. */
    static Stream<Block> blocks(List<Rows> share) {
        return share.stream().flatMap(rows -> rows.blocks().stream()).map(WorkerThreads::unlessInterrupted);
    }

    /** The check for a pass whose signature has no {@link InterruptedException}. The interrupt stays set. */
    static <T> T unlessInterrupted(T work) {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("The pass over the rows was interrupted");
        }
        return work;
    }

    private static Aggregate runLane(Pass pass, List<Block> blocks, AtomicInteger next) throws InterruptedException {
        for (int block = next.getAndIncrement(); block < blocks.size(); block = next.getAndIncrement()) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            pass.add(blocks.get(block));
        }
        return pass.finish();
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
