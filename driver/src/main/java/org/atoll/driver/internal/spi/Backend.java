package org.atoll.driver.internal.spi;

import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.reef.tang.Configuration;
import org.atoll.tasks.MemberInfo;
import org.jspecify.annotations.Nullable;

/**
 * What the public classes of {@code org.atoll.driver} delegate to. The implementation produces that package's events
 * and results, so naming it there would close a cycle. It is found by {@code ServiceLoader} instead, and the two types
 * are parameters here. The public classes document each method.
 *
 * @param <E> {@code JobEvent}
 * @param <R> {@code JobResult}
 */
public interface Backend<E, R> {
    R run(JobSpec spec, Listeners<E> listeners);

    OnThreads<E, R> startOnThreads(JobSpec spec) throws IOException;

    R verify(JobSpec spec, Listeners<E> listeners);

    R verifyOnThreads(JobSpec spec, Duration timeout) throws IOException, InterruptedException, TimeoutException;

    Attached attach(String job) throws IOException;

    List<Listed> list() throws IOException, InterruptedException;

    List<Listed> clean(Duration age) throws IOException, InterruptedException;

    Configuration ownDriverLocally();

    Configuration ownDriverOnYarn();

    /** The listeners of a {@code Job}. */
    record Listeners<E>(BiConsumer<String, Path> submitted, Consumer<URI> page, Consumer<E> events) {}

    /** Behind a {@code JobClient.Summary}. Times are epoch milliseconds. */
    record Listed(
            String id,
            String name,
            String state,
            Path folder,
            String runtime,
            long startTime,
            @Nullable Long endTime,
            List<String> commandLine) {}

    /** Behind a {@code TestJob}. */
    interface OnThreads<E, R> {
        <K extends E> List<K> events(Class<K> kind);

        Optional<R> result();

        /** Asks for the value again after each event. */
        <T> T await(Supplier<Optional<T>> value, Duration timeout) throws InterruptedException, TimeoutException;

        void fail(String task);

        void scale(int workers);

        void close();
    }

    /** Behind a {@code JobClient}. */
    interface Attached extends Closeable {
        Optional<List<MemberInfo>> members(Duration timeout) throws IOException, InterruptedException;

        String statusJson() throws IOException, InterruptedException;

        void logs(@Nullable String task, int tail, boolean follow, Consumer<String> lines)
                throws IOException, InterruptedException;

        void scale(int workers) throws IOException, InterruptedException;

        void kill() throws IOException, InterruptedException;
    }
}
