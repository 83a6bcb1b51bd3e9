package org.atoll.core.internal.group;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.atoll.core.internal.collective.Participants;
import org.atoll.core.internal.topology.Topology;
import org.atoll.core.internal.transport.Mappings;
import org.atoll.core.internal.transport.Peers;
import org.atoll.operators.Group;
import org.atoll.operators.GroupException;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.atoll.operators.ViewChangedException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The collectives of one host, which must give what those over TCP give. */
class SharedCallsTest {
    private static final Duration LINK_TIMEOUT = Duration.ofSeconds(60);
    private static final Topology AUTO = Topology.of("auto", 0);
    private static final Tuning AT_ONCE = new Tuning(Participants.CHUNK_BYTES, 0);
    private static final int LONG = 100_000;

    /** Sums of these values round differently in any other order. The short chunk gives each tree and many segments. */
    @Test
    void theBitsAreThoseOfTheLinksWhereverEachMemberKeepsItsValues() throws Exception {
        try (Peers shared = new Peers(9, "shm", LINK_TIMEOUT);
                Peers sockets = new Peers(9, "tcp", LINK_TIMEOUT)) {
            for (int size : List.of(2, 3, 4, 7, 9)) {
                assertThat(results(shared, size)).as("%d members", size).isEqualTo(results(sockets, size));
            }
        }
    }

    private static Map<String, Integer> results(Peers peers, int size) throws Exception {
        Map<String, Integer> hashes = new ConcurrentHashMap<>();
        try (Team team = new Team(peers.view("team", size, size), peers::transport, AUTO, new Tuning(16 << 10, 0))) {
            team.run(group -> {
                Random common = new Random(size);
                Random own = new Random(group.rank());
                DoubleBuffer vector = group.allocateDoubles(40_000);
                for (int length : List.of(0, 1, 4, 5, 124, 125, 4097, 6001, 39_990)) {
                    for (int call = 0; call < 9; call++) {
                        double[] values = own.doubles(length, -1e9, 1e9).toArray();
                        int root = common.nextInt(size);
                        // All in arrays, all in vectors, and then each as it likes.
                        int place = call / 3 < 2 ? call / 3 : own.nextInt(3);
                        DoubleBuffer buffer = place == 1
                                ? vector.limit(7 + length).position(7)
                                : ByteBuffer.allocateDirect(8 * length).asDoubleBuffer();
                        if (place == 0) {
                            call(group, call % 3, Slice.of(values), root);
                        } else {
                            call(group, call % 3, Slice.of(buffer.put(buffer.position(), values)), root);
                            buffer.get(buffer.position(), values);
                        }
                        hashes.put(group.rank() + "," + length + "," + call, Arrays.hashCode(values));
                    }
                }
            });
        }
        return hashes;
    }

    private static <A> void call(Group group, int which, Slice<A> values, int root) {
        switch (which) {
            case 0 -> group.allReduce(values, Op.SUM);
            case 1 -> group.reduce(values, Op.SUM, root);
            default -> group.broadcast(values, root);
        }
    }

    static List<Arguments> mismatches() {
        return List.of(
                mismatch(
                        g -> g.allReduce(new double[3], Op.SUM),
                        g -> g.allReduce(new double[LONG], Op.SUM),
                        "allReduce(double[3], SUM) after 1 other collectives, but task-1 called allReduce(double[10"),
                mismatch(
                        Group::barrier,
                        g -> g.split(0, 0),
                        "barrier() after 1 other collectives, but task-1 called split"),
                mismatch(
                        g -> g.broadcast(new int[1000], 1),
                        Group::barrier,
                        "broadcast(int[1000], root 1) after 1 other collectives, but task-1 called barrier()"),
                mismatch(
                        Group::barrier,
                        g -> g.async().barrier().join(),
                        "barrier() after 1 other collectives, but task-1 called async().barrier()"),
                mismatch(
                        g -> {
                            g.broadcast(new int[1], 0);
                            g.split(0, 0);
                        },
                        g -> {
                            g.broadcast(new int[1], 1);
                            g.split(0, 0);
                        },
                        "root 0) after 1 other collectives, but task-1 called broadcast(int[1], root 1)"));
    }

