package org.atoll.core.internal.collective;

import java.util.List;
import java.util.stream.IntStream;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;

/**
 * A ring, on any topology. Each block starts one place past its owner and gathers terms on its way there, so a member
 * sends (n - 1)/n times the payload. Blocks go a chunk at a time, and partial results stay in scratch memory.
 */
public final class ReduceScatter {
    private ReduceScatter() {}

    public static <A> Schedule<A> schedule(Participants group, Slice<A> all, Slice<A> mine, Op op) {
        int size = group.size();
        if (size == 1) {
            return Schedule.of(step -> ElementType.copy(all, mine));
        }
        // The blocks in the order in which they pass this member; the last is its own.
        List<Slice<A>> blocks = IntStream.range(0, size)
                .mapToObj(index -> all.block(group.around(-index - 1), size))
                .toList();
        int longest = blocks.stream().mapToInt(Slice::length).max().orElseThrow();
        int chunk = Math.max(1, Math.min(longest, group.chunkBytes / ElementType.of(all).bytes));
        int rounds = Schedule.rounds(longest, chunk);
        int lanes = Math.min(rounds, group.roundsInFlight());
        Schedule<A> chunks = Schedule.of(rounds, size - 1, (step, round, stage) -> {
            int lane = round % lanes * 2 * chunk;
            Slice<A> out = blocks.get(stage);
            int outSkipped = Math.min(round * chunk, out.length());
            step.send(
                    group.around(1),
                    stage == 0 ? all.array() : step.scratch(lanes * 2 * chunk),
                    stage == 0 ? out.offset() + outSkipped : lane + stage % 2 * chunk,
                    Math.min(chunk, out.length() - outSkipped));

            Slice<A> in = blocks.get(stage + 1);
            int skipped = Math.min(round * chunk, in.length());
            int count = Math.min(chunk, in.length() - skipped);
            boolean own = stage == size - 2;
            A partial = own ? mine.array() : step.scratch(lanes * 2 * chunk);
            int from = own ? mine.offset() + skipped : lane + (stage + 1) % 2 * chunk;
            ElementType.of(all).copy(all.array(), in.offset() + skipped, partial, from, count);
            step.receive(group.around(-1), partial, from, count, op);
        });
        return chunks.overlapped(lanes);
    }
}
