package org.atoll.core.internal.group;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.atoll.core.internal.collective.Participants;
import org.atoll.core.internal.topology.Topology;
import org.atoll.core.internal.transport.Peers;
import org.atoll.operators.Group;
import org.atoll.operators.GroupException;
import org.atoll.operators.Op;
import org.atoll.operators.RandomTerms;
import org.atoll.operators.Sums;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sums travel as lists or as whole vectors. This tests the bits, the refusals and the cost of each way. */
class SumsPathsTest {
    private static final int LONG = 30_000;
    private static final int MAX_TERMS = 1 << 20;

    /** So many sums, of which so many are drawn to get terms. */
    private record Case(int length, int touched) {}

    /** Among them are lists that fit a slot of shared memory, that need a piece, and that need several. */
    private static final List<Case> CASES = List.of(
            new Case(0, 0),
            new Case(1, 3),
            new Case(20, 20),
            new Case(256, 300),
            new Case(1024, 100),
            new Case(1025, 1500),
            new Case(LONG, 0),
            new Case(LONG, 10),
            new Case(LONG, 1400));

    @ParameterizedTest
    @CsvSource({"tcp,auto,1", "tcp,auto,4", "tcp,auto,7", "tcp,tree,5", "tcp,ring,3", "shm,auto,2", "shm,auto,5"})
    void everyPathGivesTheBitsOfOneMemberAlone(String transport, String topology, int size) throws Exception {
        run(transport, topology, size, group -> {
            Random common = new Random(size);
            for (Case each : CASES) {
                check(group, each, false, common);
                check(group, each, true, common);
            }
        });
    }

    /** All members draw the same terms, and each keeps its share. */
    private static void check(Group group, Case drawn, boolean bounded, Random common) {
        Sums whole = sums(drawn.length, bounded);
        Sums mine = sums(drawn.length, bounded);
        for (int i = 0; i < drawn.touched; i++) {
            int index = common.nextInt(drawn.length);
            for (double term : bounded ? boundedTerms(common) : terms(common)) {
                whole.add(index, term);
                if (common.nextInt(group.size()) == group.rank()) {
                    mine.add(index, term);
                }
            }
        }
        if (common.nextBoolean()) {
            group.allReduce(mine);
        } else {
            group.async().allReduce(mine).join();
        }
        assertSameBits(mine, whole, drawn);

        // A result is not rounded, so it can take more terms.
        for (int index = 0; index < drawn.length; index += 7) {
            double rounded = bounded ? 0.5 : -whole.get(index);
            whole.add(index, rounded);
            mine.add(index, rounded);
        }
        assertSameBits(mine, whole, drawn);
    }

    private static List<Double> terms(Random random) {
        return switch (random.nextInt(200)) {
            case 0, 1 -> List.of(Double.NaN, 1.0);
            case 2, 3 -> List.of(Double.NEGATIVE_INFINITY, Double.MAX_VALUE);
            case 4, 5 -> List.of(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);
            case 6, 7 -> List.of(Double.MAX_VALUE, Double.MAX_VALUE);
            case 8, 9 -> List.of(-0.0, -0.0);
            case 10, 11 -> List.of(-0.0, 0.0, 1.0, -1.0);
            // So many that a bin overflows into its carry.
            case 12 -> Collections.nCopies(5000, random.nextBoolean() ? 31.9 : -31.9);
            default -> RandomTerms.values()[random.nextInt(RandomTerms.values().length)].next(random);
        };
    }

    private static List<Double> boundedTerms(Random random) {
        return random.nextInt(10) == 0
                ? List.of(0.75, -0.0, -0.75)
                : random.doubles(3, -1, 1).boxed().toList();
    }

