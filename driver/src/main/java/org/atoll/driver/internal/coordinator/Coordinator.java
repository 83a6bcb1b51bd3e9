package org.atoll.driver.internal.coordinator;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.atoll.core.internal.control.ControlLoop;
import org.atoll.core.internal.control.ResultStore;
import org.atoll.core.internal.membership.Command;
import org.atoll.core.internal.membership.Event;
import org.atoll.core.internal.membership.JobMode;
import org.atoll.core.internal.membership.ManagedMembership;
import org.atoll.core.internal.membership.MembershipConfig;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.membership.Snapshot;
import org.atoll.core.internal.membership.Timeouts;
import org.atoll.core.internal.net.Network;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.monitoring.status.JobControl;
import org.atoll.driver.internal.plan.JobPlan;
import org.atoll.driver.internal.plan.TaskConfigurations;
import org.atoll.driver.internal.reef.EvaluatorExit;
import org.atoll.driver.internal.runtime.JobRuntime;
import org.atoll.tasks.internal.agent.SaveBeforeKill;
import org.jspecify.annotations.Nullable;

/** Runs a job: one thread feeds events to the membership and carries out its commands. Safe for many threads. */
public final class Coordinator implements JobControl, Closeable {
    /** For an evaluator's shutdown hooks, and then for saving the files that they wrote. */
    private static final Duration EXIT_GRACE = EvaluatorExit.HOOK_LIMIT.plusSeconds(5);
    /** The user is waiting for a job that has failed or was killed, perhaps because an evaluator hangs. */
    private static final Duration HURRIED_EXIT_GRACE = Duration.ofSeconds(3);

    private final Timeouts timeouts;
    private final JobMode mode;
    private final long saveMillis;
    private final TaskConfigurations tasks;
    private final JobRuntime.Evaluators evaluators;
    private final Consumer<LoggedEvent> events;
    private final Consumer<Outcome> onFinished;
    private final ManagedMembership membership;
    private final ScaleCheck scaleCheck;
    private final ControlLoop loop;

    /**
     * Defines the groups and opens the control port.
     *
     * @param events hears of everything but {@code DriverRunning}, on any thread
     * @param onFinished runs last, once the evaluators have been released
     */
    public Coordinator(
            JobPlan plan,
            Network network,
            JobRuntime.Evaluators evaluators,
            ResultStore results,
            Consumer<LoggedEvent> events,
            Consumer<Outcome> onFinished)
            throws IOException {
        this.evaluators = evaluators;
        this.events = events;
        this.onFinished = onFinished;
        MembershipConfig config = plan.membership();
        mode = config.mode();
        timeouts = plan.timeouts();
        saveMillis = (long) (plan.get(SaveBeforeKill.class) * 1000);
        tasks = new TaskConfigurations(plan, config.groups());
        membership = new ManagedMembership(config, timeouts);
        scaleCheck = new ScaleCheck(plan, config);
        loop = new ControlLoop(membership, network, timeouts, results);
    }

    /** Starts the job's thread, which asks for evaluators. Returns this coordinator. */
    public Coordinator start() {
        loop.start(this::carryOut);
        return this;
    }

    /**
     * Reports an evaluator that was granted.
     *
     * @param log where a user finds its log
     */
    public void evaluatorAllocated(String evaluator, String host, String log) {
        loop.post(new Event.Allocated(evaluator, host, log, evaluators.areRevocable()));
    }

    /** Reports that the cluster has taken an evaluator away, or soon will. It comes before the evaluator's loss. */
    public void evaluatorRevoked(String evaluator) {
        loop.post(new Event.Revoked(evaluator));
    }

    /** Reports why the cluster grants no evaluator, for the status and the timeout's message. Empty takes it back. */
    public void heldUp(String reason) {
        loop.post(new Event.HeldUp(reason));
    }

    /** Reports that the cluster has suspended all the evaluators, or has resumed them. */
    public void suspended(boolean suspended) {
        loop.post(new Event.Suspended(suspended));
    }

    /** Returns how many of the evaluators that were requested are still needed. */
    public int missingEvaluators() {
        return loop.inspect(now -> membership.missingEvaluators());
    }

