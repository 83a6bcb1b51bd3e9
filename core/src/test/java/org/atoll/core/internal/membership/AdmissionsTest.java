package org.atoll.core.internal.membership;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.spec.GroupSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who waits for whom when a member is replaced, and for how long. */
class AdmissionsTest {
    private static final String MASTER = Harness.MASTER;
    private static final String GROUP = Harness.GROUP;
    private static final String FIRST = "SlaveTask-0";
    private static final String SECOND = "SlaveTask-1";
    private static final long OPERATION_MILLIS = Harness.TIMEOUTS.operationMillis();
    private static final GroupPlan OTHER = new GroupPlan(new GroupSpec("H", Harness.FLAT, List.of()), 2, null);

    @Test
    void theUpdatesOfTwoThreadsAreBothCarriedOut() {
        Harness harness = inTwoGroups();
        harness.kill(FIRST);
        harness.update(4);
        harness.say(MASTER, new ToDriver.Update("H", Map.of("H", 9L)));
        assertThat(harness.sent(MASTER, ToTask.Updated.class)).isEmpty();
        harness.grant(1);
        harness.say(FIRST, new ToDriver.Ready(GROUP));
        assertThat(harness.sent(MASTER, ToTask.Updated.class)).hasSize(2);
        assertThat(harness.sent(FIRST, ToTask.ViewDelta.class))
                .extracting(delta ->
                        delta.group() + " from " + delta.joined().get(1).firstOperation())
                .containsExactly("G from 4", "H from 9");
    }

    @Test
    void aNewcomerThatNoUpdateLetsInIsStoppedUntilTheNextUpdate() {
        Harness harness = Harness.training(2, 0, 4).running(3);
        harness.kill(SECOND);
        harness.running(1);
        harness.say(SECOND, new ToDriver.Ready(GROUP));
        assertStoppedAtTheLimit(harness, "MasterTask, SlaveTask-0 to call updateTopology() of group G");

        harness.update(7);
        harness.grant(0);
        harness.say(SECOND, new ToDriver.Ready(GROUP));
        harness.update(8);
        assertThat(harness.views(SECOND, GROUP)).containsExactly(List.of(MASTER, FIRST, SECOND));
    }

    @Test
    void soIsOneThatNoRejoinLetsInAndItRunsAgainIfTheJobNeedsItsResult() {
        Harness harness = peersWithoutTheSecond(Harness.TIMEOUTS);
        harness.running(1);
        harness.say(SECOND, new ToDriver.Rejoin(0));
        assertStoppedAtTheLimit(harness, "SlaveTask-0 to call Group.rejoin()");

        harness.returns(FIRST);
        harness.grant(0);
        harness.returns(SECOND);
        assertThat(harness.outcome()).isEqualTo("SUCCEEDED");
    }

    @Test
    void aMemberThatWaitsInVainForASecondGroupFailsTheJob() {
        Harness harness = inTwoGroups();
        harness.kill(FIRST);
        harness.grant(1);
        harness.say(FIRST, new ToDriver.Ready(GROUP));
        harness.update(4);
        harness.pass(2 * OPERATION_MILLIS);
        harness.say(FIRST, new ToDriver.Ready("H"));
        harness.pass(OPERATION_MILLIS);
        assertThat(harness.outcome()).isEqualTo("running");
        harness.pass(500);
        assertThat(harness.outcome())
                .isEqualTo("FAILED SlaveTask-0 has waited past the --operation-timeout of 1800 s for MasterTask to"
                        + " call updateTopology() of group H");
    }

    @Test
    void aNewcomersWaitIsNotCountedAsThatOfTheFirstMemberToRejoin() {
        Harness harness = Harness.peers(2, false).running(2);
        List.of(FIRST, SECOND).forEach(task -> harness.say(task, new ToDriver.Rejoin(0)));
        harness.tell(new Event.Scale(3));
        harness.grant(1);
        harness.say("SlaveTask-2", new ToDriver.Rejoin(0));
        harness.pass(OPERATION_MILLIS - 1000);
        harness.say(FIRST, new ToDriver.Rejoin(1));
        harness.pass(5000);
        harness.say(SECOND, new ToDriver.Rejoin(1));
        assertThat(harness.views("SlaveTask-2", StrictViews.NAME)).containsExactly(JobMode.PEERS.tasks(3));
    }

    @ParameterizedTest
    @CsvSource({"600000, 3000", "2000, 40000"})
    void survivorsWaitForTheReplacementTimeoutWhateverTheHeartbeatTimeout(long heartbeat, long replacement) {
        Harness harness = peersWithoutTheSecond(new Timeouts(heartbeat, 600_000, OPERATION_MILLIS, replacement, 0));
        harness.commands.clear();
        harness.say(FIRST, new ToDriver.Rejoin(1));
        long stepMillis = 100;
        harness.pass(replacement - stepMillis, stepMillis);
        assertThat(harness.views(FIRST, StrictViews.NAME)).isEmpty();
        harness.pass(stepMillis, stepMillis);
        assertThat(harness.views(FIRST, StrictViews.NAME)).containsExactly(List.of(FIRST));
    }

    private static void assertStoppedAtTheLimit(Harness harness, String awaited) {
        harness.pass(OPERATION_MILLIS);
        assertThat(harness.sent(SECOND, ToTask.Stop.class)).isEmpty();
        harness.pass(500);
        String reason = "waited past the --operation-timeout of 1800 s for " + awaited;
        assertThat(harness.sent(SECOND, ToTask.Stop.class)).containsExactly(new ToTask.Stop("it " + reason, false));
        assertThat(harness.events(Notification.Reported.class))
                .extracting(Notification.Reported::message)
                .containsExactly(new ToDriver.Warning("The job goes on without SlaveTask-1, which has " + reason));
        harness.vacate(SECOND);
        harness.pass(OPERATION_MILLIS);
        assertThat(harness.all(Command.Launch.class)).isEmpty();
        assertThat(harness.outcome()).isEqualTo("running");
    }

    private static Harness inTwoGroups() {
        List<GroupPlan> groups = List.of(Harness.PLAN, OTHER);
        return Harness.of(new MembershipConfig(JobMode.MASTER_SLAVE, 1, 0, 2, groups, List.of(), Harness.FLAT))
                .running(2);
    }

    private static Harness peersWithoutTheSecond(Timeouts timeouts) {
        MembershipConfig config = new MembershipConfig(JobMode.PEERS, 2, 0, 2, List.of(), List.of(), Harness.FLAT);
        Harness harness = new Harness(new ManagedMembership(config, timeouts)).running(2);
        List.of(FIRST, SECOND).forEach(task -> harness.say(task, new ToDriver.Rejoin(0)));
        harness.kill(SECOND);
        return harness;
    }
}
