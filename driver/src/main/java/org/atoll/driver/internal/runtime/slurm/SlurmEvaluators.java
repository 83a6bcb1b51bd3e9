package org.atoll.driver.internal.runtime.slurm;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.apache.reef.driver.evaluator.AllocatedEvaluator;
import org.apache.reef.driver.evaluator.FailedEvaluator;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.net.Daemon;
import org.atoll.driver.internal.reef.Binding;
import org.atoll.driver.internal.reef.Exit;
import org.atoll.driver.internal.runtime.StepFailure;
import org.atoll.driver.internal.runtime.local.LocalEvaluators;
import org.atoll.driver.internal.runtime.local.LocalFiles;
import org.atoll.driver.internal.spi.JobSpec;
import org.jspecify.annotations.Nullable;

/**
 * REEF's local runtime, with {@code srun} in front of each evaluator. REEF is asked for one only when an allocation has
 * room for it, so a wait in the queue never looks like a task that does not start.
 *
 * <p>Inside the user's allocation the job keeps to that. Otherwise the driver asks for one, and for another whenever it
 * lacks room: after the loss of a node, or to grow. One thread, {@code atoll-slurm}, keeps those accounts.
 */
final class SlurmEvaluators extends LocalEvaluators {
    private static final Logger LOG = Logger.getLogger(SlurmEvaluators.class.getName());

    /** For a command to pass its signal on to Slurm, and to hear back. */
    private static final long EXIT_SECONDS = 5;

    /**
     * What the client knows of the job's place on the cluster.
     *
     * @param enclosingJob the user's allocation, if the client runs in one
     * @param needed how many evaluators the job cannot start without
     */
    record Wishes(@Nullable String enclosingJob, int needed, JobSpec.Cluster cluster) {
        Binding binding() {
            return Binding.of(Encoded.class, Json.write(this));
        }
    }

    /** The {@link Wishes}, as JSON. */
    @NamedParameter(doc = "The job's place on the cluster.")
    static final class Encoded implements Name<String> {
        private Encoded() {}
    }

    /** Work for the one thread. */
    private interface Accounting {
        void run() throws IOException;
    }

    private final Wishes wishes;
    private final List<String> sharedFiles;
    private final Executor thread = Executors.newSingleThreadExecutor(Daemon.factory("atoll-slurm"));
    private final List<Salloc> held = new CopyOnWriteArrayList<>();
    private final Map<String, Step> steps = new ConcurrentHashMap<>();
    private final Set<String> lostNodes = ConcurrentHashMap.newKeySet();

    /** The allocation of each evaluator that REEF has been asked for, and has yet to grant. */
    private final Queue<String> promised = new ConcurrentLinkedQueue<>();

    /** The evaluators in each allocation that still runs, promised ones too. */
    private final Map<String, Integer> used = new LinkedHashMap<>();

    private int wanted;
    private boolean asking;
    private boolean killed;

    @Inject
    SlurmEvaluators(LocalEvaluators.Parts parts, @Parameter(Encoded.class) String wishes) {
        super(parts);
        this.wishes = Json.read(wishes, Wishes.class);
        sharedFiles = Stream.concat(
                        Stream.of(command.java()),
                        Stream.of(command.classPath().split(File.pathSeparator))
                                .map(entry -> new File(entry).getAbsolutePath()))
                .toList();
        Optional.ofNullable(this.wishes.enclosingJob).ifPresent(job -> used.put(job, 0));
    }

