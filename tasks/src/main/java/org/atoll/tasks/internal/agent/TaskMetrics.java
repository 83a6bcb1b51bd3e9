package org.atoll.tasks.internal.agent;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.atoll.core.internal.control.DriverConnection;
import org.atoll.core.internal.protocol.Report;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.view.Progress;
import org.atoll.tasks.Reporter;

/** Keeps what a task says of itself until the next heartbeat. */
final class TaskMetrics implements Reporter {
    private static final int MAX_COUNTERS = 256;
    private static final int MAX_SERIES = 16;
    private static final int MAX_WARNING_CHARS = 1 << 16;
    private static final int MAX_NAME_CHARS = 200;
    /** A longer line goes out as several, so that the queues between here and the client stay bounded. */
    private static final int MAX_LINE_CHARS = 1 << 20;

    private final DriverConnection link;
    private final Map<String, LongAdder> counters = new ConcurrentHashMap<>();
    private final Set<String> series = ConcurrentHashMap.newKeySet();
    private volatile double progress;
    private volatile long iteration = -1;
    private volatile boolean muted;
    private volatile Consumer<String> outputCopy = line -> {};
    private volatile LongSupplier runningNanos = () -> 0;

    TaskMetrics(DriverConnection link) {
        this.link = link;
    }

    void startWatch() {
        long startNanos = System.nanoTime();
        runningNanos = () -> System.nanoTime() - startNanos;
    }

    void stopWatch() {
        long total = runningNanos.getAsLong();
        runningNanos = () -> total;
    }

    /** While a finished step is run again, its lines, figures and counts are dropped, as the user has had them. */
    void mute(boolean mute) {
        muted = mute;
    }

    void copyOutputTo(Consumer<String> copy) {
        outputCopy = copy;
    }

    Report report(List<Progress> groups) {
        Map<String, Long> sums = new TreeMap<>();
        counters.forEach((name, sum) -> sums.put(name, sum.sum()));
        Runtime jvm = Runtime.getRuntime();
        return new Report(
                progress,
                iteration,
                sums,
                groups,
                runningNanos.getAsLong(),
                jvm.totalMemory() - jvm.freeMemory(),
                jvm.maxMemory());
    }

    @Override
    public void progress(double fraction) {
        progress = fraction > 0 ? Math.min(fraction, 1) : 0;
    }

    @Override
    public void count(String name, long amount) {
        counters.computeIfAbsent(name, this::newCounter).add(muted ? 0 : amount);
    }

    @Override
    public void iteration(long iteration) {
        this.iteration = iteration;
    }

    @Override
    public void iteration(long iteration, double objective) {
        this.iteration = iteration;
        relay(new ToDriver.Iteration(iteration, objective));
    }

    @Override
    public void series(long iteration, Map<String, Double> values) {
        Map<String, Double> copy = new TreeMap<>(values);
        if (!series.containsAll(copy.keySet())) {
            checkNames(
                    Stream.concat(series.stream(), copy.keySet().stream())
                            .distinct()
                            .toList(),
                    MAX_SERIES,
                    "series");
            series.addAll(copy.keySet());
        }
        copy.values().forEach(Objects::requireNonNull);
        this.iteration = iteration;
        relay(new ToDriver.Series(iteration, copy));
    }

    @Override
    public void describe(long iterations, Map<String, Double> targets, Map<String, String> labels) {
        checkNames(targets.keySet(), MAX_COUNTERS, "targets");
        checkNames(labels.keySet(), MAX_COUNTERS, "labels");
        checkNames(labels.values(), MAX_COUNTERS, "labels");
        link.relay(new ToDriver.Described(iterations, Map.copyOf(targets), Map.copyOf(labels)));
    }

    @Override
    public void warn(String message) {
        link.relay(new ToDriver.Warning(
                message.length() > MAX_WARNING_CHARS ? message.substring(0, MAX_WARNING_CHARS) + " …" : message));
    }

    @Override
    public void out(String line) {
        outputCopy.accept(line);
        print(false, line);
    }

    @Override
    public void err(String line) {
        print(true, line);
    }

    private void relay(ToDriver message) {
        if (!muted) {
            link.relay(message);
        }
    }

    private LongAdder newCounter(String name) {
        checkNames(Stream.concat(counters.keySet().stream(), Stream.of(name)).toList(), MAX_COUNTERS, "counters");
        return new LongAdder();
    }

    private static void checkNames(Collection<String> names, int most, String kind) {
        if (names.size() > most || names.stream().anyMatch(name -> name.length() > MAX_NAME_CHARS)) {
            throw new IllegalArgumentException(
                    "A task may have " + most + " " + kind + ", with names of up to " + MAX_NAME_CHARS + " characters");
        }
    }

    private void print(boolean error, String line) {
        int start = 0;
        do {
            int end = Math.min(line.length(), start + MAX_LINE_CHARS);
            relay(new ToDriver.Output(error, line.substring(start, end)));
            start = end;
        } while (start < line.length());
    }
}
