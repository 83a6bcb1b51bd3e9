package org.atoll.core.internal.group;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import org.atoll.core.internal.errors.Causes;
import org.atoll.operators.GroupException;
import org.atoll.operators.ViewChangedException;

/**
 * The callbacks of a task's async calls. A {@code CompletableFuture} keeps a callback's exception to itself, and the
 * program would go on without that callback's work. Any thread may call it.
 */
final class Callbacks {
    private static final int MIN_SWEEP_SIZE = 64;

    /** One is enough to fail the task, but the program may yet take the first few. */
    private static final int MAX_FAILED_STAGES = 4096;

    /** The stages that may yet fail, or have. The oldest is first. */
    private List<Stage<?>> stages = new ArrayList<>();

    /** An exception passes along a chain of stages, and the program need only take it from one of them. */
    private final Set<Throwable> taken = Collections.newSetFromMap(new WeakHashMap<>());

    private int sweepSize = MIN_SWEEP_SIZE;

    synchronized void add(Stage<?> stage) {
        if (stages.size() >= sweepSize) {
            sweep();
        }
        stages.add(stage);
    }

    /** Throws if a callback has thrown, and the program has neither waited for that outcome nor handled it. */
    synchronized void check() {
        Throwable thrown =
                stages.isEmpty() ? null : sweep().stream().findFirst().orElse(null);
        if (thrown != null) {
            StackTraceElement[] frames = thrown.getStackTrace();
            throw new GroupException(
                    "A callback of an async call threw " + thrown + (frames.length > 0 ? ", at " + frames[0] : "")
                            + ", and the program went on without it. Call join() on the future that the callback"
                            + " returned, or give that future a handler with exceptionally() or handle()",
                    thrown);
        }
    }

    /** Drops the stages that are settled, and returns the exceptions that nobody has taken. */
    private List<Throwable> sweep() {
        List<Stage<?>> kept = new ArrayList<>();
        List<Stage<?>> done = new ArrayList<>();
        stages.forEach(stage -> (stage.isDone() ? done : kept).add(stage));
        done.stream()
                .filter(Stage::isTaken)
                .map(Stage::thrown)
                .filter(Objects::nonNull)
                .forEach(taken::add);
        List<Stage<?>> failed = new ArrayList<>();
        List<Throwable> unseen = new ArrayList<>();
        for (Stage<?> stage : done) {
            Throwable thrown = stage.thrown();
            if (thrown != null
                    && !taken.contains(thrown)
                    && !isViewChange(thrown)
                    && failed.size() < MAX_FAILED_STAGES) {
                failed.add(stage);
                unseen.add(thrown);
            }
        }
        failed.addAll(kept);
        stages = failed;
        sweepSize = Math.max(MIN_SWEEP_SIZE, 2 * stages.size());
        return unseen;
    }

    /** The program learns of that from its next call. */
    private static boolean isViewChange(Throwable thrown) {
        return Causes.include(thrown, ViewChangedException.class);
    }
}
