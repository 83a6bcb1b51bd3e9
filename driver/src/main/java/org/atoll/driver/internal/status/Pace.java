package org.atoll.driver.internal.status;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.atoll.driver.internal.membership.Snapshot;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.MemberInfo;
import org.jspecify.annotations.Nullable;

/**
 * Finds the workers that are much slower than the rest. Members of a group move in step, so their iterations say
 * nothing; a slow one shows by computing while the others wait. Only the recent past counts, so that a worker which
 * turns slow after hours is flagged in seconds. Safe for many threads.
 */
final class Pace {
    /** Shares are taken over the last one or two of these, or since the status was last asked for. */
    static final long WINDOW_MILLIS = 5000;

    private static final long MIN_OBSERVED_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final double SLOW_RATIO = 2;
    /** Keeps noise from flagging a worker when all of them hardly compute. */
    private static final double SLOW_MARGIN = 0.25;

    /**
     * Why a worker counts as slow.
     *
     * @param share the part of its time that it computes
     * @param typicalShare the median of the other workers' shares
     */
    record Lag(double share, double typicalShare) {}

    private Map<String, Latest> older = Map.of();
    private Map<String, Latest> newer = Map.of();
    private long newerTime;

    /** Returns the slow workers. */
    synchronized Map<String, Lag> observe(Snapshot snapshot) {
        Map<String, Latest> tasks = Latest.of(snapshot);
        if (snapshot.time() - newerTime >= WINDOW_MILLIS) {
            older = newer;
            newer = tasks;
            newerTime = snapshot.time();
        }
        Map<String, Double> shares = new LinkedHashMap<>();
        for (MemberInfo member : snapshot.members()) {
            Latest worker = tasks.get(member.task());
            if (worker != null
                    && !worker.task().equals(JobInfo.MASTER)
                    && worker.report().runningNanos() >= MIN_OBSERVED_NANOS) {
                shares.put(worker.task(), share(worker, older.get(worker.task())));
            }
        }
        return outliers(shares);
    }

    private static double share(Latest now, @Nullable Latest then) {
        if (then != null && then.attempt().attempt() == now.attempt().attempt()) {
            long observedNanos = now.report().runningNanos() - then.report().runningNanos();
            if (observedNanos >= MIN_OBSERVED_NANOS) {
                return Math.max(
                        0, Math.min(1, (double) (now.computingNanos() - then.computingNanos()) / observedNanos));
            }
        }
        return (double) now.computingNanos() / now.report().runningNanos();
    }

    private static Map<String, Lag> outliers(Map<String, Double> shares) {
        Map<String, Lag> slow = new LinkedHashMap<>();
        if (shares.size() > 1) {
            // A slow worker lies above the median, so this is the lower median of the others.
            double typical = shares.values().stream().sorted().toList().get((shares.size() - 2) / 2);
            shares.forEach((task, share) -> {
                if (share >= SLOW_RATIO * typical && share >= typical + SLOW_MARGIN) {
                    slow.put(task, new Lag(share, typical));
                }
            });
        }
        return slow;
    }
}
