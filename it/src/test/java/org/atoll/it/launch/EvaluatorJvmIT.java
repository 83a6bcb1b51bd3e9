package org.atoll.it.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.atoll.driver.JobEvent.TaskFailed;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Jars;
import org.atoll.it.harness.Run;
import org.atoll.it.launch.programs.LongLoop;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** How an evaluator's JVM is started, and with which options. */
class EvaluatorJvmIT {
    @RegisterExtension
    final Atoll atoll = new Atoll();

    @Test
    void aLongLoopDoesNotStopTheHeartbeats() {
        Path jar = Jars.ofPackage(LongLoop.class, atoll.folder().resolve("programs.jar"));

        Run run = atoll.job(
                "run",
                "--jar",
                jar,
                "--task",
                LongLoop.class.getName(),
                "--workers",
                1,
                "--heartbeat-timeout",
                3,
                "--max-attempts",
                1);

        assertThat(run.succeeds().out()).contains("computed");
    }

    @Test
    void theEnvironmentMayChooseTheCollectorAndTheHeap() {
        atoll.environment("JDK_JAVA_OPTIONS", "-XX:+UseG1GC").environment("_JAVA_OPTIONS", "-Xmx300m");

        Run run = atoll.job("broadcast", "--workers", 1);

        assertThat(run.succeeds().events(TaskFailed.class)).isEmpty();
    }

    /** REEF sees the same exception when a process is killed while it is spawned, which a test cannot time. */
    @Test
    void anEvaluatorThatCannotBeSpawnedIsReplaced() throws IOException {
        Path home = atoll.folder().resolve("jdk");
        Path java =
                Files.writeString(Files.createDirectories(home.resolve("bin")).resolve("java"), """
                #!/bin/sh
                case "$*" in *-Datoll.evaluator=*) ;; *) chmod a-x "$0" ;; esac
                exec '%s/bin/java' "$@"
                """.formatted(
                                System.getProperty("java.home")));
        assertThat(java.toFile().setExecutable(true)).isTrue();
        Run run = atoll.startJob(
                "exec", "--java-home", home, "--workers", 1, "--max-attempts", 1000, "--", "echo", "ran");

        run.awaitEvent(TaskFailed.class, failure -> true);
        assertThat(java.toFile().setExecutable(true)).isTrue();

        assertThat(run.succeeds().out()).isEqualTo("[0] ran\n");
    }
}
