package org.atoll.operators.internal.named;

import java.util.List;
import org.apache.reef.io.network.group.api.operators.ReduceScatter;
import org.apache.reef.wake.Identifier;
import org.atoll.core.internal.healing.Call;
import org.atoll.core.internal.healing.PackedArrays;
import org.atoll.core.internal.healing.Shares;
import org.atoll.operators.Slice;

/** A member of a reduce-scatter: lists are reduced element by element, and each member keeps its share. */
final class ReduceScatterer<T> extends Handle<T> implements ReduceScatter<T> {
    ReduceScatterer(OperatorEnd<T> end) {
        super(end);
    }

    @Override
    public List<T> apply(List<T> elements, List<Integer> counts) throws InterruptedException {
        return end.combine(
                () -> {
                    List<String> members = end.group().countedMembers(counts.size(), true);
                    return new Call.Send(Slice.of(encode(elements, Shares.of(elements.size(), counts, members))));
                },
                delivery -> ownShare(delivery.values().get(0)));
    }

    @Override
    public List<T> apply(List<T> elements, List<Integer> counts, List<? extends Identifier> order)
            throws InterruptedException {
        List<String> ids = OperatorEnd.ids(order);
        Shares shares = Shares.of(elements.size(), counts, ids);
        return AllGatherer.exchange(end.ordered(), () -> encode(elements, shares), byTask -> {
            List<Slice<?>> lists = end.select(byTask, ids);
            return lists.isEmpty()
                    ? List.of()
                    : ownShare(Shares.combine(end.values()::combine, lists.get(0), lists.subList(1, lists.size())));
        });
    }

    private byte[] encode(List<T> elements, Shares shares) {
        return shares.packWith(elements.stream().map(end.values()::encodeItem).toList());
    }

    private List<T> ownShare(Slice<?> result) {
        return end.values()
                .decodeAll(PackedArrays.values(Shares.shareOf(end.group().task(), PackedArrays.bytes(result))));
    }
}
