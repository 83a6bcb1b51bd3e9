package org.atoll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.atoll.core.internal.join.JoinCoordinator;
import org.atoll.core.internal.join.JoinSettings;
import org.atoll.core.internal.join.JoinedMember;
import org.atoll.core.internal.membership.Notification;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.membership.Timeouts;
import org.atoll.core.internal.net.Daemon;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.net.Secret;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.operators.GroupException;
import org.atoll.operators.Op;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How jobs end under a coordinator of their own, as that of {@code atoll coordinate}. */
class CoordinatedTest extends Members {
    private static final int STEPS = 10;
    private static final int NEVER = -1;

    private final Daemon.Owner threads = new Daemon.Owner();
    private final BlockingQueue<Notification> events = new LinkedBlockingQueue<>();
    private @Nullable JoinCoordinator coordinator;

    @AfterEach
    void closeCoordinator() throws InterruptedException {
        Objects.requireNonNull(coordinator).close();
        threads.end(Duration.ofSeconds(10));
    }

    @Test
    void blocksThatEndNormallySucceed() throws Exception {
        coordinate(60, 60);
        List<Future<Integer>> ranks = both(rank -> () -> {
            try (Atoll atoll = member(rank, 2).join()) {
                return atoll.group().rank();
            }
        });
        assertThat(ranks).map(Future::get).containsExactly(0, 1);
        assertThat(outcome()).isEqualTo("SUCCEEDED ");
    }

    @Test
    void blocksThatAllThrowFail() throws Exception {
        coordinate(60, 60);
        // Otherwise the first exception may end the job before the other block has begun.
        CyclicBarrier inBlock = new CyclicBarrier(2);
        both(rank -> () -> {
                    try (Atoll atoll = member(rank, 2).join()) {
                        inBlock.await();
                        throw new IOException("no table for " + atoll.group().rank());
                    }
                })
                .forEach(each -> assertThatThrownBy(each::get).cause().isInstanceOf(IOException.class));
        assertThat(outcome()).startsWith("FAILED").contains("its program threw an exception");
    }

    @Test
    void anyOtherCloseIsNoKnownSuccess() throws Exception {
        coordinate(60, 60);
        member(0, 1).join().close();
        assertThat(outcome())
                .startsWith("FAILED The job is not known to have succeeded")
                .contains("Atoll.run");
    }

    @Test
    void anExceptionAfterTheLastStepFailsThoseThatHaveReturned() throws Exception {
        coordinate(60, 60);
        List<Future<Long>> totals = both(rank -> () -> member(rank, 2).call(atoll -> {
            long total = addOwnRow(atoll, rank, NEVER);
            if (rank == 0) {
                throw new IOException("cannot save");
            }
            return total;
        }));
        assertThatThrownBy(totals.get(0)::get).cause().isInstanceOf(IOException.class);
        assertThatThrownBy(totals.get(1)::get)
                .cause()
                .isInstanceOf(GroupException.class)
                .hasMessageContaining("cannot save");
        assertThat(outcome()).startsWith("FAILED").contains("cannot save");
    }

