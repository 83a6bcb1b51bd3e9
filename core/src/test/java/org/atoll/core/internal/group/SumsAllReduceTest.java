package org.atoll.core.internal.group;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.atoll.core.internal.transport.Peers;
import org.atoll.operators.Group;
import org.atoll.operators.GroupException;
import org.atoll.operators.Op;
import org.atoll.operators.RandomTerms;
import org.atoll.operators.Sums;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SumsAllReduceTest {
    private Peers peers;

    @BeforeEach
    void start() throws IOException {
        peers = new Peers(5, "auto", Duration.ofSeconds(60));
    }

    @AfterEach
    void stop() {
        peers.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5})
    void anyPartitionOfTheTermsGivesTheSameBits(int size) throws Exception {
        Random random = new Random(size);
        List<List<Double>> terms = new ArrayList<>();
        for (RandomTerms kind : RandomTerms.values()) {
            Stream.generate(() -> kind.next(random)).limit(100).forEach(terms::add);
        }
        terms.add(List.of());
        terms.add(Collections.nCopies(20_000, 31.9));
        terms.addAll(Collections.nCopies(5, List.of(1.0, Double.NEGATIVE_INFINITY)));
        terms.addAll(Collections.nCopies(5, List.of(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY)));
        Sums whole = new Sums(terms.size());
        List<Sums> parts =
                Stream.generate(() -> new Sums(terms.size())).limit(size).toList();
        for (int i = 0; i < terms.size(); i++) {
            for (double term : terms.get(i)) {
                whole.add(i, term);
                parts.get(random.nextInt(size)).add(i, term);
            }
        }

        try (Team team = new Team(peers, size)) {
            team.run(group -> {
                Sums mine = parts.get(group.rank());
                group.allReduce(mine);
                assertThat(mine.toArray()).isEqualTo(whole.toArray());
            });
        }
    }

    @Test
    void sumsThatOutgrowAWordStayExactAndThenFail() throws Exception {
        try (Team team = new Team(peers, 2)) {
            team.run(group -> {
                for (int round = 1; round <= 50; round++) {
                    Sums sums = doubled(group.rank(), round - 1);
                    group.allReduce(sums);
                    assertThat(sums.toArray()).containsExactly(Math.scalb(-31.9, round), Math.scalb(1e-300, round - 1));
                }
                List<Sums> reduced = new ArrayList<>();
                assertThatThrownBy(() -> IntStream.range(50, 100).forEach(doublings -> {
                            reduced.add(0, doubled(group.rank(), doublings));
                            group.allReduce(reduced.get(0));
                        }))
                        .isInstanceOf(ArithmeticException.class);
                assertThatThrownBy(() -> reduced.get(0).get(0)).hasMessageContaining("were lost");
            });
        }
    }

    private static Sums doubled(int rank, int times) {
        Sums sums = new Sums(2);
        sums.add(0, -31.9);
        sums.add(1, rank * 1e-300);
        IntStream.range(0, times).forEach(time -> sums.addAll(sums));
        return sums;
    }

    @Test
    void anAllReduceThatWouldCountATermTwiceFailsOnEveryMember() throws Exception {
        try (Team team = new Team(peers, 4)) {
            team.run(group -> {
                Group row = group.split(group.rank() / 2, 0);
                Group column = group.split(group.rank() % 2, 0);
                Sums sums = new Sums(1);
                sums.add(0, 1);

                row.allReduce(sums);
                assertCountsTwice(() -> row.allReduce(sums));
                assertCountsTwice(() -> group.allReduce(sums));
                Sums ofLeaders = new Sums(1);
                if (row.rank() == 0) {
                    ofLeaders.addAll(sums);
                }
                group.allReduce(ofLeaders);
                column.allReduce(sums);

                assertThat(ofLeaders.get(0)).isEqualTo(4);
                assertThat(sums.get(0)).isEqualTo(4);
                assertCountsTwice(() -> row.allReduce(sums));
                Sums total = new Sums(1);
                total.addAll(sums);
                assertCountsTwice(() -> group.allReduce(total));
            });
        }
    }

    @Test
    void anAsyncAllReduceCountsAsWell() throws Exception {
        try (Team team = new Team(peers, 2)) {
            team.run(group -> {
                Sums sums = Sums.bounded(1, 1, 9);
                group.async().allReduce(sums).join();

                assertCountsTwice(() -> group.allReduce(sums));
            });
        }
    }

    @Test
    void aMismatchNamesTheProgramsCall() throws Exception {
        try (Team team = new Team(peers, 2)) {
            team.run(group -> assertThatThrownBy(() -> {
                        if (group.rank() == 0) {
                            group.allReduce(new Sums(3));
                        } else {
                            group.allReduce(new double[3], Op.SUM);
                        }
                    })
                    .hasMessageContainingAll("allReduce(Sums)", "allReduce(double[3], SUM)")
                    .hasMessageNotContaining("long["));
        }
    }

    private static void assertCountsTwice(ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(GroupException.class).hasMessageContaining("Make new Sums");
    }

    @Test
    void theBoundOnTermsCoversAllMembers() throws Exception {
        try (Team team = new Team(peers, 5)) {
            team.run(group -> {
                Sums enough = Sums.bounded(1, 1.75, 5);
                Sums tooFew = Sums.bounded(1, 1.75, 1);
                enough.add(0, -1.75);
                tooFew.add(0, -1.75);

                group.allReduce(enough);

                assertThat(enough.get(0)).isEqualTo(-8.75);
                assertThatThrownBy(() -> group.allReduce(tooFew)).hasMessageContaining("more than the 1 terms");
            });
        }
    }

    @Test
    void sumsThatDifferFailOnEveryMember() throws Exception {
        try (Team team = new Team(peers, 2)) {
            team.run(group -> {
                assertThatThrownBy(() -> group.allReduce(new Sums(3 + group.rank())))
                        .isInstanceOf(GroupException.class)
                        .hasMessageContaining("differ in length, from 3 to 4");
                assertThatThrownBy(() -> group.allReduce(group.rank() == 0 ? new Sums(3) : Sums.bounded(3, 1, 9)))
                        .hasMessageContaining("differ in their bounds: rank " + group.rank() + " has 3 sums");
                assertThatThrownBy(() -> group.allReduce(Sums.bounded(3, 1 + group.rank(), 9)))
                        .hasMessageContaining("differ in their bounds");
            });
        }
    }

    @Test
    void aSerializedCopyOfAResultCannotBeCountedTwiceEither() throws Exception {
        try (Team team = new Team(peers, 2)) {
            team.run(group -> {
                Sums sums = new Sums(1);
                sums.add(0, 1);
                group.allReduce(sums);
                Sums copy = group.broadcastObject(sums, 0);
                assertThat(copy.get(0)).isEqualTo(2);
                assertThatThrownBy(() -> group.allReduce(copy)).hasMessageContaining("more than once");
            });
        }
    }
}
