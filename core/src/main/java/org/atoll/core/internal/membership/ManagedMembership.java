package org.atoll.core.internal.membership;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.atoll.core.internal.membership.Admissions.Result;
import org.atoll.core.internal.membership.Snapshot.Phase;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.view.RankOrder;
import org.atoll.core.internal.view.TaskIds;
import org.jspecify.annotations.Nullable;

/** Membership under Atoll's own driver: it keeps the wanted tasks running, and knows when the job is over. */
public sealed class ManagedMembership extends Membership permits JoinedMembership {
    /** How long the runtime gets to say why a process died; YARN needs two heartbeats of its own. */
    private static final long EXPLANATION_MILLIS = 5000;

    private static final String TERMINATED = "its process was asked to end";
    private static final String LOST_CONNECTION = "it lost its connection to the driver";
    private static final String REPLACEMENT_NEEDED =
            "a replacement, since the remaining workers cannot take on all the work";
    private static final String SHARDS_UNREAD =
            " failed after the job was scaled down, and no other task took over its shards";

    final EvaluatorAllocator evaluators = new EvaluatorAllocator(outbox, clock, attempts);

    private static final String EXITED = " called System.exit(0), so Atoll cannot tell whether it had finished its"
            + " work. Return from call() instead, or throw an exception to fail";

    private final MembershipConfig config;
    private final FailureLog failures;
    private final JobWait wait = new JobWait(clock, timeouts);

    /** In rank order. */
    private Set<String> wanted;

    private int workers;
    private boolean formed;
    private boolean everFormed;
    /** Whether an attempt has failed or left since the job last started from the top. */
    private boolean hasLostMember;

    /** Whether the number of workers has changed since the job formed. */
    private boolean resized;
    /** The job ends with this, as soon as the runtime has said what happened to the attempt. */
    private @Nullable ViewFailure fatalFailure;
    /**
     * Last attempts that fell silent on a cluster. The job ends with them, unless the runtime soon says that their
     * nodes were lost.
     */
    private final Set<Attempt> pendingVerdicts = new LinkedHashSet<>();

    /** The job ends with this, as soon as it has saved a checkpoint or cannot. */
    private Event.@Nullable SaveAndHalt halting;

    private final ConditionTimer saving = new ConditionTimer(clock);

    private boolean suspended;

    public ManagedMembership(MembershipConfig config, Timeouts timeouts) {
        super(timeouts, config.shards());
        this.config = config;
        workers = config.workers();
        wanted = new LinkedHashSet<>(config.mode().tasks(workers));
        failures = new FailureLog(outbox, clock, config, timeouts.failureExpiryMillis());
        config.groups().forEach(plan -> declare(plan, plan::includes));
    }

    /** Returns why the job cannot run on that many slaves, if it cannot. */
    public Optional<String> objectToScale(int count) {
        if (isFinished() || attempts.hasReturned(TaskIds.MASTER)) {
            return Optional.of("The job has ended");
        }
        if (betweenSteps.isEnding()) {
            return Optional.of("The job has done its last step");
        }
        if (count < 1 || count > MembershipConfig.MAX_WORKERS) {
            return Optional.of("A job runs on 1 to " + MembershipConfig.MAX_WORKERS + " workers, not " + count);
        }
        Set<String> tasks = Set.copyOf(config.mode().tasks(count));
        Optional<String> root = roots().filter(task -> !tasks.contains(task)).findFirst();
        if (root.isPresent()) {
            return Optional.of(root.get() + " is the root of an operator, so the job cannot do without it");
        }
        long capacity = attempts.largestCapacityBytes();
        return count < workers && shards.totalHeapBytes() / count > capacity
                ? Optional.of("The shards take " + (shards.totalHeapBytes() >> 20) + " MB, and a worker has room for "
                        + (capacity >> 20) + " MB: " + count + " cannot hold them with this --memory")
                : Optional.empty();
    }

