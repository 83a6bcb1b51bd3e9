package org.atoll.driver.internal.status;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.atoll.driver.internal.membership.Snapshot;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.MemberInfo;

/**
 * Finds the workers that are much slower than the rest. Members of a group move in step, so their iterations say
 * nothing; a slow one shows by computing while the others wait. Only the recent past counts, so that a worker which
 * turns slow after hours is flagged in seconds. Safe for many threads.
 */
final class Pace {
    /** Shares are taken over the last one or two of these, or since the status was last asked for. */
    private static final long WINDOW_MILLIS = 5000;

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

    /** Two earlier reports of an attempt, both from its time as a member: what it loaded before held nobody up. */
    private record Window(Latest start, Latest middle) {
        Window reaching(Latest now) {
            if (now.attempt().attempt() != start.attempt().attempt()) {
                return new Window(now, now);
            }
            return now.now() - middle.now() >= WINDOW_MILLIS ? new Window(middle, now) : this;
        }
    }

    private Map<String, Window> windows = Map.of();

    /** Returns the slow workers. */
    synchronized Map<String, Lag> observe(Snapshot snapshot) {
        Map<String, Latest> tasks = Latest.of(snapshot);
        Map<String, Window> moved = new HashMap<>();
        Map<String, Double> shares = new LinkedHashMap<>();
        for (MemberInfo member : snapshot.members()) {
            Latest worker = tasks.get(member.task());
            if (worker == null || worker.task().equals(JobInfo.MASTER)) {
                continue;
            }
            Window window = windows.getOrDefault(worker.task(), new Window(worker, worker))
                    .reaching(worker);
            moved.put(worker.task(), window);
            long observedNanos =
                    worker.report().runningNanos() - window.start().report().runningNanos();
            if (observedNanos >= MIN_OBSERVED_NANOS) {
                double share =
                        (double) (worker.computingNanos() - window.start().computingNanos()) / observedNanos;
                shares.put(worker.task(), Math.max(0, Math.min(1, share)));
            }
        }
        windows = moved;
        return outliers(shares);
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
