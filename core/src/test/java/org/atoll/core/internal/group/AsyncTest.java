package org.atoll.core.internal.group;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.DoubleBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.core.internal.topology.Topology;
import org.atoll.core.internal.transport.Peers;
import org.atoll.core.internal.view.Progress;
import org.atoll.operators.AsyncGroup;
import org.atoll.operators.Group;
import org.atoll.operators.GroupException;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.atoll.operators.Sums;
import org.atoll.operators.ViewChangedException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Calls that go on while the program does something else. */
@Timeout(60)
@SuppressWarnings("FutureReturnValueIgnored")
class AsyncTest {
    private static final Duration LINK_TIMEOUT = Duration.ofSeconds(60);

    private Peers peers;
    private Team team;

    @BeforeEach
    void start() throws IOException {
        peers = new Peers(3, "auto", LINK_TIMEOUT);
        team = new Team(peers, 3);
    }

    @AfterEach
    void stop() {
        team.close();
        peers.close();
    }

    @Test
    void aCallbacksExceptionThatNobodyTakesFailsTheStepAndTheReturn() throws Exception {
        team.run(group -> {
            StrictGroup own = (StrictGroup) group;
            CompletableFuture<Void> early = group.async().barrier();
            CompletableFuture<Void> sum = group.async().allReduce(new Sums(1));
            early.join();
            // One callback runs at once, and one when its call ends. Many that succeed must not push them out.
            (group.rank() == 0 ? early : sum).thenRun(AsyncTest::failOnPurpose).thenRun(() -> {});
            IntStream.range(0, 200).forEach(i -> group.async().barrier().thenRun(() -> {}));

            for (Runnable end : List.<Runnable>of(own::endProgram, own::awaitOpenCalls)) {
                assertThatThrownBy(end::run)
                        .isInstanceOf(GroupException.class)
                        .hasMessageContainingAll("on purpose", "AsyncTest.java", "join()");
            }
        });
    }

    @Test
    void aCallbacksExceptionThatTheProgramTakesIsItsOwnBusiness() throws Exception {
        team.run(group -> {
            AsyncGroup async = group.async();
            Supplier<CompletableFuture<Void>> failing = () -> async.barrier().thenRun(AsyncTest::failOnPurpose);
            List<CompletableFuture<Void>> joinedLater =
                    Stream.generate(failing).limit(200).toList();
            failing.get().exceptionally(e -> null);
            failing.get().thenRun(() -> {}).handle((result, e) -> null);
            failing.get().whenComplete((result, e) -> {});
            CompletableFuture<Void> inner = failing.get();
            assertThatThrownBy(async.barrier().thenCompose(done -> inner)::join).hasMessageContaining("on purpose");
            joinedLater.forEach(future -> assertThatThrownBy(future::join).hasMessageContaining("on purpose"));
            async.receive(new int[1], Group.ANY_MEMBER, 7).thenRun(() -> {});

            ((StrictGroup) group).endProgram();
        });
    }

    @Test
    void theValuesOfAnOpenAllReduceCannotGoIntoAnotherCall() {
        Group group = team.group(0);
        double[] layers = new double[10];
        group.async().allReduce(Slice.of(layers).range(0, 5), Op.SUM);
        group.async().allReduce(Slice.of(layers).range(5, 5), Op.SUM);

        assertThatThrownBy(() -> group.broadcast(Slice.of(layers).range(4, 1), 1))
                .isInstanceOf(GroupException.class)
                .hasMessageContaining("still belong to async().allReduce(double[5], SUM)");
    }

    @Test
    void noCallMayOverwriteWhatAnOpenOneUsesButManyMayReadIt() {
        AsyncGroup async = team.group(0).async();
        int[] read = new int[3];
        int[] filled = new int[3];
        async.allToAll(read, filled);
        async.broadcast(read, 0);
        async.reduce(read, Op.SUM, 1);

        for (Runnable call : List.<Runnable>of(
                () -> async.broadcast(read, 1),
                () -> async.reduce(read, Op.SUM, 0),
                () -> async.gather(new int[1], read, 0),
                () -> async.receive(read, 1, 0),
                () -> async.send(filled, 1, 0),
                () -> team.group(0).broadcast(filled, 0))) {
            assertThatThrownBy(call::run).hasMessageContaining("still belong to async().allToAll");
        }
    }