    /** Returns whether the program has used {@code Group}, and nothing else that lets members in. */
    public boolean hasUsedGroup() {
        return policy instanceof JoinPolicy.AtRejoin;
    }

    /** Returns how many tasks have no evaluator. */
    public int missingEvaluators() {
        return evaluators.missing();
    }

    /** Returns whether an attempt has missed several heartbeats. */
    public boolean hasSilentTask(long now) {
        return !attempts.where(each -> each.live && now - each.lastHeardTime > timeouts.roundMillis())
                .isEmpty();
    }

    public Snapshot snapshot(long now) {
        List<Snapshot.GroupState> groups = new ArrayList<>();
        named.values().forEach(group -> groups.add(group.state(group.plan.spec().topology())));
        if (strict.hasUsers() || !policy.heals()) {
            groups.add(strict.state(config.strictTopology()));
        }
        String holdUp = isFinished() ? "" : wait.describe();
        return new Snapshot(
                now,
                formed,
                generation(),
                memberSummaries(),
                groups,
                attempts.states(),
                workers,
                Math.min(evaluators.pending(), evaluators.missing()),
                holdUp);
    }

    @Override
    void apply(Event event) {
        if (event instanceof Event.Allocated allocated) {
            evaluators.allocated(
                    new Evaluator(allocated.evaluator(), allocated.host(), allocated.log(), allocated.revocable()));
            wait.evaluatorGranted();
        } else if (event instanceof Event.HeldUp news) {
            wait.setClusterReason(news.reason());
        } else if (event instanceof Event.Suspended news) {
            suspended = news.suspended();
        } else if (event instanceof Event.SaveAndHalt halt && halting == null) {
            halting = halt;
            attempts.in(Phase.RUNNING).forEach(each -> outbox.send(each, new ToTask.Preempted()));
        } else if (event instanceof Event.Revoked revoked) {
            attempts.lastIn(revoked.evaluator()).ifPresent(this::revoke);
        } else if (event instanceof Event.Lost lost) {
            Attempt attempt = evaluators.lost(lost.evaluator());
            if (attempt != null && lost.cleanExit() && hasExitedByItself(attempt)) {
                attempt.reason = lost.reason();
                failures.record(attempt, false);
                giveUp(attempt.task() + EXITED);
                return;
            }
            ended(attempt, null, lost.reason());
            if (attempt != null && pendingVerdicts.contains(attempt)) {
                judge(attempt);
            }
        } else if (event instanceof Event.Vacated vacated) {
            String reason = Objects.requireNonNullElse(vacated.failure(), LOST_CONNECTION);
            ended(evaluators.vacated(vacated.evaluator()), ToDriver.Fault.ERROR, reason);
        } else if (event instanceof Event.Scale scale) {
            scale(scale.workers());
        } else if (event instanceof Event.Tick) {
            List.copyOf(pendingVerdicts).stream()
                    .filter(attempt -> clock.millisSince(attempt.endTime) > 2 * EXPLANATION_MILLIS)
                    .forEach(this::judge);
            for (Attempt attempt : evaluators.lingering()) {
                long limit = failures.isUnexplained(attempt)
                        ? EXPLANATION_MILLIS
                        : timeouts.heartbeatMillis() + timeouts.graceMillis();
                if (clock.millisSince(attempt.endTime) > limit) {
                    evaluators.release(attempt);
                    ended(attempt, null, LOST_CONNECTION);
                }
            }
        }
    }

    /** A job that is to end must not wait for the cluster to resume it. */
    @Override
    boolean isSuspended(long now) {
        return suspended && halting == null;
    }

    /** Such a program would end another attempt in the same way. Once the master has returned, none is started. */
    private boolean hasExitedByItself(Attempt attempt) {
        return attempt.started
                && !attempt.revoked
                && attempt.phase != Phase.RETURNED
                && (attempt.live || failures.isUnexplained(attempt))
                && !attempts.hasReturned(TaskIds.MASTER);
    }

