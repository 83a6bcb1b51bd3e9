package org.atoll.it.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.atoll.driver.JobEvent.Output;
import org.atoll.driver.JobEvent.TaskFailed;
import org.atoll.driver.JobEvent.TaskRunning;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Jars;
import org.atoll.it.harness.Run;
import org.atoll.it.recovery.programs.PausedExample;
import org.atoll.tasks.JobInfo;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The examples run on two hosts of two workers, and lose the host of rank 0. A host is a network namespace. */
class HostLossIT {
    private static final Duration LIMIT = Duration.ofSeconds(90);
    private static final int WORKERS = 4;

    /** The host of each rank. */
    private static final String PLACEMENT = "0,0,1,1";

    private static final int LINK_MBIT = 10_000;

    @RegisterExtension
    final Atoll atoll = new Atoll();

    private final Random random = new Random(1);

    @BeforeEach
    void needsRoot() {
        assumeTrue(System.getProperty("user.name").equals("root"), "Needs root");
    }

    @Test
    void heat() throws IOException {
        assertHealsToTheSameAnswer("org.atoll.examples.heat.Heat");
    }

    @Test
    void pageRank() throws IOException {
        String links = input(2000, () -> random.nextInt(250) + " " + random.nextInt(300));
        assertHealsToTheSameAnswer("org.atoll.examples.pagerank.PageRank", links);
    }

    @Test
    void mlp() throws IOException {
        String rows = input(400, () -> random.nextInt(10) + " 1:" + random.nextDouble() + " 64:" + random.nextDouble());
        assertHealsToTheSameAnswer("org.atoll.examples.mlp.Mlp", rows);
    }

    private void assertHealsToTheSameAnswer(String example, String... options) throws IOException {
        String calm =
                start(options, "--task=" + example, "--workers=1").succeeds().out();
        assertThat(calm).hasLineCount(1);

        Path gate = atoll.folder().resolve("gate");
        Run run = startOnHosts(example, gate, options);
        run.awaitEvent(Output.class, output -> output.line().equals(PausedExample.PAUSED));
        List<TaskRunning> lost = tasksOnTheHostOfRankZero(run);
        assertThat(lost).extracting(TaskRunning::task).containsExactly(JobInfo.slave(0), JobInfo.slave(1));
        // Both are stopped first, so that neither can act on the death of the other.
        lost.forEach(task -> run.signal(task.pid(), "STOP"));
        lost.forEach(task -> run.signal(task.pid(), "KILL"));
        Files.createFile(gate);

        assertThat(run.succeeds().out()).isEqualTo(calm);
        assertThat(run.events(TaskFailed.class))
                .extracting(TaskFailed::task)
                .containsExactlyInAnyOrder(JobInfo.slave(0), JobInfo.slave(1));
        assertThat(run.err()).doesNotContain("starts again");
        assertThat(run.events(TaskRunning.class))
                .filteredOn(task -> task.attempt() > 1)
                .extracting(TaskRunning::task)
                .isSubsetOf(JobInfo.slave(0), JobInfo.slave(1));
    }

    private Run startOnHosts(String example, Path gate, String[] options) {
        // Root needs no user namespace, which the script would add and which some systems forbid.
        atoll.environment("ATOLL_WITH_HOSTS_INSIDE", "1")
                .environment("JAVA_HOME", System.getProperty("java.home"))
                .through("unshare", "--net", "--mount", Atoll.root().resolve("bench/with-hosts"), LINK_MBIT, PLACEMENT);
        return start(
                options,
                "--jar=" + Jars.ofPackage(PausedExample.class, atoll.folder().resolve("program.jar")),
                "--task=" + PausedExample.class.getName(),
                "--set=example=" + example,
                "--set=gate=" + gate,
                "--workers=" + WORKERS,
                "--interface=job",
                "--java-home=/run/jdk");
    }

    private Run start(String[] options, String... more) {
        Object[] arguments = Stream.concat(Stream.of(options), Stream.of(more)).toArray();
        return atoll.startJob("run", arguments).within(LIMIT);
    }

    private static List<TaskRunning> tasksOnTheHostOfRankZero(Run run) throws IOException {
        Path host = hostOf(run.awaitTask(JobInfo.slave(0), 1));
        List<TaskRunning> tasks = new ArrayList<>();
        for (int slave = 0; slave < WORKERS; slave++) {
            TaskRunning task = run.awaitTask(JobInfo.slave(slave), 1);
            if (hostOf(task).equals(host)) {
                tasks.add(task);
            }
        }
        return tasks;
    }

    private static Path hostOf(TaskRunning task) throws IOException {
        return Files.readSymbolicLink(Path.of("/proc/" + task.pid() + "/ns/net"));
    }

    /** Writes a file, and returns the option that names it. */
    private String input(int lines, Supplier<String> line) throws IOException {
        List<String> text = Stream.generate(line).limit(lines).toList();
        return "--input=" + Files.write(atoll.folder().resolve("input"), text);
    }
}
