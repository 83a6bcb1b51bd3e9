package org.atoll.core.internal.membership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.atoll.core.internal.membership.Harness.MASTER;

import java.util.List;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.junit.jupiter.api.Test;

/** A group of three under an application's own driver. */
class OwnDriverMembershipTest {
    private final Harness harness = new Harness(Membership.underOwnDriver(Harness.TIMEOUTS));

    @Test
    void theFirstOperationWaitsForAllTasks() {
        submit(MASTER, 1);
        submit("a", 1);
        assertThat(harness.sent(MASTER, ToTask.Start.class)).hasSize(1);
        assertThat(harness.sent(MASTER, ToTask.ViewDelta.class)).isEmpty();
        submit("b", 1);
        assertThat(harness.sent(MASTER, ToTask.ViewDelta.class).get(0).joined()).hasSize(3);
    }

    @Test
    void aGroupThatNeverFillsFailsTheApplication() {
        submit(MASTER, 1);
        harness.pass(601_000);
        assertThat(harness.outcome()).startsWith("FAILED Only 1 of the 3 tasks of group G ran within 600 s");
    }

    @Test
    void aNewcomerThatComesTooLateEndsWithoutFailingSoThatItIsNotSubmittedAgain() {
        List.of(MASTER, "a", "b").forEach(task -> submit(task, 1));
        harness.say("b", new ToDriver.Failed(ToDriver.Fault.ERROR, "thrown"));
        submit("b", 2);
        harness.say("b", new ToDriver.Ready(Harness.GROUP));
        harness.returns(MASTER);
        assertThat(harness.sent(MASTER, ToTask.Stop.class)).isEmpty();
        harness.returns("a");

        assertThat(harness.sent(MASTER, ToTask.Stop.class)).hasSize(1);
        assertThat(harness.sent("b", ToTask.Stop.class))
                .extracting(ToTask.Stop::failed)
                .containsExactly(true, false);
    }

    private void submit(String task, int attempt) {
        harness.tell(new Event.Submitted(task, List.of(Harness.PLAN)));
        harness.hello(new AttemptId(task, attempt));
    }
}
