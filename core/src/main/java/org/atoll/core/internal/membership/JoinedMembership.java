package org.atoll.core.internal.membership;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.atoll.core.internal.membership.Snapshot.Phase;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.topology.Topology;
import org.atoll.core.internal.view.TaskIds;

/**
 * Membership of peers that something else starts, and may never start again. So every wait for one has a limit, and the
 * job succeeds only if each member of its last view is known to have.
 */
public final class JoinedMembership extends ManagedMembership {
    private final List<String> tasks;
    private final ConditionTimer straggling = new ConditionTimer(clock);
    private boolean fixedSize;

    /** The last tick at which some member had just been heard. */
    private long silenceStartTime;

    public JoinedMembership(int size, Timeouts timeouts) {
        super(
                new MembershipConfig(
                        JobMode.PEERS, size, 0, Integer.MAX_VALUE, List.of(), List.of(), Topology.of("auto", 0)),
                timeouts);
        tasks = JobMode.PEERS.tasks(size);
    }

    @Override
    void apply(Event event) {
        if (event instanceof Event.Joined joined) {
            fixedSize |= joined.fixedSize();
            evaluators.joined(new Evaluator(joined.evaluator(), joined.host(), "", false), joined.task());
        } else {
            super.apply(event);
        }
    }

    /** A scheduler may suspend the members and not their coordinator. If all are dead, the job is lost anyway. */
    @Override
    boolean isSuspended(long now) {
        if (!isEveryoneSilent()) {
            silenceStartTime = now;
            return false;
        }
        return now - silenceStartTime <= timeouts.operationMillis();
    }

    @Override
    void settle() {
        if (hasStarted()
                && attempts.where(each -> each.isMember() || each.phase == Phase.RETURNED)
                        .isEmpty()) {
            giveUp("The group has lost all its members"
                    + firstLoss(strict.view().tasks()));
            return;
        }
        super.settle();
        limitStragglers();
    }

    @Override
    void startAgain(Attempt attempt, ToDriver.StartAgain request) {
        giveUp(request.reason());
    }

    /** {@code join()} returns with the first view, so that must have everyone. */
    @Override
    boolean canBeInFirstView(Attempt attempt) {
        return super.canBeInFirstView(attempt) && strict.isAsking(attempt);
    }

    @Override
    boolean allowsView() {
        return !fixedSize || strict.candidates().size() >= tasks.size();
    }

    /** The job's end waits only for a replacement that has come already. */
    @Override
    boolean awaitsLostMember() {
        return super.awaitsLostMember()
                && !attempts.where(each -> each.live && !each.isMember()).isEmpty();
    }

    /** Even under {@code Elastic}, a program may leave something to one rank alone, such as saving the result. */
    @Override
    Outcome outcomeOfReturns() {
        List<String> lost = strict.view().tasks().stream()
                .filter(task -> !attempts.hasReturned(task))
                .toList();
        if (!lost.isEmpty()) {
            return Outcome.of(Outcome.Kind.FAILED, "The program did not finish on " + ranks(lost) + firstLoss(lost));
        }
        return unconfirmed().isEmpty()
                ? super.outcomeOfReturns()
                : Outcome.of(Outcome.Kind.FAILED, "The job is not known to have succeeded");
    }

    @Override
    String describeStarvation() {
        List<String> missing = tasks.stream()
                .filter(task -> isWanted(task) && !evaluators.hasEvaluator(task))
                .toList();
        return "The group of " + tasks.size() + " has waited " + Timeouts.seconds(timeouts.allocationMillis())
                + " in vain for " + ranks(missing) + " to join" + firstLoss(missing)
                + (hasStarted() ? "" : ". If this process was meant to replace a member, its job had ended already");
    }

    /** A joined program has no client to tell its user why. */
    @Override
    String endReason(Outcome outcome) {
        return outcome.message().isEmpty() ? super.endReason(outcome) : outcome.message();
    }

    @Override
    void finish(Outcome outcome) {
        if (outcome.kind() != Outcome.Kind.FAILED || unconfirmed().isEmpty()) {
            super.finish(outcome);
            return;
        }
        super.finish(Outcome.of(
                outcome.kind(),
                outcome.message() + "\nAtoll cannot tell whether the program threw an exception before it called"
                        + " close() on " + ranks(unconfirmed()) + ". Give the program to Atoll.run, which can"));
    }

    private boolean hasStarted() {
        return strict.view().number() > 0;
    }

    private boolean isEveryoneSilent() {
        List<Attempt> live = attempts.where(each -> each.live);
        return hasStarted()
                && !live.isEmpty()
                && live.stream().allMatch(each -> clock.millisSince(each.lastHeardTime) > timeouts.roundMillis());
    }

    /** Ends the wait of the members that have returned. */
    private void limitStragglers() {
        List<Attempt> returned = attempts.in(Phase.RETURNED);
        if (fixedSize
                && !usesElastic()
                && strict.isDue()
                && !strict.candidates().containsAll(returned)) {
            giveUp("The group has a fixed size, and cannot go on now that " + ranks(Attempt.tasks(returned))
                    + " finished");
        } else if (straggling.millis(!returned.isEmpty()) > timeouts.operationMillis()) {
            String message = "The program has finished on " + ranks(Attempt.tasks(returned)) + ", but did not on "
                    + ranks(Attempt.tasks(attempts.in(Phase.RUNNING))) + " within the ATOLL_OPERATION_TIMEOUT of "
                    + Timeouts.seconds(timeouts.operationMillis());
            if (returned.stream().anyMatch(strict.members()::contains)) {
                giveUp(message);
            } else {
                // The others have rejoined without them, and may have much left to do.
                returned.forEach(each -> dismiss(each, message));
            }
        }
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
