package org.atoll.it.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.net.Network;
import org.atoll.driver.JobEvent.DriverRunning;
import org.atoll.driver.JobEvent.TaskRunning;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.it.harness.Run;
import org.atoll.it.launch.programs.Rounds;

/** Connects to a job without its secret. It tries only the ports on which the job's own processes listen. */
public final class PortProbe {
    private static final Duration DROP_LIMIT = Duration.ofSeconds(40);
    private static final String LISTENING = "0A";
    /** 127.0.0.1, as /proc writes it for each family of socket. */
    private static final List<String> LOOPBACK = List.of("0100007F", "0000000000000000FFFF00000100007F");

    private static final Pattern PAGE = Pattern.compile("http://127\\.0\\.0\\.1:(\\d+)/");

    private PortProbe() {}

    /** Returns the arguments of {@code run} for a job of two {@link Rounds} tasks. */
    public static Object[] arguments(Path jar, Path stop, int term) {
        return new Object[] {
            "--json",
            "--jar",
            jar,
            "--task",
            Rounds.class.getName(),
            "--port-range",
            "23000-23999",
            "--set",
            Rounds.StopFile.class.getName() + "=" + stop,
            "--set",
            Rounds.Term.class.getName() + "=" + term
        };
    }

    /** Sends silence, noise, a huge length and the other job's secret to each port of a job, and sees each dropped. */
    public static void tryEveryPort(Run job, Run other) throws IOException {
        JobFolder folder = JobFolder.open(job.jobFolder());
        Network own = Network.loopback(folder.secret());
        Network wrongSecret = Network.loopback(JobFolder.open(other.jobFolder()).secret());
        Matcher url = PAGE.matcher(job.err());
        assertThat(url.find()).isTrue();
        int page = Integer.parseInt(url.group(1));

        List<Long> pids = new ArrayList<>(
                List.of(job.pid(), job.events(DriverRunning.class).get(0).pid()));
        job.events(TaskRunning.class).forEach(task -> pids.add(task.pid()));
        List<Integer> ports = new ArrayList<>();
        for (long pid : pids) {
            ports.addAll(listeningPorts(pid));
        }
        // The driver has REEF's, the tasks', the clients' and the page; each evaluator has REEF's and its peers'.
        assertThat(ports).hasSize(4 + 2 * 2).contains(page).allMatch(port -> port >= 23_000 && port <= 23_999);

        List<Socket> sockets = new ArrayList<>();
        byte[] noise = new byte[4096];
        new Random(1).nextBytes(noise);
        for (int port : ports) {
            sockets.add(send(port, new byte[0]));
            sockets.add(send(port, noise));
            sockets.add(
                    send(port, ByteBuffer.allocate(64).putInt(Integer.MAX_VALUE).array()));
            if (port != page) {
                Address address = new Address("127.0.0.1", port);
                assertThatThrownBy(() -> wrongSecret.connect(address, DROP_LIMIT))
                        .isInstanceOf(EOFException.class);
                own.connect(address, DROP_LIMIT).close();
            }
        }
        assertSecretIsHidden(folder, pids);
        for (Socket socket : sockets) {
            assertDropped(socket);
        }
    }

    private static Socket send(int port, byte[] bytes) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout((int) DROP_LIMIT.toMillis());
        socket.getOutputStream().write(bytes);
        return socket;
    }

    /** Such a peer gets a challenge or an HTTP error at most. A connection that stays open times the read out. */
    private static void assertDropped(Socket socket) throws IOException {
        try (socket) {
            assertThat(socket.getInputStream().readAllBytes()).hasSizeLessThan(256);
        } catch (SocketException e) {
            assertThat(e).hasMessageContaining("reset");
        }
    }

    private static void assertSecretIsHidden(JobFolder folder, List<Long> pids) throws IOException {
        List<Path> places = new ArrayList<>();
        try (Stream<Path> files = Files.walk(folder.path())) {
            files.filter(Files::isRegularFile)
                    // status.json is replaced through a file that comes and goes.
                    .filter(file -> !file.equals(folder.secretFile())
                            && !file.toString().endsWith(".tmp"))
                    .forEach(places::add);
        }
        for (long pid : pids) {
            places.addAll(List.of(Path.of("/proc/" + pid + "/cmdline"), Path.of("/proc/" + pid + "/environ")));
        }
        byte[] secret = folder.secret().bytes();
        for (Path place : places) {
            assertThat(new String(Files.readAllBytes(place), StandardCharsets.ISO_8859_1))
                    .as(place.toString())
                    .doesNotContain(new String(secret, StandardCharsets.ISO_8859_1))
                    .doesNotContain(Base64.getEncoder().withoutPadding().encodeToString(secret))
                    .doesNotContainIgnoringCase(HexFormat.of().formatHex(secret));
        }
    }

    /** Returns the ports of one process's own listening sockets, all of which must be on loopback. */
    public static List<Integer> listeningPorts(long pid) throws IOException {
        Set<String> descriptors = new HashSet<>();
        try (Stream<Path> links = Files.list(Path.of("/proc/" + pid + "/fd"))) {
            for (Path link : links.toList()) {
                descriptors.add(target(link));
            }
        }
        List<Integer> ports = new ArrayList<>();
        for (String table : List.of("tcp", "tcp6")) {
            Path file = Path.of("/proc/" + pid + "/net/" + table);
            for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
                String[] columns = line.strip().split("\\s+");
                if (columns[3].equals(LISTENING) && descriptors.contains("socket:[" + columns[9] + "]")) {
                    String[] address = columns[1].split(":");
                    assertThat(address[0]).isIn(LOOPBACK);
                    ports.add(Integer.parseInt(address[1], 16));
                }
            }
        }
        return ports;
    }

    private static String target(Path descriptor) throws IOException {
        try {
            return Files.readSymbolicLink(descriptor).toString();
        } catch (NoSuchFileException e) {
            return "closed meanwhile";
        }
    }
}
