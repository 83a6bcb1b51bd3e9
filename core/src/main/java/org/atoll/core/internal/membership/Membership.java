package org.atoll.core.internal.membership;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.atoll.core.internal.membership.Snapshot.Phase;
import org.atoll.core.internal.protocol.MemberSummary;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.shards.ChecksumTable;
import org.atoll.core.internal.shards.ShardPlacement;
import org.atoll.core.internal.view.TaskIds;
import org.jspecify.annotations.Nullable;

/**
 * The part of membership that holds under any driver: attempts live and die, and their groups follow. A subclass
 * decides when groups form, what follows a failure, and when the job is over. One thread at a time may call it.
 */
public abstract sealed class Membership permits ManagedMembership, OwnDriverMembership {
    final Timeouts timeouts;
    final Outbox outbox = new Outbox();
    final DriverClock clock;
    final AttemptTable attempts = new AttemptTable();
    final Map<String, NamedViews> named = new LinkedHashMap<>();
    final StrictViews strict;
    final ShardTable shards;
    final GracePeriods gracePeriods;
    final Admissions admissions;
    final AtUpdate atUpdate;
    final BetweenSteps betweenSteps;
    JoinPolicy policy = new JoinPolicy.AtStart(false);

    private final Set<String> roots = new HashSet<>(Set.of(TaskIds.MASTER));
    private final LinkFailureDetector links;
    private final StallDetector stalls;
    private final ChecksumTable checksums = new ChecksumTable();
    private List<Attempt> members = List.of();
    private int generation;
    private @Nullable ViewFailure viewFailure;
    private boolean finished;

    /** Whether an event has been applied, and {@link #settle} has not run since. */
    private boolean unsettled;
    /** The outcome of a finished job, while it waits for stopped attempts to end. */
    private @Nullable Outcome unannounced;

    Membership(Timeouts timeouts, List<ShardPlacement> placements) {
        this.timeouts = timeouts;
        clock = new DriverClock(timeouts.periodMillis());
        strict = new StrictViews(outbox, clock);
        shards = new ShardTable(outbox, placements);
        admissions = new Admissions(attempts, named, strict, shards, this::isLeaving, this::enter, this::dismiss);
        atUpdate = new AtUpdate(admissions, strict, outbox, new ArrayDeque<>());
        betweenSteps = new BetweenSteps(admissions, strict, outbox);
        links = new LinkFailureDetector(clock, timeouts);
        gracePeriods = new GracePeriods(timeouts.graceMillis());
        stalls = new StallDetector(clock, attempts, strict, timeouts);
    }

    /**
     * Returns what is to be done about an event. The time is in milliseconds, and never goes back.
     *
     * @param more whether another event follows at once. To settle takes a look at every task, so a run of the events
     *     that every task causes is settled once, at its end; otherwise a recovery would be quadratic
     */
    public final List<Command> handle(Event event, long now, boolean more) {
        if (event instanceof Event.Tick && !finished && isSuspended(now)) {
            // The clock takes the gap between two events for a pause, which no limit counts.
            return List.of();
        }
        clock.advanceTo(now);
        boolean routine = isRoutine(event);
        if (!routine) {
            conclude();
        }
        if (event instanceof Event.Message message) {
            receive(message.from(), message.message());
        } else {
            if (!finished) {
                dispatch(event);
                unsettled = true;
            }
            gracePeriods.update(event, now);
        }
        if (!(routine && more)) {
            conclude();
        }
        announceEnd();
        return outbox.drain();
    }

    /** No failure, and no request whose answer depends on what came just before it. */
    private static boolean isRoutine(Event event) {
        return event instanceof Event.Allocated
                || (event instanceof Event.Message sent
                        && (sent.message() instanceof ToDriver.Heartbeat
                                || sent.message() instanceof ToDriver.Hello
                                || sent.message() instanceof ToDriver.Ready
                                || sent.message() instanceof ToDriver.UsesElastic
                                || sent.message() instanceof ToDriver.Rejoin
                                || sent.message() instanceof ToDriver.AskShards
                                || sent.message() instanceof ToDriver.CheckBlock
                                || sent.message() instanceof ToDriver.Loaded
                                || sent.message() instanceof ToDriver.Returned));
    }

