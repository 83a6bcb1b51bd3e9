package org.atoll.cli.bgd;

import java.io.IOException;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.parameters.Cores;
import org.atoll.parameters.Fanout;
import org.atoll.parameters.Memory;
import org.atoll.parameters.TopologyKind;
import org.atoll.parameters.Workers;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.IndexRange;
import org.atoll.trainer.libsvm.RowReader;
import org.atoll.trainer.passes.RowStatistics;
import org.atoll.trainer.training.Preparation;
import org.atoll.trainer.training.Settings;

/** What a model costs in memory. Every evaluator has the same heap, so each task reaches the same limits. */
final class Footprint {
    /** A message is one array, and that of the moments has 16 bytes for each feature. */
    static final int MAX_FEATURES = Preparation.MAX_DENSE_FEATURES;

    static final String PAST_LIMIT =
            "a model has at most " + MAX_FEATURES + " features, or weights of all classes, with any --memory";

    /** The rest of the heap is the collector's room to work. */
    private static final double USABLE_SHARE = 0.8;

    private static final long RUNTIME_BYTES = 24 << 20;

    /** Four each for the first point and the present one, and those of conjugate gradients. */
    private static final int MASTER_VECTORS = 16;

    /** The first solution, and the move and the gradient of two trials. */
    private static final int VECTORS_FOR_L1 = 5;

    /** A request and an answer, each decoded, encoded and in the operators' log. */
    private static final int MESSAGE_VECTORS = 8;

    /** An answer that waits to be reduced is there both encoded and decoded. */
    private static final int VECTORS_PER_CHILD = 2;

    /** One pass sums two moments of each feature. */
    private static final int VECTORS_PER_LANE = 2;

    /** A non-zero's 12 bytes, and its part of the tiles' headers when a large model's indices are far apart. */
    private static final int MAX_BYTES_PER_NON_ZERO = 20;

    /** A collector keeps part of the heap for itself: the parallel one most, a ninth. */
    private static final double MIN_HEAP_SHARE = 0.88;

    private static final int MEMORY_STEP_MB = 32;

    private final Settings settings;
    private final int cores;
    private final int masterChildren;
    private final int slaveChildren;
    private final int memoryMb;
    private final long heapBytes;

    @Inject
    Footprint(
            TaskSettings settings,
            @Parameter(Cores.class) int cores,
            @Parameter(Workers.class) int workers,
            @Parameter(TopologyKind.class) String topology,
            @Parameter(Fanout.class) int fanout,
            @Parameter(Memory.class) int memoryMb) {
        this(
                settings.plan().settings(),
                cores,
                workers,
                topology,
                fanout,
                memoryMb,
                Runtime.getRuntime().maxMemory());
    }

    Footprint(Settings settings, int cores, int workers, String topology, int fanout, int memoryMb, long heapBytes) {
        this.settings = settings;
        this.cores = cores;
        this.memoryMb = memoryMb;
        this.heapBytes = heapBytes;
        masterChildren = children(workers, topology, fanout);
        slaveChildren = topology.equals("flat") ? 0 : children(workers - 1, topology, fanout);
    }

    /** Returns the children of a node that has this many below it. {@code FootprintTest} holds it to the real trees. */
    static int children(int descendants, String topology, int fanout) {
        int most = switch (topology) {
            case "flat" -> descendants;
            case "ring" -> 1;
            case "tree" -> fanout > 0 ? fanout : 2;
            default -> fanout > 0 ? fanout : 4;
        };
        return Math.min(most, descendants);
    }

    /** Returns the heap of an evaluator with this much memory. {@code FootprintTest} holds it to the real one. */
    static long heapMb(long memoryMb) {
        return memoryMb - Math.min(memoryMb / 2, 192 + memoryMb / 16);
    }

    /** Returns what a slave can spend on rows beside a model of this many features. */
    long rowBytes(int features) {
        return rowBytes(features, heapBytes);
    }

    /** Returns the work space for sorting rows as they are loaded. */
    long loadingBytes() {
        return loadingBytes(heapBytes);
    }

    /**
     * Refuses rows whose model would not fit. Nothing has been allocated for the features by then, and only the
     * whole input's highest index tells how much memory is needed.
     */
    void check(RowStatistics statistics, int outputs, boolean renumbered) throws IOException {
        int base = renumbered ? 0 : settings.indexBase().orElse(statistics.hasIndexZero() ? 0 : 1);
        int features = settings.dimensions().orElse(Math.max(0, statistics.highestIndex() + 1 - base));
        long weights = (long) features * outputs;
        if (weights <= MAX_FEATURES && fits((int) weights, 0, heapBytes)) {
            return;
        }
        String objection = weights > MAX_FEATURES
                ? PAST_LIMIT
                : "a model of " + features + " features" + (outputs > 1 ? " and " + outputs + " classes" : "")
                        + " needs about --memory " + neededMb((int) weights, statistics) + ", not " + memoryMb
                        + ". Raise --memory, or "
                        + (renumbered ? "use fewer features" : "number the features without gaps");
        if (renumbered) {
            throw new BadInputException("The input has too many features: " + objection + ".");
        } else if (settings.dimensions().isPresent()) {
            throw new BadInputException(
                    "--dim is too large: " + objection + ". Without --dim, only the indices that occur take memory.");
        }
        // Reading the file again finds the line of the highest index.
        RowReader.check(
                statistics.widestFile(), IndexRange.ANY.upTo(statistics.highestIndex() - 1, index -> objection));
        throw new BadInputException(statistics.widestFile() + ": " + objection + ".");
    }

    /** Returns memory that holds the model and, however the shards are assigned, a slave's rows beside it. */
    private long neededMb(int features, RowStatistics statistics) {
        double allRows =
                (double) statistics.rows() * (Double.BYTES + (double) MAX_BYTES_PER_NON_ZERO * statistics.longestRow());
        // Each share has been loaded, so none is larger than the room that it had.
        long shareBytes = (long) Math.min(allRows, (double) rowBytes(0));
        double heapShare = (double) heapBytes / (double) (heapMb(memoryMb) << 20);
        // The JVM rounds the sizes of its generations, so the share varies a little with the heap.
        double expectedShare = Math.max(MIN_HEAP_SHARE, 0.99 * Math.min(1, heapShare));
        long neededMb = (memoryMb / MEMORY_STEP_MB + 1L) * MEMORY_STEP_MB;
        while (!fits(features, shareBytes, (long) (expectedShare * (double) (heapMb(neededMb) << 20)))) {
            neededMb += MEMORY_STEP_MB;
        }
        return neededMb;
    }

    private boolean fits(int features, long shareBytes, long heap) {
        long masterVectors = MASTER_VECTORS
                + (settings.l1() > 0 ? VECTORS_FOR_L1 : 0)
                + MESSAGE_VECTORS
                + (long) VECTORS_PER_CHILD * masterChildren;
        return masterVectors * features * Double.BYTES <= usableBytes(heap) && shareBytes <= rowBytes(features, heap);
    }

    private long rowBytes(int features, long heap) {
        long slaveVectors =
                MESSAGE_VECTORS + (long) VECTORS_PER_CHILD * slaveChildren + (long) VECTORS_PER_LANE * cores;
        return usableBytes(heap) - slaveVectors * features * Double.BYTES - loadingBytes(heap);
    }

    private static long loadingBytes(long heap) {
        return heap / 32;
    }

    private static long usableBytes(long heap) {
        return (long) (USABLE_SHARE * (double) heap) - RUNTIME_BYTES;
    }
}
