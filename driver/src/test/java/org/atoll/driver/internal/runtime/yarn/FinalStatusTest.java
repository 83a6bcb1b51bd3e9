package org.atoll.driver.internal.runtime.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.atoll.core.internal.membership.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FinalStatusTest {
    @ParameterizedTest
    @EnumSource
    void anOutcomeCanBeReadBackFromYarn(Outcome.Kind kind) {
        Outcome outcome = Outcome.of(kind, kind == Outcome.Kind.SUCCEEDED ? "" : "the cause\nthe remedy");

        assertThat(FinalStatus.outcome(FinalStatus.status(outcome), FinalStatus.diagnostics(outcome)))
                .isEqualTo(outcome);
    }

    @Test
    void aStackTraceStaysInTheDriversLog() {
        String diagnostics = """
                Application failed due to:
                null
                With stack trace:
                java.lang.UnsupportedOperationException
                    at app.Driver.onNext(Driver.java:12)
                """;

        assertThat(FinalStatus.outcome(FinalApplicationStatus.FAILED, diagnostics)
                        .message())
                .isEqualTo("The job's driver threw java.lang.UnsupportedOperationException; its log has more");
    }

    @Test
    void aDeadDriversPagesOfDiagnosticsBecomeALine() {
        String diagnostics = """
                Application application_1_0001 failed 4 times due to AM Container for appattempt_1_0001_000004 \
                exited with  exitCode: 1
                Failing this attempt.Diagnostics: [2026-01-01 10:00:00.000]Exception from container-launch.
                Exit code: 1

                [2026-01-01 10:00:00.000]Container exited with a non-zero exit code 1. Error file: prelaunch.err.
                Last 4096 bytes of prelaunch.err :
                Last 4096 bytes of driver.stderr :
                Unrecognized option: -Xfast
                Error: Could not create the Java Virtual Machine.

                For more detailed output, check the application tracking page
                """;

        assertThat(FinalStatus.outcome(FinalApplicationStatus.FAILED, diagnostics)
                        .message())
                .isEqualTo("The job's driver died in its last attempt: its process exited with status 1:"
                        + " Unrecognized option: -Xfast Error: Could not create the Java Virtual Machine.");
    }
}
