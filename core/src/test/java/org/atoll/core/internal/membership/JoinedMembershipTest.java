package org.atoll.core.internal.membership;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.atoll.core.internal.protocol.Report;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.junit.jupiter.api.Test;

class JoinedMembershipTest {
    private static final String FIRST = "SlaveTask-0";
    private static final String SECOND = "SlaveTask-1";
    private static final long OPERATION_MILLIS = Harness.TIMEOUTS.operationMillis();

    @Test
    void membersThatAreAllSuspendedGoOnAfterwards() {
        Harness harness = pair(false);
        harness.heartbeats.clear();
        harness.pass(OPERATION_MILLIS / 2);
        harness.heartbeats.put(FIRST, Report.NONE);
        harness.pass(5000);
        harness.heartbeats.put(SECOND, Report.NONE);
        harness.pass(60_000);
        assertThat(harness.events(Notification.TaskFailed.class)).isEmpty();
        assertThat(harness.outcome()).isEqualTo("running");
    }

    @Test
    void aSuspensionHasALimit() {
        Harness harness = pair(false);
        harness.heartbeats.clear();
        harness.pass(OPERATION_MILLIS + 20_000);
        assertThat(harness.outcome())
                .isEqualTo("FAILED The group has lost all its members. Rank 0 was lost: it sent no heartbeat for 15 s");
    }

    @Test
    void oneSilentMemberIsLost() {
        Harness harness = pair(false);
        harness.heartbeats.keySet().retainAll(List.of(FIRST));
        harness.pass(16_000);
        assertThat(harness.events(Notification.TaskFailed.class))
                .map(Notification.TaskFailed::task)
                .containsExactly(SECOND);
    }

    @Test
    void aDeathAfterTheLastStepIsNoSuccess() {
        Harness harness = pair(false);
        harness.say(FIRST, new ToDriver.UsesElastic());
        harness.returns(SECOND);
        harness.kill(FIRST);
        assertThat(harness.outcome()).startsWith("FAILED The program did not finish on rank 0");
    }

    @Test
    void aMemberThatTheOthersHaveLeftBehindStopsWaiting() {
        Harness harness = pair(false);
        harness.returns(SECOND);
        harness.say(FIRST, new ToDriver.Rejoin(1));
        harness.pass(OPERATION_MILLIS + 1000);
        assertThat(harness.sent(SECOND, ToTask.Stop.class)).hasSize(1);
        assertThat(harness.outcome()).isEqualTo("running");
    }

    @Test
    void aGroupOfFixedSizeLeavesNobodyBehind() {
        Harness harness = pair(true);
        harness.returns(SECOND);
        harness.say(FIRST, new ToDriver.Rejoin(1));
        assertThat(harness.outcome()).startsWith("FAILED The group has a fixed size");
    }

    private static Harness pair(boolean fixedSize) {
        Harness harness = new Harness(ManagedMembership.joined(2, Harness.TIMEOUTS));
        List.of(FIRST, SECOND).forEach(task -> harness.tell(new Event.Joined(task, "host", task, fixedSize)));
        harness.grant(0);
        List.of(FIRST, SECOND).forEach(task -> harness.say(task, new ToDriver.Rejoin(0)));
        return harness;
    }
}
