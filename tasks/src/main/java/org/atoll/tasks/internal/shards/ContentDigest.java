package org.atoll.tasks.internal.shards;

import java.io.File;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.Buffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAmount;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntToLongFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A digest of what an object holds, and of all that it leads to. An object that cannot be looked into counts by its
 * identity, so two digests may differ for equal contents.
 */
final class ContentDigest {
    /** What one object takes of a budget, of which an array's element takes 1. */
    private static final int OBJECT_COST = 64;

    /** About a millisecond's worth, since every call of {@code load} digests what its loader has captured. */
    private static final long QUICK_BUDGET = 1 << 18;

    private static final List<Class<?>> KNOWN_BY_TEXT = List.of(
            CharSequence.class,
            Number.class,
            Boolean.class,
            Character.class,
            AtomicBoolean.class,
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

    /** What Atoll injects is always at work, and stands for the same thing in every attempt. */
    private static final Pattern INJECTED = Pattern.compile(
            "org\\.atoll\\.((core|operators|tasks)\\.internal\\..*|tasks\\.(Shards|Reporter|Checkpoints))");

    private static final ClassValue<Optional<List<Field>>> FIELDS = new ClassValue<>() {
        @Override
        protected Optional<List<Field>> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            if (INJECTED.matcher(type.getName()).matches()) {
                return Optional.of(fields);
            }
            for (Class<?> level = type; level != null; level = level.getSuperclass()) {
                for (Field field : level.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers())) {
                        fields.add(field);
                    }
                }
            }
            boolean open = !type.isArray()
                    && type.getClassLoader() != null
                    && fields.stream().allMatch(Field::trySetAccessible);
            return open ? Optional.of(fields) : Optional.empty();
        }
    };

    private final Deque<Iterator<?>> pending = new ArrayDeque<>();
    private final IdentityHashMap<Object, Integer> visited = new IdentityHashMap<>();
    private long budget;
    private long digest;

    private ContentDigest(long budget) {
        this.budget = budget;
    }

    /** Digests a value, or else its start together with its identity. */
    static long quick(@Nullable Object value) {
        return of(value, QUICK_BUDGET);
    }

    static long full(Object value) {
        return of(value, Long.MAX_VALUE);
    }

    private static long of(@Nullable Object value, long budget) {
        ContentDigest walk = new ContentDigest(budget);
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

    /** Returns a class's fields, or nothing if they cannot be read, as those of the JDK's classes cannot. */
    static Optional<List<Field>> fields(Class<?> type) {
        return FIELDS.get(type);
    }

    static @Nullable Object read(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(field + " was made accessible", e);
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
        Optional<List<Field>> fields = fields(type);
        if (value instanceof Double number) {
            add(Double.doubleToLongBits(number));
        } else if (fields.isEmpty() && KNOWN_BY_TEXT.stream().anyMatch(known -> known.isInstance(value))) {
            String text = value.toString();
            addAll(text.length(), text::charAt);
            add(value instanceof Pattern pattern ? pattern.flags() : 0);
        } else if (type.isArray() && type.getComponentType().isPrimitive()) {
            addAll(Array.getLength(value), elements(value));
        } else if (visited.putIfAbsent(value, visited.size()) != null) {
            add(visited.getOrDefault(value, 0));
        } else if (fields.isPresent()) {
            pending.push(fields.get().stream().map(field -> read(field, value)).iterator());
        } else {
            visitClosed(value);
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
