package org.atoll.core.internal.membership;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.view.TaskIds;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which failures count against {@code --max-attempts}, which is 2 here, and how a preempted worker leaves. */
class RevocationTest {
    private static final String FIRST = TaskIds.slave(0);
    private static final String SECOND = TaskIds.slave(1);

    private static Harness onCluster(Harness harness, int evaluators) {
        harness.revocable = true;
        return harness.running(evaluators);
    }

    @Test
    void evaluatorsThatTheClusterTakesCostNoAttempt() {
        Harness harness = onCluster(Harness.training(2, 0, 4), 3);
        for (int time = 0; time < 5; time++) {
            harness.disconnect(FIRST);
            harness.revoke(FIRST);
            harness.kill(FIRST);
            harness.grant(1);
        }
        assertThat(harness.events(Notification.TaskFailed.class)).hasSize(5);
        harness.kill(FIRST);
        harness.grant(1);
        assertThat(harness.outcome()).isEqualTo("running");
        harness.kill(FIRST);
        assertThat(harness.outcome()).contains("failed 2 times", "attempt 6", "attempt 7");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLastAttemptThatFallsSilentWaitsToHearOfItsNode(boolean nodeLost) {
        Harness harness = onCluster(Harness.training(2, 0, 4), 3);
        harness.kill(FIRST);
        harness.grant(1);
        harness.heartbeats.remove(FIRST);
        harness.pass(17_000);
        assertThat(harness.events(Notification.TaskFailed.class)).hasSize(2);
        if (nodeLost) {
            harness.revoke(FIRST);
        }
        harness.pass(11_000);
        assertThat(harness.outcome()).startsWith(nodeLost ? "running" : "FAILED " + FIRST + " failed 2 times");
        assertThat(harness.all(Command.Allocate.class)).hasSize(nodeLost ? 2 : 1);
    }

    @Test
    void noLimitCountsASuspension() {
        Harness harness = onCluster(Harness.training(2, 0, 4), 3);
        harness.heartbeats.clear();
        harness.pass(2_000);
        harness.tell(new Event.Suspended(true));
        harness.pass(3_600_000);
        harness.tell(new Event.Suspended(false));
        harness.pass(10_000);
        assertThat(harness.events(Notification.TaskFailed.class)).isEmpty();
        harness.pass(5_000);
        assertThat(harness.events(Notification.TaskFailed.class)).isNotEmpty();
    }

    @Test
    void theAllocationTimeoutRunsFromTheLastGrantAndGivesTheClustersReason() {
        Harness harness = onCluster(Harness.training(4, 0, 4), 1);
        for (int granted = 1; granted < 4; granted++) {
            harness.pass(500_000);
            harness.grant(1);
        }
        harness.tell(new Event.HeldUp("the partition is down"));
        assertThat(harness.outcome()).isEqualTo("running");
        harness.pass(601_000);
        assertThat(harness.outcome()).contains("Only 4 of 5", "(the partition is down)");
    }

    @Test
    void anOldFailureNoLongerCounts() {
        MembershipConfig config = new MembershipConfig(JobMode.PEERS, 2, 0, 2, List.of(), List.of(), Harness.FLAT);
        Harness harness =
                new Harness(new ManagedMembership(config, Harness.TIMEOUTS.managed(0, 60, Set.of()))).running(2);
        for (int time = 0; time < 3; time++) {
            harness.pass(61_000);
            harness.kill(FIRST);
            harness.grant(1);
        }
        assertThat(harness.outcome()).isEqualTo("running");
        harness.kill(FIRST);
        assertThat(harness.outcome()).contains("failed 2 times", "attempt 3", "attempt 4");
    }

    @Test
    void aWorkerThatIsGivenNoticeLeavesAtTheNextUpdateAndItsShardsMove() {
        Harness harness = onCluster(Harness.training(2, 0, 4), 3);
        harness.say(Harness.MASTER, new ToDriver.Ready(Harness.GROUP));
        harness.revoke(FIRST);
        assertThat(harness.sent(Harness.MASTER, ToTask.Changes.class))
                .containsExactly(new ToTask.Changes(Harness.GROUP, true));
        assertThat(harness.all(Command.Release.class)).isEmpty();
        harness.update(7);
        harness.pass(500);
        assertThat(harness.sent(SECOND, ToTask.Assign.class))
                .containsExactly(new ToTask.Assign(List.of(0, 1, 2, 3), Harness.GROUP, 7));
        assertThat(harness.all(Command.Release.class)).containsExactly(new Command.Release("e1"));
        assertThat(harness.all(Command.Allocate.class)).containsExactly(new Command.Allocate(1));
        assertThat(harness.events(Notification.TaskFailed.class)).isEmpty();
    }

    @Test
    void underElasticItLeavesBetweenTwoSteps() {
        Harness harness = onCluster(Harness.peers(2, false), 2);
        for (String task : List.of(FIRST, SECOND)) {
            harness.say(task, new ToDriver.UsesElastic());
            harness.say(task, new ToDriver.Rejoin(0));
        }
        harness.revoke(SECOND);
        assertThat(harness.sent(SECOND, ToTask.Preempted.class)).hasSize(1);
        harness.say(SECOND, new ToDriver.Terminating());
        List.of(FIRST, SECOND).forEach(task -> harness.say(task, new ToDriver.Rejoin(1)));
        assertThat(harness.views(FIRST, StrictViews.NAME)).last().isEqualTo(List.of(FIRST));
        assertThat(harness.all(Command.Release.class)).containsExactly(new Command.Release("e1"));
        assertThat(harness.events(Notification.TaskFailed.class)).isEmpty();
    }

    @Test
    void aJobWhoseMembersHaveAllSavedAtTheirSigtermEndsWithoutAWait() {
        Harness harness = onCluster(Harness.peers(2, false), 2);
        for (String task : List.of(FIRST, SECOND)) {
            harness.say(task, new ToDriver.UsesElastic());
            harness.say(task, new ToDriver.Rejoin(0));
        }
        harness.tell(new Event.SaveAndHalt(Outcome.of(Outcome.Kind.KILLED, "Out of time."), 20_000));
        harness.say(SECOND, new ToDriver.Rejoin(1));
        assertThat(harness.outcome()).isEqualTo("running");
        harness.say(FIRST, new ToDriver.Rejoin(1));
        assertThat(harness.outcome()).isEqualTo("KILLED Out of time.");
    }

    @Test
    void aMasterStaysUntilItIsTaken() {
        Harness harness = onCluster(Harness.training(2, 0, 4), 3);
        harness.revoke(Harness.MASTER);
        harness.update(7);
        assertThat(harness.all(Command.Release.class)).isEmpty();
    }
}
