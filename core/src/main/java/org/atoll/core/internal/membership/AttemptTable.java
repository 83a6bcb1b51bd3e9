package org.atoll.core.internal.membership;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.atoll.core.internal.membership.Snapshot.Phase;
import org.atoll.core.internal.view.RankOrder;
import org.jspecify.annotations.Nullable;

/** Every task's attempts. Only the latest of a task can be live; a message from any other is stale. */
final class AttemptTable {
    /** Injected failures are not limited, so old attempts must be forgotten. */
    private static final int REMEMBERED_ATTEMPTS = 32;

    private final Map<String, Deque<Attempt>> histories = new HashMap<>();
    private final SortedMap<String, Attempt> latest = new TreeMap<>(RankOrder.INSTANCE);

    void add(Attempt attempt) {
        Deque<Attempt> history = histories.computeIfAbsent(attempt.task(), task -> new ArrayDeque<>());
        history.add(attempt);
        if (history.size() > REMEMBERED_ATTEMPTS) {
            history.removeFirst();
        }
        latest.put(attempt.task(), attempt);
    }

    @Nullable
    Attempt latest(String task) {
        Deque<Attempt> history = histories.get(task);
        return history == null ? null : history.getLast();
    }

    int lastNumber(String task) {
        Attempt attempt = latest(task);
        return attempt == null ? 0 : attempt.id.number();
    }

    @Nullable
    Attempt live(AttemptId id) {
        Attempt attempt = latest(id.task());
        return attempt != null && attempt.live && attempt.id.equals(id) ? attempt : null;
    }

    boolean hasReturned(String task) {
        Attempt attempt = latest(task);
        return attempt != null && attempt.phase == Phase.RETURNED;
    }

    /** Returns the latest attempts that pass, in rank order. */
    List<Attempt> where(Predicate<Attempt> test) {
        return latest.values().stream().filter(test).toList();
    }

    /** Returns the last attempt that ran in an evaluator, if it is remembered. */
    Optional<Attempt> lastIn(String evaluator) {
        return histories.values().stream()
                .flatMap(Deque::stream)
                .filter(attempt -> attempt.evaluator.id().equals(evaluator))
                .reduce((earlier, later) -> later);
    }

    List<Attempt> in(Phase phase) {
        return where(attempt -> attempt.is(phase));
    }

    List<Snapshot.TaskState> states() {
        return latest.keySet().stream()
                .map(task -> new Snapshot.TaskState(
                        task,
                        Objects.requireNonNull(histories.get(task)).stream()
                                .map(Attempt::state)
                                .toList()))
                .toList();
    }

    /** Returns the most that a slave among the members can spend on shards. */
    long largestCapacityBytes() {
        return where(each -> each.isMember() && !each.isMaster()).stream()
                .mapToLong(each -> each.capacityBytes)
                .max()
                .orElse(Long.MAX_VALUE);
    }
}
