package org.atoll.core.internal.membership;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.atoll.core.internal.membership.Snapshot.Phase;
import org.atoll.core.internal.protocol.MemberSummary;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.shards.ShardPlacement;
import org.atoll.core.internal.view.TaskIds;
import org.jspecify.annotations.Nullable;

/** A job's attempts and their groups, under any driver. Attempts enter and end here, and the groups follow. */
final class Roster {
    /** Draws the consequences of what happens to the attempts. */
    interface Listener {
        /**
         * Hears of an attempt's failure, once it has left its groups.
         *
         * @param fault null for a death, whose evaluator cannot be trusted with another attempt
         */
        default void failed(Attempt attempt, ToDriver.@Nullable Fault fault) {}

        /** Hears that every attempt has been stopped, to start again. */
        default void restarted() {}

        /** Hears that the job ends, and returns the outcome that the user is to see. */
        default Outcome finishing(Outcome outcome) {
            return outcome;
        }

        /** Returns whether a task that still runs is told why the job has ended, because no client tells its user. */
        default boolean tellsTasksWhy() {
            return false;
        }
    }

    private final Outbox outbox = new Outbox();
    private final AttemptTable attempts = new AttemptTable();
    private final Map<String, NamedViews> named = new LinkedHashMap<>();
    private final Set<String> roots = new HashSet<>(Set.of(TaskIds.MASTER));
    private final Timeouts timeouts;
    private final boolean isGang;
    private final DriverClock clock;
    private final StrictViews strict;
    private final ShardTable shards;
    private final GracePeriods gracePeriods;
    private final Admissions admissions;
    private final AtUpdate atUpdate;
    private final BetweenSteps betweenSteps;
    private final Predicate<String> wanted;
    private final Predicate<Attempt> inStrictGroup;

    private Listener listener = new Listener() {};
    private JoinPolicy policy = new JoinPolicy.AtStart(false);
    private List<Attempt> members = List.of();
    private int generation;
    private @Nullable ViewFailure viewFailure;
    private boolean finished;

    /** The outcome of a finished job, while it waits for stopped attempts to end. */
    private @Nullable Outcome unannounced;

    /**
     * Begins with no attempts.
     *
     * @param wanted whether the job is to go on with a task
     * @param inStrictGroup whether a member of the job is one of its {@code Group} too
     */
    Roster(
            Timeouts timeouts,
            List<ShardPlacement> placements,
            boolean isGang,
            Predicate<String> wanted,
            Predicate<Attempt> inStrictGroup) {
        this.timeouts = timeouts;
        this.isGang = isGang;
        this.wanted = wanted;
        this.inStrictGroup = inStrictGroup;
        clock = new DriverClock(timeouts.periodMillis());
        strict = new StrictViews(outbox, clock);
        shards = new ShardTable(outbox, placements);
        admissions = new Admissions(attempts, named, strict, shards, this::isLeaving, this::enter, this::dismiss);
        atUpdate = new AtUpdate(admissions, strict, outbox, new ArrayDeque<>());
        betweenSteps = new BetweenSteps(admissions, strict, outbox);
        gracePeriods = new GracePeriods(timeouts.graceMillis());
    }

    void reportTo(Listener supervisor) {
        listener = supervisor;
    }

    Timeouts timeouts() {
        return timeouts;
    }

    DriverClock clock() {
        return clock;
    }

    Outbox outbox() {
        return outbox;
    }

    AttemptTable attempts() {
        return attempts;
    }

    StrictViews strict() {
        return strict;
    }

    ShardTable shards() {
        return shards;
    }

    GracePeriods gracePeriods() {
        return gracePeriods;
    }

    Admissions admissions() {
        return admissions;
    }

    AtUpdate atUpdate() {
        return atUpdate;
    }

    BetweenSteps betweenSteps() {
        return betweenSteps;
    }

    JoinPolicy policy() {
        return policy;
    }

    Collection<NamedViews> namedGroups() {
        return Collections.unmodifiableCollection(named.values());
    }

    GroupViews group(String name) {
        return named.containsKey(name) ? named.get(name) : strict;
    }

    List<GroupViews> groups() {
        return Stream.<GroupViews>concat(named.values().stream(), Stream.of(strict))
                .toList();
    }

