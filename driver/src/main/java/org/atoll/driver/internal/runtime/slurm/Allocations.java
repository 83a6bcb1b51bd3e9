package org.atoll.driver.internal.runtime.slurm;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The allocations that a job holds, as Slurm last showed them, and which of their slots are taken. For one thread. */
final class Allocations {
    /** One of them, and the command that holds it if it is the driver's own. */
    private static final class Held {
        final @Nullable Salloc salloc;
        final Set<Slot> taken = new HashSet<>();
        Allocation shown;
        /** Slurm may keep an allocation running after its command was killed, so that end is news only once. */
        boolean shownSinceSallocEnded;

        List<Slot> slots = List.of();
        long lastUsedNanos = System.nanoTime();

        Held(String id, @Nullable Salloc salloc) {
            this.salloc = salloc;
            shown = new Allocation(id, Allocation.State.PENDING, "", List.of());
        }

        boolean hasSallocEnded() {
            return salloc != null && salloc.end().isPresent();
        }

        boolean has(Allocation.State state) {
            return shown.state() == state;
        }
    }

    private final StepSize size;
    private final Allocation.Scontrol scontrol;
    private final Map<String, Held> held = new LinkedHashMap<>();

    Allocations(StepSize size, Allocation.Scontrol scontrol) {
        this.size = size;
        this.scontrol = scontrol;
    }

    /** Adds one, which has no slots until the next {@link #refresh}. */
    void add(String id, @Nullable Salloc salloc) {
        held.put(id, new Held(id, salloc));
    }

    /** Tells whether there is news that Slurm has yet to be asked about. */
    boolean isOutdated() {
        return held.values().stream()
                .anyMatch(each -> each.has(Allocation.State.PENDING)
                        || (!each.shown.isOver() && each.hasSallocEnded() && !each.shownSinceSallocEnded));
    }

    /** Asks Slurm about each that was not over, and returns one whose end the job cannot outlive. */
    Optional<Allocation> refresh() throws IOException {
        for (Held each : held.values()) {
            if (each.shown.isOver()) {
                continue;
            }
            boolean isNew = each.has(Allocation.State.PENDING);
            boolean sallocEnded = each.hasSallocEnded();
            each.shown = Allocation.of(each.shown.id(), scontrol);
            each.shownSinceSallocEnded = sallocEnded;
            each.slots = slots(each.shown);
            if (isNew && each.has(Allocation.State.RUNNING) && each.slots.isEmpty()) {
                throw new IOException("Slurm's job " + each.shown.id() + " has no room for an evaluator");
            }
            if (endsTheJob(each)) {
                return Optional.of(each.shown);
            }
        }
        return Optional.empty();
    }

    /** The job outlives one of the driver's own that the cluster took away, or that was idle. */
    private boolean endsTheJob(Held each) {
        // A requeued job is pending again.
        boolean over = each.shown.isOver() || each.has(Allocation.State.PENDING);
        return over && (each.salloc == null || (!each.shown.wasTakenAway() && (!each.taken.isEmpty() || !isInUse())));
    }

    boolean isInUse() {
        return held.values().stream().anyMatch(each -> !each.taken.isEmpty());
    }

    /** Tells whether Slurm has suspended every evaluator. */
    boolean areSuspended() {
        List<Held> used = held.values().stream()
                .filter(each -> !each.taken.isEmpty() || each.salloc == null)
                .toList();
        return !used.isEmpty() && used.stream().allMatch(each -> each.has(Allocation.State.SUSPENDED));
    }

    /** Tells whether a slot is still the job's to run in. */
    boolean runs(Slot slot) {
        Held each = held.get(slot.allocation());
        return each != null
                && each.has(Allocation.State.RUNNING)
                && each.shown.nodes().contains(slot.node());
    }

    List<String> preempted() {
        return held.values().stream()
                .filter(each -> each.has(Allocation.State.PREEMPTED))
                .map(each -> each.shown.id())
                .toList();
    }

    int slotCount() {
        return held.values().stream().mapToInt(each -> each.slots.size()).sum();
    }

    /** Returns the free slots. They fill one node after another, since a node's evaluators share memory. */
    List<Slot> free() {
        List<Slot> free = new ArrayList<>();
        for (Held each : held.values()) {
            if (each.has(Allocation.State.RUNNING)) {
                each.slots.stream().filter(slot -> !each.taken.contains(slot)).forEach(free::add);
            }
        }
        return free;
    }

    void take(Slot slot) {
        Optional.ofNullable(held.get(slot.allocation())).ifPresent(each -> each.taken.add(slot));
    }

    void vacate(Slot slot) {
        Held each = held.get(slot.allocation());
        if (each != null) {
            each.taken.remove(slot);
            each.lastUsedNanos = System.nanoTime();
        }
    }

    /** Gives back the driver's own that have been empty for this long, unless the job wants one of their slots. */
    @SuppressWarnings("FutureReturnValueIgnored") // The job's end cancels any that Slurm did not get back.
    void releaseIdle(long idleNanos, Predicate<Slot> isWanted) {
        for (Held each : List.copyOf(held.values())) {
            boolean usable = each.has(Allocation.State.RUNNING)
                    && (System.nanoTime() - each.lastUsedNanos < idleNanos
                            || each.slots.stream().anyMatch(isWanted));
            if (each.salloc != null && each.taken.isEmpty() && !usable) {
                each.salloc.release();
                held.remove(each.shown.id());
            }
        }
    }

    private List<Slot> slots(Allocation allocation) {
        return allocation.nodes().stream()
                .flatMap(node ->
                        IntStream.range(0, size.room(node)).mapToObj(index -> new Slot(allocation.id(), node, index)))
                .toList();
    }
}
