package org.atoll.core.internal.group;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.function.LongBinaryOperator;
import java.util.stream.Stream;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;

/**
 * One member's part in a seeded trial of each collective. Every member can work out every other's input, and so the
 * plain single-threaded answer. Inputs are small whole numbers, whose sums and products are exact in any order.
 */
final class Trial<A> {
    private record Operation(Op op, LongBinaryOperator plain) {}

    private final Group group;
    private final Sample.Access<A> type;
    private final int length;
    private final Random shared;
    private final long seed;
    private final int rank;
    private final int size;

    Trial(Group group, Sample.Access<A> type, int length, long seed) {
        this.group = group;
        this.type = type;
        this.length = length;
        this.seed = seed;
        shared = new Random(seed);
        rank = group.rank();
        size = group.size();
    }

    void run() {
        List<Runnable> calls = Arrays.asList(
                group::barrier,
                this::broadcast,
                this::reduce,
                this::allReduce,
                this::scan,
                this::scatter,
                this::gather,
                this::allGather,
                this::reduceScatter,
                this::allToAll,
                this::allToAllInPlace,
                this::sendAndReceive,
                this::shift);
        Collections.shuffle(calls, shared);
        try {
            calls.forEach(Runnable::run);
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("Rank " + rank + " of " + size + ", length " + length + ", seed " + seed, e);
        }
    }

    private void broadcast() {
        int root = shared.nextInt(size);
        Sample<A> values = type.sample(length, input(rank));
        group.broadcast(values.slice(), root);
        values.expect(input(root));
    }

    private void reduce() {
        int root = shared.nextInt(size);
        Operation operation = operation();
        Sample<A> values = type.sample(length, input(rank));
        group.reduce(values.slice(), operation.op, root);
        values.expect(rank == root ? reduced(operation) : input(rank));
    }

    private void allReduce() {
        Operation operation = operation();
        Sample<A> values = type.sample(length, input(rank));
        group.allReduce(values.slice(), operation.op);
        values.expect(reduced(operation));
    }

    private void scan() {
        Operation operation = operation();
        Sample<A> values = type.sample(length, input(rank));
        group.scan(values.slice(), operation.op);
        values.expect(reduced(operation, rank + 1));
    }

    private void scatter() {
        int root = shared.nextInt(size);
        Cut cut = cut();
        Sample<A> all = type.sample(length, input(root));
        Sample<A> mine = type.sample(cut.counts[rank], i -> 0);
        group.scatter(rank == root ? cut.apply(all) : null, mine.slice(), root);
        mine.expect(i -> value(root, cut.start(rank) + i));
        all.expect(input(root));
    }

    private void gather() {
        int root = shared.nextInt(size);
        Cut cut = cut();
        Sample<A> all = type.sample(length, i -> 0);
        Sample<A> mine = type.sample(cut.counts[rank], i -> value(rank, cut.start(rank) + i));
        group.gather(mine.slice(), rank == root ? cut.apply(all) : null, root);
        all.expect(i -> rank == root ? value(cut.owner(i), i) : 0);
    }

    private void allGather() {
        Cut cut = cut();
        boolean inPlace = shared.nextBoolean();
        Sample<A> all = type.sample(length, inPlace ? input(rank) : i -> 0);
        Sample<A> mine = type.sample(cut.counts[rank], i -> value(rank, cut.start(rank) + i));
        group.allGather(inPlace ? cut.apply(all).block(rank, size) : mine.slice(), cut.apply(all));
        all.expect(i -> value(cut.owner(i), i));
    }

    private void reduceScatter() {
        Cut cut = cut();
        Operation operation = operation();
        IntToLongFunction reduced = reduced(operation);
        Sample<A> all = type.sample(length, input(rank));
        if (shared.nextBoolean()) {
            group.reduceScatter(cut.apply(all), cut.apply(all).block(rank, size), operation.op);
            all.expect(i -> cut.owner(i) == rank ? reduced.applyAsLong(i) : value(rank, i));
        } else {
            Sample<A> mine = type.sample(cut.counts[rank], i -> 0);
            group.reduceScatter(cut.apply(all), mine.slice(), operation.op);
            mine.expect(i -> reduced.applyAsLong(cut.start(rank) + i));
            all.expect(input(rank));
        }
    }

