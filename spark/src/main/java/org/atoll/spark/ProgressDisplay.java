package org.atoll.spark;

import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import org.apache.spark.api.java.JavaSparkContext;
import org.atoll.core.internal.membership.Notification;
import org.atoll.core.internal.protocol.ToDriver;
import org.jspecify.annotations.Nullable;

/**
 * Shows a job in Spark's UI and in the driver's log. The UI cannot change a running job's description, so progress is
 * listed as jobs without tasks, which need no slot.
 */
final class ProgressDisplay implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(ProgressDisplay.class.getPackageName());
    private static final String DESCRIPTION = "spark.job.description";

    /** The UI keeps only so many jobs, so the time between two entries grows with the job's age. */
    private static final int AGE_OVER_INTERVAL = 10;

    private static final long LEAST_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final JavaSparkContext spark;
    private final String name;
    private final @Nullable String callersDescription;
    private final long startNanos = System.nanoTime();
    private long shownNanos = startNanos - LEAST_INTERVAL_NANOS;
    private ToDriver.@Nullable Iteration shown;

    // The coordinator's thread writes these.
    private volatile ToDriver.@Nullable Iteration latest;
    private volatile int workers;

    ProgressDisplay(JavaSparkContext spark, String name) {
        this.spark = spark;
        this.name = name;
        callersDescription = spark.getLocalProperty(DESCRIPTION);
    }

    /** Names the Spark jobs that this thread starts next. */
    void describe(String what) {
        spark.setLocalProperty(DESCRIPTION, name + ": " + what);
    }

    void warn(String message) {
        LOG.warning(name + ": " + message);
    }

    /** Takes the coordinator's news, on its thread. */
    void hear(Notification news) {
        if (news instanceof Notification.MembersChanged changed) {
            workers = changed.members().size();
            LOG.fine(() -> name + ": " + changed.members().size() + " workers");
        } else if (news instanceof Notification.TaskFailed failed) {
            warn(failed.task() + " failed: " + failed.reason());
        } else if (news instanceof Notification.Reported reported) {
            if (reported.message() instanceof ToDriver.Iteration iteration) {
                latest = iteration;
                LOG.fine(() -> name + ": " + text(iteration));
            } else if (reported.message() instanceof ToDriver.Warning warning) {
                warn(warning.message());
            } else if (reported.message() instanceof ToDriver.Output note) {
                LOG.info(name + ": " + note.line());
            }
        }
    }

    /** Lists the latest iteration, if it is time to. */
    void refresh() {
        ToDriver.Iteration iteration = latest;
        long now = System.nanoTime();
        long interval = Math.max(LEAST_INTERVAL_NANOS, (now - startNanos) / AGE_OVER_INTERVAL);
        if (iteration != null && !iteration.equals(shown) && now - shownNanos >= interval) {
            shown = iteration;
            shownNanos = now;
            describe(text(iteration) + ", on " + workers + " workers");
            spark.emptyRDD().count();
        }
    }

    @Override
    public void close() {
        spark.setLocalProperty(DESCRIPTION, callersDescription);
    }

    private static String text(ToDriver.Iteration iteration) {
        return String.format(Locale.ROOT, "iteration %d, objective %.9g", iteration.iteration(), iteration.objective());
    }
}
