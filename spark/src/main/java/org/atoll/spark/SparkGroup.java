package org.atoll.spark;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.atoll.core.internal.membership.MembershipConfig;
import org.atoll.operators.GroupException;
import org.jspecify.annotations.Nullable;

/**
 * Runs a program with collectives over the partitions of an RDD or a Dataset, in ordinary Spark tasks.
 *
 * <pre>{@code
 * long rows = SparkGroup.over(lines).run(worker -> {
 *     long[] count = {0};
 *     worker.shards(Iterators::size).load().values().forEach(size -> count[0] += size);
 *     worker.group().allReduce(count, Op.SUM);
 *     return count[0];
 * });
 * }</pre>
 *
 * @param <T> the type of the rows
 */
public final class SparkGroup<T> {
    /** As many as Spark gives a stage by default. */
    private static final int MAX_LAUNCHES = 4;

    private final JavaRDD<T> rows;
    private final JavaSparkContext spark;
    private final Map<String, String> identity = new HashMap<>();
    private String name = "Atoll";
    private int workers;
    private String checkpoint = "";

    private SparkGroup(JavaRDD<T> rows) {
        this.rows = rows;
        spark = JavaSparkContext.fromSparkContext(rows.context());
    }

    /** Begins a job over an RDD. */
    public static <T> SparkGroup<T> over(JavaRDD<T> rows) {
        return new SparkGroup<>(rows);
    }

    /** Begins a job over a Dataset. */
    public static <T> SparkGroup<T> over(Dataset<T> rows) {
        return over(rows.toJavaRDD());
    }

    /**
     * Sets the most workers, each of which takes a task's slot. The default, 0, is Spark's default parallelism. There
     * are never more workers than partitions.
     */
    public SparkGroup<T> workers(int count) {
        if (count < 0 || count > MembershipConfig.MAX_WORKERS) {
            throw new IllegalArgumentException(
                    "The workers must number from 0 to " + MembershipConfig.MAX_WORKERS + ", not " + count);
        }
        workers = count;
        return this;
    }

    /** Has {@code Elastic} save in a folder that all executors share, and resume from it. Empty is for none. */
    public SparkGroup<T> checkpoint(String folder) {
        checkpoint = folder;
        return this;
    }

    /** Sets the job's name in Spark's UI. Checkpoints of another name are not resumed. */
    public SparkGroup<T> name(String text) {
        name = text;
        return this;
    }

    /** Adds something that a checkpoint depends on. */
    SparkGroup<T> dependsOn(String key, String value) {
        identity.put(key, value);
        return this;
    }

    /**
     * Runs the program on every worker, and returns the result of rank 0.
     *
     * @throws GroupException naming the cause, if the job cannot go on
     * @throws Exception what the program has thrown on any worker, or what Spark throws if it ends the job
     */
    @SuppressWarnings("unchecked") // The result is the program's own.
    public <R extends @Nullable Object> R run(SparkProgram<T, R> program) throws Exception {
        if (rows.rdd().isBarrier()) {
            throw new IllegalArgumentException("The rows come from a barrier stage, whose partitions cannot be computed"
                    + " one at a time. Put a repartition() after that stage, or write the rows to files.");
        }
        try (ProgressDisplay display = new ProgressDisplay(spark, name)) {
            Launcher<T> launcher = new Launcher<>(spark, prepare(program, display), workerCount(), display);
            for (int launch = 1; ; launch++) {
                Launcher.End end = launcher.launch();
                if (end instanceof Launcher.End.Succeeded succeeded) {
                    return (R) JavaForm.read(succeeded.result());
                }
                String reason = ((Launcher.End.Interrupted) end).reason();
                if (launch == MAX_LAUNCHES) {
                    throw new GroupException("The job was interrupted " + launch + " times. The last cause: " + reason);
                }
                display.warn("the workers are launched again: " + reason);
                // In a job of its own, Spark makes again whatever shuffle files it finds to be lost.
                display.describe("computing lost partitions");
                rows.count();
            }
        }
    }

    private Work<T> prepare(SparkProgram<T, ?> program, ProgressDisplay display) throws Exception {
        PartitionReader<T> partitions =
                new PartitionReader<>(rows.rdd(), rows.rdd().partitions());
        display.describe("preparing the rows");
        if (checkpoint.isEmpty()) {
            // To reach one partition, Spark runs every stage that the workers will read from.
            if (rows.getNumPartitions() > 0 && Lineage.needsJob(rows.rdd())) {
                rows.mapPartitions(each -> List.<Integer>of().iterator()).collectPartitions(new int[] {0});
            }
            return new Work<>(program, partitions, null, Map.of());
        }
        Map<String, String> facts = new HashMap<>(identity);
        facts.put("the name", name);
        facts.put("the rows", Long.toHexString(digest(rows)));
        return new Work<>(program, partitions, HadoopFolder.of(checkpoint, spark.hadoopConfiguration()), facts);
    }

    private int workerCount() {
        int wanted = workers > 0 ? workers : Math.min(spark.defaultParallelism(), MembershipConfig.MAX_WORKERS);
        return Math.max(1, Math.min(wanted, rows.getNumPartitions()));
    }

    /** Returns a number that depends on the rows, and not on their order or their partitions. */
    private static <T> long digest(JavaRDD<T> rows) {
        return rows.mapPartitions(each -> {
                    RowHash hash = new RowHash();
                    long sum = 0;
                    while (each.hasNext()) {
                        sum += hash.of(each.next());
                    }
                    return List.of(sum).iterator();
                })
                .fold(0L, Long::sum);
    }
}
