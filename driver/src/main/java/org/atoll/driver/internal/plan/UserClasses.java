package org.atoll.driver.internal.plan;

import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import org.apache.reef.tang.JavaClassHierarchy;
import org.apache.reef.tang.Tang;
import org.atoll.driver.internal.loading.IsolatingLoader;
import org.atoll.driver.internal.loading.JobLoader;
import org.atoll.driver.internal.loading.ProcessClasses;
import org.atoll.tasks.BadInputException;

/**
 * The classes of a job, as its client sees them, which is as its tasks will.
 *
 * @param jvmOptions the options of a job's JVM whose class path starts with {@link #ownClassPath} and then the jars
 */
public record UserClasses(ClassLoader loader, JavaClassHierarchy hierarchy, List<String> jvmOptions) {
    /** Undoes {@link #enter}. */
    public interface Scope extends AutoCloseable {
        @Override
        void close();
    }

    public static UserClasses of(String taskClass, List<Path> jars) {
        ClassLoader own = UserClasses.class.getClassLoader();
        if (jars.isEmpty()) {
            return new UserClasses(own, Tang.Factory.getTang().getDefaultClassHierarchy(), List.of());
        }
        jars.forEach(UserClasses::requireReadable);
        // A task that was built and loaded beside Atoll has chosen the libraries of both, and the jars only add to
        // them.
        if (own.getResource(taskClass.replace('.', '/') + ".class") != null) {
            JobLoader loader = new JobLoader(jars);
            return new UserClasses(loader, loader.hierarchy(), List.of());
        }
        List<Path> atoll = ownClassPath();
        JobLoader loader = new IsolatingLoader(jars, atoll);
        return new UserClasses(loader, loader.hierarchy(), List.of(ProcessClasses.option(atoll.size(), jars.size())));
    }

    /** Returns this process's own class path, which a launcher such as Maven's may keep in a class loader. */
    public static List<Path> ownClassPath() {
        List<Path> entries = new ArrayList<>();
        if (UserClasses.class.getClassLoader() instanceof URLClassLoader loader) {
            for (URL url : loader.getURLs()) {
                try {
                    entries.add(Path.of(url.toURI()));
                } catch (URISyntaxException e) {
                    throw new IllegalStateException("The class path entry " + url + " is not a file", e);
                }
            }
        } else {
            entries.addAll(ProcessClasses.classPath());
        }
        return entries.stream().distinct().filter(Files::exists).toList();
    }

    /** Returns where the user's classes are, given the context class loader of one of a job's threads. */
    public static List<Path> classPathOf(ClassLoader loader) {
        List<Path> entries = new ArrayList<>(loader instanceof JobLoader job ? job.jars() : List.of());
        if (!(loader instanceof IsolatingLoader)) {
            entries.addAll(ownClassPath());
        }
        return entries;
    }

    /**
     * Makes the job's loader the context class loader of this thread, and so of those that it starts. Tang then finds
     * the job's classes on them.
     */
    public Scope enter() {
        Thread thread = Thread.currentThread();
        ClassLoader original = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        return () -> thread.setContextClassLoader(original);
    }

    private static void requireReadable(Path jar) {
        try {
            if (!Files.isDirectory(jar)) {
                new JarFile(jar.toFile()).close();
            }
        } catch (IOException e) {
            String fault = Files.exists(jar) ? "is not a jar that can be read" : "does not exist";
            throw new BadInputException("The jar " + jar + " " + fault + "; check --jar.", e);
        }
    }
}
