package org.atoll.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.reef.examples.group.bgd.parameters.ModelDimensions;
import org.apache.reef.examples.group.broadcast.MasterTask;
import org.apache.reef.examples.group.broadcast.SlaveTask;
import org.apache.reef.task.Task;
import org.atoll.driver.JobEvent;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Jars;
import org.atoll.it.harness.Run;
import org.atoll.it.users.Programs;
import org.atoll.it.users.ReefBroadcastGroups;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.mortbay.log.Log;

/** {@code atoll run}, with tasks from a jar of the user's. */
class RunIT {
    private static final String LABEL = Programs.Label.class.getName();
    private static final String FACTOR = Programs.Factor.class.getName();

    @RegisterExtension
    final Atoll atoll = new Atoll();

    private Path jar;

    @BeforeEach
    void buildTheUsersJar() {
        jar = Jars.ofPackage(Programs.class, atoll.folder().resolve("my app.jar"));
    }

    private Run start(Class<? extends Task> task, Object... more) {
        List<Object> arguments = new ArrayList<>(List.of("--jar", jar, "--task", task.getName()));
        arguments.addAll(List.of(more));
        return atoll.startJob("run", arguments.toArray());
    }

    /** Returns the error that ended the command, without the lines about the job's course. */
    private static String error(Run run) {
        assertThat(run.err()).contains("atoll: ").doesNotContain("\tat ");
        return run.err().substring(run.err().indexOf("atoll: "));
    }

    @Test
    void tasksGetTheirShardsFilesAndParameters() throws IOException {
        Path folder = atoll.folder();
        Files.write(
                folder.resolve("pairs.txt"),
                IntStream.rangeClosed(1, 2000).mapToObj(i -> "key\t" + i).toList());
        Files.writeString(folder.resolve("unit.txt"), " m");
        Files.writeString(folder.resolve("app.conf"), """
                {"language": "Java", "Bindings": [{"key": "%s", "value": "3"}, {"key": "%s", "value": "overridden"}]}
                """.formatted(FACTOR, LABEL));

        JsonNode results = start(
                        Programs.Total.class,
                        "--input=pairs.txt",
                        "--input-format=" + KeyValueTextInputFormat.class.getName(),
                        "--file=unit.txt",
                        "--conf=app.conf",
                        "--set",
                        LABEL + "=Σ = \"",
                        "--json")
                .succeeds()
                .json()
                .get("results");

        assertThat(results.fieldNames()).toIterable().containsExactly("SlaveTask-0", "SlaveTask-1");
        assertThat(results.get("SlaveTask-0").asText()).isEqualTo("Σ = \"6003000 m");
        assertThat(results.get("SlaveTask-1").isNull()).isTrue();
    }

    @Test
    void aMistakeIsNamedBeforeAnyProcessStarts() {
        List<Run> runs = List.of(
                start(Programs.Total.class),
                start(Programs.Total.class, "--set", LABEL + "=x", "--set", FACTOR + "=many"),
                start(Programs.Careless.class, "--set", "demo.Misspelt=1"),
                start(Programs.Careless.class, "--master", "demo.Nobody"),
                start(Programs.Careless.class, "--groups", "java.lang.String"),
                start(Programs.Careless.class, "--jar", "absent.jar"));
        List<String> names = List.of(LABEL, "many", "demo.Misspelt", "demo.Nobody", "java.lang.String", "absent.jar");
        for (int i = 0; i < runs.size(); i++) {
            Run run = runs.get(i).exits(2);
            assertThat(error(run)).contains(names.get(i));
            assertThat(run.err().lines()).hasSizeLessThanOrEqualTo(2);
            assertThat(run.events(JobEvent.DriverRunning.class)).isEmpty();
        }
    }

    @Test
    void survivorsRejoinAfterAKillAndTakeInTheNewAttempt() {
        Run run = start(Programs.Elastic.class, "--workers", 3, "--json");
        run.awaitEvent(JobEvent.Iteration.class, step -> step.iteration() >= 5);
        run.signalTask("SlaveTask-1", "KILL");

        JsonNode results = run.succeeds().json().get("results");

        assertThat(results).hasSize(3).containsOnly(results.get("SlaveTask-0"));
        assertThat(results.get("SlaveTask-1").asText()).matches("3 members at step ([4-9]|\\d\\d+)");
        assertThat(run.err()).contains("SlaveTask-1 failed in attempt 1");
    }

    @Test
    void anUncaughtChangeOfViewFailsTheJobAndNamesTheLostTask() {
        Run run = start(Programs.Careless.class);
        run.awaitEvent(JobEvent.Iteration.class, step -> true);
        run.signalTask("SlaveTask-1", "KILL");

        assertThat(error(run.exits(1))).contains("SlaveTask-1", "rejoin()");
        run.awaitNoProcess();
    }

    @Test
    void callsThatDifferFailTheJobAndBothAreNamed() {
        Run run = start(Programs.Mismatched.class).exits(1);

        assertThat(error(run)).contains("SlaveTask-0", "SlaveTask-1", "37", "38");
        assertThat(run.events(JobEvent.TaskRunning.class)).allMatch(task -> task.attempt() == 1);
    }

    @Test
    void theOperationTimeoutNamesWhoIsAwaited() {
        Run run = start(Programs.Absent.class, "--operation-timeout", 1).exits(1);

        assertThat(error(run)).contains("SlaveTask-1", "barrier", "--operation-timeout");
    }

    /**
     * Its slaves throw at random, at worst in each of the ten rounds, and each failure uses up an attempt.
     * {@code -Datoll.runs=20} repeats it.
     */
    @Test
    @Timeout(3600)
    void theTasksOfReefsBroadcastExampleRunUnchanged() {
        for (int count = 0; count < Integer.getInteger("atoll.runs", 1); count++) {
            Run run = start(
                            SlaveTask.class,
                            "--jar",
                            Jars.holding(MasterTask.class),
                            Jars.holding(Log.class),
                            "--master=" + MasterTask.class.getName(),
                            "--groups=" + ReefBroadcastGroups.class.getName(),
                            "--set=" + ModelDimensions.class.getName() + "=1000",
                            "--workers=3",
                            "--max-attempts=11",
                            "--json")
                    .succeeds();

            assertThat(run.json().get("results").get(MasterTask.TASK_ID).isNull())
                    .isTrue();
            assertThat(run.events(JobEvent.TaskFailed.class))
                    .allMatch(failure -> failure.reason().contains("Simulated Failure"));
        }
    }
}
