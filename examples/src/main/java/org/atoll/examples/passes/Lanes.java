package org.atoll.examples.passes;

import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.atoll.examples.libsvm.Block;
import org.atoll.examples.libsvm.Rows;

/** The threads of one worker. Each has sums of its own, and takes the next block whenever it is free. */
public final class Lanes implements AutoCloseable {
    /** One thread's part of a pass. */
    interface Pass {
        void add(Block block);

        Tally finish();
    }

    private final int count;
    private final ExecutorService threads;

    public Lanes(int count) {
        this.count = count;
        threads = Executors.newFixedThreadPool(count);
    }

    Tally run(List<Rows> share, Supplier<Pass> start) throws InterruptedException {
        List<Block> blocks =
                share.stream().flatMap(rows -> rows.blocks().stream()).toList();
        AtomicInteger next = new AtomicInteger();
        Supplier<Tally> lane = () -> {
            Pass pass = start.get();
            for (int block = next.getAndIncrement(); block < blocks.size(); block = next.getAndIncrement()) {
                pass.add(blocks.get(block));
            }
            return pass.finish();
        };
        List<Future<Tally>> others = IntStream.range(1, Math.min(count, blocks.size()))
                .mapToObj(other -> threads.submit(lane::get))
                .toList();
        Tally tally = lane.get();
        try {
            for (Future<Tally> other : others) {
                tally = tally.merge(other.get());
            }
        } catch (ExecutionException e) {
            throw new IllegalStateException("A pass over the rows failed", e.getCause());
        }
        return tally;
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
