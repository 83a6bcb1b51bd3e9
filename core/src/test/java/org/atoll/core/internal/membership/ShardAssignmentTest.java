package org.atoll.core.internal.membership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.atoll.core.internal.membership.Harness.GROUP;
import static org.atoll.core.internal.membership.Harness.MASTER;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.shards.ShardAssignor;
import org.atoll.core.internal.shards.ShardPlacement;
import org.atoll.core.internal.spec.GroupSpec;
import org.atoll.core.internal.view.Member;
import org.junit.jupiter.api.Test;

/** Who holds which shards, and when that changes. */
class ShardAssignmentTest {
    private static final String FIRST = "SlaveTask-0";
    private static final String SECOND = "SlaveTask-1";

    @Test
    void survivorsTakeOverAtTheUpdateAndTheNewcomerLoadsBeforeItJoins() {
        Harness harness = Harness.training(2, 0, 4).running(3);
        harness.kill(SECOND);
        assertThat(harness.sent(FIRST, ToTask.Assign.class)).isEmpty();
        harness.update(6);
        assertThat(harness.sent(FIRST, ToTask.Assign.class))
                .containsExactly(new ToTask.Assign(List.of(0, 1, 2, 3), GROUP, 6));

        harness.grant(1);
        harness.update(8);
        assertThat(harness.sent(SECOND, ToTask.Assign.class))
                .containsExactly(new ToTask.Assign(List.of(1, 3), null, 0));
        assertThat(harness.sent(SECOND, ToTask.ViewDelta.class)).isEmpty();

        harness.commands.clear();
        harness.say(SECOND, new ToDriver.Ready(Harness.GROUP));
        assertThat(harness.sent(MASTER, ToTask.Changes.class)).containsExactly(new ToTask.Changes(GROUP, true));
        harness.update(10);
        assertThat(harness.sent(FIRST, ToTask.Assign.class))
                .containsExactly(new ToTask.Assign(List.of(0, 2), GROUP, 10));
        assertThat(harness.sent(SECOND, ToTask.Assign.class)).isEmpty();
        assertThat(harness.sent(SECOND, ToTask.ViewDelta.class).get(0).joined())
                .extracting(Member::firstOperation)
                .containsExactly(0L, 0L, 10L);
    }

    @Test
    void theUpdateWaitsForAReplacementWhenTheSurvivorsAreFull() {
        Harness harness = full();
        harness.kill(SECOND);
        harness.update(6);
        harness.grant(1);
        assertThat(harness.sent(MASTER, ToTask.Updated.class)).isEmpty();
        harness.say(SECOND, new ToDriver.Ready(Harness.GROUP));
        assertThat(harness.sent(MASTER, ToTask.Updated.class)).hasSize(1);
        assertThat(harness.sent(FIRST, ToTask.Assign.class)).isEmpty();
    }

    @Test
    void thatWaitEndsAtTheAllocationTimeout() {
        Harness harness = full();
        harness.kill(SECOND);
        harness.update(6);
        harness.pass(601_000);
        assertThat(harness.outcome()).startsWith("FAILED Only 2 of 3 evaluators were granted");
    }

    @Test
    void orAtTheOperationTimeoutIfTheReplacementNeverGetsReady() {
        Harness harness = full();
        harness.kill(SECOND);
        harness.update(6);
        harness.grant(1);
        harness.pass(1_801_000);
        assertThat(harness.outcome()).startsWith("FAILED").endsWith("of 1800 s for SlaveTask-1 to join");
    }

    @Test
    void shardsMoveByTheOperationsOfTheGroupThatWasUpdated() {
        GroupPlan rare = new GroupPlan(new GroupSpec("Rare", Harness.FLAT, List.of()), 3, null);
        List<ShardPlacement> shards = Collections.nCopies(2, new ShardPlacement(1, List.of(), ""));
        Harness harness = Harness.of(new MembershipConfig(
                        JobMode.MASTER_SLAVE, 2, 0, 2, List.of(rare, Harness.PLAN), shards, Harness.FLAT))
                .running(3);
        harness.kill(SECOND);
        harness.say(MASTER, new ToDriver.Update(GROUP, Map.of("Rare", 0L, GROUP, 6L)));
        assertThat(harness.sent(FIRST, ToTask.Assign.class))
                .containsExactly(new ToTask.Assign(List.of(0, 1), GROUP, 6));
    }