    private void allToAll() {
        Cut[] cuts = Stream.generate(this::cut).limit(size).toArray(Cut[]::new);
        Cut arriving =
                new Cut(Arrays.stream(cuts).mapToInt(cut -> cut.counts[rank]).toArray(), true);
        Sample<A> incoming = type.sample(arriving.start(size), i -> 0);
        group.allToAll(cuts[rank].apply(type.sample(length, input(rank))), arriving.apply(incoming));
        incoming.expect(i -> {
            int from = arriving.owner(i);
            return value(from, cuts[from].start(rank) + i - arriving.start(from));
        });
    }

    private void allToAllInPlace() {
        int block = length / size;
        Sample<A> values = type.sample(block * size, input(rank));
        group.allToAll(values.slice(), values.slice());
        values.expect(i -> value(i / block, rank * block + i % block));
    }

    private void sendAndReceive() {
        int from = shared.nextInt(size);
        int to = shared.nextInt(size);
        Sample<A> values = type.sample(length, input(rank));
        if (from != to && rank == from) {
            group.send(values.slice(), to);
        } else if (from != to && rank == to) {
            group.receive(values.slice(), from);
        }
        values.expect(input(rank == to ? from : rank));
    }

    private void shift() {
        int places = shared.nextInt(size);
        int from = Math.floorMod(rank - places, size);
        Sample<A> values = type.sample(length, input(rank));
        group.sendReceive(values.slice(), (rank + places) % size, values.slice(), from);
        values.expect(input(from));
    }

    /** From -5 to 6: nine of them multiply to less than 2²⁴. */
    private long value(int member, int index) {
        long mixed = (seed + member * 0x1_0000_0001L + index * 31L) * 0x9e3779b97f4a7c15L;
        return ((mixed ^ mixed >>> 29) * 0xbf58476d1ce4e5b9L >>> 40) % 12 - 5;
    }

    private IntToLongFunction input(int member) {
        return i -> value(member, i);
    }

    private IntToLongFunction reduced(Operation operation) {
        return reduced(operation, size);
    }

    private IntToLongFunction reduced(Operation operation, int members) {
        return i -> {
            long result = value(0, i);
            for (int member = 1; member < members; member++) {
                result = operation.plain.applyAsLong(result, value(member, i));
            }
            return result;
        };
    }

    private Operation operation() {
        return switch (shared.nextInt(5)) {
            case 0 -> new Operation(Op.SUM, (a, b) -> a + b);
            case 1 -> new Operation(Op.PRODUCT, (a, b) -> a * b);
            case 2 -> new Operation(Op.MIN, Math::min);
            case 3 -> new Operation(Op.MAX, Math::max);
            default ->
                new Operation(
                        type.floating() ? Op.ofDoubles((a, b) -> a + b + 1) : Op.ofLongs((a, b) -> a + b + 1),
                        (a, b) -> a + b + 1);
        };
    }

    /** Cuts the length evenly, or at random points. */
    private Cut cut() {
        int[] counts = new int[size];
        boolean uneven = shared.nextBoolean();
        int left = length;
        for (int member = 0; member < size; member++) {
            int members = size - member;
            counts[member] = uneven && members > 1 ? shared.nextInt(left + 1) : (left + members - 1) / members;
            left -= counts[member];
        }
        return new Cut(counts, uneven);
    }

    private record Cut(int[] counts, boolean explicit) {
        <A> Slice<A> apply(Sample<A> all) {
            return explicit ? all.slice().split(counts) : all.slice();
        }

        int start(int member) {
            int start = 0;
            for (int before = 0; before < member; before++) {
                start += counts[before];
            }
            return start;
        }

        int owner(int index) {
            int member = 0;
            for (int end = counts[0]; end <= index; end += counts[member]) {
                member++;
            }
            return member;
        }
    }
}
