package org.atoll.trainer.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.atoll.trainer.passes.Folds;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.passes.Subset;
import org.atoll.trainer.passes.WeightsQuery;
import org.atoll.trainer.table.Dialect;
import org.atoll.trainer.table.TableOptions;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cross-validation on rows that repeat, or that have weights. */
class FoldsTest {
    private static final String PLANS =
            "a,yes\n".repeat(36) + "a,no\n".repeat(9) + "b,yes\n".repeat(9) + "b,no\n".repeat(36);

    @TempDir
    Path folder;

    @Test
    void equalRowsAreSpreadOverTheFolds() throws Exception {
        Search.Result chosen =
                search(Loss.LOGISTIC, InMemoryJob.label("y"), "x,y\n" + PLANS).chosen();

        assertThat(chosen.lambda()).isEqualTo(0.01);
        assertThat(chosen.accuracy()).isCloseTo(0.8, within(1e-12));
    }

    @ParameterizedTest
    @CsvSource({"logLoss", "softmax"})
    void theBestConstantCostsTheLabelsEntropy(String loss) throws Exception {
        Search search =
                search(Loss.named(loss), InMemoryJob.label("y"), "x,y\n" + "a,yes\n".repeat(180) + "b,no\n".repeat(60));

        assertThat(search.constantLoss().orElseThrow())
                .isCloseTo(-0.75 * Math.log(0.75) - 0.25 * Math.log(0.25), within(1e-6));
    }

    @Test
    void equalRowsAreSpreadHoweverLightTheyAre() throws Exception {
        Search.Result chosen = search(Loss.LOGISTIC, weighted(), "x,y,w\n" + PLANS.replace("\n", ",0.001\n"))
                .chosen();

        assertThat(chosen.lambda()).isEqualTo(0.01);
        assertThat(chosen.accuracy()).isCloseTo(0.8, within(1e-12));
    }

    @Test
    void theOrderAndTheShardsOfEqualRowsChangeNothing() throws Exception {
        List<String> rows = new ArrayList<>(PLANS.lines().toList());
        Collections.shuffle(rows, new Random(1));
        String[] shards = IntStream.range(0, 9)
                .mapToObj(shard -> "x,y\n" + String.join("\n", rows.subList(10 * shard, 10 * shard + 10)))
                .toArray(String[]::new);

        assertThat(search(Loss.LOGISTIC, InMemoryJob.label("y"), shards).results())
                .isEqualTo(search(Loss.LOGISTIC, InMemoryJob.label("y"), "x,y\n" + PLANS)
                        .results());
    }

    @ParameterizedTest
    @CsvSource({
        "logLoss, NONE",
        "logLoss, STANDARD",
        "weightedLogLoss, SMALL_UNITS",
        "squaredError, STANDARD",
        "softmax, NONE"
    })
    void weightsGiveTheTableOfRepeatedRows(String loss, TableOptions.Scaling scaling) throws Exception {
        StringBuilder weighted = new StringBuilder("x,y,w\n");
        StringBuilder copies = new StringBuilder("x,y\n");
        Random random = new Random(1);
        for (int row = 0; row < 60; row++) {
            int label = random.nextInt(2);
            String cells = (3 * label + random.nextInt(12)) / 10.0 + "," + label;
            weighted.append(cells + "," + row % 8 + "\n");
            copies.append((cells + "\n").repeat(row % 8));
        }

        List<Search.Result> actual = search(Loss.named(loss), options("w", scaling), weighted.toString())
                .results();

        List<Search.Result> expected = search(Loss.named(loss), options("", scaling), copies.toString())
                .results();
        assertThat(actual).hasSize(4).zipSatisfy(expected, (one, other) -> {
            assertThat(one.loss()).isCloseTo(other.loss(), within(1e-5));
            assertThat(one.accuracy()).isCloseTo(other.accuracy(), within(1e-12));
        });
    }

    @Test
    void copiesAreFoundAmongMoreRowsThanAreCountedAtOnce() throws Exception {
        int distinct = 70_000;
        String once = IntStream.rangeClosed(1, distinct)
                .mapToObj(x -> "1 1:" + x + "\n")
                .collect(Collectors.joining());
        try (InMemory data = new InMemory(file(once + once), InMemoryJob.settings(Loss.SQUARED_ERROR, 1, 0), 3, 2)) {
            Folds folds = Folds.of(data, 2, 0, 2L * distinct, 1);

            assertThat(folds.repeated()).isEqualTo(distinct);
            assertThat(new WeightsQuery(2L * distinct, 1)
                            .ask(new Subset(folds, 0, true).of(data))
                            .withLabel())
                    .isEqualTo(distinct);
        }
    }

    @Test
    void rowsForValidationThatWeighNothingAreRefusedBeforeTraining() throws Exception {
        Plan plan =
                new Plan(InMemoryJob.settings(Loss.LOGISTIC, 1, 0), weighted(), List.of(1.0), List.of(0.0), 0, true, 0);
        InMemoryJob job = new InMemoryJob(plan);
        Path rows = file("x,y,w\na,yes,1\nb,no,2\n");
        Path heldOut = file("x,y,w\na,yes,0\n");

        assertThatThrownBy(() -> job.train(1, rows, heldOut))
                .hasMessageContaining("no rows in --validate with a --weight above 0");
        assertThat(job.identity).isEmpty();
    }

    private static TableOptions options(String weight, TableOptions.Scaling scaling) {
        return new TableOptions("y", weight, "", List.of(), List.of(), List.of(), scaling, Dialect.DEFAULT, "", "");
    }

    private static TableOptions weighted() {
        return new TableOptions("y", "w", "", Dialect.DEFAULT);
    }

    private Search search(Loss loss, @Nullable TableOptions table, String... shards) throws Exception {
        Plan plan = new Plan(
                InMemoryJob.settings(loss, 10, 0), table, List.of(10.0, 1.0, 0.1, 0.01), List.of(0.0), 5, false, 0);
        Path[] files = new Path[shards.length];
        for (int i = 0; i < files.length; i++) {
            files[i] = file(shards[i]);
        }
        return (Search) new InMemoryJob(plan).train(shards.length, files).fit();
    }

    private Path file(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "rows", ""), text);
    }
}
