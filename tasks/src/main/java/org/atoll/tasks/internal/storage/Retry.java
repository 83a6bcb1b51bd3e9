package org.atoll.tasks.internal.storage;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import org.atoll.core.internal.net.Sleep;

/** Repeats a step on a file system, whose errors do not say whether they will pass. */
public final class Retry {
    private static final List<Integer> PAUSES_MILLIS = List.of(100, 400);

    /** A step that may run again after it has failed. */
    @FunctionalInterface
    public interface Operation<T> {
        T run() throws IOException;
    }

    /** A {@link Operation} without a result. */
    @FunctionalInterface
    public interface Action {
        void run() throws IOException;
    }

    private Retry() {}

    /** Tries three times within half a second, and throws the last error. An interrupt ends the tries. */
    public static <T> T get(Operation<T> step) throws IOException {
        for (int pauseMillis : PAUSES_MILLIS) {
            try {
                return step.run();
            } catch (IOException e) {
                if (isInterrupt(e)) {
                    throw e;
                }
                Sleep.of(Duration.ofMillis(pauseMillis));
            }
        }
        return step.run();
    }

    public static void run(Action action) throws IOException {
        get(() -> {
            action.run();
            return true;
        });
    }

    /** Tells whether an error only says that this thread was told to stop. */
    public static boolean isInterrupt(IOException e) {
        IOException error = e instanceof WriteException wrapper ? wrapper.error() : e;
        return Thread.currentThread().isInterrupted()
                || (error instanceof InterruptedIOException && !(error instanceof SocketTimeoutException));
    }
}