    /** Takes the events that concern evaluators or an application's own driver, and ticks. */
    abstract void apply(Event event);

    /** Returns the attempt that a hello comes from, or null to turn it away. */
    abstract @Nullable Attempt recognise(AttemptId id);

    /** Returns whether all the tasks seem to have been suspended, while the driver runs on. */
    boolean isSuspended(long now) {
        return false;
    }

    /** Returns whether the attempt is to leave at the next admission. */
    boolean isLeaving(Attempt attempt) {
        return false;
    }

    /**
     * Draws the consequences of an attempt's failure, once it has left its groups.
     *
     * @param fault null for a death, whose evaluator cannot be trusted with another attempt
     */
    abstract void failed(Attempt attempt, ToDriver.@Nullable Fault fault);

    /** Fails the job, because an attempt's program did not catch the end of its view. */
    void cannotRejoin(Attempt attempt, String reason) {
        fail(attempt, ToDriver.Fault.FATAL, reason);
    }

    /** Fails the job, because it cannot start again from the top as a member has asked. */
    void startAgain(Attempt attempt, ToDriver.StartAgain request) {
        fail(attempt, ToDriver.Fault.FATAL, request.reason());
    }

    /** Hears that a task which was given notice has saved a checkpoint. */
    void saved() {}

    /** Returns what a task that still runs is told of the job's end. */
    String endReason(Outcome outcome) {
        return "the job has ended";
    }

    /** Takes every step that the state now allows. It runs after each event that may have changed who is where. */
    abstract void settle();

    private void dispatch(Event event) {
        if (event instanceof Event.Disconnected disconnected) {
            Attempt attempt = attempts.live(disconnected.attempt());
            if (attempt != null) {
                fail(attempt, null, "");
            }
        } else if (event instanceof Event.Halt halt) {
            finish(halt.outcome());
        } else {
            if (event instanceof Event.Tick) {
                tick();
            }
            apply(event);
        }
    }

    private void receive(AttemptId from, ToDriver message) {
        Attempt attempt = finished ? null : message instanceof ToDriver.Hello ? recognise(from) : attempts.live(from);
        if (attempt == null) {
            if (message instanceof ToDriver.Hello) {
                outbox.add(new Command.Send(from, new ToTask.Stop("This attempt is no longer wanted", false)));
            } else if (message instanceof ToDriver.Output output && gracePeriods.includes(from)) {
                outbox.emit(new Notification.Reported(clock.now(), from.task(), output));
            }
            return;
        }
        attempt.lastHeardTime = clock.now();
        if (!note(attempt, message)) {
            act(attempt, message);
            unsettled = true;
        }
    }

    /** Handles the messages that change nobody's place, which include all the frequent ones. */
    private boolean note(Attempt attempt, ToDriver message) {
        if (message instanceof ToDriver.Heartbeat heartbeat) {
            // The report that came with the result has the final progress.
            attempt.report = attempt.phase == Phase.RETURNED ? attempt.report : heartbeat.report();
        } else if (message instanceof ToDriver.Relayed relayed) {
            outbox.emit(new Notification.Reported(clock.now(), attempt.task(), relayed));
        } else if (message instanceof ToDriver.Loaded loaded) {
            shards.loaded(loaded.shard(), loaded.heapBytes());
        } else if (message instanceof ToDriver.CheckBlock check) {
            outbox.send(attempt, new ToTask.BlockChecked(checksums.accept(check.block())));
        } else if (message instanceof ToDriver.AskShards ask) {
            outbox.send(attempt, new ToTask.ShardDescriptions(shards.describe(ask.first(), ask.most())));
        } else if (message instanceof ToDriver.Capacity capacity) {
            attempt.capacityBytes = capacity.heapBytes();
        } else if (message instanceof ToDriver.AskMembers) {
            outbox.send(attempt, new ToTask.Members(memberSummaries()));
        } else if (message instanceof ToDriver.Unreachable report) {
            linkFailure(attempt, report.group(), report.view(), report.peer(), report.cause())
                    .ifPresent(links::suspect);
        } else if (message instanceof ToDriver.LinkReset reset) {
            linkFailure(attempt, reset.group(), reset.view(), reset.peer(), reset.cause())
                    .filter(links::tolerates)
                    .ifPresent(this::renewViews);
        } else {
            return false;
        }
        return true;
    }

