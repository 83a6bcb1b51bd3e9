package org.atoll.examples.bgd;

import java.util.Locale;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.examples.training.Method;
import org.atoll.parameters.Cores;
import org.atoll.parameters.Memory;
import org.atoll.parameters.Workers;

/** What a model costs in memory. Every evaluator has the same heap, so each task reaches the same limits. */
final class Footprint {
    /** A message is one array, and a line search's has 18 bytes for each feature. */
    static final int MAX_FEATURES = 100_000_000;

    /** The rest of the heap is the collector's room to work. */
    private static final double USABLE_SHARE = 0.8;

    private static final long RUNTIME_BYTES = 24 << 20;

    /** The model, its gradient, the same at a trial point, the direction, three that scale it, and two to work in. */
    private static final int MASTER_VECTORS = 10;

    /** A request and an answer, each decoded, encoded and in the operators' log. */
    private static final int MESSAGE_VECTORS = 8;

    /** An answer that waits to be reduced is there both encoded and decoded. */
    private static final int VECTORS_PER_CHILD = 2;

    /** The first pass sums two moments of each feature. */
    private static final int VECTORS_PER_LANE = 2;

    private final Method method;
    private final int cores;
    private final int workers;
    private final int memoryMb;
    private final long heapBytes = Runtime.getRuntime().maxMemory();

    @Inject
    Footprint(
            TaskSettings settings,
            @Parameter(Cores.class) int cores,
            @Parameter(Workers.class) int workers,
            @Parameter(Memory.class) int memoryMb) {
        this.method = settings.get().method();
        this.cores = cores;
        this.workers = workers;
        this.memoryMb = memoryMb;
    }

    /** Returns what a slave can spend on rows beside a model of this many features. */
    long rowBytes(int features) {
        return usableBytes() - slaveBytes(features) - loadingBytes();
    }

    /** Returns the work space for sorting rows as they are loaded. */
    long loadingBytes() {
        return heapBytes / 32;
    }

    /** Returns the most features for which both the master and a slave have room. */
    int maxFeatures() {
        int features = 0;
        for (int step = Integer.highestOneBit(MAX_FEATURES); step > 0; step /= 2) {
            if (features + step <= MAX_FEATURES && modelBytes(features + step) <= usableBytes()) {
                features += step;
            }
        }
        return features;
    }

    /** Says why a model with more than {@link #maxFeatures} is refused. */
    String objection(long features) {
        double neededMb = (modelBytes(features) + RUNTIME_BYTES) / USABLE_SHARE / (double) heapBytes * memoryMb;
        String need = String.format(
                Locale.ROOT,
                "a model of %d features needs about --memory %.0f, not %d",
                features,
                neededMb + 1,
                memoryMb);
        return need
                + (features > MAX_FEATURES
                        ? ", and is past the limit of " + MAX_FEATURES + " features. Number the features without gaps"
                        : ". Raise --memory, or number the features without gaps");
    }

    private long usableBytes() {
        return (long) (USABLE_SHARE * (double) heapBytes) - RUNTIME_BYTES;
    }

    private double modelBytes(long features) {
        int masterVectors =
                MASTER_VECTORS + method.vectorsKept(features) + MESSAGE_VECTORS + VECTORS_PER_CHILD * workers;
        return (double) features * Double.BYTES * Math.max(masterVectors, slaveVectors());
    }

    private long slaveBytes(int features) {
        return (long) features * Double.BYTES * slaveVectors();
    }

    private int slaveVectors() {
        return MESSAGE_VECTORS + VECTORS_PER_CHILD * Math.min(workers - 1, 4) + VECTORS_PER_LANE * cores;
    }
}
