package org.atoll.trainer.passes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.IndexRange;
import org.atoll.trainer.libsvm.RowLoader;
import org.atoll.trainer.libsvm.RowReader;
import org.atoll.trainer.libsvm.Rows;
import org.junit.jupiter.api.Test;

/** Whatever goes over a worker's rows stops at an interrupt, and not at the end of the rows. */
class InterruptTest {
    private static final List<Rows> SHARE = List.of(new Rows(
            "rows",
            Collections.nCopies(
                    100, new Block(new double[] {1}, 0, List.of(), new double[0], new long[0], new double[0])),
            false,
            -1));

    @Test
    void aPassStopsAfterItsCurrentBlock() {
        AtomicInteger added = new AtomicInteger();
        WorkerThreads.Pass pass = new WorkerThreads.Pass() {
            @Override
            public void add(Block block) {
                if (added.incrementAndGet() == 3) {
                    Thread.currentThread().interrupt();
                }
            }

            @Override
            public Aggregate finish() {
                return new Aggregate.Sums(new long[0]);
            }
        };

        try (WorkerThreads threads = new WorkerThreads(1)) {
            assertThatThrownBy(() -> threads.run(SHARE, () -> pass)).isInstanceOf(InterruptedException.class);
        }
        assertThat(added).hasValue(3);
    }

    @Test
    void theCensusAndTheDigestStopToo() {
        try (WorkerThreads threads = new WorkerThreads(1)) {
            for (Query query : List.of(new RowStatisticsQuery(), new DigestQuery())) {
                Thread.currentThread().interrupt();

                assertThatThrownBy(() -> query.answer(SHARE, threads)).isInstanceOf(CancellationException.class);
                assertThat(Thread.interrupted()).isTrue();
            }
        }
    }

    @Test
    void loadingStopsAtTheEndOfABlock() {
        InputStream lines = new ByteArrayInputStream("1 1:1\n".repeat(100).getBytes(StandardCharsets.UTF_8));
        RowLoader loader = new RowLoader(320);
        Thread.currentThread().interrupt();

        assertThatThrownBy(() -> loader.read(new RowReader(lines, "rows", IndexRange.ANY), "rows", bytes -> {}))
                .isInstanceOf(InterruptedIOException.class);
        assertThat(Thread.interrupted()).isTrue();
    }
}
