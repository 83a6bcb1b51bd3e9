package org.atoll.tasks.internal.shards;

import java.io.File;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.Buffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.text.Format;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAmount;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Calendar;
import java.util.Collection;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.Date;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntToLongFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A digest of what an object holds, and of all that it leads to. An object that cannot be looked into counts by its
 * identity, so two digests may differ for equal contents.
 */
final class ContentDigest {
    /** Says what counts of the objects that a digest meets. By default that is all of their contents. */
    interface Scope {
        /** Hears of an object before its fields are asked about. */
        default void found(Object value) {}

        default boolean counts(Field field) {
            return true;
        }

        default boolean countsByIdentity(Object value) {
            return false;
        }
    }

    /**
     * A class's fields that can be read.
     *
     * @param open whether it has no others, as the JDK's classes and most of their subclasses have
     */
    private record Layout(List<Field> fields, boolean open) {}

    private static final Scope EVERYTHING = new Scope() {};

    /** What one object takes of a budget, of which an array's element takes 1. */
    private static final int OBJECT_COST = 64;

    /** About a millisecond's worth, since every shard that is loaded gets such a digest. */
    private static final long QUICK_BUDGET = 1 << 18;

    private static final List<Class<?>> KNOWN_BY_TEXT = List.of(
            CharSequence.class,
            Number.class,
            Boolean.class,
            Character.class,
            AtomicBoolean.class,
            AtomicIntegerArray.class,
            AtomicLongArray.class,
            BitSet.class,
            Charset.class,
            File.class,
            Locale.class,
            Path.class,
            Pattern.class,
            Temporal.class,
            TemporalAmount.class,
            URI.class,
            UUID.class);

    /** Parsers whose caches change with every use. They count by their identity. */
    private static final Pattern PARSERS =
            Pattern.compile("com\\.fasterxml\\..*(Mapper|Reader|Writer|Factory)|com\\.google\\.gson\\.Gson");

