package org.atoll.core.internal.membership;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.atoll.core.internal.membership.Snapshot.Phase;
import org.atoll.core.internal.view.TaskIds;

/**
 * The rules for peers that something else starts, and may never start again. So every wait for one has a limit, and the
 * job succeeds only if each member of its last view is known to have.
 */
final class JoinedRules implements LaunchRules {
    private final Roster roster;
    private final WantedTasks wanted;
    private final EvaluatorAllocator evaluators;
    private final AttemptTable attempts;
    private final StrictViews strict;
    private final Timeouts timeouts;
    private final List<String> tasks;
    private final ConditionTimer straggling;
    private final ConditionTimer gathering;
    private final boolean startsWithFewer;
    private boolean fixedSize;

    /** The last tick at which some member had just been heard. */
    private long silenceStartTime;

    JoinedRules(Roster roster, WantedTasks wanted, EvaluatorAllocator evaluators, boolean startsWithFewer) {
        this.startsWithFewer = startsWithFewer;
        gathering = new ConditionTimer(roster.clock());
        this.roster = roster;
        this.wanted = wanted;
        this.evaluators = evaluators;
        attempts = roster.attempts();
        strict = roster.strict();
        timeouts = roster.timeouts();
        tasks = List.copyOf(wanted.all());
        straggling = new ConditionTimer(roster.clock());
    }

    @Override
    public void joined(Event.Joined process) {
        fixedSize |= process.fixedSize();
        evaluators.joined(new Evaluator(process.evaluator(), process.host(), "", false), process.task());
    }

    /** A scheduler may suspend the members and not their coordinator. If all are dead, the job is lost anyway. */
    @Override
    public boolean isSuspended(long now) {
        if (!isEveryoneSilent()) {
            silenceStartTime = now;
            return false;
        }
        return now - silenceStartTime <= timeouts.operationMillis();
    }

    @Override
    public boolean isByDriver() {
        return false;
    }

    @Override
    public Optional<String> totalLoss() {
        List<Attempt> left = attempts.where(each -> each.isMember() || each.phase == Phase.RETURNED);
        return hasStarted() && left.isEmpty()
                ? Optional.of("The group has lost all its members"
                        + firstLoss(strict.view().tasks()))
                : Optional.empty();
    }

    @Override
    public void limitStragglers() {
        List<Attempt> returned = attempts.in(Phase.RETURNED);
        if (fixedSize
                && !roster.usesElastic()
                && strict.isDue()
                && !strict.candidates().containsAll(returned)) {
            roster.giveUp("The group has a fixed size, and cannot go on now that " + ranks(Attempt.tasks(returned))
                    + " finished");
        } else if (straggling.millis(!returned.isEmpty()) > timeouts.operationMillis()) {
            String message = "The program has finished on " + ranks(Attempt.tasks(returned)) + ", but did not on "
                    + ranks(Attempt.tasks(attempts.in(Phase.RUNNING))) + " within the ATOLL_OPERATION_TIMEOUT of "
                    + Timeouts.seconds(timeouts.operationMillis());
            if (returned.stream().anyMatch(strict.members()::contains)) {
                roster.giveUp(message);
            } else {
                // The others have rejoined without them, and may have much left to do.
                returned.forEach(each -> roster.dismiss(each, message));
            }
        }
    }

    /**
     * {@code join()} returns with the first view, so that must have everyone. A job that may start with fewer waits for
     * the others as it would for a replacement, so that the first to come does not read all the shards.
     */
    @Override
    public boolean canBeInFirstView(Attempt newcomer) {
        return strict.isAsking(newcomer)
                && (!startsWithFewer
                        || attempts.where(strict::isAsking).size() == tasks.size()
                        || gathering.millis(true) > timeouts.replacementMillis());
    }

    @Override
    public boolean allowsView() {
        return !fixedSize || strict.candidates().size() >= tasks.size();
    }

    /** The job's end waits only for a replacement that has come already. */
    @Override
    public boolean expectsReplacement() {
        return !attempts.where(each -> each.live && !each.isMember()).isEmpty();
    }

    /** Even under {@code Elastic}, a program may leave something to one rank alone, such as saving the result. */
    @Override
    public Outcome outcomeOfReturns() {
        List<String> lost = strict.view().tasks().stream()
                .filter(task -> !attempts.hasReturned(task))
                .toList();
        if (!lost.isEmpty()) {
            return Outcome.of(Outcome.Kind.FAILED, "The program did not finish on " + ranks(lost) + firstLoss(lost));
        }
        return unconfirmed().isEmpty()
                ? LaunchRules.super.outcomeOfReturns()
                : Outcome.of(Outcome.Kind.FAILED, "The job is not known to have succeeded");
    }

    @Override
    public Optional<String> describeStarvation() {
        List<String> missing = tasks.stream()
                .filter(task -> wanted.contains(task) && !evaluators.hasEvaluator(task))
                .toList();
        return Optional.of("The group of " + tasks.size() + " has waited "
                + Timeouts.seconds(timeouts.allocationMillis())
                + " in vain for " + ranks(missing) + " to join" + firstLoss(missing)
                + (hasStarted() ? "" : ". If this process was meant to replace a member, its job had ended already"));
    }

    @Override
    public Outcome explain(Outcome outcome) {
        if (outcome.kind() != Outcome.Kind.FAILED || unconfirmed().isEmpty()) {
            return outcome;
        }
        return Outcome.of(
                outcome.kind(),
                outcome.message() + "\nAtoll cannot tell whether the program threw an exception before it called"
                        + " close() on " + ranks(unconfirmed()) + ". Give the program to Atoll.run, which can");
    }

    private boolean hasStarted() {
        return strict.view().number() > 0;
    }

    private boolean isEveryoneSilent() {
        List<Attempt> live = attempts.where(each -> each.live);
        return hasStarted()
                && !live.isEmpty()
                && live.stream()
                        .allMatch(each -> roster.clock().millisSince(each.lastHeardTime) > timeouts.roundMillis());
    }

    private List<String> unconfirmed() {
        return Attempt.tasks(attempts.where(each -> each.unconfirmed));
    }

    /** Returns a sentence to append, on the first of these tasks to be lost; it is the likely cause of the rest. */
    private String firstLoss(List<String> among) {
        Set<String> candidates = Set.copyOf(among);
        Optional<Attempt> first = attempts.where(each -> !each.live && candidates.contains(each.task())).stream()
                .min(Comparator.comparingLong(each -> each.endTime));
        return first.map(lost -> ". Rank " + TaskIds.number(lost.task()) + " was lost: "
                        + (lost.reason.isEmpty() ? "its process died" : lost.reason))
                .orElse("");
    }

    private static String ranks(List<String> tasks) {
        return StallDetector.names(
                tasks.stream().map(task -> "rank " + TaskIds.number(task)).toList());
    }
}