    private void act(Attempt attempt, ToDriver message) {
        if (message instanceof ToDriver.Hello hello) {
            attempt.hello = hello;
            attempt.capacityBytes = hello.capacityBytes();
            attempt.phase = Phase.JOINING;
            outbox.emit(new Notification.TaskRunning(
                    clock.now(), attempt.task(), attempt.id.number(), hello.pid(), attempt.host()));
        } else if (message instanceof ToDriver.Ready ready) {
            attempt.firstCallTimes.putIfAbsent(ready.group(), clock.now());
            settleOn(atUpdate, attempt);
        } else if (message instanceof ToDriver.Update update) {
            atUpdate.pending().add(new AtUpdate.Call(attempt, update));
            settleOn(atUpdate, attempt);
        } else if (message instanceof ToDriver.UsesElastic) {
            settleOn(betweenSteps, attempt);
        } else if (message instanceof ToDriver.StartAgain request) {
            startAgain(attempt, request);
        } else if (message instanceof ToDriver.Saved) {
            saved();
        } else if (message instanceof ToDriver.Terminating) {
            attempt.terminating = true;
        } else if (message instanceof ToDriver.Unconfirmed) {
            attempt.unconfirmed = true;
        } else if (message instanceof ToDriver.Rejoin rejoin) {
            // Elastic's members agree on when to leave a view, so no call of theirs has to be cut short.
            if (strict.ask(attempt, rejoin.after()) && !usesElastic()) {
                strict.end(attempt.task() + (strict.members().contains(attempt) ? " called rejoin()" : " is joining"));
            }
            policy = policy instanceof JoinPolicy.AtStart ? new JoinPolicy.AtRejoin(admissions) : policy;
        } else if (message instanceof ToDriver.Returned returned) {
            attempt.phase = Phase.RETURNED;
            attempt.endTime = clock.now();
            Integer bytes = returned.resultBytes();
            attempt.result = bytes == null ? null : new Outcome.Result(attempt.id, bytes);
            attempt.report = returned.report();
        } else if (message instanceof ToDriver.Failed failure && failure.fault() == ToDriver.Fault.VIEW_CHANGED) {
            cannotRejoin(attempt, failure.reason());
        } else if (message instanceof ToDriver.Failed failure) {
            fail(attempt, failure.fault(), failure.reason());
        }
    }

    /** Takes a policy that the job can never leave. */
    private void settleOn(JoinPolicy next, Attempt caller) {
        if (policy != next && (policy instanceof AtUpdate || usesElastic())) {
            String reason = "a job cannot use both Elastic and named operators, whose calls no step can take back";
            fail(caller, ToDriver.Fault.FATAL, reason);
        }
        policy = next;
    }

