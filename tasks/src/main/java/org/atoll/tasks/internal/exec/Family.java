package org.atoll.tasks.internal.exec;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.atoll.operators.internal.net.Quietly;

/**
 * A program and all that it starts, none of which outlives this object or this JVM. The program leads a session of its
 * own, and its environment holds a random mark that even a daemon inherits. A guard process waits for a pipe from this
 * JVM to close, which the kernel sees to after a kill -9, and then ends whatever has that session or that mark.
 */
final class Family implements Closeable {
    private static final String MARK = "ATOLL_EXEC_ID";
    private static final long GUARD_SECONDS = 15;

    private final Process guard;
    private final Process leader;

    private Family(Process guard, Process leader) {
        this.guard = guard;
        this.leader = leader;
    }

    /** Starts the guard first, so that there is no moment at which the program runs unguarded. */
    static Family start(ProcessBuilder program) throws IOException {
        String id = UUID.randomUUID().toString();
        Process guard = new ProcessBuilder("setsid", "sh", "-c", guardScript(), "atoll-guard", MARK + "=" + id)
                .redirectError(Redirect.DISCARD)
                .start();
        try {
            if (guard.getInputStream().read() < 0) {
                throw new IOException("The guard of the program's processes did not start");
            }
            List<String> words = new ArrayList<>(List.of("setsid", "--"));
            words.addAll(program.command());
            program.environment().put(MARK, id);
            Process leader =
                    program.command(words).redirectInput(new File("/dev/null")).start();
            guard.getOutputStream().write((leader.pid() + "\n").getBytes(StandardCharsets.US_ASCII));
            guard.getOutputStream().flush();
            return new Family(guard, leader);
        } catch (IOException | RuntimeException e) {
            Quietly.close(guard.getOutputStream());
            throw e;
        }
    }

    Process leader() {
        return leader;
    }

    /** Returns when all have ended, even in an interrupted thread: the next start must find their files free. */
    @Override
    public void close() {
        Quietly.close(guard.getOutputStream());
        guard.onExit().completeOnTimeout(guard, GUARD_SECONDS, TimeUnit.SECONDS).join();
    }

    private static String guardScript() throws IOException {
        try (InputStream script = Objects.requireNonNull(Family.class.getResourceAsStream("guard.sh"))) {
            return new String(script.readAllBytes(), StandardCharsets.US_ASCII);
        }
    }
}
