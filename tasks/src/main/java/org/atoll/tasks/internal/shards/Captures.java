package org.atoll.tasks.internal.shards;

import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a loader could read at one moment, part by part. A part is a variable of a lambda, a field of an object that it
 * holds, or a static field, and is named by the path to it. Only digests are kept, so a failed attempt's objects can be
 * collected.
 */
final class Captures {
    /** Deep enough for the task behind an object that was made for the call. What lies deeper is one part. */
    private static final int MAX_OWNERS = 2;

    /**
     * One variable or field.
     *
     * @param label what the user knows it by
     * @param identity that of the object which it refers to; 0 for a primitive
     * @param owner the identity of the object or class whose field it is; 0 for a lambda
     */
    private record Part(String label, long digest, int identity, int owner) {
        boolean isSamePlaceAs(Part other) {
            return (identity != 0 && identity == other.identity)
                    || (owner != 0 && owner == other.owner && label.equals(other.label));
        }
    }

    private final Map<String, Part> parts = new HashMap<>();

    Captures(Object loader, ReachableCode code) {
        // An object may bring code that reads more fields, which hold more objects.
        int known;
        do {
            known = code.size();
            parts.clear();
            add("", "the loader", loader, false, 0, 0, code);
            for (Field field : code.statics()) {
                addField(field.getDeclaringClass().getName(), field, field.getDeclaringClass(), 1, code);
            }
        } while (known != code.size());
    }

    /** Returns the paths of the parts that hold something else in the other, or that only one of the two has. */
    Set<String> changedIn(Captures other) {
        Set<String> paths = new TreeSet<>(parts.keySet());
        paths.addAll(other.parts.keySet());
        paths.removeIf(path -> {
            Part mine = parts.get(path);
            Part theirs = other.parts.get(path);
            return mine != null && theirs != null && mine.digest == theirs.digest;
        });
        return paths;
    }

    /** Returns the labels of the parts that have changed, and of the written ones that are now in another object. */
    List<String> differences(Captures now, Set<String> written) {
        Stream<String> moved = written.stream().filter(path -> {
            Part mine = parts.get(path);
            Part theirs = now.parts.get(path);
            return mine != null && theirs != null && !mine.isSamePlaceAs(theirs);
        });
        return Stream.concat(changedIn(now).stream(), moved)
                .flatMap(path -> Stream.ofNullable(now.parts.getOrDefault(path, parts.get(path))))
                .map(Part::label)
                .distinct()
                .toList();
    }

    /** Takes over what another loader's run has made of these parts, such as a counter that both add to. */
    void advance(Set<String> paths, Captures before, Captures after) {
        for (String changed : before.changedIn(after)) {
            Part from = before.parts.get(changed);
            Part to = after.parts.get(changed);
            if (from != null && to != null) {
                parts.replaceAll(
                        (path, part) -> paths.contains(path) && part.digest == from.digest && part.isSamePlaceAs(from)
                                ? new Part(part.label, to.digest, to.identity, part.owner)
                                : part);
            }
        }
    }

    private void addField(String path, Field field, Object owner, int owners, ReachableCode code) {
        Class<?> declaring = field.getDeclaringClass();
        boolean variable = declaring.isHidden();
        add(
                path + "/" + declaring.getName() + "." + field.getName(),
                variable
                        ? "a captured " + field.getType().getSimpleName()
                        : "the field " + declaring.getName() + "." + field.getName(),
                ContentDigest.read(field, owner),
                field.getType().isPrimitive(),
                variable ? 0 : System.identityHashCode(owner),
                variable ? owners : owners + 1,
                code);
    }

    private void add(
            String path,
            String label,
            @Nullable Object value,
            boolean primitive,
            int owner,
            int owners,
            ReachableCode code) {
        int identity = primitive ? 0 : System.identityHashCode(value);
        if (value == null
                || !ContentDigest.isOpen(value.getClass())
                || (!value.getClass().isHidden() && owners >= MAX_OWNERS)) {
            parts.put(path, new Part(label, ContentDigest.full(value, code), identity, owner));
            return;
        }
        code.found(value);
        long digest = System.identityHashCode(code.countsByIdentity(value) ? value : value.getClass());
        parts.put(path, new Part(label, digest, identity, owner));
        for (Field field : ContentDigest.fields(value.getClass())) {
            if (code.counts(field)) {
                addField(path, field, value, owners, code);
            }
        }
    }
}
