package org.atoll.core.internal.membership;

import java.util.List;
import java.util.Set;
import org.atoll.core.internal.membership.Snapshot.Phase;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.view.TaskIds;

/**
 * What {@code Elastic} adds to the strict group's views. A loss ends a view at once. Any other change is announced, and
 * the members agree on the step after which they all rejoin. So if the view is still open when the last of them asks
 * for the next, each has the whole state, and any may leave.
 *
 * <p>The first return fixes the job's tasks, and so their ranks, since a program may return its result from one rank
 * alone. Whoever needs a view after that gets the state from those that have returned.
 */
final class ElasticViews {
    private static final String TERMINATED = "its process was asked to end";

    private final ManagedMembership job;
    private final EvaluatorAllocator evaluators;
    private boolean ending;
    private int announcedView;

    /** Whether an attempt has failed or left since the job last started from the top. */
    private boolean hasLostMember;

    /** The members when a change was last tried. If they are the same, those that are to leave still cannot. */
    private Set<Attempt> triedWith = Set.of();

    ElasticViews(ManagedMembership job, EvaluatorAllocator evaluators) {
        this.job = job;
        this.evaluators = evaluators;
    }

    boolean isEnding() {
        return ending;
    }

    void scaled() {
        triedWith = Set.of();
    }

    void restarted() {
        ending = false;
        hasLostMember = false;
    }

    void memberLost() {
        hasLostMember = true;
    }

    /**
     * Stops every task, and gives up its process. That costs an attempt, unless the program is not at fault and the
     * loss that led here has had its own account. The first member pays, so that the attempts are not spread over all.
     */
    void startAgain(Attempt asker, ToDriver.StartAgain request) {
        Attempt first =
                job.attempts.in(Phase.RUNNING).stream().min(Attempt.RANK_ORDER).orElse(asker);
        boolean costsAttempt = request.isMistake() || !hasLostMember;
        String cause = request.isMistake() ? "a recovery failed its check" : request.reason();
        String warning = request.isMistake()
                ? request.reason() + " Every task starts again from the top."
                : "Every task starts again from the top, because " + cause + ".";
        job.outbox.emit(new Notification.Reported(job.clock.now(), asker.task(), new ToDriver.Warning(warning)));
        if (costsAttempt) {
            job.end(first, Phase.FAILED, request.isMistake() ? cause + "\n" + request.reason() : cause);
        }
        job.restartAll(cause);
        job.attempts.where(each -> !each.live).forEach(evaluators::release);
        if (costsAttempt) {
            job.charge(first, ToDriver.Fault.ERROR, true);
        }
    }

    /** Deals with the tasks that have returned, and with those whose processes are being ended. */
    void update() {
        List<Attempt> returned = job.attempts.where(each -> each.phase == Phase.RETURNED);
        if (!ending && !returned.isEmpty()) {
            ending = true;
            job.want(job.strict.view().tasks(), "the job has done its last step");
        }
        if (job.strict.askedMillis() >= 0) {
            returned.forEach(this::recall);
        }
        job.attempts.where(each -> each.terminating && each.is(Phase.JOINING)).forEach(this::release);
        if (job.strict.isOpen() && job.strict.isDue()) {
            triedWith = Set.copyOf(job.strict.members());
            releaseTerminatingMembers();
        }
    }

    /** Returns whether every task is present that no view can do without. */
    boolean allowsView(Set<String> wanted) {
        Set<String> present = Set.copyOf(Attempt.tasks(job.strict.candidates()));
        return wanted.stream().allMatch(task -> present.contains(task) || !(ending || task.equals(TaskIds.MASTER)));
    }

    /**
     * Tells the members, once in a view, if anyone waits to join or is to leave. One of them must have got the view, as
     * a member forgets what it heard before that.
     */
    void announceChanges() {
        StrictViews strict = job.strict;
        boolean leavers = !strict.members().equals(triedWith)
                && strict.members().stream().anyMatch(member -> !job.isWanted(member.task()));
        boolean isNews = strict.isOpen() && announcedView != strict.view().number();
        if (isNews
                && (leavers || strict.askedMillis() >= 0)
                && !strict.undecided().isEmpty()) {
            announcedView = strict.view().number();
            strict.members().forEach(member -> job.outbox.send(member, new ToTask.Changes(StrictViews.NAME, true)));
        }
    }

    /** One that has died since its return runs again, so that the others keep their ranks. */
    private void recall(Attempt returned) {
        job.strict.end(returned.task() + " has returned");
        if (returned.live) {
            returned.phase = Phase.RUNNING;
            job.outbox.send(returned, new ToTask.Recall());
        } else {
            returned.phase = Phase.STOPPED;
            job.strict.remove(returned, returned.task() + " died");
        }
    }

    /** If no member would be left, they first hand the state to a newcomer, where there is one. */
    private void releaseTerminatingMembers() {
        List<Attempt> candidates = job.strict.candidates();
        List<Attempt> leaving =
                candidates.stream().filter(each -> each.terminating).toList();
        if (leaving.size() < job.strict.members().size() || leaving.size() == candidates.size()) {
            leaving.forEach(this::release);
        }
    }

    private void release(Attempt terminating) {
        job.dismiss(terminating, terminating.revoked ? ManagedMembership.PREEMPTED : TERMINATED);
        evaluators.release(terminating);
        memberLost();
    }
}
