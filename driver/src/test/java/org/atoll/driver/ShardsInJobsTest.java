package org.atoll.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import javax.inject.Inject;
import org.apache.reef.task.Task;
import org.atoll.parameters.Workers;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Reporter;
import org.atoll.tasks.Shard;
import org.atoll.tasks.Shards;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShardsInJobsTest {
    private static final Duration LIMIT = Duration.ofSeconds(60);
    private static final String ROWS = "1\n2\n".repeat(2000);

    @TempDir
    Path folder;

    /** Its first attempt reads the shards and waits to be failed. Its second reads them and returns. */
    static final class Rereading implements Task {
        private final Shards shards;
        private final JobInfo job;
        private final Reporter reporter;

        @Inject
        Rereading(Shards shards, JobInfo job, Reporter reporter) {
            this.shards = shards;
            this.job = job;
            this.reporter = reporter;
        }

        @Override
        public byte[] call(byte[] memento) throws IOException, InterruptedException {
            for (Shard shard : shards.current()) {
                shard.read((offset, line) -> {});
            }
            if (job.attempt() == 1) {
                reporter.iteration(0, 0);
                new CountDownLatch(1).await();
            }
            return null;
        }
    }

    @Test
    void anInputThatIsShuffledBeforeAFailureEndsTheJobAsBadInput() throws Exception {
        JobResult result = reread("2\n1\n".repeat(2000));

        assertThat(result.exitStatus()).isEqualTo(2);
        assertThat(result.message()).contains(folder.resolve("data") + " has changed");
    }

    @Test
    void anInputThatIsWrittenAgainWithTheSameBytesDoesNoHarm() throws Exception {
        JobResult result = reread(ROWS);

        assertThat(result.exitStatus()).as(result.message()).isZero();
    }

    private JobResult reread(String replacement) throws Exception {
        Path file = Files.writeString(folder.resolve("data"), ROWS);
        try (TestJob job =
                TestJob.start(Job.of(Rereading.class).set(Workers.class, 1).input(file.toString()))) {
            job.awaitEvent(JobEvent.Iteration.class, event -> true, LIMIT);
            Files.writeString(file, replacement);
            job.fail("SlaveTask-0");
            return job.await(LIMIT);
        }
    }
}
