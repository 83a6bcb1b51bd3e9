package org.atoll.it.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.reef.runtime.common.driver.evaluator.EvaluatorManager;
import org.atoll.driver.JobEvent.DriverRunning;
import org.atoll.driver.JobEvent.Iteration;
import org.atoll.driver.JobEvent.TaskFailed;
import org.atoll.driver.JobEvent.TaskRunning;
import org.atoll.driver.JobEvent.ViewChanged;
import org.atoll.driver.internal.json.Databind;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.atoll.trainer.training.SlowProblem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Real processes and real signals: whatever happens to {@code bgd}, it writes the bytes of an undisturbed run. While a
 * test waits for a JVM to start it keeps the master stopped, so that no machine is fast enough to finish early.
 */
class RecoveryIT {
    private static final int ITERATIONS = 800;
    private static final String MASTER = "MasterTask";
    private static final Atoll SHARED = new Atoll();

    private static Path input;
    private static Path expected;

    @RegisterExtension
    final Atoll atoll = new Atoll();

    @BeforeAll
    static void trainUndisturbed() throws IOException {
        input = SlowProblem.write(SHARED.folder().resolve("rows"), 1500, 200);
        expected = SHARED.folder().resolve("expected");
        Run run = SHARED.job("bgd", SlowProblem.arguments(input, expected, ITERATIONS, "--json", "--workers", 1));
        assertThat(run.succeeds().json().path("iterations").asInt()).isEqualTo(ITERATIONS);
    }

    @AfterAll
    static void deleteFiles() throws IOException {
        SHARED.close();
    }

    @Test
    void survivorsCarryOnAfterALeafAnInnerNodeAndTwoAtOnce() throws IOException {
        GatedJdk jdk = GatedJdk.in(atoll.folder());
        // The master has SlaveTask-0 and 1 below it; 0 has 2 and 3; 1 has 4.
        Run run = train("--workers", 5, "--topology", "tree", "--fanout", 2, "--java-home", jdk.home());
        awaitProgress(run);
        for (String task : List.of("SlaveTask-4", "SlaveTask-0", "SlaveTask-1", "SlaveTask-3")) {
            jdk.hold(task);
        }

        run.signalTask("SlaveTask-4", "KILL");
        awaitTrainingOn(run, 4);
        run.signalTask("SlaveTask-0", "KILL");
        awaitTrainingOn(run, 3);
        run.signalTask(MASTER, "STOP");
        run.signalTask("SlaveTask-1", "KILL");
        run.signalTask("SlaveTask-3", "KILL");
        run.signalTask(MASTER, "CONT");
        awaitTrainingOn(run, 1);
        assertThat(run.events(TaskRunning.class)).allMatch(task -> task.attempt() == 1);

        jdk.admit("SlaveTask-0");
        whileTheMasterIsStopped(run, () -> run.awaitTask("SlaveTask-0", 2));
        awaitTrainingOn(run, 2);
        assertSameModel(run);
        assertThat(failures(run)).containsExactlyInAnyOrder("SlaveTask-4", "SlaveTask-0", "SlaveTask-1", "SlaveTask-3");
    }

    @ParameterizedTest(name = "with a checkpoint: {0}")
    @ValueSource(booleans = {false, true})
    void aNewMasterTakesOver(boolean checkpoint) throws IOException {
        Path folder = atoll.folder().resolve("checkpoints");
        Run run = checkpoint ? train("--checkpoint", folder) : train();
        awaitProgress(run);
        run.awaitThat("a checkpoint", () -> !checkpoint || hasCheckpoint(folder));

        run.signalTask(MASTER, "KILL");

        long restart = run.awaitTask(MASTER, 2).time();
        long first =
                run.awaitEvent(Iteration.class, event -> event.time() > restart).iteration();
        assertThat(first > 0).as("whether it resumed, at %d", first).isEqualTo(checkpoint);
        assertSameModel(run);
        assertThat(failures(run)).containsExactly(MASTER);
        // The slaves started again in the processes that they had.
        assertThat(run.awaitTask("SlaveTask-0", 2).pid())
                .isEqualTo(run.awaitTask("SlaveTask-0", 1).pid());
    }

