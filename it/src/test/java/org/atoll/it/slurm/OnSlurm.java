package org.atoll.it.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.atoll.driver.JobEvent;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.atoll.trainer.training.SlowProblem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Gives each test a cluster of its own from {@code scripts/slurm-cluster}, whose header describes it. */
abstract class OnSlurm {
    static final String MASTER = "MasterTask";

    static final int ENDLESS = 1_000_000;

    @RegisterExtension
    final Atoll atoll = new Atoll();

    Path cluster;
    private Run daemons;

    @BeforeEach
    void startTheCluster() {
        assumeTrue(
                Files.exists(Path.of("/usr/sbin/slurmctld"))
                        && System.getProperty("user.name").equals("root"),
                "Needs root, and Debian's Slurm");
        cluster = atoll.folder().resolve("slurm");
        daemons = atoll.startProgram(Atoll.root().resolve("scripts/slurm-cluster"), cluster);
        daemons.awaitThat("the cluster", () -> daemons.out().contains("Ready"));
        atoll.through(cluster.resolve("login"));
    }

    @AfterEach
    void stopTheCluster() {
        if (daemons != null && daemons.isAlive()) {
            daemons.signal(daemons.pid(), "TERM");
            daemons.await();
        }
    }

    Run startOnLogin(Object... words) {
        return atoll.startProgram(Stream.concat(Stream.of(cluster.resolve("login")), Stream.of(words))
                .toArray());
    }

    String onLogin(Object... words) {
        return startOnLogin(words).succeeds().out().strip();
    }

    String on(String host, Object... words) {
        return atoll.startProgram(Stream.concat(Stream.of(cluster.resolve("on"), host), Stream.of(words))
                        .toArray())
                .succeeds()
                .out()
                .strip();
    }

    /** Returns the name of the node on which an attempt runs. */
    static String nodeOf(JobEvent.TaskRunning task) {
        int number = Integer.parseInt(task.host().substring(task.host().lastIndexOf('.') + 1));
        return List.of("node", "gpu", "cloud").get(number / 10) + number % 10;
    }

    void signal(JobEvent.TaskRunning task, String signal) {
        on(nodeOf(task), "kill", "-s", signal, task.pid());
    }

    /** Starts {@code bgd} on a problem that takes all the iterations that it is allowed. */
    Run train(String model, int iterations, Object... more) throws IOException {
        Path input = atoll.folder().resolve("rows");
        if (!Files.exists(input)) {
            SlowProblem.writeSeparable(input);
        }
        Stream<Object> own = Stream.of(
                "--input",
                input,
                "--model",
                model,
                "--optimizer=gd",
                "--lambda=0",
                "--eps=0",
                "--iterations",
                iterations);
        return atoll.startJob("bgd", Stream.concat(own, Stream.of(more)).toArray());
    }

    void assertLocalModel(String model, int iterations) throws IOException {
        atoll.through(cluster.resolve("login"));
        train("expected", iterations, "--runtime", "threads", "--workers", 1).succeeds();
        assertThat(atoll.folder().resolve(model))
                .hasSameBinaryContentAs(atoll.folder().resolve("expected"));
    }

    /** Waits until the job has gone on from where it is now. */
    static void awaitProgress(Run run) {
        awaitIteration(run, (int) lastIteration(run) + 5);
    }

    static long lastIteration(Run run) {
        List<JobEvent.Iteration> all = run.events(JobEvent.Iteration.class);
        return all.get(all.size() - 1).iteration();
    }

    /** Returns the ids of Slurm's jobs in a state, the oldest first. */
    List<String> allocations(String state) {
        return onLogin("squeue", "--noheader", "--sort=i", "--format=%i", "--states=" + state)
                .lines()
                .toList();
    }

    void assertKillLeavesNothing(Run run) {
        atoll.through(cluster.resolve("login")).run("kill", run.jobFolder()).succeeds();
        assertNothingIsLeft(run.exits(130));
    }

    static void awaitIteration(Run run, int iteration) {
        run.awaitEvent(JobEvent.Iteration.class, event -> event.iteration() >= iteration);
    }

    void assertNothingIsLeft(Run run) {
        run.awaitNoProcess();
        daemons.awaitThat(
                "an empty queue", () -> onLogin("squeue", "--noheader").isEmpty());
        for (String host : List.of("login", "node1", "node2", "node3", "gpu1")) {
            daemons.awaitThat("the end of every process on " + host, () -> !runsAJob(host));
        }
    }

    private boolean runsAJob(String host) {
        Run list = atoll.startProgram(cluster.resolve("on"), host, "ps", "-e", "-o", "comm=");
        // A node that was lost cannot be entered.
        return list.await().out().lines().anyMatch(List.of("java", "srun", "salloc")::contains);
    }
}