    private static Arguments mismatch(Consumer<Group> first, Consumer<Group> second, String message) {
        return Arguments.of(message, first, second);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("mismatches")
    @SuppressWarnings("FutureReturnValueIgnored")
    void aMismatchIsFoundWhicheverWayEachCallGoes(String message, Consumer<Group> first, Consumer<Group> second)
            throws Exception {
        try (Peers peers = new Peers(2, "shm", LINK_TIMEOUT);
                Team team = started(peers, 2)) {
            team.start(1, second);
            assertThatThrownBy(() -> first.accept(team.group(0)))
                    .isInstanceOf(GroupException.class)
                    .hasMessageContaining(message);
        }
    }

    @Test
    void aLongReductionMakesTheAreaAtOnceAndAShortOneDoesNot() throws Exception {
        try (Peers peers = new Peers(2, "shm", LINK_TIMEOUT);
                Team team = new Team(peers.view("team", 1, 2), peers::transport, AUTO, Tuning.DEFAULT)) {
            team.run(Group::barrier);
            Map<String, Long> connection = Mappings.of(ProcessHandle.current());

            team.run(group -> group.allReduce(new double[LONG / 2], Op.SUM));
            Mappings.awaitNew(connection, 0);

            team.run(group -> {
                double[] values = new double[LONG];
                Arrays.fill(values, 1 + group.rank());
                group.allReduce(values, Op.SUM);
                assertThat(values).containsOnly(3);
            });
            Mappings.awaitNew(connection, 1);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    @SuppressWarnings("FutureReturnValueIgnored")
    void aMismatchIsFoundWhenOneMemberAloneMakesTheArea(int maker) throws Exception {
        try (Peers peers = new Peers(2, "shm", LINK_TIMEOUT);
                Team team = new Team(peers.view("team", 1, 2), peers::transport, AUTO, Tuning.DEFAULT)) {
            team.start(1 - maker, group -> group.allReduce(new double[3], Op.SUM));
            assertThatThrownBy(() -> team.group(maker).allReduce(new double[LONG], Op.SUM))
                    .isInstanceOf(GroupException.class)
                    .hasMessageContainingAll("allReduce(double[3], SUM)", "allReduce(double[100000], SUM)");
        }
    }

    /** Pings would end a sleep only after an hour. The root runs further ahead than it has slots. */
    @Test
    void aSleeperIsWokenByThePostThatItAwaits() throws Exception {
        try (Peers peers = new Peers(4, "shm", Duration.ofHours(10));
                Team team = started(peers, 4)) {
            team.run(group -> {
                for (int late = 0; late < group.size(); late++) {
                    LockSupport.parkNanos(late == group.rank() ? 20_000_000 : 0);
                    for (int call = 0; call < 100; call++) {
                        int[] value = {group.rank() == 0 ? call : -1};
                        group.broadcast(value, 0);
                        assertThat(value[0]).isEqualTo(call);
                    }
                    LockSupport.parkNanos(late == group.rank() ? 20_000_000 : 0);
                    group.allReduce(new long[LONG], Op.MAX);
                }
            });
        }
    }

    /** Member 1 is thrown out at a random moment, and at once fills its vector with what no sum may contain. */
    @Test
    void noCallReturnsWhatItReadAfterTheOwnerHadLeft() throws Exception {
        Random random = new Random(1);
        try (Peers peers = new Peers(2, "shm", LINK_TIMEOUT);
                Team team = started(peers, 2)) {
            List<IntBuffer> vectors =
                    List.of(team.group(0).allocateInts(LONG), team.group(1).allocateInts(LONG));
            int[] ones = IntStream.generate(() -> 1).limit(LONG).toArray();
            int[] spoilt = IntStream.generate(() -> -7).limit(LONG).toArray();
            for (int view = 1; view <= 40; view++) {
                List<Future<?>> members = IntStream.range(0, 2)
                        .<Future<?>>mapToObj(rank -> team.start(rank, group -> {
                            IntBuffer vector = vectors.get(rank);
                            try {
                                while (true) {
                                    group.allReduce(vector.put(0, ones), Op.MIN);
                                    assertThat(vector.mismatch(IntBuffer.wrap(ones)))
                                            .isEqualTo(-1);
                                }
                            } catch (ViewChangedException e) {
                                vector.put(0, spoilt);
                            }
                        }))
                        .toList();
                LockSupport.parkNanos(random.nextInt(5_000_000));
                for (int rank = 1; rank >= 0; rank--) {
                    team.group(rank).viewEnded(view, "a loss");
                    members.get(rank).get(60, TimeUnit.SECONDS);
                }
                team.publish(peers.view("team", view + 1, 2));
                team.run(group -> {
                    group.rejoin();
                    group.barrier();
                });
            }
        }
    }

    @Test
    void aViewsMappingsEndWithItAndAFreedVectorTakesNoMemory() throws Exception {
        try (Peers peers = new Peers(2, "shm", LINK_TIMEOUT);
                Team team = new Team(peers, 2)) {
            team.run(Group::barrier);
            Map<String, Long> connection = Mappings.of(ProcessHandle.current());
            List<FloatBuffer> vectors =
                    List.of(team.group(0).allocateFloats(LONG), team.group(1).allocateFloats(LONG));
            Set<String> own = Mappings.awaitNew(connection, 2).keySet();
            team.run(group -> IntStream.range(0, 20).forEach(i -> group.allReduce(vectors.get(group.rank()), Op.SUM)));
            Mappings.awaitNew(connection, 3);
            // Each vector is mapped by both members, which shows that they have read in place.
            assertThat(Mappings.residentBytes(own)).isGreaterThan(3L * LONG * Float.BYTES);

            team.run(group -> group.free(vectors.get(group.rank())));
            assertThat(Mappings.residentBytes(own)).isZero();
            assertThatThrownBy(() -> vectors.get(0).get(0)).isInstanceOf(IndexOutOfBoundsException.class);
            assertThatThrownBy(() -> team.group(0).free(vectors.get(0))).hasMessageContaining("freed already");

            team.publish(peers.view("team", 2, 2));
            team.run(Group::rejoin);
            Mappings.awaitNew(connection, 2);
            Reference.reachabilityFence(vectors);
        }
    }

    @Test
    void aVectorPastTheLimitIsRefused() throws Exception {
        try (Peers peers = new Peers(1, "auto", LINK_TIMEOUT);
                Team team = new Team(peers, 1)) {
            for (int length : List.of(-1, 1 << 28)) {
                assertThatThrownBy(() -> team.group(0).allocateDoubles(length))
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessage("Such a vector has 0 to 268435455 elements, not " + length);
            }
        }
    }

    private static Team started(Peers peers, int size) throws Exception {
        Team team = new Team(peers.view("team", 1, size), peers::transport, AUTO, AT_ONCE);
        team.run(Group::barrier);
        return team;
    }
}