    @Test
    void aStoppedSlaveIsEvictedAndEnded() {
        Run run = train("--heartbeat-timeout", 5);
        awaitProgress(run);
        long pid = run.signalTask("SlaveTask-0", "STOP");
        ProcessHandle stopped = ProcessHandle.of(pid).orElseThrow();

        TaskFailed eviction =
                run.awaitEvent(TaskFailed.class, event -> event.task().equals("SlaveTask-0"));
        // The driver's kill races with this signal. Either way the old attempt must do no harm, and must end.
        atoll.startProgram("sh", "-c", "kill -s CONT \"$0\"", pid).await();

        assertThat(eviction.reason()).contains("no heartbeat for 5");
        run.awaitThat("the evicted process's end", () -> !Run.isRunning(stopped));
        assertSameModel(run);
    }

    @Test
    void tasksThatThrowAreStartedAgain() {
        Run run = train("--psuccess", 0.99, "--max-attempts", 1);
        assertSameModel(run);
        assertThat(failures(run)).hasSizeGreaterThan(1);
    }

    @Test
    void aJobThatSizesItselfOutlivesItsOnlyWorkerAndItsMaster() {
        Path folder = atoll.folder().resolve("checkpoints");
        Run run = atoll.startJob("bgd", SlowProblem.arguments(input, model(), ITERATIONS, "--checkpoint", folder));
        awaitProgress(run);
        run.awaitThat("a checkpoint", () -> hasCheckpoint(folder));

        run.signalTask("SlaveTask-0", "KILL");
        run.awaitEvent(TaskFailed.class, event -> true);
        run.signalTask(MASTER, "KILL");

        run.awaitTask(MASTER, 2);
        assertSameModel(run);
        assertThat(run.err()).contains("--workers 1 --cores", "Resuming from the checkpoint");
        assertThat(failures(run)).containsExactly("SlaveTask-0", MASTER);
    }

    @Test
    void startsOnTheFirstWorkerThenScalesFromTwoToFiveToOne() throws IOException {
        GatedJdk jdk = GatedJdk.in(atoll.folder());
        jdk.hold("SlaveTask-1");
        Run run = train("--workers", 2, "--min-workers", 1, "--java-home", jdk.home());
        awaitTrainingOn(run, 1);
        jdk.admit("SlaveTask-1");
        whileTheMasterIsStopped(run, () -> run.awaitTask("SlaveTask-1", 1));
        awaitTrainingOn(run, 2);

        whileTheMasterIsStopped(run, () -> {
            atoll.run("scale", run.jobFolder(), 5).succeeds();
            run.awaitThat("six tasks", () -> run.events(TaskRunning.class).size() == 6);
        });
        awaitTrainingOn(run, 5);
        whileTheMasterIsStopped(
                run, () -> atoll.run("scale", run.jobFolder(), 1).succeeds());
        awaitTrainingOn(run, 1);

        ProcessHandle driver =
                ProcessHandle.of(run.pid()).orElseThrow().children().findFirst().orElseThrow();
        whileTheMasterIsStopped(
                run,
                () -> run.awaitThat("two evaluators", () -> driver.children().count() == 2));
        assertSameModel(run);
        assertThat(failures(run)).isEmpty();
    }

    @Test
    void aKillInTheMiddleOfA16MiBBroadcastLosesNothing() throws IOException {
        Path wide =
                Files.writeString(atoll.folder().resolve("wide"), Files.readString(input) + "1 " + (2 << 20) + ":1\n");
        Object[] options = {"--workers", 2, "--memory", 2048, "--topology", "ring", "--heartbeat-timeout", 600};
        Path reference = atoll.folder().resolve("reference");
        atoll.job("bgd", SlowProblem.arguments(wide, reference, 8, options)).succeeds();
        Run run = atoll.startJob("bgd", SlowProblem.arguments(wide, model(), 8, options));
        awaitProgress(run);

        // The model goes from the master through SlaveTask-0 to SlaveTask-1, and no buffer between them can hold it.
        while (!stallsABroadcast(run)) {
            run.signalTask("SlaveTask-0", "CONT");
        }
        run.signalTask("SlaveTask-0", "KILL");

        run.succeeds();
        assertThat(model()).hasSameBinaryContentAs(reference);
        assertThat(failures(run)).containsExactly("SlaveTask-0");
    }

    @Test
    void theDriverForgetsDeadEvaluators() {
        Run run = atoll.startJob("broadcast", "--receivers", 1, "--iterations", Integer.MAX_VALUE, "--max-attempts", 4);
        for (int attempt = 1; attempt < 4; attempt++) {
            run.awaitTask("SlaveTask-0", attempt);
            run.signalTask("SlaveTask-0", "KILL");
        }
        run.awaitTask("SlaveTask-0", 4);

        LiveHeap driver =
                LiveHeap.of(atoll, run.events(DriverRunning.class).get(0).pid());

        assertThat(driver.instances(EvaluatorManager.class))
                .as("the two that run, and at most the last that died")
                .isBetween(2L, 3L);
    }

