package org.atoll.core.internal.group;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import org.atoll.core.internal.collective.Envelope;
import org.atoll.core.internal.topology.Topology;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** With 1,024 members, the messages and the bytes that each one sends follow the algorithm's formula exactly. */
class FormulaTest {
    private static final int N = 1024;
    private static final int LOG_N = 10;
    private static final int CHUNK = 1024;

    /** What a member sends: so many messages, with so many elements in all. */
    private record Cost(long messages, long elements) {
        Cost times(long factor) {
            return new Cost(messages * factor, elements * factor);
        }
    }

    private record Formula(String name, String topology, Consumer<Group> call, IntFunction<Cost> costOfRank) {
        @Override
        public String toString() {
            return name;
        }
    }

    static List<Formula> formulas() {
        Cost threeChunks = new Cost(3, 3 * CHUNK);
        Cost block = new Cost(1, 1);
        return List.of(
                new Formula("barrier", "auto", Group::barrier, rank -> new Cost(LOG_N, 0)),
                new Formula("doubling", "auto", group -> sum(group, 5), rank -> new Cost(1, 5).times(LOG_N)),
                new Formula("ring allreduce", "ring", group -> sum(group, N), rank -> block.times(2 * (N - 1))),
                new Formula(
                        "tree allreduce",
                        "tree",
                        group -> sum(group, 3 * CHUNK),
                        rank -> threeChunks.times((rank > 0 ? 1 : 0) + Math.max(0, Math.min(2, N - 1 - 2 * rank)))),
                new Formula(
                        "chain broadcast",
                        "ring",
                        group -> group.broadcast(new long[3 * CHUNK], 0),
                        rank -> threeChunks.times(rank < N - 1 ? 1 : 0)),
                new Formula(
                        "short scan",
                        "auto",
                        group -> group.scan(new long[1], Op.SUM),
                        rank -> block.times(Integer.SIZE - Integer.numberOfLeadingZeros(N - 1 - rank))),
                new Formula(
                        "long scan",
                        "auto",
                        group -> group.scan(new long[3 * CHUNK], Op.SUM),
                        rank -> threeChunks.times(rank < N - 1 ? 1 : 0)),
                new Formula(
                        "flat reduce",
                        "flat",
                        group -> group.reduce(new long[3 * CHUNK], Op.MAX, 0),
                        rank -> threeChunks.times(rank > 0 ? 1 : 0)),
                new Formula(
                        "scatter and gather",
                        "auto",
                        onBlocks((group, all) -> {
                            group.scatter(all, own(group, all), 0);
                            group.gather(own(group, all), all, 0);
                        }),
                        rank -> block.times(rank == 0 ? N - 1 : 1)),
                new Formula(
                        "dissemination", "auto", onBlocks(FormulaTest::allGather), rank -> new Cost(2 * LOG_N, N - 1)),
                new Formula("ring allgather", "ring", onBlocks(FormulaTest::allGather), rank -> block.times(N - 1)),
                new Formula(
                        "reduce-scatter",
                        "auto",
                        onBlocks((group, all) -> group.reduceScatter(all, own(group, all), Op.SUM)),
                        rank -> block.times(N - 1)),
                new Formula(
                        "all-to-all",
                        "auto",
                        onBlocks((group, all) -> group.allToAll(all, all)),
                        rank -> block.times(N - 1)));
    }

    @ParameterizedTest
    @MethodSource("formulas")
    void eachMemberSendsWhatTheFormulaSays(Formula formula) throws Exception {
        MemoryNetwork network = new MemoryNetwork(Collections.nCopies(N, "host"));
        Topology topology = Topology.of(formula.topology, 0);
        try (Team team = new Team(network.view(), network::port, topology, CHUNK * Long.BYTES)) {
            team.run(network.inTurns(formula.call));
            for (int rank = 0; rank < N; rank++) {
                MemoryNetwork.Port port = network.port(rank);
                long elements = port.bytes / Long.BYTES - port.messages * Envelope.WORDS;
                assertThat(new Cost(port.messages, elements))
                        .as("rank %d", rank)
                        .isEqualTo(formula.costOfRank.apply(rank));
                assertThat(team.group(rank).progress().bytesSent()).isEqualTo(port.bytes);
            }
        }
    }

    private static void sum(Group group, int length) {
        long[] values = new long[length];
        Arrays.fill(values, group.rank());
        group.allReduce(values, Op.SUM);
        assertThat(Arrays.stream(values).allMatch(value -> value == N * (N - 1) / 2))
                .isTrue();
    }

    private static void allGather(Group group, Slice<long[]> all) {
        group.allGather(Slice.of(new long[] {group.rank()}), all);
        assertThat(Arrays.mismatch(all.array(), LongStream.range(0, N).toArray()))
                .isEqualTo(-1);
    }

    private static Consumer<Group> onBlocks(BiConsumer<Group, Slice<long[]>> call) {
        return group -> call.accept(group, Slice.of(new long[N]));
    }

    private static Slice<long[]> own(Group group, Slice<long[]> all) {
        return all.block(group.rank(), N);
    }
}
