package org.atoll.examples.passes;

import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.atoll.examples.libsvm.Block;
import org.atoll.examples.libsvm.Rows;

/** The threads of one worker. Each has a lane, with sums of its own, and takes the next block whenever it is free. */
public final class Lanes implements AutoCloseable {
    /** One thread's part of a pass. */
    interface Pass {
        void add(Block block);

        Tally finish();
    }

    /** What a thread keeps between passes, so that each need not allocate it again. */
    static final class Lane {
        private long[] table = new long[0];

        /** Returns an array of this length, with whatever the last pass left in it. */
        long[] table(int length) {
            if (table.length != length) {
                table = new long[length];
            }
            return table;
        }
    }

    private final List<Lane> lanes;
    private final ExecutorService threads;

    public Lanes(int count) {
        lanes = Stream.generate(Lane::new).limit(count).toList();
        threads = Executors.newFixedThreadPool(count);
    }

    Tally run(List<Rows> share, Function<Lane, Pass> start) throws InterruptedException {
        List<Block> blocks =
                share.stream().flatMap(rows -> rows.blocks().stream()).toList();
        AtomicInteger next = new AtomicInteger();
        Function<Lane, Tally> work = lane -> {
            Pass pass = start.apply(lane);
            for (int block = next.getAndIncrement(); block < blocks.size(); block = next.getAndIncrement()) {
                pass.add(blocks.get(block));
            }
            return pass.finish();
        };
        List<Future<Tally>> others = lanes.stream()
                .limit(blocks.size())
                .skip(1)
                .map(lane -> threads.submit(() -> work.apply(lane)))
                .toList();
        Tally tally = work.apply(lanes.get(0));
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
