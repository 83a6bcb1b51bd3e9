package org.atoll.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;
import org.apache.spark.SparkException;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.atoll.operators.Op;
import scala.runtime.AbstractFunction1;

/** Users' own programs, and what can go wrong around them. */
record ProgramScenarios(JavaSparkContext spark, Path folder) {
    private static final long SUM = 5050;

    /** Spark has barrier stages only for Scala's functions. */
    private static final class Unchanged
            extends AbstractFunction1<scala.collection.Iterator<Long>, scala.collection.Iterator<Long>>
            implements Serializable {
        private static final long serialVersionUID = 1;

        @Override
        public scala.collection.Iterator<Long> apply(scala.collection.Iterator<Long> rows) {
            return rows;
        }
    }

    Map<String, Scenarios.Scenario> all() {
        Map<String, Scenarios.Scenario> all = new LinkedHashMap<>();
        all.put("exception", this::theProgramsExceptionComesBack);
        all.put("changed", this::aPartitionThatChangesIsRefused);
        all.put("barrier", this::rowsOfABarrierStageNeedAShuffle);
        all.put("slots", this::aJobStartsWithFewerSlotsThanWorkers);
        all.put("cancel", this::aJobShowsItsProgressAndCanBeCancelled);
        all.put("checkpoint", this::aSecondJobGoesOnFromTheCheckpoint);
        all.put("retry", this::sparksRetryJoinsAsANewcomer);
        return all;
    }

    private void theProgramsExceptionComesBack() {
        assertThatThrownBy(() -> SparkGroup.over(numbers()).run(worker -> {
                    worker.elastic().run(step -> {
                        if (step == 2 && worker.group().rank() == worker.group().size() - 1) {
                            throw new IOException("its own words");
                        }
                        worker.group().barrier();
                        return true;
                    });
                    return 0;
                }))
                .isInstanceOf(IOException.class)
                .hasMessage("its own words");
    }

    private void aPartitionThatChangesIsRefused() {
        JavaRDD<Long> sample =
                numbers().filter(any -> ThreadLocalRandom.current().nextBoolean());

        assertThatThrownBy(() -> SparkGroup.over(sample).run(worker -> {
                    worker.shards(ProgramScenarios::sum).load();
                    return worker.shards(ProgramScenarios::sum).load().size();
                }))
                .hasMessageContaining("had other rows when Spark computed it again");
    }

    private void rowsOfABarrierStageNeedAShuffle() throws Exception {
        JavaRDD<Long> two = spark.parallelize(numbers().collect(), 2);
        JavaRDD<Long> rows = two.rdd()
                .barrier()
                .mapPartitions(new Unchanged(), false, two.classTag())
                .toJavaRDD();

        assertThatThrownBy(() -> SparkGroup.over(rows).run(worker -> 0)).hasMessageContaining("repartition()");
        long total = SparkGroup.over(rows.repartition(2)).run(worker -> addUp(worker, 1, ""));
        assertThat(total).isEqualTo(SUM);
    }

    private void aJobStartsWithFewerSlotsThanWorkers() throws Exception {
        long total = SparkGroup.over(numbers().repartition(5)).workers(5).run(worker -> addUp(worker, 3, ""));

        assertThat(total).isEqualTo(3 * SUM);
    }

    private void aJobShowsItsProgressAndCanBeCancelled() throws Exception {
        List<String> listed = new CopyOnWriteArrayList<>();
        CompletableFuture<String> progress = new CompletableFuture<>();
        spark.sc().addSparkListener(new SparkListener() {
            @Override
            public void onJobStart(SparkListenerJobStart job) {
                String description = job.properties().getProperty("spark.job.description", "");
                listed.add(description);
                if (description.startsWith("Endless: iteration")) {
                    progress.complete(description);
                }
            }
        });
        CompletableFuture<Void> cancelled = progress.thenRunAsync(() -> spark.cancelJobGroup("mine"));
        spark.setJobGroup("mine", "the caller's own");

        assertThatThrownBy(() ->
                        SparkGroup.over(numbers()).name("Endless").run(worker -> addUp(worker, Long.MAX_VALUE, "")))
                .isInstanceOf(SparkException.class)
                .hasMessageContaining("cancelled");

        assertThat(cancelled).isNotCompletedExceptionally();
        assertThat(listed).contains("Endless: up to 2 workers");
        assertThat(spark.getLocalProperty("spark.job.description")).isEqualTo("the caller's own");
        spark.clearJobGroup();
    }

