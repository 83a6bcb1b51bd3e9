package org.atoll.core.internal.group;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.atoll.core.internal.topology.Topology;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.atoll.operators.Sums;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How many hops in a row a call takes when each member has a host of its own. A hop is half a round trip. */
class HopsTest {
    /** In elements of 8 bytes. */
    private static final int CHUNK = 1536;

    private record Count(String name, int members, int hops, Consumer<Group> call) {
        @Override
        public String toString() {
            return name + " among " + members;
        }
    }

    static List<Count> counts() {
        return List.of(
                new Count("barrier", 3, 1, Group::barrier),
                new Count("barrier", 4, 1, Group::barrier),
                new Count("short allreduce", 7, 1, allReduce(1)),
                new Count("short allreduce", 8, 2, allReduce(1)),
                new Count("short allreduce", 31, 2, allReduce(1)),
                new Count("short allreduce", 64, 3, allReduce(1)),
                new Count("allreduce of 8 KiB", 8, 3, allReduce(1024)),
                new Count("allreduce of sums", 4, 1, HopsTest::allReduceSums),
                new Count("allreduce of sums", 21, 2, HopsTest::allReduceSums),
                new Count("allreduce of one segment", 4, 2, allReduce(4 * CHUNK)),
                new Count("allreduce of one segment", 8, 2, allReduce(8 * CHUNK)),
                new Count("allreduce of four segments", 4, 6, allReduce(16 * CHUNK)),
                new Count("short broadcast", 5, 1, group -> group.broadcast(new long[1], 0)),
                new Count("short broadcast", 21, 2, group -> group.broadcast(new long[1], 0)),
                new Count("short reduce", 21, 2, group -> group.reduce(new long[1], Op.SUM, 0)),
                new Count("long broadcast", 4, 3, group -> group.broadcast(new long[CHUNK], 0)),
                new Count("scatter", 8, 1, group -> group.scatter(Slice.of(new long[8]), Slice.of(new long[1]), 0)),
                new Count("allgather", 8, 1, group -> group.allGather(new long[1], new long[8])),
                new Count("allgather", 16, 4, group -> group.allGather(new long[1], new long[16])),
                new Count(
                        "reduce-scatter of four chunks",
                        4,
                        3,
                        group -> group.reduceScatter(new long[16 * CHUNK], new long[4 * CHUNK], Op.SUM)),
                new Count("all-to-all", 16, 1, group -> group.allToAll(new long[16], new long[16])),
                new Count(
                        "all-to-all of bytes",
                        4,
                        1,
                        group -> group.allToAllBytes(Collections.nCopies(4, new byte[group.rank()]))));
    }

    @ParameterizedTest
    @MethodSource("counts")
    void aCallTakesItsHopsAndTheFirstMakesAllItsConnectionsAtOnce(Count count) throws Exception {
        MemoryNetwork network = new MemoryNetwork(separateHosts(count.members));
        try (Team team = team(network)) {
            team.run(network.inTurns(count.call));
            int first = network.restart();
            team.run(network.inTurns(count.call));
            assertThat(network.restart()).isEqualTo(count.hops);
            assertThat(first).isEqualTo(count.hops + 1);
        }
    }

    /** One host has plain recursive doubling, and a ring that takes one segment at a time. */
    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4, 5, 7, 8, 11, 16, 23, 33})
    void fewerHopsChangeNoBit(int members) throws Exception {
        for (int length : members > 8 ? List.of(40) : List.of(40, members * CHUNK - 3, 5 * members * CHUNK + 1)) {
            assertThat(sums(separateHosts(members), length))
                    .as("%d elements", length)
                    .hasSize(1)
                    .isEqualTo(sums(Collections.nCopies(members, "host"), length));
        }
    }

    /** Returns a hash of the bits of each different result. */
    private static Set<Integer> sums(List<String> hosts, int length) throws Exception {
        Set<Integer> results = ConcurrentHashMap.newKeySet();
        MemoryNetwork network = new MemoryNetwork(hosts);
        try (Team team = team(network)) {
            team.run(network.inTurns(group -> {
                double[] values =
                        new Random(group.rank()).doubles(length, -1e9, 1e9).toArray();
                values[0] = Double.longBitsToDouble(0x7ff8_0000_0000_0001L + group.rank());
                group.allReduce(values, Op.SUM);
                // Only a short call gives every NaN the same bits.
                results.add(Arrays.hashCode(Arrays.stream(values)
                        .skip(length < CHUNK ? 0 : 1)
                        .mapToLong(Double::doubleToRawLongBits)
                        .toArray()));
            }));
        }
        return results;
    }

    private static Consumer<Group> allReduce(int length) {
        return group -> group.allReduce(new long[length], Op.SUM);
    }

    private static void allReduceSums(Group group) {
        Sums sums = new Sums(1);
        sums.add(0, group.rank());
        group.allReduce(sums);
        assertThat(sums.get(0)).isEqualTo(group.size() * (group.size() - 1) / 2.0);
    }

    private static Team team(MemoryNetwork network) {
        return new Team(network.view(), network::port, Topology.of("auto", 0), CHUNK * Long.BYTES);
    }

    private static List<String> separateHosts(int count) {
        return IntStream.range(0, count).mapToObj(rank -> "host-" + rank).toList();
    }
}