    @Test
    void aJobIsNotScaledBelowWhatItsShardsNeed() {
        ManagedMembership membership = (ManagedMembership) full().membership;
        assertThat(membership.objectToScale(1)).get().asString().contains("--memory");
        assertThat(membership.objectToScale(0)).isPresent();
        assertThat(membership.objectToScale(3)).isEmpty();
    }

    @Test
    void aLeaverStaysUntilTheUpdate() {
        Harness harness = Harness.training(2, 0, 4).running(3);
        harness.tell(new Event.Scale(1));
        assertThat(harness.sent(SECOND, ToTask.Stop.class)).isEmpty();
        harness.update(4);
        harness.pass(500);
        assertThat(harness.sent(SECOND, ToTask.Stop.class)).hasSize(1);
        assertThat(harness.all(Command.Release.class)).containsExactly(new Command.Release("e2"));
        assertThat(harness.events(Notification.TaskFailed.class)).isEmpty();
    }

    @Test
    void shardsGoToTheHostsThatStoreThem() {
        List<ShardPlacement> placements = Stream.of("b", "b", "a", "a")
                .map(host -> new ShardPlacement(100, List.of(host), ""))
                .toList();
        ShardAssignor assignor = new ShardAssignor(placements, new long[4]);
        assignor.add(FIRST, "a", 1);
        assignor.add(SECOND, "b", 1);
        assertThat(assignor.assign(new String[4], Set.of()))
                .contains(Map.of(FIRST, List.of(2, 3), SECOND, List.of(0, 1)));
    }

    @Test
    void shardsGoToTheProcessThatCachesThemOrElseToOneOnTheirHost() {
        List<String> processes = List.of(
                ShardPlacement.process("a", "1"), ShardPlacement.process("a", "2"), ShardPlacement.process("b", "3"));
        List<ShardPlacement> placements = Stream.of("b", processes.get(1), processes.get(0))
                .map(place -> new ShardPlacement(100, List.of(place), ""))
                .toList();
        ShardAssignor assignor = new ShardAssignor(placements, new long[3]);
        processes.forEach(process -> assignor.add("on " + process, process, 1));
        assertThat(assignor.assign(new String[3], Set.of()))
                .contains(Map.of("on a/1", List.of(2), "on a/2", List.of(1), "on b/3", List.of(0)));
    }

    @Test
    void aNewAssignmentIsWholeAndEvenAndMovesNoMoreThanItMust() {
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 300; round++) {
            int shards = 1 + random.nextInt(40);
            int before = 1 + random.nextInt(8);
            int after = 1 + random.nextInt(8);
            String[] owners = IntStream.range(0, shards)
                    .mapToObj(shard -> "t" + shard % before)
                    .toArray(String[]::new);
            ShardAssignor assignor = new ShardAssignor(
                    Collections.nCopies(shards, new ShardPlacement(7, List.of(), "")), new long[shards]);
            IntStream.range(0, after).forEach(task -> assignor.add("t" + task, "", 1));

            Map<String, List<Integer>> assignment =
                    assignor.assign(owners, Set.of()).orElseThrow();

            assertThat(assignment.values().stream().flatMap(List::stream).sorted())
                    .containsExactlyElementsOf(
                            IntStream.range(0, shards).boxed().toList());
            assertThat(assignment.values())
                    .allMatch(held -> held.size() - shards / after == 0 || held.size() - shards / after == 1);
            assignment.forEach((task, held) -> {
                long had = Stream.of(owners).filter(task::equals).count();
                long kept = held.stream()
                        .filter(shard -> owners[shard].equals(task))
                        .count();
                assertThat(kept).isEqualTo(Math.min(had, held.size()));
            });
        }
    }

    /** Each of two slaves has room for its own two shards alone. */
    private static Harness full() {
        Harness harness = Harness.training(2, 0, 4).running(3);
        IntStream.range(0, 4).forEach(shard -> harness.say(FIRST, new ToDriver.Loaded(shard, 400)));
        return harness;
    }
}