    /** Doubling takes the totals from one word, through a word that the members' sum overflows, to more than a word. */
    @ParameterizedTest
    @ValueSource(strings = {"tcp", "shm"})
    void totalsThatOutgrowAListsWordsStayExact(String transport) throws Exception {
        run(transport, "auto", 3, group -> {
            for (int length : List.of(1, 2000)) {
                for (int doublings = 18; doublings < 28; doublings++) {
                    Sums sums = new Sums(length);
                    sums.add(length - 1, group.rank() == 1 ? -31.0 : 31.5);
                    IntStream.range(0, doublings).forEach(time -> sums.addAll(sums));
                    group.allReduce(sums);
                    assertThat(sums.get(length - 1)).isEqualTo(Math.scalb(32.0, doublings));
                }
            }
            for (int negative = 0; negative < 3; negative++) {
                Sums bounded = Sums.bounded(1, 1.75, 1);
                bounded.add(0, group.rank() == negative ? -1.75 : 1.75);
                group.allReduce(bounded);
                assertThat(bounded.get(0)).isEqualTo(1.75);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "shm"})
    void membersOnDifferentPathsAreRefusedAndKeepTheirSums(String transport) throws Exception {
        run(transport, "auto", 3, group -> {
            Sums sums = filled(List.of(2, LONG, 1000).get(group.rank()), false, 1);
            assertThatThrownBy(() -> group.allReduce(sums))
                    .isInstanceOf(GroupException.class)
                    .hasMessageContaining("differ in length, from 2 to " + LONG);
            assertThatThrownBy(() -> group.allReduce(filled(LONG, group.rank() == 2, 1000)))
                    .hasMessageContaining("differ in their bounds");
            assertThat(sums.get(1)).isEqualTo(0.5);

            for (int stride : List.of(1, 1000)) {
                Sums reduced = filled(LONG, false, stride);
                group.allReduce(reduced);
                assertThatThrownBy(() -> group.allReduce(reduced)).hasMessageContaining("more than once");
                assertThat(reduced.get(0)).isEqualTo(1.5);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "shm"})
    void shortSumsTakeOneCollective(String transport) throws Exception {
        run(transport, "auto", 4, group -> {
            assertThat(collectives(group, filled(1, false, 1))).isEqualTo(1);
            assertThat(collectives(group, filled(1024, false, 1))).isEqualTo(1);
            assertThat(collectives(group, filled(256, true, 1))).isEqualTo(1);

            Sums ofRow = filled(8, false, 1);
            group.split(group.rank() / 2, 0).allReduce(ofRow);
            assertThat(collectives(group, group.rank() % 2 == 0 ? ofRow : new Sums(8)))
                    .isEqualTo(1);
            assertThat(group.rank() % 2 == 0 ? ofRow.get(7) : 2).isEqualTo(2);
        });
    }

    @Test
    void denseSumsSendLittleMoreThanTheirVectors() throws Exception {
        run("tcp", "auto", 4, group -> {
            long ofWords = bytesSent(group, () -> group.allReduce(new long[LONG], Op.SUM));
            assertThat(bytesSent(group, () -> group.allReduce(filled(LONG, true, 1))))
                    .isBetween(ofWords, ofWords + 200);
            assertThat(bytesSent(group, () -> group.allReduce(filled(LONG, false, 1))))
                    .isBetween(3 * ofWords, 3 * ofWords + 2 * LONG + 300);
        });
    }

    @ParameterizedTest
    @CsvSource({"tcp,3", "tcp,8", "shm,4"})
    void aHundredTermsInAMillionSumsTakeUnder50KilobytesAndOneCollective(String transport, int size) throws Exception {
        run(transport, "auto", size, group -> {
            for (boolean bounded : List.of(false, true)) {
                Sums sums = sums(1 << 20, bounded);
                IntStream.range(0, 100).forEach(i -> sums.add(10_000 * i + group.rank(), 0.5));
                group.barrier();

                assertThat(bytesSent(
                                group,
                                () -> assertThat(collectives(group, sums)).isEqualTo(1)))
                        .isLessThan(50_000);
                assertThat(Arrays.stream(sums.toArray()).sum()).isEqualTo(50.0 * size);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "shm"})
    void oneDenseMemberHasAllSendWholeVectors(String transport) throws Exception {
        run(transport, "auto", 3, group -> {
            for (int dense = 0; dense < 3; dense++) {
                Sums sums = filled(LONG, false, group.rank() == dense ? 1 : 1000);
                assertThat(collectives(group, sums)).isEqualTo(3);
                assertThat(new double[] {sums.get(999), sums.get(1000)}).containsExactly(0.5, 1.5);
            }
        });
    }

    private static long collectives(Group group, Sums sums) {
        long before = ((StrictGroup) group).progress().finished();
        group.allReduce(sums);
        return ((StrictGroup) group).progress().finished() - before;
    }

    private static long bytesSent(Group group, Runnable call) {
        long before = ((StrictGroup) group).progress().bytesSent();
        call.run();
        return ((StrictGroup) group).progress().bytesSent() - before;
    }

    private static Sums sums(int length, boolean bounded) {
        return bounded ? Sums.bounded(length, 1, MAX_TERMS) : new Sums(length);
    }

    private static Sums filled(int length, boolean bounded, int stride) {
        Sums sums = sums(length, bounded);
        for (int index = 0; index < length; index += stride) {
            sums.add(index, 0.5);
        }
        return sums;
    }

    private static void assertSameBits(Sums actual, Sums expected, Case drawn) {
        assertThat(Arrays.mismatch(actual.toArray(), expected.toArray()))
                .as("the first sum that differs, of %s in %s", actual, drawn)
                .isEqualTo(-1);
    }

    private static void run(String transport, String topology, int size, Consumer<Group> program) throws Exception {
        Tuning sharingAtOnce = new Tuning(Participants.CHUNK_BYTES, 0);
        try (Peers peers = new Peers(size, transport, Duration.ofSeconds(60));
                Team team = new Team(
                        peers.view("team", 1, size), peers::transport, Topology.of(topology, 0), sharingAtOnce)) {
            // A member has no progress before its first call.
            team.run(Group::barrier);
            team.run(program);
        }
    }
}
