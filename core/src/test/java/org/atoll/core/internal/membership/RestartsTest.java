package org.atoll.core.internal.membership;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A job of three workers that may start with one, after its program has failed to follow a change of members. */
class RestartsTest {
    private static final String FIRST = "SlaveTask-0";

    private final Harness harness = Harness.of(
                    new MembershipConfig(JobMode.PEERS, 3, 1, 5, List.of(), List.of(), Harness.FLAT))
            .running(3);

    @BeforeEach
    void startAgain() {
        harness.say(FIRST, new ToDriver.UsesElastic());
        harness.say(FIRST, new ToDriver.StartAgain(ToDriver.StartAgain.Cause.FAILED_CHECK, "It differs."));
        harness.grant(2);
    }

    @Test
    void startsWhenAllWorkersAreBack() {
        assertThat(harness.sent(FIRST, ToTask.Start.class)).isEmpty();
        harness.grant(1);
        assertThat(harness.sent(FIRST, ToTask.Start.class)).hasSize(1);
    }

    @Test
    void startsWithFewerAfterTheReplacementTimeout() {
        harness.pass(Harness.TIMEOUTS.replacementMillis() - 1000);
        assertThat(harness.sent(FIRST, ToTask.Start.class)).isEmpty();
        harness.pass(2000);
        assertThat(harness.sent(FIRST, ToTask.Start.class)).hasSize(1);
    }
}
