package org.atoll.driver.internal.runtime.slurm;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What each evaluator takes of a node, and how its step asks for that.
 *
 * <p>A step that has its resources to itself is charged whole cores, takes all of a node's GPUs unless it names a
 * number, and waits behind an enclosing {@code srun}. So steps usually overlap: Slurm charges them nothing, and Atoll
 * keeps count. They do not in a user's allocation that can do without, since other steps may share that.
 *
 * @param cpus Slurm's, which are threads on most clusters
 * @param reservedMb by node, the memory that is kept for the driver
 */
record StepSize(int cpus, int memoryMb, Map<String, Long> resources, boolean overlaps, Map<String, Long> reservedMb) {
    private static final String GPU = "gpu";

    StepSize exclusive() {
        return new StepSize(cpus, memoryMb, resources, false, reservedMb);
    }

    StepSize reserving(String node, long megabytes) {
        return new StepSize(cpus, memoryMb, resources, overlaps, Map.of(node, megabytes));
    }

    /** Returns the options that it comes from. */
    String describe() {
        StringBuilder options = new StringBuilder("--cores " + cpus + " --memory " + memoryMb);
        resources.forEach((name, amount) -> options.append(" --resource " + name + "=" + amount));
        return options.toString();
    }

    /** Returns how many evaluators fit. */
    int room(Allocation allocation) {
        return allocation.nodes().stream().mapToInt(this::room).sum();
    }

    int room(Node node) {
        long room =
                overlaps ? node.cores() * node.cpusPerCore() / cpus : node.cores() / divideUp(cpus, node.cpusPerCore());
        if (node.memoryMb() > 0) {
            room = Math.min(room, (node.memoryMb() - reservedMb.getOrDefault(node.name(), 0L)) / memoryMb);
        }
        for (Map.Entry<String, Long> resource : resources.entrySet()) {
            room = Math.min(room, node.amount(resource.getKey()) / resource.getValue());
        }
        return (int) Math.max(0, room);
    }

    /** Tells whether a node has a resource of which no evaluator has its own share, so that all are to see it. */
    boolean leavesResourcesOpen(Node node) {
        return node.resources().keySet().stream()
                .anyMatch(held -> resources.keySet().stream().noneMatch(asked -> Node.isOfKind(held, asked)));
    }

    /** Returns {@code salloc}'s options for some evaluators. */
    List<String> allocationOptions(int count) {
        List<String> options = new ArrayList<>(
                List.of("--ntasks=" + count, "--cpus-per-task=" + cpus, "--mem-per-cpu=" + divideUp(memoryMb, cpus)));
        Map<String, Long> others = new TreeMap<>(resources);
        gpu().ifPresent(name ->
                options.add("--gpus-per-task=" + (name + ":" + others.remove(name)).substring(GPU.length() + 1)));
        if (!others.isEmpty()) {
            // Slurm gives any other resource to each node, and not to each task.
            options.addAll(List.of(gres(others), "--ntasks-per-node=1"));
        }
        return options;
    }

    /** Returns {@code srun}'s options for one evaluator. */
    List<String> stepOptions(Node node) {
        Map<String, Long> asked = new TreeMap<>(resources);
        List<String> options = new ArrayList<>(List.of("--mem=" + memoryMb));
        if (overlaps) {
            options.addAll(List.of("--overlap", "--cpu-bind=none"));
            // Slurm would give all steps the same ones. So each gets them all, and then picks its own.
            String gpu = gpu().orElse(GPU);
            if (node.amount(gpu) > 0) {
                asked.put(gpu, node.amount(gpu));
            }
        } else {
            options.addAll(List.of("--exact", "--cpus-per-task=" + cpus));
        }
        if (!asked.isEmpty()) {
            options.add(gres(asked));
        }
        return options;
    }

    /** Returns which of its step's GPUs are those of a node's evaluator, as a range from 1 such as {@code 3-4}. */
    String ownGpus(int index) {
        long each = overlaps ? gpu().map(resources::get).orElse(0L) : 0;
        return each == 0 ? "1-" : (index * each + 1) + "-" + (index + 1) * each;
    }

    private Optional<String> gpu() {
        return resources.keySet().stream()
                .filter(name -> Node.isOfKind(name, GPU))
                .findFirst();
    }

    /** Slurm takes only the last of several such options. */
    private static String gres(Map<String, Long> amounts) {
        List<String> entries = new ArrayList<>();
        amounts.forEach((name, amount) -> entries.add(name + ":" + amount));
        return "--gres=" + String.join(",", entries);
    }

    private static int divideUp(int dividend, int divisor) {
        return (dividend + divisor - 1) / divisor;
    }
}
