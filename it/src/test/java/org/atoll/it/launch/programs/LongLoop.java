package org.atoll.it.launch.programs;

import javax.inject.Inject;
import org.apache.reef.task.Task;
import org.atoll.tasks.Reporter;

/** Computes for seconds in nested counted loops, while another thread keeps needing a collection. */
public final class LongLoop implements Task {
    private static final long DURATION_NANOS = 5_000_000_000L;
    private static final int COLUMNS = 1000;

    private final Reporter reporter;

    @Inject
    LongLoop(Reporter reporter) {
        this.reporter = reporter;
    }

    @Override
    public byte[] call(byte[] memento) {
        // Compiles the loops, and finds how fast they are.
        long result = 0;
        long fastestNanos = Long.MAX_VALUE;
        for (int round = 0; round < 20_000; round++) {
            long startNanos = System.nanoTime();
            result += compute(10, COLUMNS);
            fastestNanos = Math.min(fastestNanos, System.nanoTime() - startNanos);
        }
        Thread collector = new Thread(LongLoop::collect);
        collector.setDaemon(true);
        collector.start();
        result += compute((int) (10 * DURATION_NANOS / fastestNanos), COLUMNS);
        reporter.out("computed " + result);
        return new byte[0];
    }

    private static long compute(int rows, int columns) {
        long state = 1;
        for (int row = 0; row < rows; row++) {
            for (int column = 0; column < columns; column++) {
                state = (state * 31 + column) ^ (state >>> 7);
            }
        }
        return state;
    }

    private static void collect() {
        try {
            while (true) {
                Thread.sleep(200);
                System.gc();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
