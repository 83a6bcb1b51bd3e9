package org.atoll.driver.internal.membership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.atoll.driver.internal.membership.Stage.MASTER;

import java.util.List;
import org.atoll.tasks.internal.control.ToDriver;
import org.atoll.tasks.internal.control.ToTask;
import org.junit.jupiter.api.Test;

/** A group of three under an application's own driver. */
class ForeignMembershipTest {
    private final Stage stage = new Stage(new ForeignMembership(Stage.TIMEOUTS));

    @Test
    void theFirstOperationWaitsForAllTasks() {
        submit(MASTER, 1);
        submit("a", 1);
        assertThat(stage.sent(MASTER, ToTask.Start.class)).hasSize(1);
        assertThat(stage.sent(MASTER, ToTask.Reseat.class)).isEmpty();
        submit("b", 1);
        assertThat(stage.sent(MASTER, ToTask.Reseat.class).get(0).joined()).hasSize(3);
    }

    @Test
    void aGroupThatNeverFillsFailsTheApplication() {
        submit(MASTER, 1);
        stage.pass(601_000);
        assertThat(stage.outcome()).startsWith("FAILED Only 1 of the 3 tasks of group G ran within 600 s");
    }

    @Test
    void aNewcomerThatComesTooLateEndsWithoutFailingSoThatItIsNotSubmittedAgain() {
        List.of(MASTER, "a", "b").forEach(task -> submit(task, 1));
        stage.say("b", new ToDriver.Failed(ToDriver.Fault.ERROR, "thrown"));
        submit("b", 2);
        stage.say("b", new ToDriver.Ready());
        stage.returns(MASTER);
        assertThat(stage.sent(MASTER, ToTask.Stop.class)).isEmpty();
        stage.returns("a");

        assertThat(stage.sent(MASTER, ToTask.Stop.class)).hasSize(1);
        assertThat(stage.sent("b", ToTask.Stop.class))
                .extracting(ToTask.Stop::failed)
                .containsExactly(true, false);
    }

    private void submit(String task, int attempt) {
        stage.tell(new Event.Submitted(task, List.of(Stage.PLAN)));
        stage.hello(new AttemptId(task, attempt));
    }
}