    /** Returns whether a task has missed several heartbeats, for which the cluster may know a reason. */
    public boolean hasSilentTask() {
        return loop.inspect(membership::hasSilentTask);
    }

    /** Tells the user something about the job as a whole. */
    public void warn(String message) {
        events.accept(new LoggedEvent.Warning(System.currentTimeMillis(), "driver", message));
    }

    /** Reports a dead evaluator. Repeats, and evaluators that were released, are ignored. */
    public void evaluatorLost(String evaluator, String reason) {
        evaluatorLost(new Event.Lost(evaluator, reason));
    }

    /** Does the same for a runtime that knows how the process ended. */
    public void evaluatorLost(Event.Lost lost) {
        loop.post(lost);
    }

    /**
     * Reports that an evaluator's task is over, and that it can take another.
     *
     * @param failure REEF's account of it, if it failed
     */
    public void taskEnded(String evaluator, @Nullable String failure) {
        loop.post(new Event.Vacated(evaluator, failure));
    }

    /**
     * Sets the number of slaves.
     *
     * @throws IllegalArgumentException with the reason, if the job cannot run on that many or cannot follow the change
     */
    @Override
    public void scale(int workers) {
        Optional<String> objection = loop.inspect(now -> membership.objectToScale(workers))
                .or(() -> evaluators.objectTo(mode.tasks(workers).size()))
                .or(() -> {
                    boolean hasUsedGroup = loop.inspect(now -> membership.hasUsedGroup());
                    return scaleCheck.objection(workers, snapshot(), hasUsedGroup);
                });
        if (objection.isPresent()) {
            throw new IllegalArgumentException(objection.get());
        }
        loop.post(new Event.Scale(workers));
    }

    /** Ends the job for a reason that the membership cannot see: a kill, or a fault of the runtime. */
    @Override
    public void stop(Outcome outcome) {
        boolean saves = outcome.kind() == Outcome.Kind.KILLED && saveMillis > 0;
        loop.post(saves ? new Event.SaveAndHalt(outcome, saveMillis) : new Event.Halt(outcome));
    }

    /** Returns how long the job may go on after {@link #stop}, for its tasks to end. */
    @Override
    public Duration grace() {
        return Duration.ofMillis(saveMillis + timeouts.graceMillis());
    }

    /** Returns the job's state; after its end, the last state. */
    @Override
    public Snapshot snapshot() {
        return loop.inspect(membership::snapshot);
    }

    @Override
    public void close() {
        loop.close();
    }

    private void carryOut(Command command) {
        if (command instanceof Command.Emit emit) {
            events.accept(LoggedEvent.of(emit.notification()));
        } else if (command instanceof Command.Allocate request) {
            evaluators.request(request.count());
        } else if (command instanceof Command.Launch launch) {
            evaluators.start(launch.evaluator(), launch.attempt().task(), tasks.of(launch.attempt(), loop.address()));
        } else if (command instanceof Command.Release release) {
            // One whose attempt has failed may hang, or hold a port that its replacement needs.
            Snapshot.AttemptState last = lastAttempts().get(release.evaluator());
            boolean orderly = last != null && hasRun(last) && last.phase() != Snapshot.Phase.FAILED;
            evaluators.release(release.evaluator(), orderly ? EXIT_GRACE : Duration.ZERO);
        } else if (command instanceof Command.Finish finish) {
            lastAttempts().values().stream()
                    .filter(last -> !hasRun(last))
                    .forEach(last -> evaluators.release(last.evaluator(), Duration.ZERO));
            boolean succeeded = finish.outcome().kind() == Outcome.Kind.SUCCEEDED;
            evaluators.releaseAll(
                    succeeded ? EXIT_GRACE : HURRIED_EXIT_GRACE, () -> onFinished.accept(finish.outcome()));
        }
    }

    /** Returns the last attempt in each evaluator. */
    private Map<String, Snapshot.AttemptState> lastAttempts() {
        return snapshot().tasks().stream()
                .flatMap(task -> task.attempts().stream())
                .collect(Collectors.toMap(
                        Snapshot.AttemptState::evaluator, attempt -> attempt, (earlier, later) -> later));
    }

    private static boolean hasRun(Snapshot.AttemptState attempt) {
        return attempt.pid() != 0;
    }
}
