package org.atoll.core.internal.membership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.atoll.core.internal.membership.Harness.GROUP;
import static org.atoll.core.internal.membership.Harness.MASTER;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.core.internal.protocol.MemberSummary;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.shards.ShardPlacement;
import org.atoll.core.internal.spec.GroupSpec;
import org.junit.jupiter.api.Test;

/** The members of a view of {@code Group} hold each shard once, whatever else the job declares. */
class ShardsInStrictViewsTest {
    private static final String FIRST = "SlaveTask-0";
    private static final String SECOND = "SlaveTask-1";
    private static final String THIRD = "SlaveTask-2";
    private static final int SHARDS = 21;
    private static final GroupPlan ROOTLESS = new GroupPlan(new GroupSpec(GROUP, Harness.FLAT, List.of()), 2, null);

    @Test
    void aMasterWithoutSlavesWaitsForTheReplacementHoweverLate() {
        Harness harness = inFirstView(true, 1);
        harness.kill(FIRST);
        rejoin(harness, 1, MASTER);
        harness.pass(60_000);
        assertThat(harness.views(MASTER, StrictViews.NAME)).isEmpty();
        harness.grant(1);
        rejoin(harness, 0, FIRST);
        assertViewHoldsEachShardOnce(harness, MASTER, FIRST);
    }

    @Test
    void aMasterKeepsTheSlavesThatHaveReturnedIfNoOtherIsLeft() {
        Harness harness = inFirstView(true, 1);
        harness.returns(FIRST);
        harness.kill(FIRST);
        rejoin(harness, 1, MASTER);
        assertThat(lastView(harness, MASTER)).containsExactly(MASTER, FIRST);
    }

    @Test
    void aReplacementNeverMakesAGroupOfOneOutOfMembersThatHaveReturned() {
        Harness harness = inFirstView(false, 2);
        harness.kill(SECOND);
        harness.returns(FIRST);
        harness.kill(FIRST);
        harness.grant(1);
        rejoin(harness, 0, SECOND);
        rejoin(harness, 2, SECOND);
        assertThat(lastView(harness, SECOND)).containsExactly(FIRST, SECOND);
    }

    @Test
    void scalingBesideANamedGroupAssignsTheShardsAgain() {
        Harness harness = inFirstView(false, 2, ROOTLESS);
        harness.tell(new Event.Scale(3));
        harness.grant(1);
        rejoin(harness, 0, THIRD);
        rejoin(harness, 1, FIRST, SECOND);
        assertViewHoldsEachShardOnce(harness, FIRST, SECOND, THIRD);

        harness.tell(new Event.Scale(1));
        assertThat(harness.sent(FIRST, ToTask.ViewEnded.class)).hasSize(2);
        rejoin(harness, 2, FIRST, SECOND, THIRD);
        assertViewHoldsEachShardOnce(harness, FIRST);
    }

    @Test
    void soDoesAKill() {
        Harness harness = inFirstView(false, 2, ROOTLESS);
        harness.kill(SECOND);
        rejoin(harness, 1, FIRST);
        harness.pass(15_000);
        assertViewHoldsEachShardOnce(harness, FIRST);
    }

    @Test
    void aNewcomerThatAsksForItsRankMovesNoShardAndIsStillAwaitedByTheUpdate() {
        Harness harness = inFirstView(true, 1, Harness.PLAN);
        harness.kill(FIRST);
        harness.update(4);
        harness.grant(1);
        rejoin(harness, 0, FIRST);
        assertThat(lastView(harness, FIRST)).containsExactly(MASTER, FIRST);
        assertThat(harness.sent(FIRST, ToTask.ViewEnded.class))
                .extracting(ToTask.ViewEnded::view)
                .containsExactly(2);
        assertThat(harness.sent(MASTER, ToTask.Updated.class)).isEmpty();
        harness.say(FIRST, new ToDriver.Ready(Harness.GROUP));
        assertThat(harness.sent(MASTER, ToTask.Updated.class)).hasSize(1);
    }

    @Test
    void aRejoinBringsForwardTheAssignmentOfAnUpdate() {
        Harness harness = inFirstView(true, 2, Harness.PLAN);
        harness.kill(SECOND);
        harness.update(4);
        rejoin(harness, 1, MASTER, FIRST);
        harness.pass(15_000);
        List<Integer> all = IntStream.range(0, SHARDS).boxed().toList();
        assertThat(harness.sent(FIRST, ToTask.Assign.class))
                .containsExactly(new ToTask.Assign(all, GROUP, 4), new ToTask.Assign(all, null, 0));
    }

    @Test
    void aJobWithoutAMasterStartsAgainIfItsTasksReturnWithoutAFailedOnesShards() {
        Harness harness = inFirstView(false, 2, ROOTLESS);
        harness.say(FIRST, new ToDriver.Ready(Harness.GROUP));
        harness.kill(SECOND);
        harness.returns(FIRST);
        assertThat(harness.outcome()).isEqualTo("running");
        assertThat(harness.sent(FIRST, ToTask.Stop.class))
                .extracting(ToTask.Stop::reason)
                .containsExactly(
                        "started again, because SlaveTask-1 failed, and the others returned without its shards");
    }

    private static Harness inFirstView(boolean hasMaster, int workers, GroupPlan... groups) {
        List<ShardPlacement> shards = Collections.nCopies(SHARDS, new ShardPlacement(100, List.of(), ""));
        List<String> tasks = JobMode.of(hasMaster, false).tasks(workers);
        Harness harness = Harness.of(new MembershipConfig(
                        JobMode.of(hasMaster, false), workers, 0, 2, List.of(groups), shards, Harness.FLAT))
                .running(tasks.size());
        rejoin(harness, 0, tasks.toArray(String[]::new));
        harness.commands.clear();
        return harness;
    }

    private static void rejoin(Harness harness, int after, String... tasks) {
        Stream.of(tasks).forEach(task -> harness.say(task, new ToDriver.Rejoin(after)));
    }

    private static List<String> lastView(Harness harness, String task) {
        List<List<String>> views = harness.views(task, StrictViews.NAME);
        return views.get(views.size() - 1);
    }

    private static void assertViewHoldsEachShardOnce(Harness harness, String... members) {
        assertThat(lastView(harness, members[0])).containsExactly(members);
        List<MemberSummary> holders =
                ((ManagedMembership) harness.membership).snapshot(0).members();
        assertThat(holders).extracting(MemberSummary::task).containsExactly(members);
        assertThat(holders.stream().flatMap(holder -> holder.shards().stream()).sorted())
                .containsExactlyElementsOf(IntStream.range(0, SHARDS).boxed().toList());
    }
}