    private void tick() {
        for (Attempt attempt :
                attempts.where(each -> each.live && !timeouts.debugged().contains(each.task()))) {
            boolean starting = attempt.is(Phase.STARTING);
            long limit = starting ? timeouts.startMillis() : timeouts.heartbeatMillis();
            if (attempt.live && clock.millisSince(attempt.lastHeardTime) > limit) {
                String silence = starting ? "it did not start within " : "it sent no heartbeat for ";
                fail(attempt, null, silence + Timeouts.seconds(limit));
            }
        }
        links.check(this::isRoot).ifPresent(eviction -> fail(eviction.attempt(), null, eviction.reason()));
        // While members wait for newcomers, their own limits apply instead.
        if (!finished && !awaitsNewcomers()) {
            stalls.overdueNewcomer(groups()).ifPresent(this::notAdmitted);
        }
        stalls.check(this::isRoot).ifPresent(finding -> {
            if (finding instanceof StallDetector.RootLost lost) {
                lost.root().phase = Phase.FAILED;
                lost.root().reason = "it died after it had returned, before all members had what it sent";
                restartAll(lost.root().task() + " died");
                failed(lost.root(), null);
            } else if (finding instanceof StallDetector.Fatal fatal) {
                finish(Outcome.of(Outcome.Kind.FAILED, fatal.message()));
            }
        });
    }

    /** The job can do without a newcomer, so only the wait of one of its members makes it fail. */
    private void notAdmitted(StallDetector.NotAdmitted wait) {
        Attempt attempt = wait.attempt();
        if (attempt.isMember()) {
            finish(Outcome.of(Outcome.Kind.FAILED, attempt.task() + " has " + wait.reason()));
        } else {
            String warning = "The job goes on without " + attempt.task() + ", which has " + wait.reason();
            outbox.emit(new Notification.Reported(clock.now(), attempt.task(), new ToDriver.Warning(warning)));
            dismiss(attempt, "it " + wait.reason());
            attempt.postponed = true;
        }
    }

    private void conclude() {
        if (unsettled && !finished) {
            unsettled = false;
            settle();
            publishMembers();
        }
    }

    /** Tells the user who the members are, if that has changed. */
    final void publishMembers() {
        List<Attempt> current = attempts.where(Attempt::isMember);
        if (!finished && !current.equals(members)) {
            members = current;
            if (!current.isEmpty()) {
                outbox.emit(new Notification.MembersChanged(clock.now(), ++generation, Attempt.tasks(current)));
            }
        }
    }

    /**
     * Takes a failed attempt out of the job.
     *
     * @param fault null for a death
     * @param reason empty for a death whose cause the runtime has yet to tell
     */
    final void fail(Attempt attempt, ToDriver.@Nullable Fault fault, String reason) {
        String notice = attempt.task() + (reason.isEmpty() ? " died" : " failed (" + reason + ")");
        if (fault == ToDriver.Fault.FATAL || fault == ToDriver.Fault.BAD_INPUT) {
            end(attempt, Phase.FAILED, fault == ToDriver.Fault.BAD_INPUT ? Snapshot.BAD_INPUT + reason : reason);
            outbox.emit(new Notification.TaskFailed(clock.now(), attempt.task(), attempt.id.number(), attempt.reason));
            finish(
                    fault == ToDriver.Fault.FATAL
                            ? Outcome.of(Outcome.Kind.FAILED, attempt.task() + " failed: " + reason)
                            : Outcome.of(Outcome.Kind.BAD_INPUT, reason));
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
            failed(attempt, fault);
        }
    }

    /** Ends an attempt through no fault of its own. */
    final void dismiss(Attempt attempt, String reason) {
        end(attempt, attempt.phase == Phase.RETURNED ? Phase.RETURNED : Phase.STOPPED, reason, false);
        leaveGroups(attempt, attempt.task() + " left: " + reason);
    }

    /** Stops every attempt that has begun, so that all start again from nothing. */
    void restartAll(String cause) {
        groups().forEach(GroupViews::clear);
        for (Attempt attempt : attempts.where(each -> each.started && (each.live || each.phase == Phase.RETURNED))) {
            end(attempt, Phase.STOPPED, "started again, because " + cause);
        }
    }

    /** Returns whether no survivor can make up for the attempt. */
    boolean isRoot(Attempt attempt) {
        return roots.contains(attempt.task());
    }

