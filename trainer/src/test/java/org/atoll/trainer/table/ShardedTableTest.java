package org.atoll.trainer.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.training.InMemoryJob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What training makes of a table depends neither on its shards, nor on whether their cells were kept. */
class ShardedTableTest {
    private static final TableOptions OPTIONS =
            new TableOptions("y", "w", "", new Dialect("", false, false, "UTF-8", List.of("-999"), ""));

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void theModelAndTheReportAreTheSame(int seed) throws Exception {
        Random random = new Random(seed);
        String header = "real,count,price,day,clock,flag,town,mixed,zip,w,y";
        Path file = write(
                header,
                900,
                row -> row % 400 == 399
                        ? header
                        : String.join(
                                ",",
                                pick(random, "" + random.nextGaussian(), "0." + row, "0", "-999.0", "NA"),
                                pick(random, "" + random.nextInt(300), "" + random.nextInt(300), "7.0", ""),
                                pick(random, "\"$1," + (100 + row) + ".50\"", row + "%", "?"),
                                pick(random, LocalDate.ofEpochDay(row).toString(), "1970-01-01", ""),
                                (10 + row % 12) + ":" + (10 + row % 49),
                                pick(random, "yes", "no", "1", ""),
                                pick(
                                        random,
                                        "Rome",
                                        "\"NA\"",
                                        "NA",
                                        "\"two\nlines\"",
                                        "\"1,1,1,,,,,,,1,0\n\"",
                                        " Rome "),
                                pick(random, "a", "b", "c", "d", "1.50", "2", "0"),
                                pick(random, "0" + random.nextInt(3), "" + random.nextInt(9), "3.0"),
                                pick(random, "1", "1", "2.5", "0"),
                                pick(random, "0", "1", "1.0")));
        InMemoryJob whole = job().forgetful();
        String model = whole.train(1, file).text();
        assertThat(whole.report).contains("rows.csv: 2 repeats of the header were skipped");

        for (int workers : new int[] {1, 2, 7, 30}) {
            for (InMemoryJob job : List.of(job(), job().forgetful())) {
                assertThat(job.train(workers, file).text()).isEqualTo(model);
                assertThat(job.report).isEqualTo(whole.report);
            }
        }
    }

    @Test
    void eachByteIsReadOnce() throws Exception {
        Random random = new Random(1);
        Path file = write(
                "x,day,town,w,y",
                20_000,
                row -> random.nextGaussian() + "," + LocalDate.ofEpochDay(row % 150) + ",t" + row % 9 + ",1,"
                        + row % 2);
        InMemoryJob job = job();

        job.train(2, file);

        // Each shard also looks at the header, and for the ends of two lines.
        assertThat(job.bytesRead()).isBetween(Files.size(file), Files.size(file) * 11 / 10);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            old,a,1,0   | line 1402, column 1 "x", "old": a word in a column of numbers
            007,a,1,0   | line 1402, column 1 "x", "007": a leading zero among many numbers
            1,a,1,      | line 1402, column 4 "y", "": the row has no label
            1,a,1,0,0   | line 1402, column 5
            1,"a"b,1,0  | line 1402: a quote is never closed
            """)
    void aRefusalNamesTheFirstBadLineOfTheFile(String bad, String message) throws IOException {
        Path file = write("x,note,w,y", 900, row -> row == 700 || row == 890 ? bad : row + ".5,\"a\nb\",1," + row % 2);

        for (int workers : new int[] {1, 3, 20}) {
            assertThatThrownBy(() -> job().train(workers, file)).hasMessageContaining("rows.csv, " + message);
        }
    }

    @Test
    void codesAreLevelsThoughAShardMeetsThousandsBeforeALeadingZero() throws Exception {
        Path file = write("zip,w,y", 5300, row -> (row < 5200 ? 10_000 + row : "0" + row) + ",1," + row % 2);

        for (int workers : new int[] {1, 3}) {
            InMemoryJob job = job();
            job.train(workers, file);
            assertThat(job.report).contains("Column \"zip\": categorical, 5300 levels");
        }
    }

    /** So many columns leave a shard room for only a few numbers of each, and the first shards meet no word. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            word | 60  | "x": categorical, 61 levels
            word | 101 | line 203, column 1 "x", "word": a word in a column of numbers
            007  | 150 | "x": categorical, 151 levels
            """)
    void numbersAreLevelsIfLaterRowsSaySo(String later, int numbers, String outcome) throws Exception {
        String names = IntStream.range(0, 100).mapToObj(i -> ",c" + i).collect(Collectors.joining());
        Path file = write(
                "x,w,y" + names, 500, row -> (row <= 200 ? row % numbers : later) + ",1," + row % 2 + ",0".repeat(100));

        for (int workers : new int[] {1, 4}) {
            InMemoryJob job = job();
            Throwable refusal = catchThrowable(() -> job.train(workers, file));
            assertThat(refusal == null ? String.join("\n", job.report) : refusal.getMessage())
                    .contains(outcome);
        }
    }

    @Test
    void aWideTableHasFewPartsWithRows() throws Exception {
        String names = IntStream.range(0, 129).mapToObj(i -> ",c" + i).collect(Collectors.joining());
        byte[] bytes = Files.readAllBytes(write("y" + names, 3000, row -> row + ",0.5".repeat(129)));
        List<Long> lines = new ArrayList<>();

        for (TableShard shard :
                BytesPart.cut("wide", bytes, IntStream.range(0, 15).map(i -> 100_000 * i))) {
            TableScan scan = TableScan.of(shard, Cuts.UNKNOWN, InMemoryJob.label("y"), null, any -> {});
            scan.summary(Cuts.UNKNOWN).extents().forEach(extent -> lines.add(extent.lines()));
        }

        assertThat(lines).filteredOn(count -> count > 0).hasSize(2);
        assertThat(lines.stream().mapToLong(count -> count).sum()).isEqualTo(3001);
    }

    @Test
    void aRowOfNoWeightMayHoldAnything() throws Exception {
        List<String> rows = List.of("1,1,0", "2,1,1", "junk,0,1");
        String model = job().train(1, write("x,w,y", 2, rows::get)).text();
        Path file = write("x,w,y", 3, rows::get);

        assertThat(job().train(1, file).text()).isEqualTo(model);
        assertThat(job().forgetful().train(1, file).text()).isEqualTo(model);
    }

    private static InMemoryJob job() {
        return new InMemoryJob(InMemoryJob.settings(Loss.LOGISTIC, 1, 0), OPTIONS);
    }

    private Path write(String header, int rows, IntFunction<String> row) throws IOException {
        return Files.writeString(
                folder.resolve("rows.csv"),
                IntStream.range(0, rows).mapToObj(row).collect(Collectors.joining("\n", header + "\n", "\n")));
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
