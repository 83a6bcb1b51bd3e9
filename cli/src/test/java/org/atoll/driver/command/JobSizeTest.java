package org.atoll.driver.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import org.atoll.driver.command.JobSize.Given;
import org.atoll.driver.command.JobSize.Input;
import org.atoll.driver.command.JobSize.Machine;
import org.atoll.driver.command.Workload.Kind;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobSizeTest {
    private static final Machine LAPTOP = new Machine(8, 16_384);
    private static final Given NOTHING = given(null, null, null);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # processors | memory  | input  | workers | cores | memory
              8          | 16384   | 1      | 1       | 1     | 7244
              8          | 16384   | 3      | 1       | 3     | 7244
              8          | 16384   | 500    | 1       | 8     | 7244
              8          | 16384   | 9000   | 1       | 8     | 12677
              1          | 1024    | 10     | 1       | 1     | 332
              1          | 256     | 1      | 1       | 1     | 128
              64         | 2048    | 500    | 1       | 16    | 1388
              128        | 1048576 | 1      | 1       | 1     | 34000
              128        | 1048576 | 40     | 1       | 16    | 34000
              128        | 1048576 | 2000   | 8       | 16    | 34000
              128        | 1048576 | 400000 | 8       | 16    | 104829
            """)
    void trainingSuitsTheMachineAndTheInput(
            int processors, long machineMb, long inputMb, int workers, int cores, int memoryMb) {
        JobSize size = JobSize.of(Kind.TRAINING, new Machine(processors, machineMb), plain(inputMb), NOTHING);

        assertThat(List.of(size.workers(), size.cores(), size.memoryMb())).containsExactly(workers, cores, memoryMb);
    }

    @Test
    void noMachineIsAskedForMoreThanItHas() {
        for (int processors = 1; processors <= 256; processors += 1 + processors / 3) {
            for (long machineMb = 1024; machineMb <= 1 << 22; machineMb *= 2) {
                for (long inputMb = 0; inputMb <= 1 << 22; inputMb = 3 * inputMb + 1) {
                    for (Kind kind : Kind.values()) {
                        JobSize size = JobSize.of(kind, new Machine(processors, machineMb), plain(inputMb), NOTHING);

                        assertThat(size.workers() * size.cores()).isBetween(1, processors);
                        assertThat((long) size.workers() * size.memoryMb()).isLessThan(machineMb);
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # workers | cores | memory | input | the size
              4       |       |        | 800   | --workers 4 --cores 2 --memory 2897
              20      |       |        | 800   | --workers 20 --cores 1 --memory 1024
                      | 2     |        | 800   | --workers 4 --cores 2 --memory 2897
                      | 1     |        | 5     | --workers 1 --cores 1 --memory 7244
                      | 32    |        | 800   | --workers 1 --cores 32 --memory 8000
                      |       | 1024   | 800   | --workers 4 --cores 2 --memory 1024
                      |       | 4096   | 90000 | --workers 2 --cores 4 --memory 4096
                      |       | 99999  | 800   | --workers 1 --cores 8 --memory 99999
              0       | 0     | 0      | 800   | --workers 0 --cores 0 --memory 0
                      | -1    | -1     | 0     | --workers 1 --cores -1 --memory -1
            """)
    void whatIsGivenIsKeptAndTheRestIsSizedAroundIt(
            @Nullable Integer workers, @Nullable Integer cores, @Nullable Integer memoryMb, long inputMb, String size) {
        assertThat(JobSize.of(Kind.TRAINING, LAPTOP, plain(inputMb), given(workers, cores, memoryMb))
                        .options())
                .isEqualTo(size);
    }

    @Test
    void thereAreAsManyWorkersAsOtherOptionsPresume() {
        Given three = new Given(OptionalInt.empty(), OptionalInt.empty(), OptionalInt.empty(), 3);

        assertThat(JobSize.of(Kind.TRAINING, LAPTOP, plain(1), three).workers()).isEqualTo(3);
    }

    @Test
    void theOneWorkerThatHoldsACompressedFileMayHaveMostOfTheMachine() {
        Input compressed = new Input(0, 100, 1);

        assertThat(JobSize.of(Kind.TRAINING, LAPTOP, compressed, given(null, 1, null))
                        .options())
                .isEqualTo("--workers 1 --cores 1 --memory 12677");
        assertThat(JobSize.of(Kind.TRAINING, LAPTOP, compressed, given(4, null, null))
                        .memoryMb())
                .isEqualTo(12_677);
    }

    @Test
    void scoringHasAWorkerForEachCoreThatItsFilesKeepBusy() {
        assertThat(List.of(plain(1), plain(200), plain(9000), new Input(0, 9000, 3)))
                .map(input -> JobSize.of(Kind.SCORING, LAPTOP, input, NOTHING).workers())
                .containsExactly(1, 4, 8, 3);
    }

    @Test
    void compressedFilesAndParquetCountAsPacked(@TempDir Path folder) throws IOException {
        Files.write(folder.resolve("a.csv"), new byte[1 << 20]);
        Files.write(folder.resolve("b.csv.gz"), new byte[2 << 20]);
        Path parquet = Files.writeString(folder.resolve("_000"), "PAR1");

        assertThat(Input.of(new Workload(Kind.TRAINING, List.of(folder.toString()))))
                .isEqualTo(new Input(1, 2, Integer.MAX_VALUE));
        assertThat(Input.of(new Workload(Kind.TRAINING, List.of(folder + "/*.gz"))))
                .isEqualTo(new Input(0, 2, 1));
        assertThat(Input.of(new Workload(Kind.TRAINING, List.of(parquet.toString()))))
                .isEqualTo(new Input(0, 1, Integer.MAX_VALUE));
    }

    private static Input plain(long megabytes) {
        return new Input(megabytes, 0, Integer.MAX_VALUE);
    }

    private static Given given(@Nullable Integer workers, @Nullable Integer cores, @Nullable Integer memoryMb) {
        return new Given(optional(workers), optional(cores), optional(memoryMb), 0);
    }

    private static OptionalInt optional(@Nullable Integer value) {
        return value == null ? OptionalInt.empty() : OptionalInt.of(value);
    }
}