    private static final ClassValue<Layout> LAYOUTS = new ClassValue<>() {
        @Override
        protected Layout computeValue(Class<?> type) {
            if (Origin.of(type) == Origin.SERVICE) {
                return new Layout(List.of(), true);
            } else if (type.isArray() || PARSERS.matcher(type.getName()).matches()) {
                return new Layout(List.of(), false);
            }
            List<Field> fields = new ArrayList<>();
            for (Class<?> level = type; level != null; level = level.getSuperclass()) {
                for (Field field : level.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers())) {
                        fields.add(field);
                    }
                }
            }
            boolean closed =
                    fields.removeIf(field -> Origin.isOfJdk(field.getDeclaringClass()) || !field.trySetAccessible());
            return new Layout(fields, !closed && !Origin.isOfJdk(type));
        }
    };

    private final Deque<Iterator<?>> pending = new ArrayDeque<>();
    private final IdentityHashMap<Object, Integer> visited = new IdentityHashMap<>();
    private final Scope scope;
    private long budget;
    private long digest;

    private ContentDigest(long budget, Scope scope) {
        this.scope = scope;
        this.budget = budget;
    }

    /** Digests a value, or else its start together with its identity. */
    static long quick(@Nullable Object value) {
        return of(value, QUICK_BUDGET, EVERYTHING);
    }

    static long full(@Nullable Object value, Scope scope) {
        return of(value, Long.MAX_VALUE, scope);
    }

    private static long of(@Nullable Object value, long budget, Scope scope) {
        ContentDigest walk = new ContentDigest(budget, scope);
        try {
            walk.visit(value);
            while (!walk.pending.isEmpty() && walk.budget >= 0) {
                Iterator<?> innermost = walk.pending.element();
                if (innermost.hasNext()) {
                    walk.visit(innermost.next());
                } else {
                    walk.pending.pop();
                    walk.add(-1);
                }
            }
        } catch (ConcurrentModificationException changing) {
            // Another thread is changing it, so it equals no earlier state.
            walk.add(System.nanoTime());
        }
        walk.add(walk.budget < 0 ? System.identityHashCode(value) : 0);
        return walk.digest;
    }

    /** Returns those of a class's fields that can be read. */
    static List<Field> fields(Class<?> type) {
        return LAYOUTS.get(type).fields;
    }

    /** Returns whether its fields are all that an object holds. */
    static boolean isOpen(Class<?> type) {
        return LAYOUTS.get(type).open;
    }

    static @Nullable Object read(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(field + " was made accessible", e);
        } catch (LinkageError notInitialised) {
            // A loader that does get to this static field fails by itself.
            return null;
        }
    }

    private void visit(@Nullable Object value) {
        budget -= OBJECT_COST;
        if (value == null) {
            add(0);
            return;
        }
        Class<?> type = value.getClass();
        add(type.getName().hashCode());
        scope.found(value);
        if (value instanceof Double number) {
            add(Double.doubleToLongBits(number));
        } else if (!isOpen(type) && KNOWN_BY_TEXT.stream().anyMatch(known -> known.isInstance(value))) {
            String text = value.toString();
            addAll(text.length(), text::charAt);
            add(value instanceof Pattern pattern ? pattern.flags() : 0);
        } else if (type.isArray() && type.getComponentType().isPrimitive()) {
            addAll(Array.getLength(value), elements(value));
        } else if (visited.putIfAbsent(value, visited.size()) != null) {
            add(visited.getOrDefault(value, 0));
        } else {
            add(scope.countsByIdentity(value) ? System.identityHashCode(value) : 0);
            pending.push(fields(type).stream()
                    .filter(scope::counts)
                    .map(field -> read(field, value))
                    .iterator());
            if (!isOpen(type)) {
                visitClosed(value);
            }
        }
    }

    /** Uses the methods of an object whose fields cannot be read. */
    private void visitClosed(Object value) {
        if (value instanceof Object[] array) {
            descend(Arrays.asList(array));
        } else if (value instanceof Collection<?> collection) {
            descend(collection);
        } else if (value instanceof Map<?, ?> map) {
            descend(map.keySet());
            descend(map.values());
        } else if (value instanceof Map.Entry<?, ?> entry) {
            descend(Arrays.asList(entry.getKey(), entry.getValue()));
        } else if (value instanceof Optional<?> optional) {
            descend(optional.stream().toList());
        } else if (value instanceof AtomicReference<?> reference) {
            descend(Collections.singleton(reference.get()));
        } else if (value instanceof Buffer buffer) {
            budget -= buffer.remaining();
            add(budget < 0 ? buffer.remaining() : buffer.hashCode());
        } else if (value instanceof Date || value instanceof Calendar || value instanceof Format) {
            // Their hash codes cover only some of their contents.
            add(System.identityHashCode(value));
            add(value.hashCode());
        } else {
            add(System.identityHashCode(value));
        }
    }

    private void descend(Collection<?> elements) {
        add(elements.size());
        pending.push(elements.iterator());
    }

    private static IntToLongFunction elements(Object array) {
        if (array instanceof double[] doubles) {
            return i -> Double.doubleToLongBits(doubles[i]);
        } else if (array instanceof float[] floats) {
            return i -> Float.floatToIntBits(floats[i]);
        } else if (array instanceof long[] longs) {
            return i -> longs[i];
        } else if (array instanceof int[] ints) {
            return i -> ints[i];
        } else if (array instanceof byte[] bytes) {
            return i -> bytes[i];
        } else if (array instanceof boolean[] flags) {
            return i -> flags[i] ? 1 : 0;
        }
        return i -> Array.getLong(array, i);
    }

    private void addAll(int length, IntToLongFunction elements) {
        add(length);
        long affordable = Math.min(length, budget);
        budget -= length;
        for (int i = 0; i < affordable; i++) {
            add(elements.applyAsLong(i));
        }
    }

    /** Both rounds are needed: after one, a change of a word's top bit alone could be undone by the next word. */
    private void add(long word) {
        long mixed = (digest + word + 1) * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ mixed >>> 32) * 0xD6E8FEB86659FD93L;
        digest = mixed ^ mixed >>> 32;
    }
}
