package org.atoll.core.internal.membership;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.atoll.core.internal.membership.Snapshot.Phase;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;

/**
 * The moments at which members enter a job and shards move: its start, an {@code updateTopology()} and a
 * {@code rejoin()}. All three go through {@link #admit}, and none goes ahead unless every shard then has a holder with
 * room for it.
 *
 * <p>In every view of the strict group in which a collective can finish, each shard has exactly one holder. So such a
 * view forms only together with an assignment of shards to its members, and ends before any other assignment.
 */
record Admissions(
        AttemptTable attempts,
        Map<String, NamedViews> named,
        StrictViews strict,
        ShardTable shards,
        Predicate<Attempt> leaving,
        Consumer<Attempt> enter,
        BiConsumer<Attempt, String> dismiss) {
    static final String SCALED_DOWN = "the job was scaled down";
    static final String PREEMPTED = "the cluster wanted its evaluator back";

    enum Result {
        DONE,
        AWAITS_TASK,
        AWAITS_ROOM,
        NO_ROOM
    }

    /**
     * A point in the program at which members may come and go.
     *
     * @param firstOperations the named groups that can be entered there, and from which operation on
     * @param isUpdate whether those groups are at work, so that shards move only after that operation
     */
    private record Boundary(Map<NamedViews, Long> firstOperations, boolean isUpdate) {}

    /** Forms the first views with these attempts, and returns whether it could. */
    boolean start(List<Attempt> first) {
        if (!admit(first, List.of(), beforeFirstOperation())) {
            return false;
        }
        strict.form(first);
        return true;
    }

    /** Carries out an update, and returns whether it could. If no slave is left, it waits for any more that come. */
    boolean update(ToDriver.Update update, boolean more) {
        Map<NamedViews, Long> groups = new LinkedHashMap<>();
        named.values().stream()
                .filter(group -> update.nextOperations().containsKey(group.name()))
                .sorted(Comparator.comparing(group -> !group.name().equals(update.group())))
                .forEach(group -> groups.put(
                        group, Objects.requireNonNull(update.nextOperations().get(group.name()))));
        List<Attempt> present = attempts.where(attempt -> !attempt.is(Phase.RETURNED)
                && groups.keySet().stream()
                        .anyMatch(group -> group.members().contains(attempt) || isNewcomer(attempt, group)));
        List<Attempt> inactive = without(attempts.where(Attempt::isMember), present);
        return !(more && holders(present).isEmpty()) && admit(present, inactive, new Boundary(groups, true));
    }

    /** Forms the next view of the strict group if it is due. Named groups can be entered until one is called. */
    Result rejoin(BooleanSupplier coming, boolean entersNamedGroups) {
        if (!strict.isDue()) {
            return Result.DONE;
        }
        List<Attempt> candidates = strict.candidates();
        List<Attempt> active = filter(candidates, each -> each.phase != Phase.RETURNED);
        if (!shards.isEmpty() && holders(active).isEmpty()) {
            Result refusal = refusal(coming);
            return refusal == Result.NO_ROOM && formWithReturned(active) ? Result.DONE : refusal;
        }
        Boundary boundary = entersNamedGroups ? beforeFirstOperation() : new Boundary(Map.of(), false);
        if (!admit(active, without(candidates, active), boundary)) {
            return refusal(coming);
        }
        strict.form(filter(candidates, each -> each.phase != Phase.STOPPED));
        return Result.DONE;
    }

    /** A newcomer that waits in a named operator is not coming to this group, but neither is memory short. */
    private Result refusal(BooleanSupplier coming) {
        boolean more =
                coming.getAsBoolean() || !attempts.in(Phase.JOINING).stream().allMatch(strict::isAsking);
        return more ? Result.AWAITS_ROOM : Result.NO_ROOM;
    }

    /** Tells the members of each named group if an update would add or remove anyone. */
    void announceChanges() {
        named.values().stream().filter(this::hasChanges).forEach(group -> group.markChanged(true));
    }

    /**
     * Makes members of the attempts that are present, and assigns the shards among them. It dismisses those that are no
     * longer wanted if the others can do without them.
     *
     * @param inactive members that take no part, and keep their shards
     * @return false, with nothing changed, if the shards do not fit
     */
    private boolean admit(List<Attempt> present, List<Attempt> inactive, Boundary boundary) {
        List<Attempt> wanted = filter(present, leaving.negate());
        for (List<Attempt> staying : canCarryOn(wanted, boundary) ? List.of(wanted, present) : List.of(present)) {
            // With every slave returned there is no more work to assign, and a master that wants some is told so.
            Optional<Map<String, List<Integer>>> assignment =
                    holders(staying).isEmpty() ? Optional.of(Map.of()) : shards.propose(holders(staying), inactive);
            if (assignment.isPresent()) {
                filter(staying, each -> each.is(Phase.JOINING)).forEach(enter);
                assign(holders(staying), assignment.get(), boundary);
                changeGroups(wanted, without(present, staying), boundary);
                return true;
            }
        }
        return false;
    }

    private void assign(List<Attempt> holders, Map<String, List<Integer>> assignment, Boundary boundary) {
        boolean moves = holders.stream().anyMatch(holder -> !holder.shards.equals(assignment.get(holder.task())));
        if (moves) {
            strict.end("updateTopology() has moved shards");
        }
        for (Attempt holder : holders) {
            List<Integer> own = assignment.getOrDefault(holder.task(), List.of());
            shards.give(
                    holder,
                    boundary.firstOperations.entrySet().stream()
                            .filter(first -> boundary.isUpdate && first.getKey().expects(holder))
                            .findFirst()
                            .map(first -> new ToTask.Assign(own, first.getKey().name(), first.getValue()))
                            .orElse(new ToTask.Assign(own, null, 0)));
        }
        if (!shards.isEmpty()) {
            announceHolders(moves && boundary.isUpdate, boundary);
        }
    }

    /** The first group of an update times the move. A group that is not at the boundary has the news at once. */
    private void announceHolders(boolean isMoving, Boundary boundary) {
        Optional<NamedViews> timing = boundary.firstOperations.keySet().stream().findFirst();
        for (NamedViews group : named.values()) {
            group.announceHolders(
                    attempts.where(Attempt::isMember),
                    shards.owners(),
                    boundary.firstOperations.getOrDefault(group, 0L),
                    isMoving && timing.equals(Optional.of(group)));
        }
    }

    private void changeGroups(List<Attempt> wanted, List<Attempt> leavers, Boundary boundary) {
        boundary.firstOperations.forEach((group, firstOperation) -> {
            List<Attempt> joiners = filter(wanted, group::lacks);
            // An update gets a new view even if nobody comes or goes: a member installs it after it has heard of its
            // shards, so no frame of the operation that they belong to can overtake the news.
            if (boundary.isUpdate || !joiners.isEmpty()) {
                group.change(joiners, firstOperation, leavers);
            }
        });
        leavers.forEach(leaver -> dismiss.accept(leaver, leaver.revoked ? PREEMPTED : SCALED_DOWN));
        if (boundary.isUpdate) {
            boundary.firstOperations.keySet().forEach(group -> group.markChanged(hasChanges(group)));
        }
        // Whoever sees a named result without a newcomer's shards also sees that changes exist.
        announceChanges();
    }

    /**
     * Newcomers alone cannot carry on: the program's state would leave with the last member. And a named group that one
     * of them has yet to enter needs a member, to call the update.
     */
    private boolean canCarryOn(List<Attempt> staying, Boundary boundary) {
        return !holders(staying).isEmpty()
                && staying.stream().anyMatch(Attempt::isMember)
                && (!boundary.firstOperations.isEmpty()
                        || named.values().stream()
                                .allMatch(group -> staying.stream().noneMatch(group::lacks)
                                        || staying.stream().anyMatch(group.members()::contains)));
    }

    /** The shards are with slaves that have returned. They stay in the view, so that the master's next sum fails. */
    private boolean formWithReturned(List<Attempt> master) {
        List<Attempt> returned = holders(attempts.where(each -> each.phase == Phase.RETURNED));
        if (!returned.isEmpty()) {
            strict.form(Stream.concat(master.stream(), returned.stream()).toList());
        }
        return !returned.isEmpty();
    }

    private Boundary beforeFirstOperation() {
        Map<NamedViews, Long> groups = new LinkedHashMap<>();
        named.values().forEach(group -> groups.put(group, 0L));
        return new Boundary(groups, false);
    }

    private boolean hasChanges(NamedViews group) {
        return !group.members().isEmpty()
                && (group.members().stream().anyMatch(leaving)
                        || !attempts.where(each -> isNewcomer(each, group)).isEmpty());
    }

    private boolean isNewcomer(Attempt attempt, NamedViews group) {
        return ((attempt.isReady() && attempt.is(Phase.JOINING)) || attempt.is(Phase.RUNNING))
                && !leaving.test(attempt)
                && group.lacks(attempt);
    }

    private static List<Attempt> holders(List<Attempt> attempts) {
        return filter(attempts, attempt -> !attempt.isMaster());
    }

    private static List<Attempt> without(List<Attempt> all, List<Attempt> some) {
        return filter(all, Predicate.not(Set.copyOf(some)::contains));
    }

    private static List<Attempt> filter(List<Attempt> attempts, Predicate<Attempt> test) {
        return attempts.stream().filter(test).toList();
    }
}
