package org.atoll.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/**
 * The application that {@link SparkIT} submits. Its arguments are a new folder, and a pattern for the scenarios' names.
 */
public final class Scenarios {
    static final String DONE = "All scenarios have passed";

    private static final Duration LIMIT = Duration.ofSeconds(60);

    interface Scenario {
        void run() throws Exception;
    }

    private Scenarios() {}

    public static void main(String[] arguments) throws Exception {
        SparkSession session = SparkSession.builder()
                .config("spark.ui.enabled", false)
                .config("spark.sql.shuffle.partitions", 2)
                .config("spark.sql.files.maxPartitionBytes", "150k")
                // The default only makes Spark take 15 s to give up on a dead executor's files.
                .config("spark.shuffle.io.retryWait", "1s")
                .getOrCreate();
        try (JavaSparkContext spark = JavaSparkContext.fromSparkContext(session.sparkContext())) {
            Path folder = Files.createDirectory(Path.of(arguments[0])).toAbsolutePath();
            Map<String, Scenario> all = new LinkedHashMap<>(new ProgramScenarios(spark, folder).all());
            all.putAll(new LearnerScenarios(session, spark, folder).all());
            all.keySet().removeIf(name -> !name.matches(arguments[1]));
            for (Map.Entry<String, Scenario> scenario : all.entrySet()) {
                await("two executors", () -> executors(spark).size() == 2);
                long startNanos = System.nanoTime();
                scenario.getValue().run();
                await(
                        "the end of Atoll's threads after " + scenario.getKey(),
                        () -> threads(spark).isEmpty());
                System.out.println(
                        "Passed " + scenario.getKey() + " in " + (System.nanoTime() - startNanos) / 1_000_000 + " ms");
            }
            System.out.println(DONE);
        }
    }

    /** Returns the process ids of the executors that take tasks. */
    static List<Long> executors(JavaSparkContext spark) {
        return spark
                .parallelize(Collections.nCopies(4, 0), 4)
                .map(any -> ProcessHandle.current().pid())
                .collect()
                .stream()
                .distinct()
                .toList();
    }

    static void await(String what, Callable<Boolean> condition) throws Exception {
        long deadlineNanos = System.nanoTime() + LIMIT.toNanos();
        while (!condition.call()) {
            assertThat(deadlineNanos - System.nanoTime()).as(what).isPositive();
            Thread.sleep(200);
        }
    }

    /** Every port of Atoll's has a thread, so these show those too. */
    static List<String> threads(JavaSparkContext spark) {
        List<String> here = ownThreads();
        return here.isEmpty()
                ? spark.parallelize(Collections.nCopies(4, 0), 4)
                        .flatMap(any -> ownThreads().iterator())
                        .collect()
                : here;
    }

    private static List<String> ownThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.startsWith("atoll"))
                .toList();
    }
}
