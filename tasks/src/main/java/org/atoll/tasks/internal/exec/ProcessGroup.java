package org.atoll.tasks.internal.exec;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.core.internal.net.Quietly;

/**
 * A program and all that it starts, none of which outlives this object or this JVM. The program leads a session of its
 * own, and its environment holds a random mark that even a daemon inherits. A guard process waits for a pipe from this
 * JVM to close, which the kernel sees to after a kill -9, and then ends whatever has that session or that mark.
 *
 * <p>The program writes to the guard's pipes. Java would close the leader's own when the leader exits, and a child that
 * printed while it handled SIGTERM would then die of SIGPIPE.
 */
public final class ProcessGroup implements Closeable {
    private static final Logger LOG = Logger.getLogger(ProcessGroup.class.getName());
    private static final String MARK = "ATOLL_EXEC_ID";
    private static final String GUARD_NAME = "atoll-guard";
    /** For the guard to kill what is left after the grace. */
    private static final Duration KILL_LIMIT = Duration.ofSeconds(13);

    private final Process guard;
    private final Process leader;
    private final Duration grace;
    private boolean closed;

    private ProcessGroup(Process guard, Process leader, Duration grace) {
        this.guard = guard;
        this.leader = leader;
        this.grace = grace;
    }

    /** Returns whether a process is a guard. Its parent's other descendants are the guard's to end. */
    public static boolean isGuard(ProcessHandle process) {
        return process.info()
                .arguments()
                .filter(words -> List.of(words).contains(GUARD_NAME))
                .isPresent();
    }

    /**
     * Starts the guard first, so that there is no moment at which the program runs unguarded.
     *
     * @param grace the time between SIGTERM and SIGKILL
     */
    static ProcessGroup start(ProcessBuilder program, Duration grace) throws IOException {
        String id = UUID.randomUUID().toString();
        Process guard = new ProcessBuilder(
                        "setsid",
                        "sh",
                        "-c",
                        guardScript(),
                        GUARD_NAME,
                        MARK + "=" + id,
                        Long.toString(grace.toMillis() / 10))
                .start();
        try {
            if (guard.getInputStream().read() < 0) {
                throw new IOException("The guard of the program's processes did not start");
            }
            List<String> words = new ArrayList<>(List.of("setsid", "--"));
            words.addAll(program.command());
            program.environment().put(MARK, id);
            Process leader = program.command(words)
                    .redirectInput(new File("/dev/null"))
                    .redirectOutput(pipeOf(guard, 1))
                    .redirectError(pipeOf(guard, 2))
                    .start();
            guard.getOutputStream().write((leader.pid() + "\n").getBytes(StandardCharsets.US_ASCII));
            guard.getOutputStream().flush();
            return new ProcessGroup(guard, leader, grace);
        } catch (IOException | RuntimeException e) {
            Quietly.close(guard.getOutputStream());
            throw e;
        }
    }

    Process leader() {
        return leader;
    }

    InputStream out() {
        return guard.getInputStream();
    }

    InputStream err() {
        return guard.getErrorStream();
    }

    /** Returns when all have ended, even in an interrupted thread: the next start must find their files free. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        try (OutputStream orders = guard.getOutputStream()) {
            orders.write('\n');
        } catch (IOException e) {
            LOG.log(Level.WARNING, "The guard of the program's processes has died", e);
            leader.descendants().forEach(ProcessHandle::destroyForcibly);
            leader.destroyForcibly();
        }
        guard.onExit()
                .completeOnTimeout(guard, grace.plus(KILL_LIMIT).toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private static Redirect pipeOf(Process process, int descriptor) {
        return Redirect.appendTo(new File("/proc/" + process.pid() + "/fd/" + descriptor));
    }

    private static String guardScript() throws IOException {
        try (InputStream script = Objects.requireNonNull(ProcessGroup.class.getResourceAsStream("guard.sh"))) {
            return new String(script.readAllBytes(), StandardCharsets.US_ASCII);
        }
    }
}
