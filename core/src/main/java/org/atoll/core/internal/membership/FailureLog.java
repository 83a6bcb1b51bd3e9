package org.atoll.core.internal.membership;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reports failed attempts, and holds each task to its limit. */
final class FailureLog {
    private record Charge(Attempt attempt, long time) {}

    private final Outbox outbox;
    private final DriverClock clock;
    private final MembershipConfig config;
    private final long expiryMillis;

    /** The failures that count. A gang fails as one, so its tasks share one list. */
    private final Map<String, List<Charge>> charged = new HashMap<>();

    /** Deaths seen only as a closed connection. The runtime is about to say why, for instance for lack of memory. */
    private final Set<Attempt> unexplained = new LinkedHashSet<>();

    FailureLog(Outbox outbox, DriverClock clock, MembershipConfig config, long expiryMillis) {
        this.outbox = outbox;
        this.clock = clock;
        this.config = config;
        this.expiryMillis = expiryMillis;
    }

    void awaitExplanation(Attempt attempt) {
        unexplained.add(attempt);
    }

    boolean isUnexplained(Attempt attempt) {
        return unexplained.contains(attempt);
    }

    List<Attempt> unexplained() {
        return List.copyOf(unexplained);
    }

    void record(Attempt attempt, boolean counts) {
        unexplained.remove(attempt);
        outbox.emit(
                new Notification.TaskFailed(clock.now(), attempt.task(), attempt.id.number(), attempt.reason, false));
        chargesOf(attempt).removeIf(old -> clock.millisSince(old.time) > expiryMillis);
        if (counts && !attempt.revoked) {
            chargesOf(attempt).add(new Charge(attempt, clock.now()));
        }
    }

    /** Takes back the failure of an attempt whose evaluator, it turns out, the cluster had taken away. */
    void excuse(Attempt attempt) {
        chargesOf(attempt).removeIf(charge -> charge.attempt.equals(attempt));
    }

    /** Returns the job's failure message if the attempt's task has used up its attempts. */
    Optional<String> verdict(Attempt attempt) {
        List<Charge> failed = chargesOf(attempt);
        if (failed.size() < config.maxAttempts()) {
            return Optional.empty();
        }
        StringBuilder message = new StringBuilder(config.mode().isGang() ? "The job" : attempt.task())
                .append(failed.size() == 1 ? " failed once" : " failed " + failed.size() + " times")
                .append(", which is all that --max-attempts allows:");
        failed.stream()
                .map(Charge::attempt)
                .forEach(each -> message.append("\n  attempt %d of %s: %s (log: %s)"
                        .formatted(each.id.number(), each.task(), each.reason, each.evaluator.log())));
        return Optional.of(message.toString());
    }

    private List<Charge> chargesOf(Attempt attempt) {
        return charged.computeIfAbsent(config.mode().isGang() ? "" : attempt.task(), task -> new ArrayList<>());
    }
}
