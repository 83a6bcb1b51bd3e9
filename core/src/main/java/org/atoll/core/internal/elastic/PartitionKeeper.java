package org.atoll.core.internal.elastic;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.core.internal.group.Purpose;
import org.atoll.core.internal.group.StrictGroup;
import org.atoll.core.internal.partitions.CopyId;
import org.atoll.core.internal.partitions.CopyMover;
import org.atoll.core.internal.partitions.Inventory;
import org.atoll.core.internal.partitions.Placement;
import org.atoll.core.internal.partitions.Replication;
import org.atoll.core.internal.partitions.Scratch;
import org.atoll.operators.Group;
import org.atoll.operators.Op;

/**
 * Keeps a program's partitions where they are needed, and safe. All members call its methods together.
 *
 * <p>Steps on partitions always run in {@link Batches}. A batch ends with new copies, each on two members. Only then
 * is it voted on, so every recovery point's copies outlive a loss. The copies from the start of the last batch are kept
 * too, for the check.
 */
final class PartitionKeeper {
    /** Why the members cannot run a step on the partitions. */
    sealed interface Obstacle {
        /** No member has some copy. */
        record Lost(int partition) implements Obstacle {}

        /** {@code hadMoreMembers} is false if no further member is to be expected. */
        record NoRoom(String task, long neededBytes, long capacityBytes, boolean hadMoreMembers) implements Obstacle {}
    }

    private final StrictGroup group;
    private final KeptState kept;
    private final Scratch scratch = new Scratch();
    private final CopyMover mover;
    private final List<KeptPartitions<?>> sets = new ArrayList<>();

    /** The latest batch's copies. No recovery point has them until the vote, and a check may come before that. */
    private List<CopyId> unvoted = List.of();

    private int unvotedView;
    private int mostMembers;

    /** {@code expectedMembers} is how many the job was started with, or 0 if that is not known. */
    PartitionKeeper(StrictGroup group, KeptState kept, int expectedMembers) {
        mostMembers = expectedMembers;
        this.group = group;
        this.kept = kept;
        mover = new CopyMover(kept.copies, scratch);
    }

    boolean isEmpty() {
        return sets.isEmpty();
    }

    /** {@code requireStep} throws outside a step. */
    <T> KeptPartitions<T> add(KeptPartitions.Spec<T> spec, Runnable requireStep) {
        KeptPartitions<T> set =
                new KeptPartitions<>(kept.size(), spec, kept.copies, scratch, requireStep, this::members);
        kept.add(set);
        sets.add(set);
        return set;
    }

    /** Begins a batch. If the kept state has been put back since the last, it first places and loads the partitions. */
    Optional<Obstacle> beginBatch(RecoveryPoint point, long capacityBytes) throws IOException {
        Optional<Obstacle> obstacle =
                sets.stream().anyMatch(KeptPartitions::isRestored) ? place(point, capacityBytes) : Optional.empty();
        if (obstacle.isEmpty()) {
            checkOwnArrays();
            sets.forEach(KeptPartitions::stepBegins);
        }
        return obstacle;
    }

    void stepEnds() {
        sets.forEach(set -> set.stepEnds(group.rank()));
        checkOwnArrays();
    }

    /** Ends a batch with a copy of every partition on two members, of those that are not about to leave. */
    void endBatch(RecoveryPoint point, BatchVote vote) throws IOException {
        // All members have voted in this batch, so none still needs a copy that its point lacks.
        kept.copies.retain(new LinkedHashSet<>(point.partitionCopies()));
        for (KeptPartitions<?> set : sets) {
            set.save(members());
        }
        unvoted = manifests().toList();
        unvotedView = group.view();
        Set<CopyId> needed = needed(point);
        Replication replication = protect(Inventory.gather(members(), kept.copies, needed), needed, vote::isLeaving);
        if (vote.wantsCheckpoint()) {
            // Rank 0 saves the point after this batch, or at a run's end the point before it.
            Stream<CopyId> saved = vote.isLast()
                    ? point.partitionCopies().stream()
                    : Stream.concat(point.state().partitionCopies(), unvoted.stream());
            saved.forEach(id -> replication.bring(id, 0));
        }
        mover.move(members(), replication.transfers());
    }

    private void checkOwnArrays() {
        if (!sets.isEmpty()) {
            Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
            sets.forEach(set -> set.checkOwnArrays(seen));
        }
    }

