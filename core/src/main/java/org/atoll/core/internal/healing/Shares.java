package org.atoll.core.internal.healing;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.atoll.operators.GroupException;
import org.atoll.operators.Slice;

/**
 * A division of a list into contiguous pieces, one for each task in turn.
 *
 * <p>In a reduce-scatter the division travels in front of the elements and one member's copy prevails, so that all cut
 * the result alike even if a death made them see different members.
 */
public record Shares(List<String> tasks, List<Integer> counts) {
    /** The first tasks get one more: 7 over three is 3, 2, 2. */
    public static Shares even(int elements, List<String> tasks) {
        int size = tasks.size();
        return new Shares(
                tasks,
                IntStream.range(0, size)
                        .mapToObj(i -> elements / size + (i < elements % size ? 1 : 0))
                        .toList());
    }

    public static Shares of(int elements, List<Integer> counts, List<String> tasks) {
        if (counts.size() != tasks.size()) {
            throw new IllegalArgumentException(counts.size() + " counts do not match the tasks " + tasks);
        }
        if (counts.stream().anyMatch(count -> count < 0)
                || counts.stream().mapToLong(count -> count).sum() != elements) {
            throw new IllegalArgumentException("The counts " + counts + " do not divide " + elements + " elements");
        }
        return new Shares(tasks, counts);
    }

    public <E> Map<String, List<E>> cut(List<E> elements) {
        Map<String, List<E>> pieces = new HashMap<>();
        for (int i = 0, start = 0; i < tasks.size(); start += counts.get(i++)) {
            pieces.put(tasks.get(i), elements.subList(start, start + counts.get(i)));
        }
        return pieces;
    }

    public byte[] packWith(List<byte[]> elements) {
        List<byte[]> division = new ArrayList<>();
        for (int i = 0; i < tasks.size(); i++) {
            division.add(tasks.get(i).getBytes(StandardCharsets.UTF_8));
            division.add(
                    ByteBuffer.allocate(Integer.BYTES).putInt(counts.get(i)).array());
        }
        List<byte[]> items = new ArrayList<>(elements);
        items.add(0, PackedArrays.pack(division));
        return PackedArrays.pack(items);
    }

    /** Returns a task's elements of what {@link #packWith} wrote. */
    public static List<byte[]> shareOf(String task, byte[] packed) {
        List<byte[]> items = PackedArrays.unpack(packed);
        List<byte[]> division = PackedArrays.unpack(items.get(0));
        Shares shares = new Shares(new ArrayList<>(), new ArrayList<>());
        for (int i = 0; i < division.size(); i += 2) {
            shares.tasks.add(new String(division.get(i), StandardCharsets.UTF_8));
            shares.counts.add(ByteBuffer.wrap(division.get(i + 1)).getInt());
        }
        return shares.cut(items.subList(1, items.size())).getOrDefault(task, List.of());
    }

    /** Reduces lists that {@link #packWith} wrote, element by element, and keeps the first one's division. */
    public static Slice<?> combine(Operator.Combiner combiner, Slice<?> first, List<Slice<?>> others) {
        List<byte[]> items = PackedArrays.unpack(PackedArrays.bytes(first));
        List<List<byte[]>> lists = others.stream()
                .map(PackedArrays::bytes)
                .map(PackedArrays::unpack)
                .toList();
        for (List<byte[]> list : lists) {
            if (list.size() != items.size()) {
                throw new GroupException("The members of a reduce-scatter gave lists of " + (items.size() - 1)
                        + " and of " + (list.size() - 1) + " elements");
            }
        }
        for (int i = 1; i < items.size(); i++) {
            int column = i;
            List<byte[]> terms = lists.stream().map(list -> list.get(column)).toList();
            items.set(i, PackedArrays.bytes(combiner.combine(Slice.of(items.get(i)), PackedArrays.values(terms))));
        }
        return Slice.of(PackedArrays.pack(items));
    }
}
