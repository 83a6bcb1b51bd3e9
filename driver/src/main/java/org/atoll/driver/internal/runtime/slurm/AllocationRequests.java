package org.atoll.driver.internal.runtime.slurm;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.driver.internal.runtime.slurm.commands.Slurm;

/** Keeps as much room asked for in Slurm's queue as the job lacks. For one thread, but for {@link #releaseAll}. */
final class AllocationRequests {
    /** By default Slurm takes such a request, and keeps it in the queue for ever. */
    private static final Map<String, String> HOPELESS = Map.of(
            "PartitionConfig", "it does not fit the partition's nodes or limits",
            "PartitionTimeLimit", "SALLOC_TIMELIMIT is above the partition's limit");

    private final String job;
    private final SlurmOptions options;
    private final Consumer<Outcome> stop;
    private final List<Salloc> queued = new ArrayList<>();
    private final List<Salloc> all = new CopyOnWriteArrayList<>();
    private boolean everGranted;

    /** How many Slurm has refused a job that runs. They are not asked for again, but a replacement still is. */
    private int refused;

    private String reason = "";

    AllocationRequests(String job, SlurmOptions options, Consumer<Outcome> stop) {
        this.job = job;
        this.options = options;
        this.stop = stop;
    }

    /**
     * Returns the allocations that have been granted since the last call.
     *
     * @param runs whether the job has evaluators, with which it can go on if a request is cancelled
     */
    List<Salloc> takeGranted(boolean runs) {
        List<Salloc> granted = new ArrayList<>();
        for (Salloc request : List.copyOf(queued)) {
            Optional<String> end = request.end();
            if (request.isReady()) {
                queued.remove(request);
                granted.add(request);
                everGranted = true;
            } else if (end.isPresent()) {
                queued.remove(request);
                ended(request, end.get(), runs);
            }
        }
        return granted;
    }

    /** Asks for more, or takes requests back, so that the queue holds room for this many evaluators. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for a request to leave the queue.
    void ask(int lacking, List<String> lostNodes) throws IOException {
        refused = lacking < refused ? 0 : refused;
        // The workers beyond --min-workers must not hold up the start.
        int count = everGranted ? lacking - refused : Math.min(lacking, options.needed());
        while (queuedEvaluators() > count) {
            queued.remove(queued.size() - 1).release();
        }
        if (count > queuedEvaluators()) {
            int more = count - queuedEvaluators();
            Salloc request = Salloc.request(sallocOptions(more, lostNodes), more);
            queued.add(request);
            all.add(request);
        } else if (lacking == 0) {
            reason = "";
        }
        all.removeIf(request -> request.end().isPresent());
    }

    /** Tells whether a request has an id, by which Slurm can say why it waits. */
    boolean isQueued() {
        return queued.stream().anyMatch(request -> request.id().isPresent());
    }

    /** Asks Slurm why the newest request waits. One that no wait can help counts as refused. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for a request to leave the queue.
    void refresh() throws IOException {
        Salloc request = queued.isEmpty() ? null : queued.get(queued.size() - 1);
        if (request == null || request.id().isEmpty()) {
            return;
        }
        Allocation shown = Allocation.of(request.id().get(), Allocation.SCONTROL);
        if (shown.state() != Allocation.State.PENDING || shown.reason().equals("None")) {
            return;
        }
        String hopeless = HOPELESS.get(shown.reason());
        if (hopeless == null) {
            reason = "Slurm's job " + shown.id() + " is in the queue, with the reason " + shown.reason();
        } else {
            queued.remove(request);
            request.release();
            ended(request, hopeless + " (" + shown.reason() + ")", true);
        }
    }

    /** Says why the job has not got what it lacks; empty if nothing is known. */
    String reason() {
        return reason;
    }

    CompletableFuture<?> releaseAll() {
        return CompletableFuture.allOf(all.stream().map(Salloc::release).toArray(CompletableFuture<?>[]::new));
    }

    private void ended(Salloc request, String said, boolean runs) {
        boolean cancelled = said.contains("revoked");
        if (Slurm.isOutage(said)) {
            reason = "Slurm's salloc failed: " + said;
        } else if (cancelled && !runs) {
            stop.accept(Outcome.of(Outcome.Kind.KILLED, "Slurm's job was cancelled while it waited."));
        } else if (!everGranted) {
            stop.accept(Outcome.of(
                    Outcome.Kind.BAD_INPUT,
                    "Slurm refused the job: " + said + ". It asked " + describe(request) + "."));
        } else {
            refused += request.evaluators();
            reason = "Slurm gives no allocation for " + request.evaluators() + " more evaluators: " + said;
        }
    }

    private String describe(Salloc request) {
        return (options.partition() == null ? "the default --queue" : "--queue " + options.partition()) + " for "
                + request.evaluators() + " evaluators with " + options.size().describe()
                + (options.constraint() == null ? "" : " --node-label " + options.constraint());
    }

    private int queuedEvaluators() {
        return queued.stream().mapToInt(Salloc::evaluators).sum();
    }

    private List<String> sallocOptions(int count, List<String> lostNodes) {
        List<String> words = new ArrayList<>(options.size().allocationOptions(count));
        words.add("--job-name=" + job);
        Optional.ofNullable(options.partition()).ifPresent(name -> words.add("--partition=" + name));
        Optional.ofNullable(options.constraint()).ifPresent(feature -> words.add("--constraint=" + feature));
        if (!lostNodes.isEmpty()) {
            words.add("--exclude=" + String.join(",", lostNodes));
        }
        return words;
    }
}