    private Optional<Obstacle> place(RecoveryPoint point, long capacityBytes) throws IOException {
        Set<CopyId> needed = needed(point);
        Inventory inventory = Inventory.gather(members(), kept.copies, needed);
        Optional<CopyId> lost =
                needed.stream().filter(id -> inventory.holders(id).isEmpty()).findFirst();
        if (lost.isPresent()) {
            return Optional.of(new Obstacle.Lost(lost.get().number()));
        }
        long ownBytes = bytesOf(needed, set -> set.claims()::contains);
        chooseOwners(inventory, needed);
        mover.move(members(), protect(inventory, needed, rank -> false).transfers());
        Optional<Obstacle> noRoom = checkRoom(needed, Math.max(capacityBytes, ownBytes));
        if (noRoom.isEmpty()) {
            for (KeptPartitions<?> set : sets) {
                set.load(group.rank());
            }
        }
        return noRoom;
    }

    /** Sets of one count share their owners, so that a step may use their partitions together. */
    private void chooseOwners(Inventory inventory, Set<CopyId> needed) {
        Map<Integer, int[]> byCount = new HashMap<>();
        Stream.concat(sets.stream().filter(set -> set.spec.shards() != null), sets.stream())
                .forEach(set ->
                        set.assign(byCount.computeIfAbsent(set.count(), count -> ownersOf(set, inventory, needed))));
    }

    private int[] ownersOf(KeptPartitions<?> set, Inventory inventory, Set<CopyId> needed) {
        int[] claimed = new int[set.count()];
        Arrays.fill(claimed, Placement.NOBODY);
        set.claims().forEach(number -> claimed[number] = group.rank());
        members().allReduce(claimed, Op.MAX);
        if (set.spec.shards() != null) {
            return claimed;
        }
        long[] weights = new long[set.count()];
        sets.stream()
                .filter(each -> each.count() == set.count())
                .map(each -> sizes(each, needed))
                .forEach(sizes -> Arrays.setAll(weights, number -> weights[number] + Math.max(1, sizes[number])));
        return Placement.owners(
                weights,
                group.size(),
                claimed,
                number -> inventory.holders(set.manifest().get(number))::contains);
    }

    /** A member may keep what it has been working on, even if that is past its capacity. */
    private Optional<Obstacle> checkRoom(Set<CopyId> needed, long capacityBytes) {
        mostMembers = Math.max(mostMembers, group.size());
        long[] own = {bytesOf(needed, set -> number -> set.placeOf(number) == group.rank()), capacityBytes, mostMembers
        };
        long[] all = new long[own.length * group.size()];
        members().allGather(own, all);
        boolean hadMore = IntStream.range(0, group.size()).anyMatch(rank -> all[3 * rank + 2] > group.size());
        return IntStream.range(0, group.size())
                .filter(rank -> all[3 * rank] > all[3 * rank + 1])
                .<Obstacle>mapToObj(rank ->
                        new Obstacle.NoRoom(group.members().get(rank), all[3 * rank], all[3 * rank + 1], hadMore))
                .findFirst();
    }

    private long bytesOf(Set<CopyId> needed, Function<KeptPartitions<?>, IntPredicate> chosen) {
        long bytes = 0;
        for (KeptPartitions<?> set : sets) {
            long[] sizes = sizes(set, needed);
            bytes += IntStream.range(0, sizes.length)
                    .filter(chosen.apply(set))
                    .mapToLong(number -> sizes[number])
                    .sum();
        }
        return bytes;
    }

    /** Takes each partition's largest copy. A check may begin with initial values, whose size no manifest has. */
    private static long[] sizes(KeptPartitions<?> set, Set<CopyId> needed) {
        long[] sizes = new long[set.count()];
        needed.stream()
                .filter(id -> id.item() == set.item && id.number() < sizes.length)
                .forEach(id -> sizes[id.number()] = Math.max(sizes[id.number()], id.bytes()));
        return sizes;
    }

    /** A checkpoint may have copies of sets that the program has yet to make. Those wait on rank 0 until then. */
    private Replication protect(Inventory inventory, Set<CopyId> needed, IntPredicate isLeaving) {
        Replication replication = new Replication(inventory, group.hosts(), isLeaving);
        for (CopyId id : needed) {
            if (id.item() < kept.size() && kept.item(id.item()) instanceof KeptPartitions<?> set) {
                replication.protect(id, set.placeOf(id.number()));
            }
        }
        return replication;
    }

    /** Returns the same copies on all members, in the same order. */
    private Set<CopyId> needed(RecoveryPoint point) {
        Set<CopyId> needed = new LinkedHashSet<>(point.partitionCopies());
        manifests().forEach(needed::add);
        if (unvotedView == group.view()) {
            needed.addAll(unvoted);
        }
        return needed;
    }

    private Stream<CopyId> manifests() {
        return sets.stream().flatMap(set -> set.manifest().stream()).filter(id -> !id.isInitial());
    }

    private Group members() {
        return group.madeFor(Purpose.PARTITIONS);
    }
}