    @Test
    void sumsCannotBeReadWhileTheirAllReduceIsOpen() {
        Sums sums = new Sums(1);
        team.group(0).async().allReduce(sums);

        assertThatThrownBy(() -> sums.get(0)).hasMessageContaining("join()");
        assertThatThrownBy(() -> team.group(0).async().allReduce(sums)).hasMessageContaining("join()");
    }

    @Test
    void aScanKeepsItsValuesFromAnotherCall() {
        Group group = team.group(1);
        long[] values = new long[1];
        group.async().scan(values, Op.SUM);

        assertThatThrownBy(() -> group.async().scan(values, Op.SUM))
                .isInstanceOf(GroupException.class)
                .hasMessageContaining("still belong to async().scan(long[1], SUM)");
    }

    private static void failOnPurpose() {
        throw new IllegalStateException("on purpose");
    }

    @Test
    void aVectorCannotBeFreedWhileACallOnItIsOpen() throws Exception {
        Group group = team.group(0);
        DoubleBuffer summed = group.allocateDoubles(9000);
        DoubleBuffer gathered = group.allocateDoubles(9000);
        DoubleBuffer viewed = group.allocateDoubles(9000);
        CompletableFuture<Void> sum = group.async().allReduce(summed, Op.SUM);
        group.async().gather(Slice.of(DoubleBuffer.allocate(3000)), Slice.of(gathered), 0);
        group.free(group.allocateDoubles(9000));
        group.async().allReduce(viewed.slice(), Op.SUM);

        for (DoubleBuffer vector : List.of(summed, gathered, viewed)) {
            assertThatThrownBy(() -> group.free(vector))
                    .isInstanceOf(GroupException.class)
                    .hasMessageContaining("join()");
            assertThat(vector.limit()).isEqualTo(9000);
        }
        team.run(member -> {
            if (member.rank() > 0) {
                member.async()
                        .allReduce(DoubleStream.generate(() -> 1).limit(9000).toArray(), Op.SUM);
                member.async().gather(Slice.of(new double[3000]), null, 0);
                member.async().allReduce(new double[9000], Op.SUM);
            }
            ((StrictGroup) member).awaitOpenCalls();
        });
        sum.join();
        assertThat(summed.get(8999)).isEqualTo(2);
        List.of(summed, gathered, viewed).forEach(group::free);
    }

    /** The longest payload is past a link's credit, so its messages wait to be accepted. */
    @ParameterizedTest
    @CsvSource({"tcp, auto, 0", "tcp, tree, 5", "shm, auto, 3001", "tcp, auto, 40001", "shm, flat, 600001"})
    void overlappingCallsGiveTheBitsOfBlockingOnes(String kind, String topology, int block) throws Exception {
        try (Peers own = new Peers(3, kind, LINK_TIMEOUT);
                Team three = new Team(own.view("team", 1, 3), own::transport, Topology.of(topology, 0), 32 << 10)) {
            three.run(group -> {
                Random random = new Random(group.rank());
                double[] terms =
                        random.doubles(3L * block).map(x -> Math.exp(40 * x)).toArray();
                double[][] expected = copies(terms, block);
                double[][] found = copies(terms, block);
                AsyncGroup async = group.async();
                LockSupport.parkNanos(random.nextInt(3_000_000));
                CompletableFuture<Void> all = CompletableFuture.allOf(
                        async.broadcast(found[0], 1),
                        async.reduce(found[1], Op.SUM, 2),
                        async.allReduce(found[2], Op.SUM),
                        async.allToAll(found[3], found[3]),
                        async.barrier(),
                        async.gather(found[6], found[4], 0),
                        async.allGather(found[6], found[5]),
                        async.scatter(terms, found[7], 2),
                        async.reduceScatter(terms, found[8], Op.SUM));
                group.broadcast(expected[0], 1);
                group.reduce(expected[1], Op.SUM, 2);
                group.allReduce(expected[2], Op.SUM);
                group.allToAll(expected[3], expected[3]);
                group.gather(expected[6], expected[4], 0);
                group.allGather(expected[6], expected[5]);
                group.scatter(terms, expected[7], 2);
                group.reduceScatter(terms, expected[8], Op.SUM);
                all.join();
                for (int i = 0; i < found.length; i++) {
                    assertThat(Arrays.mismatch(found[i], expected[i]))
                            .as("call %d", i)
                            .isEqualTo(-1);
                }
            });
        }
    }

