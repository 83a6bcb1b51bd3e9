package org.atoll.driver.internal.runtime.slurm;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.atoll.core.internal.net.Daemon;
import org.jspecify.annotations.Nullable;

/** The nodes that get no step until a {@link Probe} has passed there. For one thread; the probes have their own. */
final class NodeHealth {
    private static final int PROBES_AT_ONCE = 16;
    private static final Duration REFUSED_PAUSE = Duration.ofSeconds(3);

    /** Longer, because each probe leaves a step on such a node. */
    private static final Duration UNANSWERED_PAUSE = Duration.ofSeconds(30);

    /** What is known of one such node. */
    private static final class Suspect {
        /** Their fate is the node's fault if it does not answer. */
        final Set<String> evaluators = new HashSet<>();

        @Nullable
        Probe last;

        @Nullable
        CompletableFuture<Probe> running;

        long dueNanos;
    }

    private final Map<String, Suspect> suspects = new TreeMap<>();
    private final Executor probes = Executors.newFixedThreadPool(PROBES_AT_ONCE, Daemon.factory("atoll-slurm-probe"));
    private final String job;
    private final StepSize size;
    private final Consumer<String> onVictim;

    /** {@code onVictim} hears of each evaluator whose node turns out not to answer. */
    NodeHealth(String job, StepSize size, Consumer<String> onVictim) {
        this.job = job;
        this.size = size;
        this.onVictim = onVictim;
    }

    /** Finds out whether the node is why an evaluator has ended, or does not start. */
    void suspect(Slot slot, String evaluator) {
        if (isLost(slot.node())) {
            onVictim.accept(evaluator);
            return;
        }
        Suspect suspect = suspects.computeIfAbsent(slot.node().name(), name -> new Suspect());
        suspect.evaluators.add(evaluator);
        // The step that has ended may still hold its share.
        probe(suspect, slot, List.of("--overlap", "--mem=" + size.memoryMb()));
    }

    /** Notes that Slurm will start no step in a slot for now. */
    void refused(Slot slot, String reason) {
        if (!isLost(slot.node())) {
            record(suspects.computeIfAbsent(slot.node().name(), name -> new Suspect()), new Probe.Refused(reason));
        }
    }

    /** Probes a slot that the job needs, if its node has failed before and has had its pause. */
    void retry(Slot slot) {
        Suspect suspect = suspects.get(slot.node().name());
        if (suspect != null && suspect.last != null && System.nanoTime() - suspect.dueNanos > 0) {
            probe(suspect, slot, size.stepOptions(slot.node()));
        }
    }

    /** Takes the results that have come. */
    void update() {
        for (Suspect suspect : suspects.values()) {
            CompletableFuture<Probe> probe = suspect.running;
            if (probe != null && probe.isDone()) {
                suspect.running = null;
                record(suspect, probe.join());
                if (suspect.last instanceof Probe.Unanswered) {
                    suspect.evaluators.forEach(onVictim);
                }
                suspect.evaluators.clear();
            }
        }
        suspects.values().removeIf(suspect -> suspect.last instanceof Probe.Passed);
    }

    boolean isUsable(Node node) {
        return !suspects.containsKey(node.name());
    }

    boolean isLost(Node node) {
        Suspect suspect = suspects.get(node.name());
        return suspect != null && suspect.last instanceof Probe.Unanswered;
    }

    boolean isProbing() {
        return suspects.values().stream().anyMatch(suspect -> suspect.running != null && suspect.last == null);
    }

    List<String> lostNodes() {
        return suspects.entrySet().stream()
                .filter(entry -> entry.getValue().last instanceof Probe.Unanswered)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Says why a node gets no step, if that is known. */
    Optional<String> problem(Node node) {
        Suspect suspect = suspects.get(node.name());
        if (suspect != null && suspect.last instanceof Probe.Refused refused) {
            return Optional.of("Slurm starts no step on " + node.name() + ": " + refused.reason());
        }
        return isLost(node) ? Optional.of("Slurm's node " + node.name() + " does not answer") : Optional.empty();
    }

    private void probe(Suspect suspect, Slot slot, List<String> options) {
        if (suspect.running == null) {
            suspect.running = CompletableFuture.supplyAsync(() -> Probe.of(slot.srun(job, options)), probes);
        }
    }

    private static void record(Suspect suspect, Probe result) {
        suspect.last = result;
        Duration pause = result instanceof Probe.Unanswered ? UNANSWERED_PAUSE : REFUSED_PAUSE;
        suspect.dueNanos = System.nanoTime() + pause.toNanos();
    }
}
