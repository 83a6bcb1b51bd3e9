package org.atoll.core.internal.partitions;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Chooses the owner of each partition: about an equal weight for each member, with as few moves as that allows. */
public final class Placement {
    public static final int NOBODY = -1;

    private final long[] weights;
    private final long[] loads;
    private final int[] owners;
    private final double share;
    private int[] order;

    private Placement(long[] weights, int members) {
        this.weights = weights;
        loads = new long[members];
        owners = new int[weights.length];
        Arrays.fill(owners, NOBODY);
        order = IntStream.range(0, weights.length).toArray();
        share = (double) Arrays.stream(weights).sum() / members;
    }

    /**
     * Returns each partition's owner. Partitions that have none yet go out in runs, so neighbours mostly stay together.
     *
     * @param before each partition's owner so far, or {@link #NOBODY}
     * @param holders tells for a partition which members could take it over with no transfer
     */
    public static int[] owners(long[] weights, int members, int[] before, IntFunction<IntPredicate> holders) {
        Placement placement = new Placement(weights, members);
        placement.fill(number -> member -> member == before[number]);
        placement.deferOneOfEachOwner(before);
        placement.fill(holders);
        placement.fill(number -> member -> true);
        placement.giveToLeastLoaded(number -> member -> member == before[number]);
        placement.giveToLeastLoaded(holders);
        placement.giveToLeastLoaded(number -> member -> true);
        return placement.owners;
    }

    /** Gives each partition to the first of its candidates that it brings nearer to its share. */
    private void fill(IntFunction<IntPredicate> candidates) {
        giveEach(number -> candidates.apply(number).and(member -> loads[member] + weights[number] / 2.0 < share));
    }

    private void giveToLeastLoaded(IntFunction<IntPredicate> candidates) {
        giveEach(number -> {
            long least = Arrays.stream(loads).min().orElseThrow();
            return candidates.apply(number).and(member -> loads[member] == least);
        });
    }

    private void giveEach(IntFunction<IntPredicate> takers) {
        unplaced()
                .forEach(number -> IntStream.range(0, loads.length)
                        .filter(takers.apply(number))
                        .findFirst()
                        .ifPresent(member -> give(number, member)));
    }

    /** A few partitions are left over when all members have their shares. Those had best be ones that can stay. */
    private void deferOneOfEachOwner(int[] before) {
        Set<Integer> seen = new HashSet<>();
        Map<Boolean, List<Integer>> byDeferral = unplaced()
                .boxed()
                .collect(Collectors.partitioningBy(number -> before[number] != NOBODY && seen.add(before[number])));
        order = Stream.of(false, true)
                .map(byDeferral::get)
                .flatMap(List::stream)
                .mapToInt(number -> number)
                .toArray();
    }

    private IntStream unplaced() {
        return Arrays.stream(order).filter(number -> owners[number] == NOBODY);
    }

    private void give(int number, int member) {
        owners[number] = member;
        loads[member] += weights[number];
    }
}