    @Test
    void aScanFollowsTheRanksOfItsGroup() throws Exception {
        team.run(group -> {
            Group reversed = group.split(0, -group.rank());
            long[] up = {group.rank() + 1};
            long[] down = up.clone();
            CompletableFuture<Void> first = group.async().scan(up, Op.SUM);
            reversed.async().scan(down, Op.SUM).join();
            first.join();
            assertThat(up).containsExactly(new long[] {1, 3, 6}[group.rank()]);
            assertThat(down).containsExactly(new long[] {6, 5, 3}[group.rank()]);
        });
    }

    @Test
    void sumsOverlapToo() throws Exception {
        team.run(group -> {
            List<Sums> all = List.of(new Sums(5000), Sums.bounded(5000, 1e6, 3), new Sums(5000));
            all.forEach(sums -> IntStream.range(0, 5000).forEach(i -> sums.add(i, i * (group.rank() + 1))));
            List<CompletableFuture<Void>> futures =
                    all.stream().map(group.async()::allReduce).toList();
            group.barrier();
            ((StrictGroup) group).awaitOpenCalls();
            assertThat(futures).allMatch(CompletableFuture::isDone);
            assertThat(all).allMatch(sums -> IntStream.range(0, 5000).allMatch(i -> sums.get(i) == 6.0 * i));

            assertThatThrownBy(group.async()
                            .allReduce(new Sums(1))
                            .thenCompose(done -> group.async().allReduce(new Sums(1 + group.rank())))::join)
                    .hasMessageContaining("Sums differ in length");
        });
    }

    @Test
    void callsEndWhileNoThreadOfTheProgramIsInTheGroup() throws Exception {
        team.run(group -> {
            long[] values = new long[1 << 18];
            Arrays.fill(values, group.rank() + 1);
            CompletableFuture<Void> sum = group.async().allReduce(values, Op.SUM);
            while (!sum.isDone() && !Thread.currentThread().isInterrupted()) {
                LockSupport.parkNanos(1_000_000);
            }
            assertThat(Arrays.stream(values).distinct()).containsExactly(6L);
        });
    }

    @Test
    void aCallThatAwaitsALateMemberHoldsUpNoLaterOne() throws Exception {
        team.run(group -> {
            Group pair = group.split(group.rank() / 2, 0);
            long[] whole = {1};
            if (group.rank() == 2) {
                group.receive(new int[0], 0, 0);
                group.async().allReduce(whole, Op.SUM).join();
            } else {
                CompletableFuture<Void> first = group.async().allReduce(whole, Op.SUM);
                pair.async().barrier().join();
                if (group.rank() == 0) {
                    assertThat(first).isNotDone();
                    assertThat(first.cancel(true)).isFalse();
                    group.send(new int[0], 2, 0);
                }
                first.join();
            }
            assertThat(whole).containsExactly(3);
        });
    }

    @Test
    void oneCallPastTheLimitWaitsForRoom() throws Exception {
        int calls = AsyncGroup.MAX_OPEN_CALLS + 50;
        Consumer<Group> program = group -> {
            int[][] sums =
                    IntStream.range(0, calls).mapToObj(i -> new int[] {i}).toArray(int[][]::new);
            List<CompletableFuture<Void>> futures = Arrays.stream(sums)
                    .map(sum -> group.async().allReduce(sum, Op.SUM))
                    .toList();
            ((StrictGroup) group).awaitOpenCalls();
            assertThat(futures).allMatch(CompletableFuture::isDone);
            IntStream.range(0, calls).forEach(i -> assertThat(sums[i]).containsExactly(3 * i));
        };
        Future<?> early = team.start(0, program);
        Progress progress = team.awaitWaiting(0);
        assertThat(progress.unfinished()).hasSize(AsyncGroup.MAX_OPEN_CALLS);
        team.start(1, program);
        team.start(2, program);
        early.get();
    }

