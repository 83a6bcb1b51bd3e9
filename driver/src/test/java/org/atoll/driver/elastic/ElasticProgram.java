package org.atoll.driver.elastic;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import javax.inject.Inject;
import org.apache.reef.task.Task;
import org.atoll.driver.Job;
import org.atoll.driver.JobResult;
import org.atoll.driver.TestJob;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.operators.Sums;
import org.atoll.parameters.MaxAttempts;
import org.atoll.parameters.Workers;
import org.atoll.tasks.ElasticGroups;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Reporter;
import org.atoll.tasks.Shard;
import org.atoll.tasks.Shards;
import org.jspecify.annotations.Nullable;

/** A task that runs whatever the test has given it. Jobs on threads share its static field, so they run one by one. */
final class ElasticProgram implements Task {
    static final int ROWS = 3000;
    static final Duration LIMIT = Duration.ofSeconds(60);

    interface Body {
        @Nullable
        Object run(ElasticProgram task) throws Exception;
    }

    private static volatile Body body = task -> null;

    final Elastic elastic;
    final Group group;
    final Shards shards;
    final JobInfo job;
    final Reporter reporter;
    final ElasticGroups groups;

    @Inject
    ElasticProgram(Elastic elastic, Group group, Shards shards, JobInfo job, Reporter reporter, ElasticGroups groups) {
        this.elastic = elastic;
        this.group = group;
        this.shards = shards;
        this.job = job;
        this.reporter = reporter;
        this.groups = groups;
    }

    static Job job(int workers, Body program) {
        body = program;
        return Job.of(ElasticProgram.class).set(Workers.class, workers).set(MaxAttempts.class, 5);
    }

    /** Writes numbers whose sum depends on the order in which doubles are added. */
    static String input(Path folder) throws IOException {
        List<String> lines =
                new Random(1).doubles(ROWS).mapToObj(x -> "" + Math.exp(20 * x)).toList();
        return Files.write(folder.resolve("rows"), lines).toString();
    }

    static JobResult run(Job job) throws Exception {
        try (TestJob started = TestJob.start(job)) {
            return started.await(LIMIT);
        }
    }

    /** Returns what every task of a successful job has returned alike. */
    static String answer(JobResult result) {
        assertThat(result.exitStatus()).as(result.message()).isZero();
        Set<String> answers = result.results().values().stream()
                .filter(Objects::nonNull)
                .map(bytes -> new String(bytes, StandardCharsets.UTF_8))
                .collect(Collectors.toSet());
        assertThat(answers).hasSize(1);
        return answers.iterator().next();
    }

    @Override
    public byte @Nullable [] call(byte[] memento) throws Exception {
        Object result = body.run(this);
        return result == null ? null : result.toString().getBytes(StandardCharsets.UTF_8);
    }

    boolean isFirstAttemptOf(String task) {
        return job.task().equals(task) && job.attempt() == 1;
    }

    /** One step of a descent that changes the model before its collective and after it, and counts the rows. */
    void descend(double[] model) throws IOException, InterruptedException {
        model[1]++;
        Sums sums = new Sums(2);
        for (double[] rows : shards.load(double[].class, ElasticProgram::read).values()) {
            for (double row : rows) {
                sums.add(0, Math.sin(model[0]) * row + 1);
                sums.add(1, 1);
            }
        }
        group.allReduce(sums);
        assertThat(sums.get(1)).isEqualTo(ROWS);
        model[0] += sums.get(0) / ROWS;
    }

    static double[] read(Shard shard) throws IOException, InterruptedException {
        DoubleStream.Builder rows = DoubleStream.builder();
        shard.read((offset, line) -> rows.add(Double.parseDouble(line.toString())));
        return rows.build().toArray();
    }
}
