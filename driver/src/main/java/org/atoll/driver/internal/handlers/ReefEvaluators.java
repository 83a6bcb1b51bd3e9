package org.atoll.driver.internal.handlers;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.reef.driver.context.ActiveContext;
import org.apache.reef.driver.context.ContextConfiguration;
import org.apache.reef.driver.context.ServiceConfiguration;
import org.apache.reef.driver.evaluator.AllocatedEvaluator;
import org.apache.reef.driver.evaluator.FailedEvaluator;
import org.apache.reef.tang.Configuration;
import org.atoll.core.internal.membership.Event;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.driver.internal.coordinator.Coordinator;
import org.atoll.driver.internal.monitoring.rpc.JobService;
import org.atoll.driver.internal.plan.JobPlan;
import org.atoll.driver.internal.reef.EvaluatorExit;
import org.atoll.driver.internal.reef.EvaluatorProcesses;
import org.atoll.driver.internal.reef.IdleStages;
import org.atoll.driver.internal.reef.JvmCommand;
import org.atoll.driver.internal.runtime.DriverState;
import org.atoll.driver.internal.runtime.JobRuntime;
import org.atoll.parameters.Cores;
import org.atoll.parameters.Memory;
import org.atoll.tasks.internal.output.WorkingFolder;
import org.atoll.tasks.internal.shards.ShardCache;
import org.jspecify.annotations.Nullable;

/**
 * The evaluators of a runtime that REEF provides. A subclass, which Tang makes, has what differs between the runtimes;
 * its methods are called from many threads, and none may block for long. REEF's calls take locks and do I/O, so a
 * thread of this class makes them, in order.
 */
public abstract class ReefEvaluators implements JobRuntime.Evaluators {
    private static final Logger LOG = Logger.getLogger(ReefEvaluators.class.getName());

    protected final int memoryMb;
    protected final int cores;

    /** REEF may grant an evaluator before {@link Coordinator#start} has returned. */
    protected final CompletableFuture<Coordinator> coordinator = new CompletableFuture<>();

    private final Executor calls = Executors.newSingleThreadExecutor(work -> new Thread(work, "atoll-reef-calls"));
    private final Map<String, AllocatedEvaluator> evaluators = new ConcurrentHashMap<>();
    /** Of the evaluators that were launched. REEF may tell of a context only after a short task is done. */
    private final Map<String, CompletableFuture<ActiveContext>> contexts = new ConcurrentHashMap<>();

    private final Map<String, Leaving> exits = new ConcurrentHashMap<>();

    private boolean finished;

    /** An evaluator that was told to exit, and the end of the wait for it. */
    private record Leaving(AllocatedEvaluator evaluator, CompletableFuture<@Nullable Void> done) {}

    protected ReefEvaluators(JobPlan plan) {
        memoryMb = plan.get(Memory.class);
        cores = plan.get(Cores.class);
    }

    /** Tells clients where this driver listens, so that they see {@link DriverState.Running}. */
    protected abstract void announce(JobService service) throws IOException;

    /** Begins to give the coordinator the news that REEF does not carry, such as a preemption. */
    protected void reportTo(Coordinator started) {}

    /** Returns the host of an evaluator that was granted; empty if that is known only once it runs. */
    protected String host(AllocatedEvaluator evaluator) {
        return evaluator
                .getEvaluatorDescriptor()
                .getNodeDescriptor()
                .getInetSocketAddress()
                .getHostString();
    }

    /** Returns the words that go before an evaluator's command. */
    protected List<String> launcher(String evaluator) {
        return List.of();
    }

    /** Tells whether the job has ended, and needs no more evaluators. */
    protected final synchronized boolean isReleasingAll() {
        return finished;
    }

    /** Asks REEF for evaluators. */
    protected abstract void allocate(int count);

    /** Readies an evaluator that was granted, and returns where a user finds its log. */
    protected abstract String prepare(AllocatedEvaluator evaluator) throws IOException;

    /** Returns the command line of an evaluator that is to run this task. */
    protected abstract JvmCommand command(String evaluator, String task);

    /** Says why an evaluator died, in a user's terms. */
    protected abstract Event.Lost explain(FailedEvaluator evaluator);

    /** Ends an evaluator's process without its help, and gives its resources back. */
    protected abstract void deallocate(AllocatedEvaluator evaluator);

    /** Is told how the job ended, when its evaluators have been released and before any client knows. */
    protected abstract void finish(Outcome outcome);

    /** Cleans up and ends the driver's process, once a client has the outcome or none has come for it. */
    protected abstract void exit(Outcome outcome);

