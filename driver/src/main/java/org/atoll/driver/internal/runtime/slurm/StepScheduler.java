package org.atoll.driver.internal.runtime.slurm;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.net.Sleep;
import org.atoll.driver.internal.coordinator.Coordinator;
import org.atoll.driver.internal.runtime.slurm.commands.Slurm;

/**
 * Finds a slot for each evaluator that the job needs, and tells the coordinator what Slurm does to them. For one
 * thread, which calls {@link #advance} after each event and several times a second.
 *
 * <p>An evaluator is granted only when its step can start. Every wait for Slurm is thus a wait for an evaluator, which
 * costs no attempt. Slurm is asked only when something is amiss, so a healthy job puts no load on the controller.
 */
final class StepScheduler {
    /** So few that the last of them starts in time, under the controller's default limit of two calls a second. */
    private static final int MAX_STARTING = 16;

    private static final Duration REFRESH_PERIOD = Duration.ofSeconds(5);
    private static final Duration START_SILENCE = Duration.ofSeconds(10);

    /** Long enough for the membership to ask for a replacement. */
    private static final Duration IDLE_LIMIT = Duration.ofSeconds(3);

    private static final int MAX_WARNINGS = 100;

    /** A step that has ended, and what {@code srun} said if it never started. */
    private record Ended(String evaluator, Slot slot, String refusal) {}

    /** What makes it worth asking Slurm. A task's silence may be a suspension, and its end a resumption. */
    private record Signs(boolean silentTask, boolean queued, boolean lacksEvaluators, boolean suspended) {
        static final Signs NONE = new Signs(false, false, false, false);
    }

    private final SlurmOptions options;
    private final Coordinator coordinator;
    private final Consumer<List<Slot>> grant;
    private final Map<String, JobStep> steps;
    private final Allocations allocations;
    private final AllocationRequests requests;
    private final NodeHealth health;

    private final Map<String, JobStep> starting = new HashMap<>();
    private final List<Ended> ended = new ArrayList<>();
    private final Set<String> warned = new HashSet<>();

    /** Evaluators that were requested and have no slot, and those that have a slot and no step yet. */
    private int requested;

    private int promised;

    private long refreshedNanos = System.nanoTime();
    private long progressNanos = System.nanoTime();
    private Signs lastSigns = Signs.NONE;
    private boolean suspended;
    private String reason = "";
    private boolean stopped;

    /** How many evaluators the user's allocation holds. Other threads read it. */
    private volatile int capacity = Integer.MAX_VALUE;

    /**
     * {@code grant} makes an evaluator for each slot, which is answered by {@link #launched}. {@code steps} has the
     * step of each evaluator that has not ended; other threads keep it.
     */
    StepScheduler(
            String job,
            SlurmOptions options,
            Coordinator coordinator,
            Map<String, JobStep> steps,
            Consumer<List<Slot>> grant) {
        this.steps = steps;
        this.options = options;
        this.coordinator = coordinator;
        this.grant = grant;
        allocations = new Allocations(options.size(), Allocation.SCONTROL);
        requests = new AllocationRequests(job, options, this::stop);
        health = new NodeHealth(job, options.size(), coordinator::evaluatorRevoked);
        Optional.ofNullable(options.enclosingJob()).ifPresent(id -> allocations.add(id, null));
    }

    void request(int count) {
        requested += count;
    }

    void launched(String evaluator, JobStep step) {
        promised--;
        starting.put(evaluator, step);
        progressNanos = System.nanoTime();
    }

    /** Takes the end of a step. {@code refusal} is empty unless Slurm did not start it. */
    void ended(String evaluator, JobStep step, String refusal) {
        starting.remove(evaluator);
        ended.add(new Ended(evaluator, step.slot(), refusal));
    }

    /** Returns why the job can never have this many evaluators. Any thread may call it. */
    Optional<String> objectTo(int evaluators) {
        return evaluators > capacity
                ? Optional.of("That takes " + evaluators + " evaluators, and Slurm's job " + options.enclosingJob()
                        + " has room for " + capacity)
                : Optional.empty();
    }

    /** Gives back every allocation. Any thread may call it. */
    CompletableFuture<?> releaseAll() {
        return requests.releaseAll();
    }

    /** Does whatever has become possible. */
    void advance() throws IOException {
        health.update();
        requests.takeGranted(allocations.isInUse())
                .forEach(granted -> allocations.add(granted.id().orElseThrow(), granted));
        if (stopped || (isRefreshDue() && !refresh())) {
            return;
        }
        ended.forEach(this::vacate);
        ended.clear();
        if (suspended != allocations.areSuspended()) {
            suspended = !suspended;
            coordinator.suspended(suspended);
            coordinator.warn("Slurm has " + (suspended ? "suspended" : "resumed") + " the job.");
        }
        if (!suspended) {
            watchStarts();
            place();
        }
    }

