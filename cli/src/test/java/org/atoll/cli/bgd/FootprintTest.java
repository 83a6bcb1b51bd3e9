package org.atoll.cli.bgd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import org.atoll.core.internal.topology.Topology;
import org.atoll.core.internal.topology.Tree;
import org.atoll.driver.internal.reef.JvmCommand;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.passes.RowStatistics;
import org.atoll.trainer.training.InMemory;
import org.atoll.trainer.training.Method;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FootprintTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"auto", "flat", "tree", "ring"})
    void theMasterIsChargedForTheChildrenThatItHas(String topology) {
        for (int fanout : List.of(0, 1, 3, 16)) {
            for (int workers = 1; workers <= 100; workers++) {
                Tree tree = Topology.of(topology, fanout).tree(workers + 1, 0);

                assertThat(Footprint.children(workers, topology, fanout)).isEqualTo(tree.childCount(0));
            }
        }
    }

    @Test
    void theHeapIsTheOneThatAnEvaluatorGets() {
        for (int memoryMb = 128; memoryMb < 100_000; memoryMb += 37) {
            assertThat(Footprint.heapMb(memoryMb)).isEqualTo(JvmCommand.heapMb(memoryMb));
        }
    }

    @Test
    void aModelThatFitsFourWorkersFitsAHundredUnlessAllAreTheMastersChildren() throws IOException {
        RowStatistics statistics = statistics(1_500_000, 2);

        assertThat(refusal(footprint(4, 1, "auto", 1024), statistics)).isNull();
        assertThat(refusal(footprint(100, 1, "auto", 1024), statistics)).isNull();
        assertThat(refusal(footprint(100, 1, "flat", 1024), statistics)).isInstanceOf(BadInputException.class);
    }

    @ParameterizedTest
    @CsvSource({"128, 200000, 1", "128, 9000000, 1", "1024, 3000000, 1", "1024, 2000000, 32", "4096, 100000000, 4"})
    void theAdviceIsEnoughAndLittleMore(int memoryMb, int features, int cores) throws IOException {
        RowStatistics statistics = statistics(features, 2);

        Throwable refusal = refusal(footprint(2, cores, "auto", memoryMb), statistics);

        assertThat(refusal).hasMessageContainingAll("line 2", "a model of " + features + " features");
        int advisedMb = advisedMb(refusal.getMessage());
        assertThat(refusal(footprint(2, cores, "auto", advisedMb), statistics)).isNull();
        assertThat(refusal(footprint(2, cores, "auto", advisedMb * 97 / 100 - 32), statistics))
                .isInstanceOf(BadInputException.class);
    }

    @Test
    void theAdviceLeavesRoomForRowsThatFilledTheSlaves() throws IOException {
        Footprint refusing = footprint(2, 1, "auto", 1024);

        int advisedMb =
                advisedMb(refusal(refusing, statistics(3_000_000, 50_000_000)).getMessage());

        assertThat(footprint(2, 1, "auto", advisedMb).rowBytes(3_000_000)).isGreaterThan(refusing.rowBytes(0));
    }

    private static int advisedMb(String message) {
        assertThat(message).contains("needs about --memory ");
        return Integer.parseInt(message.split("needs about --memory ")[1].split(",")[0]);
    }

    /** The serial collector keeps a fiftieth of the heap for itself. */
    private static Footprint footprint(int workers, int cores, String topology, int memoryMb) {
        long heapBytes = ((long) JvmCommand.heapMb(memoryMb) << 20) / 50 * 49;
        return new Footprint(
                InMemory.settings(Loss.LOGISTIC, false, Method.NEWTON, 1),
                cores,
                workers,
                topology,
                0,
                memoryMb,
                heapBytes);
    }

    private RowStatistics statistics(int features, long rows) throws IOException {
        Path file = Files.writeString(folder.resolve("rows"), "1 " + (features - 1) + ":1\n-1 " + features + ":1\n");
        return new RowStatistics(rows, new TreeMap<>(), 1, 1, false, features, file.toString());
    }

    private static Throwable refusal(Footprint footprint, RowStatistics statistics) {
        return catchThrowable(() -> footprint.check(statistics, 1, false));
    }
}
