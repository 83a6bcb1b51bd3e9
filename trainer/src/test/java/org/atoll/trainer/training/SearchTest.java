package org.atoll.trainer.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.table.Dialect;
import org.atoll.trainer.table.TableOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A path that is made from the rows, folds that keep groups whole, and a held-out share. */
class SearchTest {
    private static final List<Double> AUTO = List.of();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"1e4, 1", "1e-4, 1", "1, 1e6"})
    void thePathFollowsTheColumnsUnitAndNotTheLabels(double unit, double labelUnit) throws Exception {
        Search plain = regression(1, 1);

        Search scaled = regression(unit, labelUnit);

        assertThat(plain.warning()).isEmpty();
        assertThat(scaled.warning()).isEmpty();
        assertThat(scaled.results()).hasSameSizeAs(plain.results());
        assertThat(scaled.chosen().lambda()).isCloseTo(plain.chosen().lambda() * unit * unit, withinPercentage(1e-9));
        assertThat(scaled.chosen().loss())
                .isCloseTo(plain.chosen().loss() * labelUnit * labelUnit, withinPercentage(0.01));
    }

    @Test
    void thePathReachesTheSmallestColumnOfATable() throws Exception {
        Random random = new Random(1);
        Path file = table("big,small,y", rows(100, row -> {
            double x = random.nextGaussian();
            return 1e5 * random.nextGaussian() + "," + 1e-5 * x + "," + (x + 0.1 * random.nextGaussian());
        }));

        Search search = search(plan(Loss.SQUARED_ERROR, options("", ""), AUTO, 0, 0.3), file);

        assertThat(search.results()).hasSizeLessThanOrEqualTo(25);
        assertThat(search.chosen().loss()).isLessThan(0.02);
    }

    @Test
    void moreRowsGetWeakerPenaltiesAndAWeightCountsAsCopies() throws Exception {
        List<List<Double>> paths = new ArrayList<>();
        for (int[] copiesAndWeight : new int[][] {{1, 1}, {100, 1}, {1, 100}}) {
            List<String> rows = rows(10 * copiesAndWeight[0], i -> i % 10 + "," + i % 2 + "," + copiesAndWeight[1]);
            paths.add(search(plan(Loss.LOGISTIC, options("w", ""), AUTO, 2, 0), table("x,y,w", rows)).results().stream()
                    .map(Search.Result::lambda)
                    .toList());
        }

        assertThat(paths.get(1)).isEqualTo(paths.get(2));
        assertThat(Collections.min(paths.get(1))).isCloseTo(Collections.min(paths.get(0)) / 100, withinPercentage(1));
    }

    @Test
    void theBestAtAnEdgeIsToldUnlessNothingLiesBeyondIt() throws Exception {
        Path file = table("x,y", rows(30, row -> row + "," + 2 * row));
        TableOptions options = options("", "");

        assertThat(search(plan(Loss.SQUARED_ERROR, options, List.of(9.0, 3.0, 1.0), 3, 0), file)
                        .warning()
                        .orElseThrow())
                .contains("The best --lambda, 1, is at the edge", "weaker");
        assertThat(search(plan(Loss.SQUARED_ERROR, options, List.of(9.0, 3.0, 0.0), 3, 0), file)
                        .warning())
                .isEmpty();
        assertThat(search(plan(Loss.SQUARED_ERROR, options, List.of(9.0, 3.0), 3, 0), file)
                        .warning())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"0.4, 0.30001, 0.3, false", "0.4, 0.31, 0.3, true", "0.300011, 0.30001, 0.3, true"})
    void theWeakEdgeIsNotToldOnceTheCurveHasLevelledOff(double strong, double middle, double weak, boolean told) {
        List<Search.Result> path = List.of(
                new Search.Result(0.03, 0, strong, 0, 1, 1, true),
                new Search.Result(0.003, 0, middle, 0, 1, 1, true),
                new Search.Result(0.0003, 0, weak, 0, 1, 1, true));

        assertThat(PenaltyPath.edge(path).orElse(""))
                .matches(told ? "The best --lambda, 0.0003, is at the edge.*" : "");
    }

    @Test
    void columnsThatMisleadPutTheBestAtTheStrongEdge() throws Exception {
        Path file = table(
                "g,x,y", rows(20, row -> row % 2 + "," + row / 2 + "," + (row % 2 == 0 ? 1 : -1) * (row / 2 - 4.5)));

        assertThat(search(plan(Loss.SQUARED_ERROR, options("", "g"), AUTO, 2, 0), file)
                        .warning()
                        .orElseThrow())
                .contains("at the edge", "stronger");
    }

    /** Each customer has a level of its own and a label of 1 or -1, which only its own rows can tell. */
    @ParameterizedTest
    @CsvSource({"5, 0", "0, 0.25"})
    void noRowOfAHeldOutGroupIsTrainedOn(int folds, double share) throws Exception {
        // One group's number has two spellings, and neighbours differ only past a double's digits.
        IntFunction<String> name =
                row -> row % 20 == 0 ? (row == 0 ? "7" : "7.0") : "9000000000000000" + (100 + row % 20);
        Path file = table(
                "g,level,y,w",
                rows(100, row -> name.apply(row) + ",c" + row % 20 + "," + (row % 2 * 2 - 1) + "," + (1 + row % 7)));
        List<Double> weak = List.of(1e-6);
        TableOptions ungrouped = new TableOptions("y", "w", "g", Dialect.DEFAULT);

        InMemoryJob.Outcome grouped =
                new InMemoryJob(withoutIntercept(options("w", "g"), weak, folds, share)).train(1, file);

        assertThat(((Search) grouped.fit()).chosen().loss()).isCloseTo(1, within(1e-9));
        assertThat(grouped.features()).isEqualTo(20);
        assertThat(search(withoutIntercept(ungrouped, weak, folds, share), file)
                        .chosen()
                        .loss())
                .isLessThan(1e-3);
    }

    /** A model of the intercept alone predicts the mean of the other groups. */
    @Test
    void asManyGroupsAsFoldsAreHeldOutOneAtATime() throws Exception {
        Path file = table("g,x,y", List.of("a,1,0", "b,1,3", "c,1,6"));

        assertThat(search(plan(Loss.SQUARED_ERROR, options("", "g"), AUTO, 3, 0), file)
                        .chosen()
                        .loss())
                .isCloseTo(2 * 4.5 * 4.5 / 3, within(1e-6));
    }

    @ParameterizedTest
    @CsvSource({
        "'', 200, 0.2, 20.0",
        "'', 10, 0.9, 90.0",
        "g, 20, 0.25, 25.0",
        "g, 2, 0.01, 50.0",
        "g, 10000, 0.1, 10.0"
    })
    void theShareIsMetAsNearlyAsTheGroupsAllow(String foldBy, int count, double share, String percent)
            throws Exception {
        InMemoryJob job = new InMemoryJob(plan(Loss.SQUARED_ERROR, options("", foldBy), List.of(1.0), 0, share));

        job.train(1, table("g,x,y", rows(count, row -> row + "," + row % 7 + "," + row % 3)));

        assertThat(job.report).anyMatch(line -> line.startsWith("Holding out " + percent + "%"));
    }

    @Test
    void afterAHoldoutTheModelIsThatOfAllRows() throws Exception {
        Path file = table("x,y", rows(40, row -> row % 11 + "," + row % 3));
        InMemoryJob.Outcome plain =
                new InMemoryJob(plan(Loss.SQUARED_ERROR, options("", ""), List.of(1.0), 0, 0)).train(1, file);

        InMemoryJob.Outcome held =
                new InMemoryJob(plan(Loss.SQUARED_ERROR, options("", ""), List.of(1.0), 0, 0.25)).train(1, file);

        assertThat(held.text()).isEqualTo(plain.text());
        assertThat(((Search) held.fit()).results()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"logLoss, '', 3, 0", "softmax, g, 3, 0", "squaredError, '', 0, 0.3", "logLoss, g, 0, 0.3"})
    void orderFilesWorkersAndCheckpointsChangeNothing(String loss, String foldBy, int folds, double share)
            throws Exception {
        Random random = new Random(2);
        List<String> rows = new ArrayList<>(
                rows(90, row -> row % 9 + "," + (row % 2 + random.nextInt(3)) + "," + row % 2 + "," + row % 4));
        Plan plan = plan(Loss.named(loss), options("w", foldBy), AUTO, folds, share);
        InMemoryJob.Outcome calm = new InMemoryJob(plan).train(1, table("g,x,y,w", rows));
        Collections.shuffle(rows, random);

        InMemoryJob.Outcome other = new InMemoryJob(plan)
                .interrupted()
                .train(2, table("g,x,y,w", rows.subList(0, 31)), table("g,x,y,w", rows.subList(31, 90)));

        Search search = (Search) other.fit();
        assertThat(other.text()).isEqualTo(calm.text());
        assertThat(search.results()).isEqualTo(((Search) calm.fit()).results());
        assertThat(search.fitNumber())
                .isEqualTo(search.fitCount())
                .isEqualTo(Math.max(1, folds) * search.results().size() + 1);
    }

    @Test
    void aCheckpointIsOfOneShareOneGroupingAndOnePath() throws Exception {
        List<Double> one = List.of(1.0);

        assertThat(List.of(
                        identity(one, "g", 0.3, 4),
                        identity(one, "g", 0.4, 4),
                        identity(one, "g", 0.3, 5),
                        identity(one, "", 0.3, 4),
                        identity(AUTO, "g", 0.3, 4)))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            g     | 5 | 0    | b  | only 2 values, and 5 folds need one each. Name another column, or give --folds 2.
            g     | 0 | 0.5  | a  | only 1 value, and --holdout needs 2
            other | 2 | 0    | b  | has no column "other"
            g     | 2 | 0    | '' | no value for --fold-by
            ''    | 0 | 0.01 | b  | --holdout 0.01 is none of the 3 rows
            ''    | 0 | 0.99 | b  | --holdout 0.99 is all of the 3 rows
            """)
    void rowsThatCannotBeDividedAreRefused(String foldBy, int folds, double share, String last, String message)
            throws Exception {
        Path file = table("g,x,y", List.of("a,1,1", "a,2,3", last + ",3,2"));

        assertThatThrownBy(() -> search(plan(Loss.SQUARED_ERROR, options("", foldBy), AUTO, folds, share), file))
                .hasMessageContaining(message);
    }

    private Map<String, String> identity(List<Double> lambdas, String foldBy, double share, int groups)
            throws Exception {
        InMemoryJob job = new InMemoryJob(plan(Loss.SQUARED_ERROR, options("", foldBy), lambdas, 0, share));
        job.train(1, table("g,x,y", rows(20, row -> row % groups + "," + row + "," + row % 3)));
        return job.identity;
    }

    /** Its folds go by groups, which no unit changes. */
    private Search regression(double unit, double labelUnit) throws Exception {
        Random random = new Random(1);
        Path file = table("g,a,b,c,d,e,f,y", rows(30, row -> {
            double[] x = random.doubles(6, -1, 1).toArray();
            return row + "," + String.join(",", rows(6, i -> Double.toString(unit * x[i]))) + ","
                    + labelUnit * (x[0] + x[1] + random.nextGaussian());
        }));
        return search(plan(Loss.SQUARED_ERROR, options("", "g"), AUTO, 5, 0), file);
    }

    private static Search search(Plan plan, Path file) throws Exception {
        return (Search) new InMemoryJob(plan).train(1, file).fit();
    }

    private static Plan plan(Loss loss, TableOptions table, List<Double> lambdas, int folds, double share) {
        return new Plan(InMemoryJob.settings(loss, 1, 0), table, lambdas, List.of(0.0), folds, false, share);
    }

    private static Plan withoutIntercept(TableOptions table, List<Double> lambdas, int folds, double share) {
        Settings settings = InMemory.settings(Loss.SQUARED_ERROR, false, Method.NEWTON, 1000);
        return new Plan(settings, table, lambdas, List.of(0.0), folds, false, share);
    }

    private static TableOptions options(String weight, String foldBy) {
        return new TableOptions(
                "y",
                weight,
                "",
                List.of(),
                List.of(),
                List.of(),
                TableOptions.Scaling.NONE,
                Dialect.DEFAULT,
                foldBy,
                "");
    }

    private static List<String> rows(int count, IntFunction<String> row) {
        return IntStream.range(0, count).mapToObj(row).toList();
    }

    private Path table(String header, List<String> rows) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "rows", ""), header + "\n" + String.join("\n", rows));
    }
}
