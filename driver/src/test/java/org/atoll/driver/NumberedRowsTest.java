package org.atoll.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.GZIPOutputStream;
import javax.inject.Inject;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.reef.task.Task;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.parameters.Workers;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.NumberedRows;
import org.atoll.tasks.Shard;
import org.atoll.tasks.Shards;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each line of the input is its own position. The first file is given twice, so positions wrap at {@link #LINES}. */
class NumberedRowsTest {
    private static final Duration LIMIT = Duration.ofSeconds(60);
    private static final int LINES = 9000;
    private static final int REPEATED = 3000;

    @TempDir
    Path folder;

    /** Checks the numbers of all rows in even steps, and of the even rows alone in odd ones. */
    record Checking(Elastic elastic, Group group, Shards shards, JobInfo job) implements Task {
        @Inject
        Checking {}

        @Override
        public byte[] call(byte[] memento) throws Exception {
            elastic.run(step -> {
                long stride = 1 + step % 2;
                Group among = job.arguments().isEmpty() ? group : group.split(group.rank(), 0);
                NumberedRows<Long> rows = shards.loadRows(among, shard -> read(shard, stride));
                assertThat(rows.count()).isEqualTo((LINES + REPEATED) / stride);
                int[] visits = new int[(int) rows.count()];
                NumberedRows.Visitor<Long> check = (number, row) -> {
                    assertThat(row).isEqualTo(number * stride % LINES);
                    visits[(int) number]++;
                };
                rows.forEach(check);
                rows.forEach(LongStream.range(0, rows.count()).toArray(), check);
                group.allReduce(visits, Op.SUM);
                assertThat(IntStream.of(visits).distinct()).containsExactly(2);
                return step < 3;
            });
            return null;
        }

        private static List<Long> read(Shard shard, long stride) throws IOException, InterruptedException {
            List<Long> rows = new ArrayList<>();
            shard.read((offset, line) -> rows.add(Long.parseLong(line.toString())));
            rows.removeIf(row -> row % stride != 0);
            return rows;
        }
    }

    /** Lists its splits last to first. */
    public static final class Backwards extends TextInputFormat {
        @Override
        public List<InputSplit> getSplits(JobContext job) throws IOException {
            List<InputSplit> splits = new ArrayList<>(super.getSplits(job));
            Collections.reverse(splits);
            return splits;
        }
    }

    @ParameterizedTest
    @CsvSource({
        "1,",
        "7,",
        "2, org.atoll.driver.NumberedRowsTest$Backwards",
        "2, org.apache.hadoop.mapred.TextInputFormat"
    })
    void aRowsNumberIsItsPositionInTheInput(int workers, String format) throws Exception {
        JobResult result = run(format == null ? job(workers) : job(workers).inputFormat(format));
        assertThat(result.exitStatus()).as(result.message()).isZero();
    }

    @Test
    void theNumbersHoldThroughLossesAndNewcomers() throws Exception {
        JobResult result = TestJob.verify(job(3), LIMIT);
        assertThat(result.exitStatus()).as(result.message()).isZero();
    }

    @Test
    void aFormatThatCombinesFilesIsRefused() throws Exception {
        JobResult result = run(job(1).inputFormat(CombineTextInputFormat.class.getName()));
        assertThat(result.exitStatus()).isEqualTo(2);
        assertThat(result.message()).contains("Rows cannot be numbered", "CombineTextInputFormat");
    }

    @Test
    void aSubGroupIsRefused() throws Exception {
        assertThat(run(job(2).arguments(List.of("split"))).message()).contains("the group of all tasks");
    }

    private Job job(int workers) throws IOException {
        Path first = Files.writeString(folder.resolve("z"), lines(0, REPEATED));
        Files.writeString(folder.resolve("part-3"), lines(6002, LINES).strip());
        Files.writeString(folder.resolve("part-2"), "");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("part-1.gz")))) {
            out.write(lines(REPEATED + 1, 6002).getBytes(StandardCharsets.UTF_8));
        }
        Files.writeString(folder.resolve("part-0"), lines(REPEATED, REPEATED + 1));
        return Job.of(Checking.class)
                .set(Workers.class, workers)
                .input(first.toString())
                .input(folder + "/part-*")
                .input(first.toString());
    }

    private static String lines(int from, int to) {
        return IntStream.range(from, to).mapToObj(line -> line + "\n").collect(Collectors.joining());
    }

    private static JobResult run(Job described) throws Exception {
        try (TestJob job = TestJob.start(described)) {
            return job.await(LIMIT);
        }
    }
}
