package org.atoll.driver.internal.runtime.slurm;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.apache.reef.driver.evaluator.AllocatedEvaluator;
import org.apache.reef.driver.evaluator.FailedEvaluator;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.membership.Event;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.net.Daemon;
import org.atoll.driver.internal.coordinator.Coordinator;
import org.atoll.driver.internal.reef.Exit;
import org.atoll.driver.internal.runtime.StepFailure;
import org.atoll.driver.internal.runtime.local.LocalEvaluators;
import org.atoll.driver.internal.runtime.local.LocalFiles;
import org.atoll.driver.internal.runtime.slurm.commands.Slurm;

/**
 * REEF's local runtime, with {@code srun} in front of each evaluator. A {@link StepScheduler} decides when and where,
 * on the thread {@code atoll-slurm}.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The scheduler's work cannot throw: a failure ends the job.
final class SlurmEvaluators extends LocalEvaluators {
    /** For a command to pass its signal on to Slurm, and to hear back. */
    private static final long EXIT_SECONDS = 5;

    /** Less than the membership waits to hear why a process died. */
    private static final long VERDICT_SECONDS = 3;

    private static final long TICK_MILLIS = 50;

    private final SlurmOptions options;
    private final List<String> sharedFiles;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(Daemon.factory("atoll-slurm"));
    private final CompletableFuture<StepScheduler> scheduler = new CompletableFuture<>();
    private final Map<String, JobStep> steps = new ConcurrentHashMap<>();

    /** The slot of each evaluator that REEF has been asked for, and has yet to grant. */
    private final Queue<Slot> promised = new ConcurrentLinkedQueue<>();

    private final Queue<Consumer<StepScheduler>> news = new ConcurrentLinkedQueue<>();

    @Inject
    SlurmEvaluators(LocalEvaluators.Parts parts, @Parameter(SlurmOptions.Encoded.class) String options)
            throws IOException {
        super(parts);
        this.options = Json.read(options, SlurmOptions.class);
        SharedPaths.mark(this.options.sharedPaths());
        sharedFiles = Stream.concat(
                        Stream.concat(Stream.of(command.java()), this.options.sharedPaths().stream()),
                        Stream.of(command.classPath().split(File.pathSeparator))
                                .map(entry -> new File(entry).getAbsolutePath()))
                .toList();
    }

    @Override
    public boolean areRevocable() {
        return true;
    }

    @Override
    public Optional<String> objectTo(int evaluators) {
        return scheduler.isDone() ? scheduler.join().objectTo(evaluators) : Optional.empty();
    }

    @Override
    protected void reportTo(Coordinator started) {
        scheduler.complete(new StepScheduler(folder.id(), options, started, steps, slots -> {
            promised.addAll(slots);
            super.allocate(slots.size());
        }));
        thread.scheduleWithFixedDelay(this::advance, 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    protected void allocate(int count) {
        news.add(target -> target.request(count));
    }

    @Override
    protected String prepare(AllocatedEvaluator evaluator) throws IOException {
        JobStep step = new JobStep(promised.remove(), folder.work().resolve(evaluator.getId()));
        steps.put(evaluator.getId(), step);
        news.add(target -> target.launched(evaluator.getId(), step));
        return super.prepare(evaluator);
    }

    /** A task gives its address when it runs. */
    @Override
    protected String host(AllocatedEvaluator evaluator) {
        return "";
    }

    @Override
    protected List<String> launcher(String evaluator) {
        return Objects.requireNonNull(steps.get(evaluator)).launcher(folder.id(), options.size(), sharedFiles);
    }

    @Override
    protected Event.Lost explain(FailedEvaluator evaluator) {
        String id = evaluator.getId();
        Event.Lost local = super.explain(evaluator);
        List<String> log = LocalFiles.tail(log(id)).toList();
        JobStep.missingFile(log).ifPresent(fault -> coordinator.join().stop(Outcome.of(Outcome.Kind.BAD_INPUT, fault)));
        JobStep step = steps.remove(id);
        if (step == null) {
            return local;
        }
        String refusal = step.hasStarted() ? "" : Slurm.errors(log);
        news.add(target -> target.ended(id, step, refusal));
        // The coordinator must hear that the allocation is over before it hears of this death.
        CompletableFuture.runAsync(this::advance, thread)
                .completeOnTimeout(null, VERDICT_SECONDS, TimeUnit.SECONDS)
                .join();
        if (JobStep.wasKilledForMemory(log)) {
            return new Event.Lost(
                    id, "Slurm killed its step for using too much memory; raise --memory from " + memoryMb);
        }
        return refusal.isEmpty() ? local : new Event.Lost(id, "Slurm did not start its step: " + refusal);
    }

    @Override
    protected void deallocate(AllocatedEvaluator evaluator) {
        super.deallocate(evaluator);
        JobStep step = steps.remove(evaluator.getId());
        if (step != null) {
            news.add(target -> target.ended(evaluator.getId(), step, ""));
        }
    }

    /** SIGKILL would end {@code srun}, and leave its step running. */
    @Override
    protected void kill(ProcessHandle srun) {
        srun.destroy();
        CompletableFuture.delayedExecutor(EXIT_SECONDS, TimeUnit.SECONDS).execute(() -> Exit.kill(srun));
    }

    @Override
    protected void endProcesses() {
        SharedPaths.unmark(options.sharedPaths());
        if (scheduler.isDone()) {
            // In this order Slurm records an allocation as completed, and not as cancelled.
            scheduler
                    .join()
                    .releaseAll()
                    .completeOnTimeout(null, EXIT_SECONDS, TimeUnit.SECONDS)
                    .join();
        }
        Slurm.cancel(folder.id());
        super.endProcesses();
    }

    private void advance() {
        try {
            while (!news.isEmpty()) {
                news.remove().accept(scheduler.join());
            }
            if (!isReleasingAll() && !isEnding()) {
                scheduler.join().advance();
            }
        } catch (IOException | RuntimeException e) {
            coordinator.join().stop(StepFailure.of("get evaluators for", e));
        }
    }
}
