package org.atoll.operators.internal.named;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.wake.Identifier;
import org.atoll.core.internal.healing.Call;
import org.atoll.core.internal.healing.Delivery;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/**
 * What the handles of one named operator share.
 *
 * @param index of the operator's usual form in the protocol's list; its ordered form is the next
 */
record OperatorEnd<T>(
        NamedGroup group,
        Class<? extends Name<String>> groupName,
        Class<? extends Name<String>> name,
        int index,
        Values<T> values) {

    /** Runs an operation of the usual form. Encoding and decoding are part of the turn: a codec has one user. */
    <R> R run(Supplier<Call> call, Function<Delivery, R> result) throws InterruptedException {
        return group.call(() -> result.apply(group.perform(index, call.get())));
    }

    void send(T value) throws InterruptedException {
        run(() -> logged(value), Function.identity());
    }

    Call logged(T value) {
        return new Call.Send(values.encode(value, group.pool()));
    }

    /** Runs an operation whose result is made of several members' values, and notes whose. */
    <R> R combine(Supplier<Call> call, Function<Delivery, R> result) throws InterruptedException {
        return run(call, delivery -> {
            group.combined(index, delivery.contributors());
            return result.apply(delivery);
        });
    }

    OperatorEnd<T> ordered() {
        return new OperatorEnd<>(group, groupName, name, index + 1, values);
    }

    /** Returns each contributor's value, sorted by task id. */
    static SortedMap<String, Slice<?>> byTask(List<String> contributors, List<Slice<?>> encoded) {
        SortedMap<String, Slice<?>> byTask = new TreeMap<>();
        for (int i = 0; i < contributors.size(); i++) {
            byTask.put(contributors.get(i), encoded.get(i));
        }
        return byTask;
    }

    /** Returns the values in the order given, with null for a task that gave none. */
    List<T> inOrder(Map<String, Slice<?>> byTask, List<String> order) {
        List<T> ordered = new ArrayList<>(order.size());
        for (String task : order) {
            Slice<?> value = byTask.get(task);
            ordered.add(value == null ? null : values.decode(value));
        }
        return ordered;
    }

    /** Keeps the values of the tasks in the order, which are then the contributors. */
    List<Slice<?>> select(Map<String, Slice<?>> byTask, List<String> order) {
        List<String> present = order.stream().filter(byTask::containsKey).toList();
        group.include(present);
        return present.stream().<Slice<?>>map(byTask::get).toList();
    }

    /** Applies the reduce function, or returns null for no values, as REEF's interfaces do. */
    @Nullable
    T reduce(List<Slice<?>> encoded) {
        return encoded.isEmpty() ? null : values.reduce(encoded);
    }

    static List<String> ids(List<? extends Identifier> order) {
        List<String> ids = order.stream().map(Identifier::toString).toList();
        if (Set.copyOf(ids).size() < ids.size()) {
            throw new IllegalArgumentException("The order names a task twice: " + ids);
        }
        return ids;
    }
}