    /** A member leaves at its program's next chance, if it has one: between two steps, or at an update. */
    private void revoke(Attempt attempt) {
        if (attempt.revoked) {
            return;
        }
        attempt.revoked = true;
        failures.excuse(attempt);
        pendingVerdicts.removeIf(each -> failures.verdict(each).isEmpty());
        if (attempt.live && !attempt.isMember()) {
            dismiss(attempt, Admissions.PREEMPTED);
        } else if (attempt.is(Phase.RUNNING)) {
            outbox.send(attempt, new ToTask.Preempted());
        }
    }

    /** Takes the runtime's report that an attempt is over. */
    private void ended(@Nullable Attempt attempt, ToDriver.@Nullable Fault fault, String reason) {
        if (attempt != null && attempt.live) {
            fail(attempt, fault, reason);
        } else if (attempt != null && failures.isUnexplained(attempt)) {
            attempt.reason = reason;
            charge(attempt, fault, true);
        }
    }

    @Override
    @Nullable
    Attempt recognise(AttemptId id) {
        Attempt attempt = attempts.live(id);
        return attempt != null && attempt.is(Phase.STARTING) ? attempt : null;
    }

    final boolean isWanted(String task) {
        return wanted.contains(task);
    }

    @Override
    boolean isLeaving(Attempt attempt) {
        return !attempt.is(Phase.RETURNED) && policy.isLeaving(attempt, isWanted(attempt.task()), isRoot(attempt));
    }

    @Override
    void saved() {
        if (halting != null) {
            Outcome outcome = halting.outcome();
            finish(Outcome.of(outcome.kind(), outcome.message() + " A checkpoint was saved first."));
        }
    }

    @Override
    void failed(Attempt attempt, ToDriver.@Nullable Fault fault) {
        if (halting != null) {
            finish(halting.outcome());
            return;
        }
        hasLostMember = true;
        if (attempt.reason.isEmpty()) {
            failures.awaitExplanation(attempt);
            return;
        }
        // Under Elastic a task that starts again must find nothing of its last attempt, such as data changed in place.
        if (fault == null || usesElastic()) {
            evaluators.release(attempt);
        }
        charge(attempt, fault, fault != ToDriver.Fault.INJECTED);
    }

    @Override
    void cannotRejoin(Attempt attempt, String reason) {
        fatalFailure = fatalFailure == null ? viewFailure() : fatalFailure;
        if (fatalFailure == null && resized && !strict.hasRejoined()) {
            String warning = attempt.task() + " did not catch the ViewChangedException of a resize, so"
                    + " every task starts again, on " + workers + " workers. With Elastic they would carry on.";
            outbox.emit(new Notification.Reported(clock.now(), attempt.task(), new ToDriver.Warning(warning)));
            restartAll("the job was scaled");
            // A late worker would end the view again.
            everFormed = false;
        } else if (fatalFailure == null) {
            super.cannotRejoin(attempt, reason);
        }
    }

    /**
     * Stops every task. That costs an attempt, unless the program is not at fault and the loss that led here has had its
     * own account. Under {@code Elastic} any member may ask, so the first pays, and the attempts are not spread over all.
     */
    @Override
    void startAgain(Attempt asker, ToDriver.StartAgain request) {
        Attempt payer = usesElastic()
                ? attempts.in(Phase.RUNNING).stream().min(Attempt.RANK_ORDER).orElse(asker)
                : asker;
        boolean isMistake = request.cause() != ToDriver.StartAgain.Cause.UNCHECKED_RECOVERY;
        boolean costsAttempt = isMistake || !hasLostMember;
        String cause = switch (request.cause()) {
            case UNCHECKED_RECOVERY -> request.reason();
            case FAILED_CHECK -> "a recovery failed its check";
            case MISCOUNTED_INPUT -> "the job would have skipped or repeated part of the input";
        };
        String warning = isMistake
                ? request.reason() + " Every task starts again from the top."
                : "Every task starts again from the top, because " + cause + ".";
        outbox.emit(new Notification.Reported(clock.now(), asker.task(), new ToDriver.Warning(warning)));
        if (costsAttempt) {
            end(payer, Phase.FAILED, isMistake ? cause + "\n" + request.reason() : cause);
        }
        restartAll(cause);
        if (usesElastic()) {
            // No process may keep anything of its attempt, and a late worker would be one more change of members.
            attempts.where(each -> !each.live).forEach(evaluators::release);
            everFormed = false;
        }
        if (costsAttempt) {
            charge(payer, ToDriver.Fault.ERROR, true);
        }
    }

