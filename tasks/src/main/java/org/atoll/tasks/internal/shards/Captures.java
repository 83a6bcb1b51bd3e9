package org.atoll.tasks.internal.shards;

import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a loader had captured at one moment, part by part. A part is a variable of a lambda, or a field of an object
 * that it holds, and is named by the path to it. Only digests are kept, so a failed attempt's objects can be collected.
 */
final class Captures {
    /** Deep enough for the task behind an object that was made for the call. What lies deeper is one part. */
    private static final int MAX_OWNERS = 2;

    /**
     * One variable or field.
     *
     * @param identity that of the object which it refers to; 0 for a primitive
     * @param owners the identities of the objects on its path, other than lambdas
     */
    private record Part(long digest, int identity, List<Integer> owners) {
        boolean sharesOwnerWith(Part other) {
            return IntStream.range(0, Math.min(owners.size(), other.owners.size()))
                    .anyMatch(i -> owners.get(i).equals(other.owners.get(i)));
        }

        boolean isSamePlaceAs(Part other) {
            return (identity != 0 && identity == other.identity) || sharesOwnerWith(other);
        }
    }

    private final Map<String, Part> parts = new HashMap<>();
    private final Set<String> skipped;

    /** Leaves out the skipped parts, and all below them. */
    Captures(Object loader, Set<String> skipped) {
        this.skipped = skipped;
        add("", loader, false, List.of());
    }

    /** Returns the parts that hold something else in the other. */
    Set<String> changedIn(Captures other) {
        return select(other, (mine, theirs) -> mine.digest != theirs.digest);
    }

    /** Returns the parts that are not the very same array, object or field in the other, whatever they hold. */
    Set<String> movedIn(Captures other) {
        return select(other, (mine, theirs) -> !mine.isSamePlaceAs(theirs));
    }

    /** Returns the parts that lie in one and the same object in both. A loader need not use all of such an object. */
    Set<String> fieldsSharedWith(Captures other) {
        return select(other, Part::sharesOwnerWith);
    }

    /** A part that only one has lies below a part whose class differs. */
    private Set<String> select(Captures other, BiPredicate<Part, Part> test) {
        return parts.keySet().stream()
                .filter(path -> other.parts.containsKey(path) && test.test(parts.get(path), other.parts.get(path)))
                .collect(Collectors.toSet());
    }

    private void add(String path, @Nullable Object value, boolean primitive, List<Integer> owners) {
        if (skipped.contains(path)) {
            return;
        }
        int identity = primitive ? 0 : System.identityHashCode(value);
        boolean lambda = value != null && value.getClass().isHidden();
        List<Field> fields = value == null || (!lambda && owners.size() == MAX_OWNERS)
                ? List.of()
                : ContentDigest.fields(value.getClass()).orElse(List.of());
        if (value == null || fields.isEmpty()) {
            parts.put(path, new Part(ContentDigest.quick(value), identity, owners));
            return;
        }
        parts.put(path, new Part(System.identityHashCode(value.getClass()), identity, owners));
        List<Integer> inner = lambda
                ? owners
                : Stream.concat(owners.stream(), Stream.of(identity)).toList();
        for (int i = 0; i < fields.size(); i++) {
            Field field = fields.get(i);
            add(
                    path + "/" + i,
                    ContentDigest.read(field, value),
                    field.getType().isPrimitive(),
                    inner);
        }
    }
}