    /** Each step leaves a file, and the first job throws at the fifth. */
    private void aSecondJobGoesOnFromTheCheckpoint() throws Exception {
        Path steps = Files.createDirectory(folder.resolve("steps"));
        String marks = steps.toString();
        String saved = folder.resolve("saved").toString();
        Files.createDirectory(steps.resolve("4"));
        assertThatThrownBy(() -> SparkGroup.over(numbers()).checkpoint(saved).run(worker -> addUp(worker, 6, marks)))
                .isInstanceOf(IOException.class);
        Files.delete(steps.resolve("4"));

        long resumed;
        try (DriverLog log = new DriverLog(line -> {})) {
            resumed =
                    SparkGroup.over(numbers().repartition(3)).checkpoint(saved).run(worker -> addUp(worker, 6, marks));
            assertThat(log.lines)
                    .filteredOn(line -> line.contains("Resuming from the checkpoint"))
                    .hasSize(1);
        }
        Files.delete(steps.resolve("0"));
        long again = SparkGroup.over(numbers()).checkpoint(saved).run(worker -> addUp(worker, 6, marks));
        long other = SparkGroup.over(numbers().map(number -> 2 * number))
                .checkpoint(saved)
                .run(worker -> addUp(worker, 6, ""));

        assertThat(List.of(resumed, again, other)).containsExactly(6 * SUM, 6 * SUM, 12 * SUM);
        assertThat(steps.resolve("0")).doesNotExist();
    }

    /** The steps go on until the group has been down to one worker, and has two again. */
    private void sparksRetryJoinsAsANewcomer() throws Exception {
        long[] counts = SparkGroup.over(numbers()).run(worker -> {
            Shards<Long> shards = worker.shards(ProgramScenarios::sum);
            long[] stepsAloneAndTotal = {0, 0, 0};
            worker.elastic().declareNondeterministic();
            worker.elastic().keep(stepsAloneAndTotal);
            worker.elastic().run(step -> {
                if (step == 3 && worker.group().rank() == 1 && TaskContext.get().attemptNumber() == 0) {
                    Runtime.getRuntime().halt(1);
                }
                long[] sum = {sum(shards.load().values().iterator())};
                worker.group().allReduce(sum, Op.SUM);
                stepsAloneAndTotal[0]++;
                stepsAloneAndTotal[1] += worker.group().size() == 1 ? 1 : 0;
                stepsAloneAndTotal[2] += sum[0];
                Thread.sleep(20);
                return step < 3000
                        && (stepsAloneAndTotal[1] == 0 || worker.group().size() == 1);
            });
            return stepsAloneAndTotal;
        });

        assertThat(counts[0]).as("the steps until the newcomer came").isLessThan(3000);
        assertThat(counts[1]).as("those of the survivor alone").isPositive();
        assertThat(counts[2]).isEqualTo(counts[0] * SUM);
    }

    private JavaRDD<Long> numbers() {
        return spark.parallelize(LongStream.rangeClosed(1, 100).boxed().toList(), 4);
    }

    /** Adds all numbers to a total in each step, and leaves a file for the step if there is a folder. */
    private static long addUp(Worker<Long> worker, long steps, String marks) throws Exception {
        Shards<Long> shards = worker.shards(ProgramScenarios::sum);
        long[] total = {0};
        worker.elastic().keep(total);
        worker.elastic().run(step -> {
            if (!marks.isEmpty()) {
                Files.writeString(Path.of(marks, Long.toString(step)), "");
            }
            long[] sum = {sum(shards.load().values().iterator())};
            worker.group().allReduce(sum, Op.SUM);
            total[0] += sum[0];
            if (step % 1000 == 0) {
                worker.iteration(step, total[0]);
            }
            return step + 1 < steps;
        });
        return total[0];
    }

    private static long sum(Iterator<Long> numbers) {
        long sum = 0;
        while (numbers.hasNext()) {
            sum += numbers.next();
        }
        return sum;
    }
}
