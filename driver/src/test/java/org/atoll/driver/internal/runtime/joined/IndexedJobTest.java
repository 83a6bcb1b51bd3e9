package org.atoll.driver.internal.runtime.joined;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.atoll.Atoll;
import org.atoll.core.internal.join.JoinSettings;
import org.atoll.core.internal.join.Launch;
import org.atoll.driver.internal.runtime.NewFolder;
import org.atoll.driver.internal.spec.Invocation;
import org.atoll.operators.Op;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a pod of an Indexed Job meets: an index for a rank, and a coordinator whose name resolves late. */
class IndexedJobTest {
    private static final Map<String, String> POD = Map.of("JOB_COMPLETION_INDEX", "1", "WORLD_SIZE", "2");

    /** With any other beginning, a name of the loopback address would stand for an outward interface. */
    private static final String NAME = "localhost.train.test";

    private static final String SECRET = "made up";
    private static final long LIMIT_SECONDS = 60;

    @TempDir
    Path folder;

    @Test
    void theIndexIsTheRankUnlessSomethingInThePodGivesOne() {
        assertThat(pod(Map.of()).rank()).isEqualTo(1);
        assertThat(pod(Map.of()).size()).isEqualTo(2);
        assertThat(pod(Map.of("RANK", "0")).rank()).isZero();
        JoinSettings mpirun = pod(Map.of("OMPI_COMM_WORLD_RANK", "5", "OMPI_COMM_WORLD_SIZE", "8"));
        assertThat(mpirun.rank()).isEqualTo(5);
        assertThat(mpirun.size()).isEqualTo(8);
        assertThatThrownBy(pod(Map.of("WORLD_SIZE", "1"))::rank)
                .hasMessage("JOB_COMPLETION_INDEX must be from 0 to 0, not '1'");
    }

    @Test
    void theIndexNamesNoLaunch() {
        assertThat(pod(Map.of()).launch()).isEqualTo(new Launch("default", Launch.Source.DEFAULT, ""));
        assertThat(pod(Map.of("ATOLL_LAUNCH_ID", "uid")).launch().id()).isEqualTo("uid");
    }

    @Test
    void membersAndACoordinatorWaitForTheNameUpToTheJoinTimeout() throws IOException, InterruptedException {
        Path hosts = Files.createFile(folder.resolve("hosts"));
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djdk.net.hosts.file=" + hosts,
                        "-Duser.home=" + folder,
                        "-cp",
                        System.getProperty("java.class.path"),
                        LateName.class.getName())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().clear();
        builder.environment().putAll(POD);
        Process child = builder.start();
        try {
            assertThat(child.waitFor(LIMIT_SECONDS, TimeUnit.SECONDS)).isTrue();
        } finally {
            child.destroyForcibly();
        }

        assertThat(child.exitValue()).as(Files.readString(err)).isZero();
        List<String> lines = Files.readAllLines(out);
        assertThat(lines).hasSize(4);
        assertThat(lines.get(0)).contains("No coordinator took this member at " + NAME, "UnknownHostException");
        assertThat(lines.get(1)).startsWith("The name '" + NAME + "' did not resolve within 0.2 s.");
        assertThat(lines.get(2)).isEqualTo("rank 0 has 3.0, rank 1 has 3.0");
        assertThat(lines.get(3)).isEqualTo("listens at 127.0.0.1");
    }

    private static JoinSettings pod(Map<String, String> more) {
        Map<String, String> variables = new HashMap<>(POD);
        variables.putAll(more);
        return new JoinSettings(variables, SECRET);
    }

    /** Runs in a JVM that knows only the names in its own hosts file, which is empty at first. */
    static final class LateName {
        private LateName() {}

        public static void main(String[] arguments) throws Exception {
            // A JVM would remember for 10 s that a name did not resolve.
            Security.setProperty("networkaddress.cache.negative.ttl", "0");
            String address;
            try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                address = NAME + ":" + free.getLocalPort();
            }
            printRefusal(() -> sum(member(address).joinTimeout(Duration.ofMillis(200))));
            printRefusal(() -> coordinate("0.2"));

            Future<String> first = waiting(() -> sum(member(address).rank(0)));
            Future<String> second = waiting(() -> sum(member(address)));
            Future<String> coordinator = waiting(() -> coordinate("30"));
            Files.writeString(Path.of(System.getProperty("jdk.net.hosts.file")), "127.0.0.1 " + NAME + "\n");
            System.out.println(first.get() + ", " + second.get());
            System.out.println(coordinator.get());
        }

        private static Atoll.Builder member(String address) {
            return Atoll.builder().coordinator(address).secret(SECRET);
        }

        private static String sum(Atoll.Builder member) {
            return member.call(atoll -> {
                double[] sum = {atoll.group().rank() + 1};
                atoll.group().allReduce(sum, Op.SUM);
                return "rank " + atoll.group().rank() + " has " + sum[0];
            });
        }

        private static String coordinate(String seconds) throws IOException {
            JoinSettings settings =
                    pod(Map.of(JoinSettings.COORDINATOR, NAME + ":0", JoinSettings.JOIN_TIMEOUT, seconds));
            try (NewFolder made = new NewFolder(null, "late", Invocation.ofCommand(List.of("late")), job -> false);
                    CoordinatedJob job = CoordinatedJob.start(settings, made)) {
                return "listens at " + job.address().host();
            }
        }

        private static void printRefusal(Callable<String> work) throws Exception {
            try {
                work.call();
            } catch (RuntimeException e) {
                System.out.println(e.getMessage());
            }
        }

        /** Starts the work, and returns once it has ended or sleeps between two tries. */
        private static Future<String> waiting(Callable<String> work) throws InterruptedException {
            FutureTask<String> task = new FutureTask<>(work);
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            thread.start();
            while (thread.isAlive() && thread.getState() != Thread.State.TIMED_WAITING) {
                Thread.sleep(10);
            }
            return task;
        }
    }
}
