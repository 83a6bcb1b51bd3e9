package org.atoll.core.internal.membership;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.atoll.core.internal.membership.Admissions.Result;
import org.atoll.core.internal.membership.Snapshot.Phase;
import org.atoll.core.internal.view.TaskIds;
import org.jspecify.annotations.Nullable;

/** Starts a job when enough of its tasks run, lets newcomers in after that, and limits the waits for both. */
final class JobFormation {
    private static final String REPLACEMENT_NEEDED =
            "a replacement, since the remaining workers cannot take on all the work";

    private final MembershipConfig config;
    private final Roster roster;
    private final WantedTasks wanted;
    private final EvaluatorAllocator evaluators;
    private final LaunchRules rules;
    private final AttemptTable attempts;
    private final StrictViews strict;
    private final Timeouts timeouts;
    private final JobWait wait;

    private boolean formed;
    private boolean everFormed;

    /** When the job was last stopped because its program could not follow a change of members, or -1. */
    private long changeRefusedTime = -1;

    JobFormation(
            MembershipConfig config,
            Roster roster,
            WantedTasks wanted,
            EvaluatorAllocator evaluators,
            LaunchRules rules) {
        this.config = config;
        this.roster = roster;
        this.wanted = wanted;
        this.evaluators = evaluators;
        this.rules = rules;
        attempts = roster.attempts();
        strict = roster.strict();
        timeouts = roster.timeouts();
        wait = new JobWait(roster.clock(), timeouts);
    }

    boolean isFormed() {
        return formed;
    }

    void restarted() {
        formed = false;
    }

    /** Makes the next start wait for every worker, or with {@code --min-workers} for as long as for a replacement. */
    void awaitAllWorkers() {
        everFormed = false;
        changeRefusedTime = roster.clock().now();
    }

    void allocated(Event.Allocated granted) {
        evaluators.allocated(new Evaluator(granted.evaluator(), granted.host(), granted.log(), granted.revocable()));
        wait.evaluatorGranted();
    }

    void heldUp(Event.HeldUp news) {
        wait.setClusterReason(news.reason());
    }

    /** Returns what holds up the job, in words; empty if nothing does. */
    String describeWait() {
        return wait.describe();
    }

    /** Launches the tasks that have no attempt, and lets in those that can enter. */
    void advance() {
        List<String> vacancies = wanted.vacancies(attempts);
        evaluators.fill(
                vacancies,
                task -> wanted.contains(task) || roster.gracePeriods().includesTask(task));
        wait.set(formed ? admit(vacancies) : form(vacancies));
        limitHoldUp();
    }

    private void limitHoldUp() {
        if (wait.isOverdueForTasks(formed, evaluators.pending() > 0)) {
            roster.giveUp(
                    "The job has waited past the --operation-timeout of " + Timeouts.seconds(timeouts.operationMillis())
                            + " for "
                            + StallDetector.names(Attempt.tasks(attempts.where(each -> each.live && !each.isMember())))
                            + " to join");
        }
        if (wait.isOverdueForEvaluators(evaluators.pending() > 0)) {
            roster.giveUp(rules.describeStarvation().orElseGet(this::describeStarvation));
        }
    }

    private String describeStarvation() {
        return "Only " + evaluators.held() + " of " + (evaluators.held() + evaluators.pending())
                + " evaluators were granted within the --allocation-timeout of "
                + Timeouts.seconds(timeouts.allocationMillis()) + wait.remark()
                + ". Ask for fewer --workers or less --memory, or start sooner with --min-workers";
    }

    /** Starts the job if it can, and otherwise returns what it waits for. */
    private String form(List<String> vacancies) {
        if (!roster.gracePeriods().isEmpty()) {
            return "its stopped tasks to end";
        }
        List<Attempt> first = attempts.where(each -> each.is(Phase.JOINING) && rules.canBeInFirstView(each));
        int workers = wanted.workers();
        int slaves = first.size() - (config.mode().hasMaster() ? 1 : 0);
        boolean patient =
                changeRefusedTime >= 0 && roster.clock().millisSince(changeRefusedTime) < timeouts.replacementMillis();
        boolean needsAll = config.mode().isGang() || config.minWorkers() == 0 || patient;
        int least = needsAll ? workers : Math.min(config.minWorkers(), workers);
        boolean enough = slaves >= least;
        if (everFormed && !config.mode().isGang()) {
            // Those that have evaluators are back in a moment, with their shards; the rest can join later.
            enough = slaves >= 1
                    && attempts.in(Phase.STARTING).isEmpty()
                    && vacancies.stream().noneMatch(evaluators::hasEvaluator);
        }
        Set<String> present = Set.copyOf(Attempt.tasks(first));
        boolean everyGroup =
                roster.namedGroups().stream().allMatch(group -> first.stream().anyMatch(group::lacks));
        if (!enough || !wanted.roots().allMatch(present::contains) || (!everyGroup && isAnyoneComing(vacancies))) {
            return "its tasks to start: " + first.size() + " of " + wanted.all().size() + " run";
        }
        formed = roster.admissions().start(first);
        everFormed |= formed;
        if (!formed) {
            return awaitRoom(isAnyoneComing(vacancies));
        }
        first.forEach(roster::start);
        return "";
    }

    /** Lets newcomers in wherever the program has asked for that, and returns what holds it up. */
    private String admit(List<String> vacancies) {
        attempts.in(Phase.JOINING).forEach(this::prepare);
        roster.admissions().announceChanges();
        boolean patient = isAnyoneComing(vacancies) && strict.askedMillis() < timeouts.replacementMillis();
        Result result = strict.isDue() && !rules.allowsView()
                ? Result.AWAITS_TASK
                : roster.policy().admit(wanted.all(), () -> isAnyoneComing(vacancies), patient);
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
        boolean needsNamedGroup = roster.namedGroups().stream().anyMatch(group -> group.lacks(newcomer));
        if (!needsNamedGroup && !roster.policy().admitsWithView()) {
            roster.shards().inherit(newcomer);
            roster.enter(newcomer);
        } else if (!newcomer.started && !needsNamedGroup) {
            roster.shards().inherit(newcomer);
        } else if (!newcomer.started && !roster.shards().isEmpty()) {
            Map<String, @Nullable Attempt> slaves = new LinkedHashMap<>();
            JobMode.PEERS.tasks(wanted.workers()).forEach(task -> slaves.put(task, attempts.latest(task)));
            roster.shards().plan(newcomer, slaves);
        }
        if (!newcomer.started) {
            roster.start(newcomer);
        }
    }

    private String awaitRoom(boolean moreSlavesComing) {
        if (!moreSlavesComing) {
            roster.giveUp("The workers cannot hold the " + (roster.shards().totalHeapBytes() >> 20)
                    + " MB that the shards take; raise --memory or --workers");
        }
        return REPLACEMENT_NEEDED;
    }

    private String awaitStragglers(Attempt master) {
        String stragglers = StallDetector.names(Attempt.tasks(attempts.in(Phase.RUNNING)));
        if (roster.clock().millisSince(master.endTime) > timeouts.operationMillis()) {
            roster.giveUp("The master has returned, but " + stragglers + " did not within the --operation-timeout of "
                    + Timeouts.seconds(timeouts.operationMillis()));
        }
        return "";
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
}
