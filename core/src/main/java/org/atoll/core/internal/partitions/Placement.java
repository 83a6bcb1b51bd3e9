package org.atoll.core.internal.partitions;

import java.util.Arrays;
import java.util.Comparator;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Chooses the owner of each partition: about an equal weight for each member, with as few moves as that allows. */
public final class Placement {
    public static final int NOBODY = -1;

    private final long[] weights;
    private final long[] loads;
    private final int[] owners;
    private final double share;

    private Placement(long[] weights, int members) {
        this.weights = weights;
        loads = new long[members];
        owners = new int[weights.length];
        Arrays.fill(owners, NOBODY);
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
        placement.fill(holders);
        placement.fill(number -> member -> true);
        placement
                .unplaced()
                .forEach(number -> placement.give(
                        number,
                        IntStream.range(0, members)
                                .boxed()
                                .min(Comparator.<Integer>comparingLong(member -> placement.loads[member])
                                        .thenComparing(member -> member != before[number])
                                        .thenComparing(
                                                member -> !holders.apply(number).test(member)))
                                .orElseThrow()));
        return placement.owners;
    }

    /** Gives each partition to the first of its candidates that it brings nearer to its share. */
    private void fill(IntFunction<IntPredicate> candidates) {
        unplaced()
                .forEach(number -> IntStream.range(0, loads.length)
                        .filter(member -> loads[member] + weights[number] / 2.0 < share)
                        .filter(candidates.apply(number))
                        .findFirst()
                        .ifPresent(member -> give(number, member)));
    }

    private IntStream unplaced() {
        return IntStream.range(0, owners.length).filter(number -> owners[number] == NOBODY);
    }

    private void give(int number, int member) {
        owners[number] = member;
        loads[member] += weights[number];
    }
}
