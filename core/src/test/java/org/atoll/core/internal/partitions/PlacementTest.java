package org.atoll.core.internal.partitions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.atoll.core.internal.partitions.Placement.NOBODY;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PlacementTest {
    @Test
    void neighboursStartTogether() {
        assertThat(owners(3, unowned(6))).containsExactly(0, 0, 1, 1, 2, 2);
    }

    @Test
    void aLostPartitionGoesToTheMemberWithItsCopy() {
        int[] before = {0, 0, NOBODY, NOBODY, 1, 1};
        int[] owners = Placement.owners(ones(6), 2, before, number -> member -> member == (number == 2 ? 1 : 0));

        assertThat(owners).containsExactly(0, 0, 1, 0, 1, 1);
    }

    @Test
    void aHeavyPartitionGetsAMemberToItself() {
        int[] owners = Placement.owners(new long[] {9, 3, 3, 3}, 2, unowned(4), number -> member -> false);

        assertThat(owners).containsExactly(0, 1, 1, 1);
    }

    /** The busiest member decides a step's time, so a move that does not relieve it is not needed. */
    @Test
    void anyResizeSparesTheBusiestAndMovesNoMoreThanAnEvenSpreadWould() {
        Random random = new Random(1);
        for (int trial = 0; trial < 500; trial++) {
            int count = 1 + random.nextInt(64);
            int members = 1 + random.nextInt(12);
            int[] before = Arrays.stream(owners(1 + random.nextInt(12), unowned(count)))
                    .map(owner -> owner < members ? owner : NOBODY)
                    .toArray();
            int[] after = owners(members, before);

            int least = count / members;
            long couldStay = IntStream.range(0, members)
                            .mapToLong(member -> Math.min(least, countOf(member, before)))
                            .sum()
                    + Math.min(
                            count % members,
                            IntStream.range(0, members)
                                    .filter(member -> countOf(member, before) > least)
                                    .count());
            String resize = Arrays.toString(before) + " to " + Arrays.toString(after);
            assertThat(IntStream.range(0, members)
                            .mapToLong(member -> countOf(member, after))
                            .max())
                    .as(resize)
                    .hasValue((count + members - 1) / members);
            assertThat(IntStream.range(0, count).filter(number -> before[number] == after[number]))
                    .as(resize)
                    .hasSizeGreaterThanOrEqualTo((int) couldStay);
        }
    }

    private static int[] owners(int members, int[] before) {
        return Placement.owners(ones(before.length), members, before, number -> member -> false);
    }

    private static long countOf(int member, int[] owners) {
        return Arrays.stream(owners).filter(owner -> owner == member).count();
    }

    private static long[] ones(int count) {
        return LongStream.generate(() -> 1).limit(count).toArray();
    }

    private static int[] unowned(int count) {
        return IntStream.generate(() -> NOBODY).limit(count).toArray();
    }
}