    void declare(GroupPlan plan, Predicate<String> belongs) {
        named.computeIfAbsent(plan.spec().name(), name -> new NamedViews(plan, belongs, outbox));
        policy = policy instanceof JoinPolicy.AtStart ? new JoinPolicy.AtStart(true) : policy;
        roots.addAll(plan.spec().roots());
    }

    /** Takes a policy that the job can never leave. */
    void settleOn(JoinPolicy next, Attempt caller) {
        if (policy != next && (policy instanceof AtUpdate || usesElastic())) {
            String reason = "a job cannot use both Elastic and named operators, whose calls no step can take back";
            fail(caller, ToDriver.Fault.FATAL, reason);
        }
        policy = next;
    }

    /** Takes a request for the next view of the strict group. */
    void rejoin(Attempt attempt, int after) {
        // Elastic's members agree on when to leave a view, so no call of theirs has to be cut short.
        if (strict.ask(attempt, after) && !usesElastic()) {
            strict.end(attempt.task() + (strict.members().contains(attempt) ? " called rejoin()" : " is joining"));
        }
        policy = policy instanceof JoinPolicy.AtStart ? new JoinPolicy.AtRejoin(admissions) : policy;
    }

    void start(Attempt attempt) {
        attempt.started = true;
        outbox.send(attempt, new ToTask.Start());
    }

    /** Makes a newcomer a member of the job. */
    void enter(Attempt newcomer) {
        newcomer.phase = Phase.RUNNING;
        if (inStrictGroup.test(newcomer)) {
            strict.include(newcomer);
        }
    }

    /**
     * Takes a failed attempt out of the job.
     *
     * @param fault null for a death
     * @param reason empty for a death whose cause the runtime has yet to tell
     */
    void fail(Attempt attempt, ToDriver.@Nullable Fault fault, String reason) {
        String notice = attempt.task() + (reason.isEmpty() ? " died" : " failed (" + reason + ")");
        if (fault == ToDriver.Fault.FATAL || fault == ToDriver.Fault.BAD_INPUT) {
            boolean badInput = fault == ToDriver.Fault.BAD_INPUT;
            // The outcome quotes bad input, and a status that shows both need not do so twice.
            end(attempt, Phase.FAILED, badInput ? "bad input" : reason);
            String told = badInput ? "bad input: " + reason : reason;
            outbox.emit(new Notification.TaskFailed(clock.now(), attempt.task(), attempt.id.number(), told, badInput));
            finish(
                    badInput
                            ? Outcome.of(Outcome.Kind.BAD_INPUT, reason)
                            : Outcome.of(Outcome.Kind.FAILED, attempt.task() + " failed: " + reason));
        } else if (attempt.phase == Phase.RETURNED) {
            // Its result stands. If anyone still needs its log, the stall detector finds that.
            end(attempt, Phase.RETURNED, reason);
            leaveGroups(attempt, notice);
        } else {
            boolean restart = attempt.isMember() && (isRoot(attempt) || isLastOfAGroup(attempt));
            end(attempt, Phase.FAILED, reason);
            if (restart) {
                restartAll(notice);
            } else {
                int number = strict.view().number();
                boolean wasOpen = strict.isOpen();
                leaveGroups(attempt, notice);
                if (wasOpen && !strict.isOpen()) {
                    viewFailure = new ViewFailure(attempt, fault == ToDriver.Fault.ERROR, number);
                }
            }
            listener.failed(attempt, fault);
        }
    }

    /** Ends an attempt through no fault of its own. */
    void dismiss(Attempt attempt, String reason) {
        end(attempt, attempt.phase == Phase.RETURNED ? Phase.RETURNED : Phase.STOPPED, reason, false);
        leaveGroups(attempt, attempt.task() + " left: " + reason);
    }

    /** Starts the job again for a root that has died after its return, and whose log a member still needs. */
    void loseReturnedRoot(Attempt root) {
        root.phase = Phase.FAILED;
        root.reason = "it died after it had returned, before all members had what it sent";
        restartAll(root.task() + " died");
        listener.failed(root, null);
    }

    /** Stops every attempt that has begun, so that all start again from nothing. */
    void restartAll(String cause) {
        groups().forEach(GroupViews::clear);
        for (Attempt attempt : attempts.where(each -> each.started && (each.live || each.phase == Phase.RETURNED))) {
            end(attempt, Phase.STOPPED, "started again, because " + cause);
        }
        betweenSteps.restarted();
        listener.restarted();
    }