    private void releaseTerminating(Attempt attempt) {
        dismiss(attempt, attempt.revoked ? Admissions.PREEMPTED : TERMINATED);
        evaluators.release(attempt);
        hasLostMember = true;
    }

    private void charge(Attempt attempt, ToDriver.@Nullable Fault fault, boolean counts) {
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

    private void judge(Attempt attempt) {
        pendingVerdicts.remove(attempt);
        failures.verdict(attempt).ifPresent(this::giveUp);
    }

    @Override
    boolean isRoot(Attempt attempt) {
        return config.mode().isGang() || (!usesElastic() && super.isRoot(attempt));
    }

    @Override
    void restartAll(String cause) {
        super.restartAll(cause);
        betweenSteps.restarted();
        hasLostMember = false;
        formed = false;
        resized = false;
    }

    @Override
    void finish(Outcome outcome) {
        for (Attempt attempt : failures.unexplained()) {
            attempt.reason = "its process died";
            failures.record(attempt, false);
        }
        super.finish(outcome);
    }

    private void scale(int count) {
        outbox.emit(new Notification.Scaled(clock.now(), count));
        if (count != workers && config.mode().isGang() && formed) {
            restartAll("the job was scaled");
        }
        if (betweenSteps.isEnding()) {
            return;
        }
        boolean shrinks = count < workers;
        resized |= formed && count != workers;
        workers = count;
        want(config.mode().tasks(count), Admissions.SCALED_DOWN);
        betweenSteps.scaled();
        if (shrinks && !usesElastic()) {
            strict.end(Admissions.SCALED_DOWN);
        }
    }

    /** Sets the tasks that the job goes on with, and ends the newcomers among the others. */
    private void want(List<String> tasks, String reason) {
        attempts.where(each -> each.postponed).forEach(each -> each.postponed = false);
        wanted = new LinkedHashSet<>(tasks);
        attempts.where(each -> each.live && !each.isMember() && !wanted.contains(each.task()))
                .forEach(each -> dismiss(each, reason));
    }

    @Override
    void settle() {
        if (halting != null) {
            // Elastic saves before its members ask for the next view, and none will come.
            if (attempts.in(Phase.RUNNING).stream().allMatch(each -> usesElastic() && strict.isAsking(each))
                    || saving.millis(true) > halting.limitMillis()) {
                finish(halting.outcome());
            }
            return;
        }
        if (!pendingVerdicts.isEmpty()) {
            return;
        }
        if (fatalFailure != null) {
            if (!failures.isUnexplained(fatalFailure.attempt())) {
                giveUp(fatalFailure.message());
            }
            return;
        }
        if (formed && usesElastic()) {
            betweenSteps.update(attempts, this::want, this::releaseTerminating);
        }
        if (formed && isOver()) {
            Optional<String> lost = lostHolder();
            if (lost.isPresent() && policy.heals()) {
                restartAll(lost.get() + " failed, and the others returned without its shards");
            } else {
                publishMembers();
                finish(lost.map(task -> Outcome.of(Outcome.Kind.FAILED, task + SHARDS_UNREAD))
                        .orElseGet(this::outcomeOfReturns));
                return;
            }
        }
        if (awaitsNewcomers() || attempts.in(Phase.RUNNING).isEmpty()) {
            attempts.where(each -> each.postponed).forEach(each -> each.postponed = false);
        }
        attempts.where(each -> each.revoked && !each.live && !failures.isUnexplained(each))
                .forEach(evaluators::release);
        List<String> vacancies = attempts.hasReturned(TaskIds.MASTER)
                ? List.of()
                : wanted.stream().filter(this::isVacant).toList();
        evaluators.fill(vacancies, task -> wanted.contains(task) || gracePeriods.includesTask(task));
        wait.set(formed ? admit(vacancies) : form(vacancies));
        limitHoldUp();
    }

    private void limitHoldUp() {
        if (wait.isOverdueForTasks(formed, evaluators.pending() > 0)) {
            giveUp("The job has waited past the --operation-timeout of " + Timeouts.seconds(timeouts.operationMillis())
                    + " for "
                    + StallDetector.names(Attempt.tasks(attempts.where(each -> each.live && !each.isMember())))
                    + " to join");
        }
        if (wait.isOverdueForEvaluators(evaluators.pending() > 0)) {
            giveUp(describeStarvation());
        }
    }

    String describeStarvation() {
        return "Only " + evaluators.held() + " of " + (evaluators.held() + evaluators.pending())
                + " evaluators were granted within the --allocation-timeout of "
                + Timeouts.seconds(timeouts.allocationMillis()) + wait.remark()
                + ". Ask for fewer --workers or less --memory, or start sooner with --min-workers";
    }

    boolean canBeInFirstView(Attempt attempt) {
        return attempt.is(Phase.JOINING);
    }

    /** Returns whether every task is present that the next view of the strict group cannot do without. */
    boolean allowsView() {
        return true;
    }

    /** Starts the job if it can, and otherwise returns what it waits for. */
    private String form(List<String> vacancies) {
        if (!gracePeriods.isEmpty()) {
            return "its stopped tasks to end";
        }
        List<Attempt> first = attempts.where(this::canBeInFirstView);
        int slaves = first.size() - (config.mode().hasMaster() ? 1 : 0);
        int least =
                config.mode().isGang() || config.minWorkers() == 0 ? workers : Math.min(config.minWorkers(), workers);
        boolean enough = slaves >= least;
        if (everFormed && !config.mode().isGang()) {
            // Those that have evaluators are back in a moment, with their shards; the rest can join later.
            enough = slaves >= 1
                    && attempts.in(Phase.STARTING).isEmpty()
                    && vacancies.stream().noneMatch(evaluators::hasEvaluator);
        }
        Set<String> present = Set.copyOf(Attempt.tasks(first));
        boolean everyGroup =
                named.values().stream().allMatch(group -> first.stream().anyMatch(group::lacks));
        if (!enough || !roots().allMatch(present::contains) || (!everyGroup && isAnyoneComing(vacancies))) {
            return "its tasks to start: " + first.size() + " of " + wanted.size() + " run";
        }
        formed = admissions.start(first);
        everFormed |= formed;
        if (!formed) {
            return awaitRoom(isAnyoneComing(vacancies));
        }
        first.forEach(this::start);
        return "";
    }

    /** Lets newcomers in wherever the program has asked for that, and returns what holds it up. */
    private String admit(List<String> vacancies) {
        attempts.in(Phase.JOINING).forEach(this::prepare);
        admissions.announceChanges();
        boolean patient = isAnyoneComing(vacancies) && strict.askedMillis() < timeouts.replacementMillis();
        Result result = strict.isDue() && !allowsView()
                ? Result.AWAITS_TASK
                : policy.admit(wanted, () -> isAnyoneComing(vacancies), patient);
        if (result != Result.DONE) {
            return result == Result.AWAITS_TASK ? "a replacement to start" : awaitRoom(result == Result.AWAITS_ROOM);
        }
        Attempt master = attempts.latest(TaskIds.MASTER);
        if (master != null && master.phase == Phase.RETURNED) {
            return awaitStragglers(master);
        }
        return attempts.in(Phase.RUNNING).isEmpty() ? "a replacement to start" : "";
    }

    /** Tells a newcomer which shards to load, and starts it. One that no call has to let in is a member at once. */
    private void prepare(Attempt newcomer) {
        boolean needsNamedGroup = named.values().stream().anyMatch(group -> group.lacks(newcomer));
        if (!needsNamedGroup && !policy.admitsWithView()) {
            shards.inherit(newcomer);
            enter(newcomer);
        } else if (!newcomer.started && !needsNamedGroup) {
            shards.inherit(newcomer);
        } else if (!newcomer.started && !shards.isEmpty()) {
            Map<String, @Nullable Attempt> slaves = new LinkedHashMap<>();
            JobMode.PEERS.tasks(workers).forEach(task -> slaves.put(task, attempts.latest(task)));
            shards.plan(newcomer, slaves);
        }
        if (!newcomer.started) {
            start(newcomer);
        }
    }

    private String awaitRoom(boolean moreSlavesComing) {
        if (!moreSlavesComing) {
            giveUp("The workers cannot hold the " + (shards.totalHeapBytes() >> 20)
                    + " MB that the shards take; raise --memory or --workers");
        }
        return REPLACEMENT_NEEDED;
    }

    private String awaitStragglers(Attempt master) {
        String stragglers = StallDetector.names(Attempt.tasks(attempts.in(Phase.RUNNING)));
        if (clock.millisSince(master.endTime) > timeouts.operationMillis()) {
            giveUp("The master has returned, but " + stragglers + " did not within the --operation-timeout of "
                    + Timeouts.seconds(timeouts.operationMillis()));
        }
        return "";
    }

    /**
     * With a master, its return ends the job as soon as the members have followed. Without one, every task of the last
     * view has to return; but named groups have gone on without their dead, and nobody is left to admit a newcomer.
     */
    private boolean isOver() {
        if (!attempts.in(Phase.RUNNING).isEmpty()) {
            return false;
        }
        if (config.mode().hasMaster()) {
            return attempts.hasReturned(TaskIds.MASTER);
        }
        return !attempts.where(attempt -> attempt.phase == Phase.RETURNED).isEmpty()
                && (policy.heals() || !awaitsLostMember());
    }

    /** Returns whether a task of the last view has yet to run again, when all the others have returned. */
    boolean awaitsLostMember() {
        return strict.view().tasks().stream().anyMatch(task -> !attempts.hasReturned(task) && wanted.contains(task));
    }

    /** Returns the outcome of a job that is over, and has read all its input. */
    Outcome outcomeOfReturns() {
        return Outcome.of(Outcome.Kind.SUCCEEDED, "");
    }

    /**
     * Returns a task that has failed and whose shards no other has taken over. A master can see that in its results.
     * Without one, the results that the job would end with are those of part of the input.
     */
    private Optional<String> lostHolder() {
        return shards.owners().stream()
                .filter(task -> !config.mode().hasMaster() && !attempts.hasReturned(task))
                .min(RankOrder.INSTANCE);
    }

    private boolean isVacant(String task) {
        Attempt attempt = attempts.latest(task);
        return attempt == null || (!attempt.live && attempt.phase != Phase.RETURNED && !attempt.postponed);
    }

    /** Returns whether a wanted task is yet to start, or yet to ask for a place. */
    private boolean isAnyoneComing(List<String> vacancies) {
        return !vacancies.isEmpty()
                || !attempts.where(each -> each.is(Phase.STARTING)
                                || (each.is(Phase.JOINING)
                                        && each.started
                                        && !each.isReady()
                                        && !strict.isAsking(each)))
                        .isEmpty();
    }

    private Stream<String> roots() {
        return Stream.concat(
                config.mode().hasMaster() ? Stream.of(TaskIds.MASTER) : Stream.empty(),
                config.groups().stream().flatMap(group -> group.spec().roots().stream()));
    }

    final void giveUp(String message) {
        finish(Outcome.of(Outcome.Kind.FAILED, message));
    }
}