    @Test
    void theLossOfAllMembersEndsTheJobAtOnce() throws Exception {
        coordinate(600, 600);
        assertThatThrownBy(() -> member(0, 1).run(atoll -> addOwnRow(atoll, 0, 3)))
                .hasMessage("a bad step");
        assertThat(outcome())
                .startsWith("FAILED The group has lost all its members")
                .contains("a bad step");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void membersWithRowsOfTheirOwnAreToldToFixTheSize(int badStep) throws Exception {
        coordinate(60, 60);
        List<Future<Long>> totals = both(rank -> () -> member(rank, 2).call(atoll -> {
            findWidth(atoll);
            return addOwnRow(atoll, rank, rank == 0 ? badStep : NEVER);
        }));
        assertThatThrownBy(totals.get(0)::get).isInstanceOf(ExecutionException.class);
        assertThatThrownBy(totals.get(1)::get).cause().hasMessageContaining("ATOLL_FIXED_SIZE=true");
        assertThat(outcome()).startsWith("FAILED").contains("ATOLL_FIXED_SIZE=true");
    }

    @Test
    void aLossInTheFirstStepAwaitsTheRank() throws Exception {
        coordinate(60, 60);
        Future<Long> survivor = members.submit(() -> member(1, 2).call(atoll -> addOwnRow(atoll, 1, NEVER)));
        assertThatThrownBy(() -> member(0, 2).run(atoll -> addOwnRow(atoll, 0, 0)))
                .hasMessage("a bad step");

        long replacement = member(0, 2).call(atoll -> addOwnRow(atoll, 0, NEVER));
        assertThat(List.of(replacement, survivor.get())).containsOnly(STEPS * (1L + 2));
        assertThat(outcome()).isEqualTo("SUCCEEDED ");
    }

    @Test
    void aGroupOfFixedSizeAwaitsTheRightReplacement() throws Exception {
        coordinate(60, 60);
        Future<Long> survivor = members.submit(() -> fixed(1).call(atoll -> addOwnRow(atoll, 1, NEVER)));
        assertThatThrownBy(() -> fixed(0).run(atoll -> addOwnRow(atoll, 0, 3))).hasMessage("a bad step");

        assertThatThrownBy(() -> fixed(0).launchId("second").join()).hasMessageContaining("serves another launch");
        assertThatThrownBy(() -> {
                    try (Atoll atoll = fixed(0).join()) {
                        throw new IOException("no table for " + atoll.group().rank());
                    }
                })
                .hasMessage("no table for 0");

        long replacement = fixed(0).call(atoll -> addOwnRow(atoll, 0, NEVER));
        assertThat(List.of(replacement, survivor.get())).containsOnly(STEPS * (1L + 2));
        assertThat(outcome()).isEqualTo("SUCCEEDED ");
    }

    @Test
    void aGroupOfFixedSizeFailsWithoutOne() throws Exception {
        coordinate(3, 60);
        List<Future<Long>> totals =
                both(rank -> () -> fixed(rank).call(atoll -> addOwnRow(atoll, rank, rank == 0 ? 3 : NEVER)));
        assertThatThrownBy(totals.get(0)::get).cause().hasMessage("a bad step");
        assertThatThrownBy(totals.get(1)::get).cause().hasMessageContainingAll("in vain for rank 0", "a bad step");
    }

    @Test
    void aMembersWarningReachesTheCoordinator() throws Exception {
        coordinate(60, 60);
        JoinedMember member = JoinedMember.join(
                new JoinSettings(
                        Map.of("ATOLL_COORDINATOR", "127.0.0.1:" + port, "RANK", "0", "WORLD_SIZE", "1"), SECRET),
                null);
        member.warn("mind this");
        member.returned();
        assertThat(events)
                .filteredOn(Notification.Reported.class::isInstance)
                .map(event -> ((Notification.Reported) event).message())
                .containsExactly(new ToDriver.Warning("mind this"));
    }

    @Test
    void theWaitForTheFirstMemberEnds() throws Exception {
        coordinate(0.1, 60);
        assertThat(outcome()).startsWith("FAILED No member came").contains("ATOLL_JOIN_TIMEOUT");
    }

    @Test
    void theWaitForAMemberThatNeverFinishesEnds() throws Exception {
        coordinate(60, 0.5);
        CountDownLatch release = new CountDownLatch(1);
        Future<?> stuck = members.submit(() -> catchThrowable(() -> member(1, 2).run(atoll -> release.await())));
        try (Atoll atoll = member(0, 2).join()) {
            assertThat(atoll.group().size()).isEqualTo(2);
        }
        assertThat(outcome()).startsWith("FAILED").contains("did not on rank 1 within the ATOLL_OPERATION_TIMEOUT");
        release.countDown();
        assertThat(stuck.get()).isInstanceOf(GroupException.class);
    }

    /** A first pass whose result is the same without any one member. */
    private static void findWidth(Atoll atoll) throws Exception {
        long[] width = {0};
        atoll.elastic().keep(width);
        atoll.elastic().run(step -> {
            width[0] = 1;
            atoll.group().allReduce(width, Op.MAX);
            return false;
        });
    }

    /** Each process owns one row, which holds its rank plus 1. */
    private static long addOwnRow(Atoll atoll, int rank, int badStep) throws Exception {
        long[] total = {0};
        atoll.elastic().keep(total);
        atoll.elastic().run(step -> {
            if (step == badStep) {
                throw new IOException("a bad step");
            }
            long[] sum = {rank + 1};
            atoll.group().allReduce(sum, Op.SUM);
            total[0] += sum[0];
            return step + 1 < STEPS;
        });
        return total[0];
    }

    private Atoll.Builder fixed(int rank) {
        return member(rank, 2).fixedSize(true);
    }

    private <T> List<Future<T>> both(IntFunction<Callable<T>> program) {
        return IntStream.range(0, 2).mapToObj(program).map(members::submit).toList();
    }

    private void coordinate(double joinSeconds, double operationSeconds) {
        Timeouts timeouts = Timeouts.ofSeconds(15, joinSeconds, operationSeconds, 15);
        coordinator = threads.own(() -> {
            try {
                return new JoinCoordinator(Network.loopback(Secret.ofText(SECRET)), port, null, timeouts, events::add);
            } catch (IOException e) {
                throw new AssertionError(e);
            }
        });
    }

    private String outcome() throws Exception {
        Outcome outcome = Objects.requireNonNull(coordinator).outcome().get();
        return outcome.kind() + " " + outcome.message();
    }
}
