package org.atoll.driver.internal.reef;

import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.atoll.tasks.internal.exec.ProcessGroup;

/**
 * Ends processes, with everything that they started. REEF asks politely, and its last resort is a {@code kill} command
 * that loses its arguments, so a stopped evaluator would live for ever.
 *
 * <p>The programs of {@code atoll exec} are spared. Their guard sees the evaluator die, and gives them their SIGTERM.
 */
public final class Exit {
    /** In a log, comes just before the exception that ended the process. */
    public static final String CRASH_NOTE = "failed, which ends this process";

    /** The exit status of a process whose parent has gone. */
    public static final int ORPHANED = 75;

    private static final Logger LOG = Logger.getLogger(Exit.class.getName());

    private Exit() {}

    /** Kills a process and its descendants, and returns them all. */
    public static List<ProcessHandle> kill(ProcessHandle process) {
        // Listed first: once their parent is dead, nothing says whose they were.
        List<ProcessHandle> tree =
                Stream.concat(Stream.of(process), unguardedDescendants(process)).toList();
        tree.forEach(ProcessHandle::destroyForcibly);
        return tree;
    }

    /** Ends this process at once. Wake's shutdown hook would wait for peers that may be gone. */
    public static void halt(int status) {
        halt(status, () -> {});
    }

    /** The same, after a last action. That may delete the class path, since no class is loaded after it. */
    public static void halt(int status, Runnable last) {
        try {
            killDescendants();
            last.run();
        } finally {
            Runtime.getRuntime().halt(status);
        }
    }

    static void killDescendants() {
        unguardedDescendants(ProcessHandle.current()).forEach(ProcessHandle::destroyForcibly);
    }

    /** Walks down, so that a guarded process whose parent dies meanwhile is never taken for an unguarded one. */
    private static Stream<ProcessHandle> unguardedDescendants(ProcessHandle process) {
        List<ProcessHandle> children = process.children().toList();
        if (children.stream().anyMatch(ProcessGroup::isGuard)) {
            return Stream.empty();
        }
        return Stream.concat(children.stream(), children.stream().flatMap(Exit::unguardedDescendants))
                .toList()
                .stream();
    }

    /** Logs the cause where {@link CrashLog} finds it, and ends this process. */
    public static void crash(Thread thread, Throwable cause) {
        try {
            LOG.log(Level.SEVERE, "The thread " + thread.getName() + " " + CRASH_NOTE, cause);
        } finally {
            halt(1);
        }
    }
}