    private boolean isRefreshDue() {
        Signs signs = new Signs(coordinator.hasSilentTask(), requests.isQueued(), missing() > 0, suspended);
        boolean isNews = !signs.equals(lastSigns) || System.nanoTime() - refreshedNanos > REFRESH_PERIOD.toNanos();
        lastSigns = signs;
        return (isNews && !signs.equals(Signs.NONE)) || !ended.isEmpty() || allocations.isOutdated();
    }

    /** Returns whether the job can go on from what Slurm says. Without an answer it is asked again. */
    private boolean refresh() throws IOException {
        try {
            allocations.refresh().ifPresent(over -> stop(Outcome.of(Outcome.Kind.KILLED, over.end())));
            requests.refresh();
        } catch (Slurm.Failure e) {
            report(String.valueOf(e.getMessage()));
            lastSigns = Signs.NONE;
            Sleep.of(Slurm.RETRY_PAUSE);
            return false;
        }
        refreshedNanos = System.nanoTime();
        if (stopped) {
            return false;
        }
        if (options.enclosingJob() != null) {
            capacity = allocations.slotCount();
        }
        allocations.preempted().forEach(id -> {
            warnOnce("Slurm has preempted its job " + id + ", whose tasks move to another");
            steps.forEach((evaluator, step) -> {
                if (step.slot().allocation().equals(id)) {
                    coordinator.evaluatorRevoked(evaluator);
                }
            });
        });
        return true;
    }

    /** Frees a slot, and excuses its evaluator if the cluster was the cause of its end. */
    private void vacate(Ended step) {
        allocations.vacate(step.slot);
        if (!allocations.runs(step.slot)) {
            coordinator.evaluatorRevoked(step.evaluator);
        } else if (JobStep.isTemporary(step.refusal)) {
            health.refused(step.slot, step.refusal);
            coordinator.evaluatorRevoked(step.evaluator);
        } else {
            health.suspect(step.slot, step.evaluator);
        }
    }

    /** While any steps start, the others may only be waiting for their turn at the controller. */
    private void watchStarts() {
        if (starting.values().removeIf(JobStep::hasStarted)) {
            progressNanos = System.nanoTime();
        } else if (System.nanoTime() - progressNanos > START_SILENCE.toNanos()) {
            starting.forEach((evaluator, step) -> health.suspect(step.slot(), evaluator));
            progressNanos = System.nanoTime();
        }
    }

    private void place() throws IOException {
        int missing = missing();
        List<Slot> free = missing > 0 ? allocations.free() : List.of();
        List<Slot> usable =
                free.stream().filter(slot -> health.isUsable(slot.node())).toList();
        int count = Math.min(Math.min(missing, usable.size()), MAX_STARTING - promised - starting.size());
        if (count > 0) {
            usable.subList(0, count).forEach(allocations::take);
            requested -= count;
            promised += count;
            grant.accept(usable.subList(0, count));
        }
        int room =
                (int) free.stream().filter(slot -> !health.isLost(slot.node())).count();
        if (options.enclosingJob() == null) {
            requests.ask(Math.max(0, missing - room), health.lostNodes());
        }
        if (missing > usable.size()) {
            free.forEach(health::retry);
        }
        report(missing > usable.size() ? whyNoSlot(free, missing > room) : "");
        if (!health.isProbing()) {
            allocations.releaseIdle(IDLE_LIMIT.toNanos(), slot -> missing > 0 && !health.isLost(slot.node()));
        }
    }

    private String whyNoSlot(List<Slot> free, boolean lacksRoom) {
        if (!requests.reason().isEmpty()) {
            return requests.reason();
        }
        return free.stream()
                .flatMap(slot -> health.problem(slot.node()).stream())
                .findFirst()
                .orElse(
                        lacksRoom && options.enclosingJob() != null
                                ? "Slurm's job " + options.enclosingJob()
                                        + " has no room for another evaluator; atoll scale can make the job smaller"
                                : "");
    }

    /** The membership takes no request back, so it may need fewer evaluators than it has asked for. */
    private int missing() {
        return Math.max(0, Math.min(requested, coordinator.missingEvaluators() - promised));
    }

    private void report(String news) {
        if (!news.equals(reason)) {
            reason = news;
            coordinator.heldUp(news);
            warnOnce(news);
        }
    }

    private void warnOnce(String news) {
        if (!news.isEmpty() && warned.size() < MAX_WARNINGS && warned.add(news)) {
            coordinator.warn(news + ".");
        }
    }

    private void stop(Outcome outcome) {
        stopped = true;
        coordinator.stop(outcome);
    }
}
