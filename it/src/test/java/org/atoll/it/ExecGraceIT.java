package org.atoll.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The time that a rank of {@code atoll exec} has after SIGTERM. */
class ExecGraceIT {
    /** The outer shell dies of SIGTERM at once, as a wrapper script does. The inner one takes $1 seconds to save. */
    private static final String PROGRAM = """
            sh -c 'trap "echo saving; sleep $1; echo saved; : >checkpoint; exit" TERM
                echo ready; while :; do sleep 0.1; done' sh "$1" &
            wait""";

    @RegisterExtension
    final Atoll atoll = new Atoll();

    private Run start(double savingSeconds) {
        Run run = atoll.startJob("exec", "--workers", 1, "--grace", 50, "--", "sh", "-c", PROGRAM, "sh", savingSeconds);
        return run.awaitThat("the rank", () -> run.out().contains("ready"));
    }

    @Test
    void ctrlCWaitsForTheRankAndShowsItsOutput() {
        // A shell starts its background jobs, and so perhaps this test, with SIGINT ignored.
        List<String> launcher = new ArrayList<>(List.of("env", "--default-signal=INT"));
        launcher.addAll(Atoll.java(Path.of(System.getProperty("java.home")), Atoll.jar()));
        atoll.launcher(launcher);
        Run run = start(0.5);

        run.signal(run.pid(), "INT");

        assertThat(run.exits(130).out()).isEqualTo("[0] ready\n[0] saving\n[0] saved\n");
        assertThat(run.err()).contains("The job was interrupted");
    }

    /** The rank takes longer than the default grace, and than {@code atoll kill} gives any other job. */
    @Test
    void killWaitsForTheRank() {
        Run run = start(6);

        atoll.run("kill", run.jobFolder()).succeeds();

        assertThat(atoll.folder().resolve("checkpoint")).exists();
        assertThat(run.exits(130).out()).isEqualTo("[0] ready\n[0] saving\n[0] saved\n");
    }

    @Test
    void aRankHasItsTimeEvenIfTheClientIsKilled() {
        Run run = start(0.5);

        run.signal(run.pid(), "KILL");

        run.awaitNoProcess();
        assertThat(atoll.folder().resolve("checkpoint")).exists();
    }

    @Test
    void aNegativeGraceIsRefused() {
        assertThat(atoll.job("exec", "--grace=-1", "--", "true").exits(2).err()).contains("--grace must be from 0");
    }
}
