package org.atoll.core.internal.membership;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.atoll.core.internal.membership.Snapshot.Phase;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.view.TaskIds;
import org.jspecify.annotations.Nullable;

/** Matches the ends of attempts with the runtime's reports on their evaluators, and charges the tasks for them. */
final class FailureHandler {
    /** How long the runtime gets to say why a process died; YARN needs two heartbeats of its own. */
    private static final long EXPLANATION_MILLIS = 5000;

    private static final String LOST_CONNECTION = "it lost its connection to the driver";
    private static final String EXITED = " called System.exit(0), so Atoll cannot tell whether it had finished its"
            + " work. Return from call() instead, or throw an exception to fail";

    private final Roster roster;
    private final WantedTasks wanted;
    private final EvaluatorAllocator evaluators;
    private final AttemptTable attempts;
    private final DriverClock clock;
    private final FailureLog failures;

    /**
     * Last attempts that fell silent on a cluster. The job ends with them, unless the runtime soon says that their
     * nodes were lost.
     */
    private final Set<Attempt> pendingVerdicts = new LinkedHashSet<>();

    FailureHandler(MembershipConfig config, Roster roster, WantedTasks wanted, EvaluatorAllocator evaluators) {
        this.roster = roster;
        this.wanted = wanted;
        this.evaluators = evaluators;
        attempts = roster.attempts();
        clock = roster.clock();
        failures =
                new FailureLog(roster.outbox(), clock, config, roster.timeouts().failureExpiryMillis());
    }

    boolean awaitsVerdict() {
        return !pendingVerdicts.isEmpty();
    }

    boolean isUnexplained(Attempt attempt) {
        return failures.isUnexplained(attempt);
    }

    void lost(Event.Lost lost) {
        Attempt attempt = evaluators.lost(lost.evaluator());
        if (attempt != null && lost.cleanExit() && hasExitedByItself(attempt)) {
            attempt.reason = lost.reason();
            failures.record(attempt, false);
            roster.giveUp(attempt.task() + EXITED);
            return;
        }
        ended(attempt, null, lost.reason());
        if (attempt != null && pendingVerdicts.contains(attempt)) {
            judge(attempt);
        }
    }

    void vacated(Event.Vacated vacated) {
        String reason = Objects.requireNonNullElse(vacated.failure(), LOST_CONNECTION);
        ended(evaluators.vacated(vacated.evaluator()), ToDriver.Fault.ERROR, reason);
    }

    /** Stops waiting for the reports that are overdue. */
    void tick() {
        List.copyOf(pendingVerdicts).stream()
                .filter(attempt -> clock.millisSince(attempt.endTime) > 2 * EXPLANATION_MILLIS)
                .forEach(this::judge);
        for (Attempt attempt : evaluators.lingering()) {
            long limit = failures.isUnexplained(attempt)
                    ? EXPLANATION_MILLIS
                    : roster.timeouts().heartbeatMillis() + roster.timeouts().graceMillis();
            if (clock.millisSince(attempt.endTime) > limit) {
                evaluators.release(attempt);
                ended(attempt, null, LOST_CONNECTION);
            }
        }
    }

    /** A member leaves at its program's next chance, if it has one: between two steps, or at an update. */
    void revoke(Attempt attempt) {
        if (attempt.revoked) {
            return;
        }
        attempt.revoked = true;
        failures.excuse(attempt);
        pendingVerdicts.removeIf(each -> failures.verdict(each).isEmpty());
        if (attempt.live && !attempt.isMember()) {
            roster.dismiss(attempt, Admissions.PREEMPTED);
        } else if (attempt.is(Phase.RUNNING)) {
            roster.outbox().send(attempt, new ToTask.Preempted());
        }
    }

    /** Gives up the evaluators that the cluster wants back, once their attempts are accounted for. */
    void releaseRevoked() {
        attempts.where(each -> each.revoked && !each.live && !failures.isUnexplained(each))
                .forEach(evaluators::release);
    }

    void failed(Attempt attempt, ToDriver.@Nullable Fault fault) {
        if (attempt.reason.isEmpty()) {
            failures.awaitExplanation(attempt);
            return;
        }
        // Under Elastic a task that starts again must find nothing of its last attempt, such as data changed in place.
        if (fault == null || roster.usesElastic()) {
            evaluators.release(attempt);
        }
        charge(attempt, fault, fault != ToDriver.Fault.INJECTED);
    }

    void charge(Attempt attempt, ToDriver.@Nullable Fault fault, boolean counts) {
        boolean needed = wanted.contains(attempt.task()) && !attempts.hasReturned(TaskIds.MASTER);
        failures.record(attempt, counts && needed);
        if (fault == null
                && attempt.evaluator.revocable()
                && failures.verdict(attempt).isPresent()) {
            pendingVerdicts.add(attempt);
        } else {
            judge(attempt);
        }
    }

    /** Reports the deaths that the runtime has not explained by the job's end. */
    void reportUnexplained() {
        for (Attempt attempt : failures.unexplained()) {
            attempt.reason = "its process died";
            failures.record(attempt, false);
        }
    }

    /** Such a program would end another attempt in the same way. Once the master has returned, none is started. */
    private boolean hasExitedByItself(Attempt attempt) {
        return attempt.started
                && !attempt.revoked
                && attempt.phase != Phase.RETURNED
                && (attempt.live || failures.isUnexplained(attempt))
                && !attempts.hasReturned(TaskIds.MASTER);
    }

    /** Takes the runtime's report that an attempt is over. */
    private void ended(@Nullable Attempt attempt, ToDriver.@Nullable Fault fault, String reason) {
        if (attempt != null && attempt.live) {
            roster.fail(attempt, fault, reason);
        } else if (attempt != null && failures.isUnexplained(attempt)) {
            attempt.reason = reason;
            charge(attempt, fault, true);
        }
    }

    private void judge(Attempt attempt) {
        pendingVerdicts.remove(attempt);
        failures.verdict(attempt).ifPresent(roster::giveUp);
    }
}