    @Test
    void survivorsThatCannotHoldTheShardsWaitForTheReplacement() throws IOException {
        Path large = SlowProblem.write(atoll.folder().resolve("large"), 135_000, 100);
        Path reference = atoll.folder().resolve("reference");
        atoll.job("bgd", SlowProblem.arguments(large, reference, 60, "--workers", 1))
                .succeeds();
        GatedJdk jdk = GatedJdk.in(atoll.folder());
        Run run = atoll.startJob(
                "bgd",
                SlowProblem.arguments(large, model(), 60, "--workers", 2, "--memory", 192, "--java-home", jdk.home()));
        awaitProgress(run);
        jdk.hold("SlaveTask-1");

        run.signalTask("SlaveTask-1", "KILL");

        run.awaitThat(
                "the wait", () -> status(run).path("findings").toString().contains("cannot take on all the work"));
        jdk.admit("SlaveTask-1");
        run.succeeds();
        assertThat(model()).hasSameBinaryContentAs(reference);
        assertThat(failures(run)).containsExactly("SlaveTask-1");
    }

    /** Stops SlaveTask-0, and tells whether the master has then sent a model that SlaveTask-1 is still waiting for. */
    private static boolean stallsABroadcast(Run run) {
        run.signalTask("SlaveTask-0", "STOP");
        long stopTime = System.currentTimeMillis();
        run.awaitThat(
                "a status from after the stop", () -> status(run).path("time").asLong() > stopTime + 1500);
        JsonNode master = status(run).path("tasks").path(0);
        JsonNode leaf = status(run).path("tasks").path(2);
        boolean sending = master.at("/waiting/operation")
                .asText()
                .toLowerCase(Locale.ROOT)
                .contains("broadcast");
        boolean sent = master.path("clocks").elements().next().asLong()
                > leaf.path("clocks").elements().next().asLong();
        return (sending || sent)
                && leaf.at("/waiting/operation")
                        .asText()
                        .toLowerCase(Locale.ROOT)
                        .contains("broadcast");
    }

    private Run train(Object... options) {
        List<Object> all = new ArrayList<>(List.of(options));
        if (!all.contains("--workers")) {
            all.addAll(List.of("--workers", 2));
        }
        if (!all.contains("--heartbeat-timeout")) {
            all.addAll(List.of("--heartbeat-timeout", 600));
        }
        return atoll.startJob("bgd", SlowProblem.arguments(input, model(), ITERATIONS, all.toArray()));
    }

    private Path model() {
        return atoll.folder().resolve("model");
    }

    private void assertSameModel(Run run) {
        run.succeeds().within(Duration.ofSeconds(10)).awaitNoProcess();
        assertThat(model()).hasSameBinaryContentAs(expected);
    }

    private static void whileTheMasterIsStopped(Run run, Runnable wait) {
        run.signalTask(MASTER, "STOP");
        wait.run();
        run.signalTask(MASTER, "CONT");
    }

    private static void awaitProgress(Run run) {
        run.awaitEvent(Iteration.class, event -> event.iteration() > 0);
    }

    /** Waits for the latest view to have this many slaves, and for an iteration after it. */
    private static void awaitTrainingOn(Run run, int slaves) {
        ViewChanged view = run.awaitValue(
                "a view of " + slaves + " slaves",
                () -> run.events(ViewChanged.class).stream()
                        .reduce((earlier, later) -> later)
                        .filter(latest -> latest.members().size() == slaves + 1));
        run.awaitEvent(Iteration.class, event -> event.time() > view.time());
    }

    private static List<String> failures(Run run) {
        return run.events(TaskFailed.class).stream().map(TaskFailed::task).toList();
    }

    private static boolean hasCheckpoint(Path folder) {
        return Stream.of(Objects.requireNonNullElse(folder.toFile().list(), new String[0]))
                .anyMatch(name -> !name.startsWith("."));
    }

    private static JsonNode status(Run run) {
        try {
            Path file = run.jobFolder().resolve("status.json");
            return Databind.MAPPER.readTree(Files.exists(file) ? Files.readString(file) : "{}");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