    void finish(Outcome proposed) {
        if (finished) {
            return;
        }
        Outcome outcome = listener.finishing(proposed);
        finished = true;
        String reason =
                listener.tellsTasksWhy() && !outcome.message().isEmpty() ? outcome.message() : "the job has ended";
        Map<String, Outcome.@Nullable Result> results = new LinkedHashMap<>();
        attempts.where(each -> each.phase == Phase.RETURNED).forEach(each -> results.put(each.task(), each.result));
        for (Attempt attempt : attempts.where(each -> each.live)) {
            boolean returned = attempt.phase == Phase.RETURNED;
            end(attempt, returned ? Phase.RETURNED : Phase.STOPPED, returned ? "" : reason, false);
        }
        unannounced = new Outcome(outcome.kind(), outcome.message(), results);
    }

    void giveUp(String message) {
        finish(Outcome.of(Outcome.Kind.FAILED, message));
    }

    void announceEnd() {
        Outcome outcome = unannounced;
        if (outcome == null || !gracePeriods.isEmpty()) {
            return;
        }
        unannounced = null;
        outbox.emit(new Notification.JobFinished(clock.now(), outcome.kind()));
        outbox.add(new Command.Finish(outcome));
    }

    /** Tells the user who the members are, if that has changed. */
    void publishMembers() {
        List<Attempt> current = attempts.where(Attempt::isMember);
        if (!finished && !current.equals(members)) {
            members = current;
            if (!current.isEmpty()) {
                outbox.emit(new Notification.MembersChanged(clock.now(), ++generation, Attempt.tasks(current)));
            }
        }
    }

    void warn(Attempt about, String warning) {
        outbox.emit(new Notification.Reported(clock.now(), about.task(), new ToDriver.Warning(warning)));
    }

    /** Returns whether no survivor can make up for the attempt. */
    boolean isRoot(Attempt attempt) {
        return isGang || (!usesElastic() && roots.contains(attempt.task()));
    }

    boolean usesElastic() {
        return policy instanceof BetweenSteps;
    }

    /** Returns whether a member waits at a point where newcomers can join. */
    boolean awaitsNewcomers() {
        return !atUpdate.pending().isEmpty() || strict.memberAskedMillis() >= 0;
    }

    /** Returns the failure that ended the strict group's latest view, if one did. */
    @Nullable
    ViewFailure viewFailure() {
        return viewFailure != null && viewFailure.view() == strict.view().number() ? viewFailure : null;
    }

    boolean isFinished() {
        return finished;
    }

    int generation() {
        return generation;
    }

    List<MemberSummary> memberSummaries() {
        return members.stream()
                .map(each -> new MemberSummary(
                        each.task(), each.id.number(), each.member().address().toString(), each.shards))
                .toList();
    }

    void end(Attempt attempt, Phase phase, String reason) {
        end(attempt, phase, reason, true);
    }

    private void end(Attempt attempt, Phase phase, String reason, boolean failed) {
        if (attempt.live && attempt.hello != null) {
            outbox.send(attempt, new ToTask.Stop(reason.isEmpty() ? "The task has ended" : reason, failed));
            if (attempt.phase == Phase.RUNNING) {
                gracePeriods.begin(attempt.id, clock.now());
            }
        }
        attempt.live = false;
        attempt.phase = phase;
        attempt.reason = reason;
        attempt.endTime = clock.now();
        for (AtUpdate.Call call : List.copyOf(atUpdate.pending())) {
            if (call.caller().equals(attempt)) {
                atUpdate.pending().remove(call);
            }
        }
    }

    private void leaveGroups(Attempt attempt, String notice) {
        for (GroupViews group : groups()) {
            group.remove(attempt, notice);
        }
    }

    /** Nobody would be left to admit the replacement, or to tell it where the program stands. */
    private boolean isLastOfAGroup(Attempt attempt) {
        for (NamedViews group : named.values()) {
            if (group.members().equals(Set.of(attempt))) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether the attempt is to leave at the next admission. */
    private boolean isLeaving(Attempt attempt) {
        return !attempt.is(Phase.RETURNED) && policy.isLeaving(attempt, wanted.test(attempt.task()), isRoot(attempt));
    }
}