    @Test
    void aCallbackThatBlocksHoldsUpNothingAndMayCallTheGroup() throws Exception {
        CompletableFuture<Void> released = new CompletableFuture<>();
        int[] value = {5};
        AsyncGroup first = team.group(0).async();
        CompletableFuture<Void> blocked = first.receive(new int[1], 1, 1).thenRun(() -> {
            released.join();
            team.group(0).send(value, 1, 3);
        });
        first.receive(new int[1], 1, 2).thenRun(() -> released.complete(null));
        team.group(1).send(new int[1], 0, 1);
        team.group(1).send(new int[1], 0, 2);
        int[] answer = new int[1];
        team.group(1).receive(answer, 0, 3);
        blocked.get();
        assertThat(answer).containsExactly(5);
    }

    @Test
    void aTimeoutOfTheProgramsEndsItsJoin() {
        assertThatThrownBy(team.group(0).async().barrier().orTimeout(20, TimeUnit.MILLISECONDS)::join)
                .hasCauseInstanceOf(TimeoutException.class);
    }

    @Test
    void anEndedViewFailsEveryFutureAndLeavesTheArraysAlone() throws Exception {
        StrictGroup group = team.group(0);
        int[] untouched = new int[2];
        List<CompletableFuture<?>> futures = List.of(
                group.async().allReduce(new Sums(1)),
                group.async().barrier(),
                group.async().broadcast(Slice.of(untouched).range(0, 1), 1),
                group.async().receive(Slice.of(untouched).range(1, 1), 1, 0));
        group.viewEnded(1, "a loss");
        for (CompletableFuture<?> future : futures) {
            assertThatThrownBy(() -> future.get(30, TimeUnit.SECONDS))
                    .cause()
                    .isInstanceOf(ViewChangedException.class)
                    .hasMessage("a loss");
        }
        assertThatThrownBy(group::awaitOpenCalls).isInstanceOf(ViewChangedException.class);
        assertThat(group.async().barrier()).isCompletedExceptionally();

        team.group(1).send(new int[] {7}, 0, 0);
        CompletableFuture<Void> abandoned = team.group(1).async().allReduce(new Sums(1));
        team.group(2).rank();
        team.publish(peers.view("team", 2, 3));
        team.group(1).rejoin();
        assertThat(abandoned).isCompletedExceptionally();
        group.rejoin();
        team.group(2).rejoin();
        team.run(each -> each.async().barrier().join());
        assertThat(untouched).containsExactly(0, 0);
    }

    @Test
    void closingFailsEveryFuture() {
        CompletableFuture<Void> open = team.group(0).async().barrier();
        team.group(0).close();
        peers.transport(0).close();
        assertThatThrownBy(() -> open.get(30, TimeUnit.SECONDS)).hasCauseInstanceOf(GroupException.class);
    }

    @Test
    void aFunctionThatThrowsFailsEveryOpenCall() {
        Op failing = Op.ofLongs((a, b) -> {
            throw new ArithmeticException("too large");
        });
        CompletableFuture<Void> sum = team.group(0).async().reduce(new long[1], failing, 0);
        CompletableFuture<Void> other = team.group(0).async().barrier();
        team.group(1).async().reduce(new long[1], failing, 0);
        assertThatThrownBy(sum::join).hasCauseInstanceOf(ArithmeticException.class);
        assertThatThrownBy(other::join).hasMessageContaining("too large");
    }

    @Test
    void theDriverHearsOfEveryOpenCall() throws Exception {
        team.start(0, group -> {
            group.async().barrier();
            group.async().receive(new int[1], Group.ANY_MEMBER, 4).join();
        });
        Progress progress = team.awaitWaiting(0);
        assertThat(progress.finished()).isOne();
        assertThat(progress.waiting().call()).isEqualTo("send/receive(int[], tag 4) from any member");
        assertThat(progress.waiting().fromAny()).isTrue();
        assertThat(progress.waiting().awaited()).containsExactly("task-1", "task-2");
        assertThat(progress.open()).singleElement().satisfies(open -> {
            assertThat(open.call()).isEqualTo("async().barrier()");
            assertThat(open.place()).isEqualTo(new Progress.Place(0, 0));
        });
    }

    /** Returns six arrays of all the terms, and three of one block. */
    private static double[][] copies(double[] terms, int block) {
        return IntStream.range(0, 9)
                .mapToObj(i -> Arrays.copyOf(terms, i < 6 ? terms.length : block))
                .toArray(double[][]::new);
    }
}
