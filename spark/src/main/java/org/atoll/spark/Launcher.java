package org.atoll.spark;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.atoll.core.internal.control.ResultStore;
import org.atoll.core.internal.elastic.SavedState;
import org.atoll.core.internal.join.JoinCoordinator;
import org.atoll.core.internal.join.JoinSettings;
import org.atoll.core.internal.join.ScheduledJob;
import org.atoll.core.internal.membership.Notification;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.membership.Timeouts;
import org.atoll.core.internal.net.Daemon;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.net.Secret;
import org.atoll.core.internal.shards.ChecksumTable;
import org.atoll.core.internal.shards.ShardPlacement;
import org.atoll.operators.GroupException;
import org.jspecify.annotations.Nullable;

/**
 * Launches a job: a coordinator in Spark's driver, and one Spark job with an ordinary task for each worker. It keeps
 * what one launch leaves to the next.
 */
final class Launcher<T> {
    /** How long the first workers wait for the others before they start without them. */
    private static final long GATHERING_MILLIS = 5000;

    private static final long REFRESH_MILLIS = 200;
    private static final Duration END_LIMIT = Duration.ofSeconds(5);

    /** A joined member's variables, by the names that they have in Spark's configuration. */
    private static final Map<String, String> SETTINGS = Map.of(
            "spark.atoll.encrypt", JoinSettings.ENCRYPT,
            "spark.atoll.interface", JoinSettings.INTERFACE,
            "spark.atoll.heartbeatTimeout", JoinSettings.HEARTBEAT_TIMEOUT,
            "spark.atoll.operationTimeout", JoinSettings.OPERATION_TIMEOUT);

    /** How a launch has ended, unless the job has failed. */
    sealed interface End {
        record Succeeded(byte[] result) implements End {}

        record Interrupted(String reason) implements End {}
    }

    private final JavaSparkContext spark;
    private final Work<T> work;
    private final int workers;
    private final ProgressDisplay display;
    private final ChecksumTable checksums = new ChecksumTable();
    private @Nullable SavedState state;

    Launcher(JavaSparkContext spark, Work<T> work, int workers, ProgressDisplay display) {
        this.spark = spark;
        this.work = work;
        this.workers = workers;
        this.display = display;
    }

    /** Leaves no thread, port or file in the driver. It throws what the program has thrown. */
    End launch() throws Exception {
        Path results = Files.createTempDirectory("atoll-results-");
        Daemon.Owner threads = new Daemon.Owner();
        try {
            return launch(new ResultStore(results), threads);
        } finally {
            threads.end(END_LIMIT);
            try (Stream<Path> files = Files.list(results)) {
                for (Path file : files.toList()) {
                    Files.delete(file);
                }
            }
            Files.delete(results);
        }
    }

    private End launch(ResultStore results, Daemon.Owner threads) throws Exception {
        SparkConf configuration = spark.getConf();
        Map<String, String> variables = new HashMap<>(Map.of(JoinSettings.SIZE, Integer.toString(workers)));
        SETTINGS.forEach((key, variable) -> variables.put(variable, configuration.get(key, "")));
        String secret = Secret.random().derive("spark");
        JoinSettings settings = new JoinSettings(variables, secret);
        Network network = Network.loopback(settings.secret())
                .withEncryption(settings.encryption())
                .at(driversAddress(configuration));
        ScheduledJob job = new ScheduledJob(placements(), checksums, results);
        AtomicBoolean lostMember = new AtomicBoolean();
        try (JoinCoordinator coordinator = threads.own(() -> listen(network, job, settings.timeouts(), lostMember))) {
            variables.put(JoinSettings.COORDINATOR, coordinator.address().toString());
            List<TaskEnd> ends = runTasks(new WorkerTask<>(work, variables, secret, state));
            return judge(ends, coordinator.outcome().getNow(null), results, lostMember.get());
        }
    }

    private JoinCoordinator listen(Network network, ScheduledJob job, Timeouts usual, AtomicBoolean lostMember) {
        Timeouts timeouts = new Timeouts(
                usual.heartbeatMillis(), usual.operationMillis(), usual.operationMillis(), GATHERING_MILLIS, 0);
        try {
            return new JoinCoordinator(network, job, timeouts, news -> {
                lostMember.compareAndSet(false, news instanceof Notification.TaskFailed);
                display.hear(news);
            });
        } catch (IOException e) {
            throw new GroupException("Cannot listen for the workers at " + network.address() + ": " + e, e);
        }
    }

    /** The Spark job has the caller's group and pool, so whatever cancels the caller's jobs cancels this one. */
    private List<TaskEnd> runTasks(WorkerTask<T> task) throws Exception {
        display.describe("up to " + workers + " workers");
        Future<List<byte[]>> tasks = spark.parallelize(
                        IntStream.range(0, workers).boxed().toList(), workers)
                .map(task)
                .collectAsync();
        try {
            while (true) {
                try {
                    return tasks.get(REFRESH_MILLIS, TimeUnit.MILLISECONDS).stream()
                            .map(bytes -> (TaskEnd) JavaForm.read(bytes))
                            .toList();
                } catch (TimeoutException running) {
                    display.refresh();
                }
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof Exception cause ? cause : e;
        } finally {
            tasks.cancel(true);
        }
    }

    private End judge(List<TaskEnd> ends, @Nullable Outcome outcome, ResultStore results, boolean lostMember)
            throws Exception {
        Optional<Outcome.Result> result = outcome == null || outcome.kind() != Outcome.Kind.SUCCEEDED
                ? Optional.empty()
                : outcome.results().values().stream().filter(Objects::nonNull).findFirst();
        if (result.isPresent()) {
            return new End.Succeeded(
                    Files.readAllBytes(results.file(result.get().attempt())));
        }
        String again = null;
        String reason = outcome == null ? "" : outcome.message();
        for (TaskEnd end : ends) {
            if (end instanceof TaskEnd.Threw threw) {
                if (threw.thrown() instanceof Exception exception) {
                    throw exception;
                } else if (threw.thrown() instanceof Error error && !(error instanceof VirtualMachineError)) {
                    throw error;
                }
                // Thrown here as it is, a worker's lack of memory would pass for the driver's.
                throw new GroupException("A worker has failed with " + threw.thrown(), threw.thrown());
            } else if (end instanceof TaskEnd.Again interrupted) {
                again = interrupted.reason();
                keep(interrupted.state());
            } else if (end instanceof TaskEnd.Over over) {
                reason = reason.isEmpty() ? over.reason() : reason;
                keep(over.state());
            }
        }
        if (again == null && !lostMember) {
            throw new GroupException(reason);
        }
        return new End.Interrupted(again == null ? reason : again);
    }

    private void keep(@Nullable SavedState left) {
        if (left != null && (state == null || SavedState.PROGRESS.compare(left, state) > 0)) {
            state = left;
        }
    }

    /** A partition goes to a worker where it is cached or stored, as far as that keeps the shares even. */
    private List<ShardPlacement> placements() {
        return IntStream.range(0, work.partitions().partitions().length)
                .mapToObj(number -> new ShardPlacement(
                        1, Lineage.locations(work.partitions().rdd(), number), ""))
                .toList();
    }

    private static InetAddress driversAddress(SparkConf configuration) throws IOException {
        String host = configuration.get("spark.driver.host");
        InetAddress bound = InetAddress.getByName(configuration.get("spark.driver.bindAddress", host));
        return bound.isAnyLocalAddress() ? InetAddress.getByName(host) : bound;
    }
}
