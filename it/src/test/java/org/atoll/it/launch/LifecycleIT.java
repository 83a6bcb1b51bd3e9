package org.atoll.it.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.atoll.driver.JobEvent.DriverRunning;
import org.atoll.driver.JobEvent.Iteration;
import org.atoll.driver.JobEvent.JobFinished;
import org.atoll.driver.JobEvent.State;
import org.atoll.driver.JobEvent.TaskFailed;
import org.atoll.driver.JobEvent.TaskRunning;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Jars;
import org.atoll.it.harness.Run;
import org.atoll.it.launch.programs.HeapFiller;
import org.atoll.it.launch.programs.OwnMain;
import org.atoll.it.launch.programs.Rounds;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** How a local job ends, when it is not left to finish. One evaluator is always stopped, and so cannot help. */
class LifecycleIT {
    private static final Duration ORPHAN_LIMIT = Duration.ofSeconds(10);

    @RegisterExtension
    final Atoll atoll = new Atoll();

    private Path jar;

    @BeforeEach
    void packPrograms() {
        jar = Jars.ofPackage(Rounds.class, atoll.folder().resolve("programs.jar"));
    }

    @Test
    void ctrlCEndsTheJob() throws IOException {
        // A shell starts its background jobs, and so perhaps this test, with SIGINT ignored.
        List<String> launcher = new ArrayList<>(List.of("env", "--default-signal=INT"));
        launcher.addAll(Atoll.java(Path.of(System.getProperty("java.home")), Atoll.jar()));
        atoll.launcher(launcher);
        Run run = startAndStopAnEvaluator();

        // A terminal signals every process of the command.
        run.events(TaskRunning.class).forEach(task -> run.signal(task.pid(), "INT"));
        run.signal(driver(run), "INT");
        run.signal(run.pid(), "INT");

        assertEnded(run, State.KILLED);
        assertThat(run.exits(130).err()).contains("The job was interrupted");
        assertThat(run.events(TaskFailed.class)).isEmpty();
    }

    @Test
    void aKilledClientTakesItsJobWithIt() throws IOException {
        Run run = startAndStopAnEvaluator();
        run.signal(run.pid(), "KILL");
        assertEnded(run, State.KILLED);
        assertThat(atoll.run("status", run.jobFolder(), "--json")
                        .json()
                        .path("state")
                        .asText())
                .isEqualTo("killed");
    }

    @Test
    void aKilledDriverFailsTheJobAndFreesItsFolder() throws IOException {
        Run run = startAndStopAnEvaluator();
        Object[] again = {
            "run",
            "--job-dir",
            run.jobFolder(),
            "--workers",
            1,
            "--jar",
            jar,
            "--task",
            Rounds.class.getName(),
            "--set",
            Rounds.StopFile.class.getName() + "=" + jar
        };
        assertThat(atoll.run(again).exits(2).err()).contains("A job is running in " + run.jobFolder());

        run.signal(driver(run), "KILL");

        assertEnded(run, State.FAILED);
        assertThat(run.exits(1).err()).contains("The job's driver died: it was ended by signal 9", "driver.log");
        atoll.run(again).succeeds();
        assertThat(run.events(JobFinished.class)).extracting(JobFinished::state).containsExactly(State.SUCCEEDED);
    }

    @Test
    void runningOutOfMemoryUsesUpTheAttemptsAndNamesTheOption() {
        Run run = atoll.job(
                        "run",
                        "--jar",
                        jar,
                        "--task",
                        HeapFiller.class.getName(),
                        "--workers",
                        1,
                        "--memory",
                        128,
                        "--max-attempts",
                        2)
                .exits(1);
        assertThat(run.events(TaskFailed.class))
                .hasSize(2)
                .allSatisfy(failure -> assertThat(failure.reason()).contains("out of memory", "--memory"));
        assertThat(run.err()).contains("--max-attempts", "attempt 1", "attempt 2", run.jobFolder() + "/logs/");
    }

    @Test
    void aJvmThatCannotStartSaysWhy() {
        assertThat(atoll.job("broadcast", "--jvm-option=-XX:+NoSuchFlag")
                        .exits(1)
                        .err())
                .contains("Unrecognized VM option 'NoSuchFlag'");
    }

    @Test
    void runsFromAUsersOwnMainOnAPlainClassPath() throws IOException {
        Path shipped = Files.writeString(atoll.folder().resolve("shipped file.txt"), "cargo");
        // Maven's test class path: each module and library apart, and no shaded jar.
        String classPath = System.getProperty("java.class.path");
        assertThat(classPath.split(File.pathSeparator))
                .doesNotContain(Atoll.jar().toString());
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        Run run = atoll.startProgram(java, "-cp", classPath, OwnMain.class.getName(), shipped.getFileName(), "a copy")
                .succeeds();

        assertThat(run.json().path("SlaveTask-1").asText())
                .as(run::toString)
                .isEqualTo("gr\u00fc\u00df \u65e5\u672c " + Runtime.version().feature());
        assertThat(run.json().path("heard"))
                .extracting(name -> name.asText())
                .startsWith("submitted", "page", "DriverRunning")
                .endsWith("JobFinished");
        assertThat(atoll.folder().resolve("a copy")).hasContent("cargo");
        assertThat(run.err()).isEmpty();
    }

    private Run startAndStopAnEvaluator() {
        Run run = atoll.startJob(
                "run",
                "--jar",
                jar,
                "--task",
                Rounds.class.getName(),
                "--heartbeat-timeout",
                600,
                "--set",
                Rounds.StopFile.class.getName() + "=" + atoll.folder().resolve("never"));
        run.awaitEvent(Iteration.class, event -> event.iteration() > 0);
        run.signalTask("SlaveTask-1", "STOP");
        return run;
    }

    private static long driver(Run run) {
        return run.events(DriverRunning.class).get(0).pid();
    }

    private static void assertEnded(Run run, State state) throws IOException {
        run.within(ORPHAN_LIMIT).awaitNoProcess();
        assertThat(run.events(JobFinished.class)).extracting(JobFinished::state).containsExactly(state);
        StringBuilder logs = new StringBuilder();
        try (Stream<Path> files = Files.walk(run.jobFolder())) {
            for (Path file : files.toList()) {
                assertThat(file.getFileName().toString()).isNotEqualTo("work").doesNotEndWith(".tmp");
                logs.append(file.toString().endsWith(".log") ? Files.readString(file) : "");
            }
        }
        assertThat(logs).contains("a line for the log");
    }
}
