package org.atoll.driver.internal.loading;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.Set;
import org.apache.reef.tang.ClassHierarchy;
import org.apache.reef.tang.ExternalConstructor;
import org.apache.reef.tang.util.ReflectionUtilities;

/** Tang's view of the classes of a {@link JobLoader}. Tang's own can only add jars behind the loader of Tang. */
final class LoaderHierarchy extends CachingHierarchy {
    private final JobLoader job;
    private final ClassLoader loader;

    private LoaderHierarchy(JobLoader job, URL[] jars, Class<? extends ExternalConstructor<?>>[] parsers) {
        super(jars, parsers);
        this.job = job;
        loader = jars.length == 0 ? job : new URLClassLoader(jars, job);
    }

    @SuppressWarnings("unchecked") // Tang's signature has an array of a generic type.
    static LoaderHierarchy of(JobLoader job, Set<?> jarsAndParsers) {
        return new LoaderHierarchy(
                job,
                jarsAndParsers.stream().filter(URL.class::isInstance).toArray(URL[]::new),
                jarsAndParsers.stream().filter(Class.class::isInstance).toArray(Class[]::new));
    }

    @Override
    Class<?> load(String name) throws ClassNotFoundException {
        return ReflectionUtilities.classForName(name, loader);
    }

    /** Tang binds the other's classes again by name, so the result only has to see them all. */
    @Override
    public synchronized ClassHierarchy merge(ClassHierarchy other) {
        boolean seesMore = other instanceof LoaderHierarchy wider && wider.loader.getParent() == job && loader == job;
        return seesMore ? other : this;
    }
}
