package org.atoll.core.internal.membership;

import java.util.List;
import java.util.Optional;
import org.atoll.core.internal.membership.Snapshot.Phase;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.shards.ChecksumTable;

/** Passes each event to whoever decides on it, and watches the attempts for silence, broken links and stalls. */
final class EventRouter implements Membership {
    private final Roster roster;
    private final Supervisor supervisor;
    private final Timeouts timeouts;
    private final DriverClock clock;
    private final Outbox outbox;
    private final AttemptTable attempts;
    private final LinkFailureDetector links;
    private final StallDetector stalls;
    private final ChecksumTable checksums;

    /** Whether an event has been applied, and {@link Supervisor#settle} has not run since. */
    private boolean unsettled;

    EventRouter(Roster roster, Supervisor supervisor, ChecksumTable checksums) {
        this.checksums = checksums;
        this.roster = roster;
        this.supervisor = supervisor;
        timeouts = roster.timeouts();
        clock = roster.clock();
        outbox = roster.outbox();
        attempts = roster.attempts();
        links = new LinkFailureDetector(clock, timeouts);
        stalls = new StallDetector(clock, attempts, roster.strict(), timeouts);
        roster.reportTo(supervisor);
    }

    @Override
    public List<Command> handle(Event event, long now, boolean more) {
        if (event instanceof Event.Tick && !roster.isFinished() && supervisor.isSuspended(now)) {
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
            if (!roster.isFinished()) {
                dispatch(event);
                unsettled = true;
            }
            roster.gracePeriods().update(event, now);
        }
        if (!(routine && more)) {
            conclude();
        }
        roster.announceEnd();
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

    private void dispatch(Event event) {
        if (event instanceof Event.Disconnected disconnected) {
            Attempt attempt = attempts.live(disconnected.attempt());
            if (attempt != null) {
                roster.fail(attempt, null, "");
            }
        } else if (event instanceof Event.Halt halt) {
            roster.finish(halt.outcome());
        } else {
            if (event instanceof Event.Tick) {
                tick();
            }
            supervisor.apply(event);
        }
    }

    private void receive(AttemptId from, ToDriver message) {
        Attempt attempt = roster.isFinished()
                ? null
                : message instanceof ToDriver.Hello ? supervisor.recognise(from) : attempts.live(from);
        if (attempt == null) {
            if (message instanceof ToDriver.Hello) {
                outbox.add(new Command.Send(from, new ToTask.Stop("This attempt is no longer wanted", false)));
            } else if (message instanceof ToDriver.Output output
                    && roster.gracePeriods().includes(from)) {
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
            roster.shards().loaded(loaded.shard(), loaded.heapBytes());
        } else if (message instanceof ToDriver.CheckBlock check) {
            outbox.send(attempt, new ToTask.BlockChecked(checksums.accept(check.block())));
        } else if (message instanceof ToDriver.AskShards ask) {
            outbox.send(attempt, new ToTask.ShardDescriptions(roster.shards().describe(ask.first(), ask.most())));
        } else if (message instanceof ToDriver.Capacity capacity) {
            attempt.capacityBytes = capacity.heapBytes();
        } else if (message instanceof ToDriver.AskMembers) {
            outbox.send(attempt, new ToTask.Members(roster.memberSummaries()));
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
            roster.settleOn(roster.atUpdate(), attempt);
        } else if (message instanceof ToDriver.Update update) {
            roster.atUpdate().pending().add(new AtUpdate.Call(attempt, update));
            roster.settleOn(roster.atUpdate(), attempt);
        } else if (message instanceof ToDriver.UsesElastic) {
            roster.settleOn(roster.betweenSteps(), attempt);
        } else if (message instanceof ToDriver.StartAgain request) {
            supervisor.startAgain(attempt, request);
        } else if (message instanceof ToDriver.Saved) {
            supervisor.saved();
        } else if (message instanceof ToDriver.Terminating) {
            attempt.terminating = true;
        } else if (message instanceof ToDriver.Unconfirmed) {
            attempt.unconfirmed = true;
        } else if (message instanceof ToDriver.Rejoin rejoin) {
            roster.rejoin(attempt, rejoin.after());
        } else if (message instanceof ToDriver.Returned returned) {
            attempt.phase = Phase.RETURNED;
            attempt.endTime = clock.now();
            Integer bytes = returned.resultBytes();
            attempt.result = bytes == null ? null : new Outcome.Result(attempt.id, bytes);
            attempt.report = returned.report();
        } else if (message instanceof ToDriver.Failed failure && failure.fault() == ToDriver.Fault.VIEW_CHANGED) {
            supervisor.cannotRejoin(attempt, failure.reason());
        } else if (message instanceof ToDriver.Failed failure) {
            roster.fail(attempt, failure.fault(), failure.reason());
        }
    }

    private void tick() {
        for (Attempt attempt :
                attempts.where(each -> each.live && !timeouts.debugged().contains(each.task()))) {
            boolean starting = attempt.is(Phase.STARTING);
            long limit = starting ? timeouts.startMillis() : timeouts.heartbeatMillis();
            if (attempt.live && clock.millisSince(attempt.lastHeardTime) > limit) {
                String silence = starting ? "it did not start within " : "it sent no heartbeat for ";
                roster.fail(attempt, null, silence + Timeouts.seconds(limit));
            }
        }
        links.check(roster::isRoot).ifPresent(eviction -> roster.fail(eviction.attempt(), null, eviction.reason()));
        // While members wait for newcomers, their own limits apply instead.
        if (!roster.isFinished() && !roster.awaitsNewcomers()) {
            stalls.overdueNewcomer(roster.groups()).ifPresent(this::notAdmitted);
        }
        stalls.check(roster::isRoot).ifPresent(finding -> {
            if (finding instanceof StallDetector.RootLost lost) {
                roster.loseReturnedRoot(lost.root());
            } else if (finding instanceof StallDetector.Fatal fatal) {
                roster.giveUp(fatal.message());
            }
        });
    }

    /** The job can do without a newcomer, so only the wait of one of its members makes it fail. */
    private void notAdmitted(StallDetector.NotAdmitted wait) {
        Attempt attempt = wait.attempt();
        if (attempt.isMember()) {
            roster.giveUp(attempt.task() + " has " + wait.reason());
        } else {
            String warning = "The job goes on without " + attempt.task() + ", which has " + wait.reason();
            roster.warn(attempt, warning);
            roster.dismiss(attempt, "it " + wait.reason());
            attempt.postponed = true;
        }
    }

    private void conclude() {
        if (unsettled && !roster.isFinished()) {
            unsettled = false;
            supervisor.settle();
            roster.publishMembers();
        }
    }

    /** Returns nothing for a report that a later view has outdated, such as the second of a link's two ends. */
    private Optional<LinkFailureDetector.Failure> linkFailure(
            Attempt reporter, String group, int view, String peer, String cause) {
        GroupViews views = roster.group(group);
        return Optional.ofNullable(attempts.latest(peer))
                .map(other -> new LinkFailureDetector.Failure(reporter, other, views, view, cause, clock.now()))
                .filter(LinkFailureDetector.Failure::isCurrent);
    }

    /** One connection carries all the groups of its two ends. */
    private void renewViews(LinkFailureDetector.Failure reset) {
        String reason = "the connection from " + reset.reporter().task() + " to "
                + reset.peer().task() + " was reset (" + reset.cause() + ")";
        roster.groups().forEach(group -> group.renew(reset.reporter(), reset.peer(), reason));
    }
}