    final void declare(GroupPlan plan, Predicate<String> belongs) {
        named.computeIfAbsent(plan.spec().name(), name -> new NamedViews(plan, belongs, outbox));
        policy = policy instanceof JoinPolicy.AtStart ? new JoinPolicy.AtStart(true) : policy;
        roots.addAll(plan.spec().roots());
    }

    final void start(Attempt attempt) {
        attempt.started = true;
        outbox.send(attempt, new ToTask.Start());
    }

    /** Makes a newcomer a member of the job. */
    void enter(Attempt newcomer) {
        newcomer.phase = Phase.RUNNING;
        strict.include(newcomer);
    }

    void finish(Outcome outcome) {
        if (finished) {
            return;
        }
        finished = true;
        Map<String, Outcome.@Nullable Result> results = new LinkedHashMap<>();
        attempts.where(each -> each.phase == Phase.RETURNED).forEach(each -> results.put(each.task(), each.result));
        for (Attempt attempt : attempts.where(each -> each.live)) {
            boolean returned = attempt.phase == Phase.RETURNED;
            end(attempt, returned ? Phase.RETURNED : Phase.STOPPED, returned ? "" : endReason(outcome), false);
        }
        unannounced = new Outcome(outcome.kind(), outcome.message(), results);
    }

    private void announceEnd() {
        Outcome outcome = unannounced;
        if (outcome == null || !gracePeriods.isEmpty()) {
            return;
        }
        unannounced = null;
        outbox.emit(new Notification.JobFinished(clock.now(), outcome.kind()));
        outbox.add(new Command.Finish(outcome));
    }

    final boolean usesElastic() {
        return policy instanceof BetweenSteps;
    }

    /** Returns whether a member waits at a point where newcomers can join. */
    final boolean awaitsNewcomers() {
        return !atUpdate.pending().isEmpty() || strict.memberAskedMillis() >= 0;
    }

    /** Returns the failure that ended the strict group's latest view, if one did. */
    final @Nullable ViewFailure viewFailure() {
        return viewFailure != null && viewFailure.view() == strict.view().number() ? viewFailure : null;
    }

    final boolean isFinished() {
        return finished;
    }

    final int generation() {
        return generation;
    }

    final List<MemberSummary> memberSummaries() {
        return members.stream()
                .map(each -> new MemberSummary(
                        each.task(), each.id.number(), each.member().address().toString(), each.shards))
                .toList();
    }

    final void end(Attempt attempt, Phase phase, String reason) {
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
        atUpdate.pending().removeIf(call -> call.caller().equals(attempt));
    }

    private void leaveGroups(Attempt attempt, String notice) {
        groups().forEach(group -> group.remove(attempt, notice));
    }

    /** Nobody would be left to admit the replacement, or to tell it where the program stands. */
    private boolean isLastOfAGroup(Attempt attempt) {
        return named.values().stream().anyMatch(group -> group.members().equals(Set.of(attempt)));
    }

    private List<GroupViews> groups() {
        return Stream.<GroupViews>concat(named.values().stream(), Stream.of(strict))
                .toList();
    }

    /** Returns nothing for a report that a later view has outdated, such as the second of a link's two ends. */
    private Optional<LinkFailureDetector.Failure> linkFailure(
            Attempt reporter, String group, int view, String peer, String cause) {
        GroupViews views = named.containsKey(group) ? named.get(group) : strict;
        return Optional.ofNullable(attempts.latest(peer))
                .map(other -> new LinkFailureDetector.Failure(reporter, other, views, view, cause, clock.now()))
                .filter(LinkFailureDetector.Failure::isCurrent);
    }

    /** One connection carries all the groups of its two ends. */
    private void renewViews(LinkFailureDetector.Failure reset) {
        String reason = "the connection from " + reset.reporter().task() + " to "
                + reset.peer().task() + " was reset (" + reset.cause() + ")";
        groups().forEach(group -> group.renew(reset.reporter(), reset.peer(), reason));
    }
}