    /** Takes a granted evaluator, unless the job has ended; then it is given back. */
    boolean add(AllocatedEvaluator evaluator) {
        IdleStages.letThreadsEnd();
        synchronized (this) {
            if (!finished) {
                evaluators.put(evaluator.getId(), evaluator);
                return true;
            }
        }
        deallocate(evaluator);
        return false;
    }

    /** Keeps the context of an evaluator, for its next task and for its exit. */
    void attach(ActiveContext context) {
        CompletableFuture<ActiveContext> awaited = contexts.get(context.getEvaluatorId());
        if (awaited != null) {
            awaited.complete(context);
        }
    }

    /** Ends the wait for an evaluator that was told to exit. */
    void exited(String evaluator) {
        Leaving leaving = exits.get(evaluator);
        if (leaving != null) {
            leaving.done().complete(null);
        }
    }

    /** Returns whether the evaluator was still held. */
    boolean forget(String evaluator) {
        boolean held = evaluators.remove(evaluator) != null;
        exited(evaluator);
        // A launch or a release may be under way.
        calls.execute(() -> {
            contexts.remove(evaluator);
            exited(evaluator);
        });
        return held;
    }

    @Override
    public final void request(int count) {
        calls.execute(() -> allocate(count));
    }

    @Override
    public final void start(String id, String task, Configuration configuration) {
        calls.execute(() -> {
            AllocatedEvaluator evaluator = evaluators.get(id);
            CompletableFuture<ActiveContext> context = contexts.get(id);
            if (evaluator != null && context != null) {
                // The end of its last task has brought the context.
                submit(context.join(), configuration);
            } else if (evaluator != null) {
                contexts.put(id, new CompletableFuture<>());
                evaluator.setProcess(new EvaluatorProcesses.Jvm(launcher(id), command(id, task)));
                evaluator.submitContextAndServiceAndTask(
                        ContextConfiguration.CONF
                                .set(ContextConfiguration.IDENTIFIER, id)
                                .set(ContextConfiguration.ON_MESSAGE, EvaluatorExit.class)
                                .set(ContextConfiguration.ON_SEND_MESSAGE, EvaluatorExit.class)
                                .build(),
                        ServiceConfiguration.CONF
                                .set(ServiceConfiguration.SERVICES, ShardCache.class)
                                .set(ServiceConfiguration.SERVICES, WorkingFolder.class)
                                .build(),
                        configuration);
            }
        });
    }

    @Override
    public final void release(String id, Duration grace) {
        calls.execute(() -> releaseNow(id, grace));
    }

    @Override
    public final synchronized void releaseAll(Duration grace, Runnable then) {
        if (!finished) {
            finished = true;
            calls.execute(() -> {
                List.copyOf(evaluators.keySet()).forEach(id -> releaseNow(id, grace));
                // This thread has no other work left. Those that were released earlier may have been given longer.
                List<Leaving> awaited = List.copyOf(exits.values());
                awaited.forEach(each -> each.done().completeOnTimeout(null, grace.toMillis(), TimeUnit.MILLISECONDS));
                // REEF takes 0.1 s over each death, and may meanwhile hold up the others' answers.
                awaited.forEach(each -> each.done().join());
                awaited.forEach(each -> endExit(each.evaluator().getId()));
                then.run();
            });
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The actions catch what they may throw, or only queue a call.
    private void releaseNow(String id, Duration grace) {
        AllocatedEvaluator evaluator = evaluators.remove(id);
        if (evaluator == null) {
            return;
        }

        CompletableFuture<ActiveContext> context = contexts.get(id);
        if (context == null || grace.isZero()) {
            end(evaluator);
        } else {
            CompletableFuture<@Nullable Void> exit = new CompletableFuture<>();
            exits.put(id, new Leaving(evaluator, exit));
            exit.completeOnTimeout(null, grace.toMillis(), TimeUnit.MILLISECONDS)
                    .thenRun(() -> calls.execute(() -> endExit(id)));
            context.thenAccept(this::askToExit);
        }
    }

    private void endExit(String id) {
        Leaving leaving = exits.remove(id);
        if (leaving != null) {
            end(leaving.evaluator());
        }
    }

    private void end(AllocatedEvaluator evaluator) {
        contexts.remove(evaluator.getId());
        deallocate(evaluator);
    }

    private void askToExit(ActiveContext context) {
        try {
            context.sendMessage(new byte[0]);
        } catch (RuntimeException e) {
            LOG.log(Level.FINE, "The evaluator " + context.getEvaluatorId() + " has died already", e);
            exited(context.getEvaluatorId());
        }
    }

    /** REEF throws if the evaluator has just died, and reports that death next. */
    private static void submit(ActiveContext context, Configuration task) {
        try {
            context.submitTask(task);
        } catch (IllegalStateException e) {
            LOG.log(Level.INFO, "The evaluator " + context.getEvaluatorId() + " can take no task", e);
        }
    }
}
