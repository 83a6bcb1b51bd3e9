package org.atoll.operators.internal.named;

import java.util.List;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.reef.io.network.group.api.operators.AllGather;
import org.apache.reef.wake.Identifier;
import org.atoll.core.internal.healing.Call;
import org.atoll.core.internal.healing.PackedArrays;
import org.atoll.operators.Slice;

/** A member of an all-gather. */
final class AllGatherer<T> extends Handle<T> implements AllGather<T> {
    AllGatherer(OperatorEnd<T> end) {
        super(end);
    }

    /** Gives every member every member's bytes, by task id. */
    static <R> R exchange(OperatorEnd<?> end, Supplier<byte[]> own, Function<SortedMap<String, Slice<?>>, R> result)
            throws InterruptedException {
        return end.combine(
                () -> new Call.Send(Slice.of(own.get())),
                delivery -> result.apply(OperatorEnd.byTask(
                        delivery.contributors(),
                        PackedArrays.values(PackedArrays.unpack(
                                PackedArrays.bytes(delivery.values().get(0)))))));
    }

    @Override
    public List<T> apply(T element) throws InterruptedException {
        return exchange(
                end,
                () -> end.values().encodeItem(element),
                byTask -> end.values().decodeAll(byTask.values()));
    }

    @Override
    public List<T> apply(T element, List<? extends Identifier> order) throws InterruptedException {
        List<String> ids = OperatorEnd.ids(order);
        return exchange(end, () -> end.values().encodeItem(element), byTask -> end.inOrder(byTask, ids));
    }
}
