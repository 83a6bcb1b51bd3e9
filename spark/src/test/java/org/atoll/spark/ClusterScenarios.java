package org.atoll.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.sql.SparkSession;
import org.atoll.operators.Op;

/**
 * The application that {@link SparkIT} submits to a cluster of two hosts, with two slots each. Spark starts a
 * speculative copy only on another host. Executors come and go by dynamic allocation, and there is none at first.
 */
public final class ClusterScenarios {
    private static final int MAX_STEPS = 3000;

    private ClusterScenarios() {}

    public static void main(String[] arguments) throws Exception {
        SparkSession session = SparkSession.builder()
                .config("spark.ui.enabled", false)
                .config("spark.executor.cores", 2)
                .config("spark.dynamicAllocation.enabled", true)
                .config("spark.speculation", true)
                .config("spark.speculation.efficiency.enabled", false)
                .config("spark.speculation.task.duration.threshold", "2s")
                .getOrCreate();
        try (JavaSparkContext spark = JavaSparkContext.fromSparkContext(session.sparkContext())) {
            theGroupGrowsAsExecutorsAreAllocated(spark);
            speculativeCopiesChangeNothing(spark, false);
            speculativeCopiesChangeNothing(spark, true);
            Scenarios.await(
                    "the end of Atoll's threads", () -> Scenarios.threads(spark).isEmpty());
            System.out.println(Scenarios.DONE);
        }
    }

    private static void theGroupGrowsAsExecutorsAreAllocated(JavaSparkContext spark) throws Exception {
        long hosts = SparkGroup.over(spark.parallelize(List.of(1, 2, 3, 4), 4))
                .workers(4)
                .run(worker -> {
                    addUpUntil(worker, () -> worker.group().size() == 4);
                    String host = SparkEnv.get().blockManager().blockManagerId().host();
                    return worker.group().allGatherBytes(JavaForm.write(host)).stream()
                            .map(JavaForm::read)
                            .distinct()
                            .count();
                });

        assertThat(hosts).isEqualTo(2);
    }

    /** The steps go on until both tasks have copies. Then one of the two originals may die, and its copy take over. */
    private static void speculativeCopiesChangeNothing(JavaSparkContext spark, boolean kills) throws Exception {
        Path copied = Path.of("copied-" + kills).toAbsolutePath();
        AtomicInteger copies = new AtomicInteger();
        SparkListener listener = new SparkListener() {
            @Override
            public void onTaskStart(SparkListenerTaskStart start) {
                if (start.taskInfo().speculative() && copies.incrementAndGet() == 2) {
                    assertThat(copied.toFile().mkdir()).isTrue();
                }
            }
        };
        spark.sc().addSparkListener(listener);
        String mark = copied.toString();

        SparkGroup.over(spark.parallelize(List.of(1, 2, 3, 4), 4)).workers(2).run(worker -> {
            boolean isCopy = TaskContext.get().attemptNumber() > 0;
            assertThat(isCopy && !kills).as("a copy runs beside its original").isFalse();
            addUpUntil(worker, () -> {
                if (kills && !isCopy && TaskContext.getPartitionId() == 1 && Files.exists(Path.of(mark))) {
                    Runtime.getRuntime().halt(1);
                }
                return kills ? isCopy : Files.exists(Path.of(mark));
            });
            return 0;
        });

        spark.sc().removeSparkListener(listener);
        assertThat(copied).exists();
    }

    /** Takes steps until the condition holds for some worker. Each step must count the numbers from 1 to 4 once. */
    private static void addUpUntil(Worker<Integer> worker, BooleanSupplier condition) throws Exception {
        Shards<Integer> shards = worker.shards(Iterator::next);
        worker.elastic().declareNondeterministic();
        worker.elastic().run(step -> {
            int[] sumAndDone = {0, condition.getAsBoolean() ? 1 : 0};
            shards.load().values().forEach(number -> sumAndDone[0] += number);
            worker.group().allReduce(sumAndDone, Op.SUM);
            assertThat(sumAndDone[0]).isEqualTo(10);
            assertThat(step).isLessThan(MAX_STEPS);
            Thread.sleep(20);
            return sumAndDone[1] == 0;
        });
    }
}
