package org.atoll.driver.internal.loading;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Isolates the user's jars in a driver or an evaluator. They stay on the JVM's class path as well, behind Atoll's: the
 * JDK looks for log handlers and file systems there alone, and a system class loader of our own would disable the class
 * archive.
 */
public final class ProcessClasses {
    /** Which entries of the class path are the user's, as {@code FIRST:COUNT}. */
    private static final String USER_JARS = "atoll.userJars";

    private static final String COMMON_POOL_THREADS = "java.util.concurrent.ForkJoinPool.common.threadFactory";
    private static final String SLF4J_VERBOSITY = "slf4j.internal.verbosity";

    private static volatile @Nullable JobLoader loader;

    private ProcessClasses() {}

    /** Returns the JVM option that isolates some entries of a process's class path. */
    public static String option(int first, int count) {
        return "-D" + USER_JARS + "=" + first + ":" + count;
    }

    /** Carries out the {@link #option}, if this JVM has it. Call it on the main thread, before any other is started. */
    public static void isolate() {
        String range = System.getProperty(USER_JARS);
        if (range == null) {
            return;
        }
        int first = Integer.parseInt(range.substring(0, range.indexOf(':')));
        int count = Integer.parseInt(range.substring(range.indexOf(':') + 1));
        List<Path> atoll = new ArrayList<>(classPath());
        List<Path> jars = List.copyOf(atoll.subList(first, first + count));
        atoll.subList(first, first + count).clear();
        System.getProperties().putIfAbsent(COMMON_POOL_THREADS, CommonPoolThreads.class.getName());
        IsolatingLoader isolating = new IsolatingLoader(jars, atoll);
        if (isolating.hasOwnLogging()) {
            bindAtollsLogging();
        }
        loader = isolating;
        Thread.currentThread().setContextClassLoader(isolating);
    }

    /** Has Tang remember the classes that it finds. Call it before Tang's first use. */
    public static void cacheLookups() {
        TangHierarchies.install();
    }

    /** Returns the entries of this JVM's class path. */
    public static List<Path> classPath() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> Path.of(entry).toAbsolutePath().normalize())
                .toList();
    }

    static @Nullable JobLoader loader() {
        return loader;
    }

    /** Atoll's SLF4J sees the user's provider behind its own, and would warn of a conflict that there is not. */
    private static void bindAtollsLogging() {
        if (System.getProperties().putIfAbsent(SLF4J_VERBOSITY, "ERROR") == null) {
            LoggerFactory.getILoggerFactory();
            System.clearProperty(SLF4J_VERBOSITY);
        }
    }

    /** The threads of parallel streams are the only ones that do not inherit the context class loader. */
    public static final class CommonPoolThreads implements ForkJoinPool.ForkJoinWorkerThreadFactory {
        @Override
        public ForkJoinWorkerThread newThread(ForkJoinPool pool) {
            ForkJoinWorkerThread thread = new ForkJoinWorkerThread(pool) {};
            thread.setContextClassLoader(loader);
            return thread;
        }
    }
}
