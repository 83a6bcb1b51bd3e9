package org.atoll.driver.internal.loading;

import java.lang.reflect.Field;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import org.apache.reef.tang.JavaClassHierarchy;
import org.apache.reef.tang.implementation.TangImpl;
import org.jspecify.annotations.Nullable;

/**
 * Makes Tang follow the context class loader. Every builder and injector, the user's and REEF's alike, starts from a
 * hierarchy in a private cache, which sees only what Tang's own loader does. Tang has no extension point for that, so
 * this takes the cache's place. On a thread that belongs to no job it sees what the cache did.
 */
final class TangHierarchies extends AbstractMap<Object, JavaClassHierarchy> {
    private final Map<Object, JavaClassHierarchy> cache;

    private TangHierarchies(Map<Object, JavaClassHierarchy> cache) {
        this.cache = Collections.synchronizedMap(cache);
    }

    @SuppressWarnings("unchecked") // The field's type, with a key that is private.
    static synchronized void install() {
        try {
            Field field = TangImpl.class.getDeclaredField("defaultClassHierarchy");
            field.setAccessible(true);
            Map<Object, JavaClassHierarchy> cache = (Map<Object, JavaClassHierarchy>) field.get(null);
            if (!(cache instanceof TangHierarchies)) {
                field.set(null, new TangHierarchies(cache));
            }
        } catch (ReflectiveOperationException e) {
            throw unknownTang(e);
        }
    }

    @Override
    public @Nullable JavaClassHierarchy get(Object key) {
        JobLoader job = currentJob();
        if (job != null) {
            return job.hierarchy(jarsAndParsers(key));
        }
        return cache.computeIfAbsent(key, absent -> jarsAndParsers(absent).isEmpty() ? new CachingHierarchy() : null);
    }

    @Override
    public @Nullable JavaClassHierarchy put(Object key, JavaClassHierarchy hierarchy) {
        return cache.put(key, hierarchy);
    }

    @Override
    public Set<Entry<Object, JavaClassHierarchy>> entrySet() {
        return cache.entrySet();
    }

    private static @Nullable JobLoader currentJob() {
        for (ClassLoader at = Thread.currentThread().getContextClassLoader(); at != null; at = at.getParent()) {
            if (at instanceof JobLoader job) {
                return job;
            }
        }
        return ProcessClasses.loader();
    }

    private static Set<?> jarsAndParsers(Object key) {
        try {
            Field field = key.getClass().getDeclaredField("key");
            field.setAccessible(true);
            return (Set<?>) field.get(key);
        } catch (ReflectiveOperationException e) {
            throw unknownTang(e);
        }
    }

    private static IllegalStateException unknownTang(Exception cause) {
        return new IllegalStateException("Atoll needs Tang 0.16.0", cause);
    }
}
