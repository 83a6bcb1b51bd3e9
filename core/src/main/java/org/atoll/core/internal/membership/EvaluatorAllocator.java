package org.atoll.core.internal.membership;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an evaluator under every task that needs one. It never counts losses to replace: it compares what is needed
 * with what is held and already asked for, so no order or repeat of the runtime's events asks for one twice.
 *
 * <p>A task keeps its evaluator from attempt to attempt for as long as that lives, and so its loaded shards.
 */
final class EvaluatorAllocator {
    private final Outbox outbox;
    private final DriverClock clock;
    private final AttemptTable attempts;
    private final Set<String> seen = new HashSet<>();
    private final Deque<Evaluator> spare = new ArrayDeque<>();
    private final Map<String, Evaluator> byTask = new LinkedHashMap<>();
    /** The attempt in each evaluator, until the runtime says that it is over. */
    private final Map<String, Attempt> occupants = new LinkedHashMap<>();

    private int pending;
    private int missing;

    EvaluatorAllocator(Outbox outbox, DriverClock clock, AttemptTable attempts) {
        this.outbox = outbox;
        this.clock = clock;
        this.attempts = attempts;
    }

    int pending() {
        return pending;
    }

    /** Returns how many are still needed. No request is taken back, so after a scale down more may be pending. */
    int missing() {
        return missing;
    }

    int held() {
        return byTask.size() + spare.size();
    }

    boolean hasEvaluator(String task) {
        return byTask.containsKey(task);
    }

    void allocated(Evaluator evaluator) {
        if (answersRequest(evaluator.id())) {
            spare.add(evaluator);
        }
    }

    /** Takes an evaluator that can run only one task. */
    void joined(Evaluator evaluator, String task) {
        answersRequest(evaluator.id());
        byTask.put(task, evaluator);
    }

    /** Forgets an evaluator, and returns the attempt that was in it. Its loss may be told before its allocation. */
    @Nullable
    Attempt lost(String evaluator) {
        answersRequest(evaluator);
        spare.removeIf(each -> each.id().equals(evaluator));
        byTask.values().removeIf(each -> each.id().equals(evaluator));
        return occupants.remove(evaluator);
    }

    /** Frees an evaluator, and returns the attempt that was in it. */
    @Nullable
    Attempt vacated(String evaluator) {
        return occupants.remove(evaluator);
    }

    /** Ends the evaluator of an attempt, unless it is gone already. */
    void release(Attempt attempt) {
        if (byTask.remove(attempt.task(), attempt.evaluator)) {
            occupants.remove(attempt.evaluator.id());
            outbox.add(new Command.Release(attempt.evaluator.id()));
        }
    }

    /** Returns the attempts that have ended and have not left their evaluators. */
    List<Attempt> lingering() {
        return occupants.values().stream().filter(attempt -> !attempt.live).toList();
    }

    /** Launches what can be launched, asks for what is missing, and gives back what no task needs. */
    void fill(List<String> vacancies, Predicate<String> wanted) {
        missing = 0;
        for (String task : vacancies) {
            Evaluator evaluator = byTask.computeIfAbsent(task, absent -> spare.poll());
            if (evaluator == null) {
                missing++;
            } else if (!occupants.containsKey(evaluator.id())) {
                Attempt attempt =
                        new Attempt(new AttemptId(task, attempts.lastNumber(task) + 1), evaluator, clock.now());
                attempts.add(attempt);
                occupants.put(evaluator.id(), attempt);
                outbox.add(new Command.Launch(evaluator.id(), attempt.id));
            }
        }
        if (missing > pending) {
            outbox.add(new Command.Allocate(missing - pending));
            pending = missing;
        }
        while (!spare.isEmpty()) {
            outbox.add(new Command.Release(spare.poll().id()));
        }
        attempts.where(attempt -> !attempt.live && !wanted.test(attempt.task())).forEach(this::release);
    }

    private boolean answersRequest(String evaluator) {
        boolean first = seen.add(evaluator);
        if (first && pending > 0) {
            pending--;
        }
        return first;
    }
}