    @Override
    public boolean areRevocable() {
        return true;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A failure ends the job.
    protected void allocate(int count) {
        account(() -> wanted += count);
    }

    @Override
    protected String prepare(AllocatedEvaluator evaluator) throws IOException {
        steps.put(evaluator.getId(), new Step(promised.remove(), folder.work().resolve(evaluator.getId())));
        return super.prepare(evaluator);
    }

    /** Slurm chooses the node only when the step starts. */
    @Override
    protected String host(AllocatedEvaluator evaluator) {
        return "";
    }

    @Override
    protected List<String> launcher(String evaluator) {
        List<String> options = options("--mem=" + memoryMb);
        wishes.cluster.resources().forEach((name, amount) -> options.add("--gres=" + name + ":" + amount));
        return Objects.requireNonNull(steps.get(evaluator)).launcher(options, sharedFiles);
    }

    @Override
    protected String explain(FailedEvaluator evaluator) {
        String id = evaluator.getId();
        String local = super.explain(evaluator);
        List<String> log = LocalFiles.tail(log(id)).toList();
        Step.missingFile(log).ifPresent(fault -> coordinator.join().stop(Outcome.of(Outcome.Kind.BAD_INPUT, fault)));
        // The coordinator must hear that the allocation is over before it hears of this death.
        account(() -> vacate(id, Step.lostItsNode(log))).join();
        if (Step.wasKilledForMemory(log)) {
            return "Slurm killed its step for using too much memory; raise --memory from " + memoryMb;
        }
        return Step.lostItsNode(log) ? "its node failed" : local;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A failure ends the job.
    protected void deallocate(AllocatedEvaluator evaluator) {
        super.deallocate(evaluator);
        account(() -> vacate(evaluator.getId(), false));
    }

    /** SIGKILL would end {@code srun}, and leave its step running. */
    @Override
    protected void kill(ProcessHandle srun) {
        srun.destroy();
        CompletableFuture.delayedExecutor(EXIT_SECONDS, TimeUnit.SECONDS).execute(() -> Exit.kill(srun));
    }

    @Override
    protected void endProcesses() {
        // In this order Slurm records an allocation as completed, and not as cancelled.
        CompletableFuture.allOf(held.stream().map(Salloc::release).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, EXIT_SECONDS, TimeUnit.SECONDS)
                .join();
        Slurm.cancel(folder.id());
        super.endProcesses();
    }

    /** Does some work, and then whatever has become possible. */
    private CompletableFuture<Void> account(Accounting work) {
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        if (!isReleasingAll()) {
                            work.run();
                            grant();
                        }
                    } catch (IOException | RuntimeException e) {
                        coordinator.join().stop(StepFailure.of("get evaluators for", e));
                    }
                },
                thread);
    }

    private void grant() throws IOException {
        for (String id : List.copyOf(used.keySet())) {
            Optional<Allocation> allocation = wanted > 0 ? running(id) : Optional.empty();
            int free = allocation.isPresent()
                    ? allocation.get().room(memoryMb, cores, lostNodes) - used.getOrDefault(id, 0)
                    : 0;
            int count = Math.min(wanted, free);
            if (count > 0) {
                wanted -= count;
                used.merge(id, count, Integer::sum);
                promised.addAll(Collections.nCopies(count, id));
                super.allocate(count);
            }
        }
        if (wanted > 0 && wishes.enclosingJob == null && !asking && !killed) {
            // The workers beyond --min-workers must not hold up the start.
            ask(held.isEmpty() ? Math.min(wanted, wishes.needed) : wanted);
        }
    }

    /** Returns an allocation unless it is over. If the user or its time limit has ended it, so is the job. */
    private Optional<Allocation> running(String id) throws IOException {
        if (!used.containsKey(id)) {
            return Optional.empty();
        }
        Allocation allocation = Allocation.of(id);
        if (!allocation.isOver()) {
            return Optional.of(allocation);
        }
        used.remove(id);
        if (allocation.wasTakenAway() && wishes.enclosingJob == null) {
            steps.forEach((evaluator, step) -> {
                if (step.allocation().equals(id)) {
                    coordinator.join().evaluatorRevoked(evaluator);
                }
            });
        } else {
            killed = true;
            coordinator.join().stop(Outcome.of(Outcome.Kind.KILLED, allocation.end()));
        }
        return Optional.empty();
    }

    private void vacate(String evaluator, boolean nodeFailed) throws IOException {
        Step step = steps.get(evaluator);
        if (step == null) {
            return;
        }
        if (running(step.allocation()).isPresent()) {
            used.merge(step.allocation(), -1, Integer::sum);
        }
        Optional<String> node = step.node();
        if (node.isPresent()
                && !killed
                && (nodeFailed || lostNodes.contains(node.get()) || !Slurm.answers(node.get()))) {
            lostNodes.add(node.get());
            coordinator.join().evaluatorRevoked(evaluator);
        }
        steps.remove(evaluator);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failure ends the job.
    private void ask(int count) throws IOException {
        JobSpec.Cluster cluster = wishes.cluster;
        List<String> options = options("--ntasks=" + count, "--mem-per-cpu=" + (memoryMb + cores - 1) / cores);
        Optional.ofNullable(cluster.queue()).ifPresent(queue -> options.add("--partition=" + queue));
        Optional.ofNullable(cluster.nodeLabel()).ifPresent(feature -> options.add("--constraint=" + feature));
        // Slurm gives a resource to each node, and not to each task.
        cluster.resources()
                .forEach((name, amount) ->
                        options.addAll(List.of("--gres=" + name + ":" + amount, "--ntasks-per-node=1")));
        asking = true;
        held.add(new Salloc(options, new Salloc.Listener() {
            @Override
            public void granted(String id) {
                account(() -> {
                    asking = false;
                    used.put(id, 0);
                    if (Allocation.of(id).room(memoryMb, cores, lostNodes) == 0) {
                        throw new IOException(
                                "Slurm's job " + id + " has no room for the evaluators that it was asked for");
                    }
                });
            }

            @Override
            public void ended(Optional<String> id, String said) {
                account(() -> {
                    if (id.isPresent()) {
                        running(id.get());
                    } else {
                        refused(said);
                    }
                });
            }
        }));
    }

    /** A job that runs goes on with what it has. It stays {@link #asking}, since it would only be refused again. */
    private void refused(String said) {
        if (said.contains("revoked")) {
            coordinator.join().stop(Outcome.of(Outcome.Kind.KILLED, "Slurm's job was cancelled while it waited."));
        } else if (held.size() == 1) {
            coordinator
                    .join()
                    .stop(Outcome.of(
                            Outcome.Kind.BAD_INPUT,
                            "Slurm refused the job: " + said + ". Check --queue, --workers, --memory and --cores."));
        } else {
            LOG.warning("Slurm gives no further allocation: " + said);
        }
    }

    private List<String> options(String... own) {
        List<String> options = new ArrayList<>(List.of(own));
        options.addAll(List.of("--job-name=" + folder.id(), "--cpus-per-task=" + cores));
        if (!lostNodes.isEmpty()) {
            options.add("--exclude=" + String.join(",", lostNodes));
        }
        return options;
    }
}
