package org.atoll.core.internal.membership;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.atoll.core.internal.membership.Snapshot.Phase;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.jspecify.annotations.Nullable;

/** Atoll's own driver. It keeps the wanted tasks running, and gives each decision its turn. */
final class ManagedSupervisor implements Supervisor {
    private static final String TERMINATED = "its process was asked to end";

    private final JobMode mode;
    private final Roster roster;
    private final WantedTasks wanted;
    private final EvaluatorAllocator evaluators;
    private final LaunchRules rules;
    private final JobFormation formation;
    private final AttemptTable attempts;
    private final FailureHandler failures;
    private final Restarts restarts;
    private final JobCompletion completion;
    private final ConditionTimer saving;

    /** The job ends with this, as soon as it has saved a checkpoint or cannot. */
    private Event.@Nullable SaveAndHalt halting;

    private boolean suspended;

    ManagedSupervisor(
            MembershipConfig config,
            Roster roster,
            WantedTasks wanted,
            EvaluatorAllocator evaluators,
            LaunchRules rules,
            JobFormation formation) {
        this.roster = roster;
        this.wanted = wanted;
        this.evaluators = evaluators;
        this.rules = rules;
        this.formation = formation;
        mode = config.mode();
        attempts = roster.attempts();
        failures = new FailureHandler(config, roster, wanted, evaluators);
        restarts = new Restarts(roster, wanted, evaluators, failures, formation);
        completion = new JobCompletion(mode, roster, wanted, rules);
        saving = new ConditionTimer(roster.clock());
    }

    @Override
    public void apply(Event event) {
        if (event instanceof Event.Allocated allocated) {
            formation.allocated(allocated);
        } else if (event instanceof Event.Joined joined) {
            rules.joined(joined);
        } else if (event instanceof Event.HeldUp news) {
            formation.heldUp(news);
        } else if (event instanceof Event.Suspended news) {
            suspended = news.suspended();
        } else if (event instanceof Event.SaveAndHalt halt && halting == null) {
            halting = halt;
            attempts.in(Phase.RUNNING).forEach(each -> roster.outbox().send(each, new ToTask.Preempted()));
        } else if (event instanceof Event.Revoked revoked) {
            attempts.lastIn(revoked.evaluator()).ifPresent(failures::revoke);
        } else if (event instanceof Event.Lost lost) {
            failures.lost(lost);
        } else if (event instanceof Event.Vacated vacated) {
            failures.vacated(vacated);
        } else if (event instanceof Event.Scale scale) {
            scale(scale.workers());
        } else if (event instanceof Event.Tick) {
            failures.tick();
        }
    }

    /** A job that is to end must not wait for the cluster to resume it. */
    @Override
    public boolean isSuspended(long now) {
        return rules.isSuspended(now) || (suspended && halting == null);
    }

    @Override
    public @Nullable Attempt recognise(AttemptId id) {
        Attempt attempt = attempts.live(id);
        return attempt != null && attempt.is(Phase.STARTING) ? attempt : null;
    }

    @Override
    public void saved() {
        if (halting != null) {
            Outcome outcome = halting.outcome();
            roster.finish(Outcome.of(outcome.kind(), outcome.message() + " A checkpoint was saved first."));
        }
    }

    @Override
    public void failed(Attempt attempt, ToDriver.@Nullable Fault fault) {
        if (halting != null) {
            roster.finish(halting.outcome());
        } else {
            restarts.memberLost();
            failures.failed(attempt, fault);
        }
    }

    @Override
    public void cannotRejoin(Attempt attempt, String reason) {
        restarts.cannotRejoin(attempt, reason);
    }

    @Override
    public void startAgain(Attempt asker, ToDriver.StartAgain request) {
        if (rules.isByDriver()) {
            restarts.startAgain(asker, request);
        } else {
            roster.giveUp(request.reason());
        }
    }

    @Override
    public void restarted() {
        restarts.restarted();
        formation.restarted();
        // A first return under Elastic has fixed the tasks to the members of that time, who may be fewer.
        List<String> tasks = mode.tasks(wanted.workers());
        if (!wanted.all().equals(Set.copyOf(tasks))) {
            want(tasks, Admissions.SCALED_DOWN);
        }
    }

    @Override
    public Outcome finishing(Outcome outcome) {
        Outcome explained = rules.explain(outcome);
        failures.reportUnexplained();
        return explained;
    }

    @Override
    public boolean tellsTasksWhy() {
        return !rules.isByDriver();
    }

    @Override
    public void settle() {
        Optional<String> totalLoss = rules.totalLoss();
        if (totalLoss.isPresent()) {
            roster.giveUp(totalLoss.get());
            return;
        }
        if (halting != null) {
            awaitSave(halting);
        } else if (!failures.awaitsVerdict() && !restarts.checkDoomed()) {
            carryOn();
        }
        rules.limitStragglers();
    }

    private void awaitSave(Event.SaveAndHalt halt) {
        // Elastic saves before its members ask for the next view, and none will come.
        if (attempts.in(Phase.RUNNING).stream()
                        .allMatch(
                                each -> roster.usesElastic() && roster.strict().isAsking(each))
                || saving.millis(true) > halt.limitMillis()) {
            roster.finish(halt.outcome());
        }
    }

    private void carryOn() {
        if (formation.isFormed()) {
            if (roster.usesElastic()) {
                roster.betweenSteps().update(attempts, this::want, this::releaseTerminating);
            }
            completion.check();
        }
        if (roster.isFinished()) {
            return;
        }
        if (roster.awaitsNewcomers() || attempts.in(Phase.RUNNING).isEmpty()) {
            attempts.where(each -> each.postponed).forEach(each -> each.postponed = false);
        }
        failures.releaseRevoked();
        formation.advance();
    }

    private void scale(int count) {
        roster.outbox().emit(new Notification.Scaled(roster.clock().now(), count));
        int workers = wanted.workers();
        if (count != workers && mode.isGang() && formation.isFormed()) {
            roster.restartAll("the job was scaled");
        }
        if (roster.betweenSteps().isEnding()) {
            return;
        }
        if (count != workers) {
            restarts.resized();
        }
        wanted.setWorkers(count);
        want(mode.tasks(count), Admissions.SCALED_DOWN);
        roster.betweenSteps().scaled();
        if (count < workers && !roster.usesElastic()) {
            roster.strict().end(Admissions.SCALED_DOWN);
        }
    }

    /** Sets the tasks that the job goes on with, and ends the newcomers among the others. */
    private void want(List<String> tasks, String reason) {
        attempts.where(each -> each.postponed).forEach(each -> each.postponed = false);
        wanted.set(tasks);
        attempts.where(each -> each.live && !each.isMember() && !wanted.contains(each.task()))
                .forEach(each -> roster.dismiss(each, reason));
    }

    private void releaseTerminating(Attempt attempt) {
        roster.dismiss(attempt, attempt.revoked ? Admissions.PREEMPTED : TERMINATED);
        evaluators.release(attempt);
        restarts.memberLost();
    }
}
