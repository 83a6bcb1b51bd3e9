package org.atoll;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;

/** What tests of members in threads of this JVM share. The members meet on real sockets. */
abstract class Members {
    static final String SECRET = "made up";

    final ExecutorService members = Executors.newCachedThreadPool(work -> new Thread(work, "member"));
    final int port = freePort();
    private final Set<Thread> threadsBefore = Thread.getAllStackTraces().keySet();

    @AfterEach
    void noThreadIsLeft() {
        members.shutdownNow();
        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> !threadsBefore.contains(thread))
                .extracting(Thread::getName)
                .noneMatch(name -> name.startsWith("atoll"));
    }

    Atoll.Builder member(int rank, int size) {
        return Atoll.builder()
                .coordinator("127.0.0.1:" + port)
                .secret(SECRET)
                .rank(rank)
                .size(size)
                .joinTimeout(Duration.ofSeconds(60));
    }

    private static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
