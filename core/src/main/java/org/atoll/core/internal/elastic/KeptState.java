package org.atoll.core.internal.elastic;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.atoll.core.internal.partitions.CopyStore;
import org.atoll.operators.Elastic;
import org.atoll.operators.GroupException;
import org.jspecify.annotations.Nullable;

/** The arrays and objects that a program keeps, in the order in which it named them. */
public final class KeptState {
    private static final int MAX_ITEMS_NAMED = 4;

    private final List<KeptItem> items = new ArrayList<>();

    /** The copies of partitions that this member holds. A manifest among the items names those that it stands for. */
    final CopyStore copies = new CopyStore();

    static KeptState of(KeptItem only) {
        KeptState state = new KeptState();
        state.add(only);
        return state;
    }

    /** Adds a primitive array. */
    public void addArray(Object values) {
        add(KeptItem.Elements.of(values, SourceLine.ofCaller()));
    }

    void addRows(double[][] rows) {
        add(KeptItem.Elements.ofRows(rows, SourceLine.ofCaller()));
    }

    public void add(Elastic.Writer writer, Elastic.Reader reader) {
        items.add(new KeptItem.Written(
                SourceLine.ofCaller(), Objects.requireNonNull(writer), Objects.requireNonNull(reader)));
    }

    void add(KeptItem item) {
        items.add(item);
    }

    int size() {
        return items.size();
    }

    KeptItem item(int index) {
        return items.get(index);
    }

    String describe() {
        return items.isEmpty()
                ? "the state, since the program keeps none"
                : items.stream().limit(MAX_ITEMS_NAMED).map(KeptItem::describe).collect(Collectors.joining(" or "));
    }

    List<String> shapes() {
        return items.stream().map(KeptItem::shape).toList();
    }

    /** Copies the present values, over those of a copy of the same items if one is given. */
    StateCopy copy(@Nullable StateCopy spare) throws IOException {
        List<StateCopy.Part> parts = new ArrayList<>(items.size());
        for (KeptItem item : items) {
            byte[] bytes = item.copy(spare == null ? null : spare.bytes(parts.size()));
            parts.add(new StateCopy.Part(item.shape(), bytes));
        }
        return new StateCopy(parts);
    }

    /** Puts back the items that a copy has. It may be of another call, by which the program keeps more or fewer. */
    void restore(StateCopy copy) throws IOException {
        int common = Math.min(items.size(), copy.parts().size());
        if (!copy.shapes().subList(0, common).equals(shapes().subList(0, common))) {
            throw differsFrom(copy);
        }
        for (int i = 0; i < common; i++) {
            items.get(i).restore(copy.bytes(i));
        }
    }

    /** Checks that a copy is of exactly these items. */
    void check(StateCopy copy) {
        if (!copy.shapes().equals(shapes())) {
            throw differsFrom(copy);
        }
    }

    private GroupException differsFrom(StateCopy copy) {
        return new GroupException("This task keeps " + shapes() + ", but the state that it got is " + copy.shapes()
                + "; all members must keep the same things in the same order");
    }
}
