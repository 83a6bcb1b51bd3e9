package org.atoll.cli.predict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.atoll.driver.command.Terminal;
import org.atoll.driver.internal.json.Databind;
import org.atoll.examples.model.Model;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** What {@code predict} and {@link Model} make of a model with a log link or an offset. */
class FamilyScoresTest {
    private static final String TABLE_MODEL = """
            {"format": "atoll-model", "version": 3, "loss": "%s", "power": %s, "label": "y", "offset": "o",
             "intercept": [0.25], "features": [{"column": "x", "weights": [0.5]}]}
            """;
    private static final String TEXT_MODEL = """
            solver_type TWEEDIE_LOG_LINK
            nr_class 2
            nr_feature 1
            bias 1
            w
            0.5
            0.25
            # atoll format 1 index_base 1 loss tweedie lambda 0 l1 0 power 1.5
            """;
    private static final String ROWS = "x,o,y,w\n0,-1,0.5,1\n1,0,3,2\n2,0.5,5,1\n3,-2,1,3\n";

    @TempDir
    Path folder;

    /**
     * The figures are scikit-learn's {@code mean_tweedie_deviance}. For the baseline, SciPy's {@code minimize_scalar}
     * found the constant.
     */
    @ParameterizedTest
    @CsvSource({
        "squaredError, 0, 3.848214285714, 0.642857142857",
        "poisson, 1, 0.132760375739, 0.307059513569",
        "tweedie, 1.3, 0.106808902372, 0.334348329923",
        "gamma, 2, 0.071465709388, 0.327566395456"
    })
    void theFiguresAreBesideTheBestConstantThatHasTheOffset(String loss, String power, double own, double baseline)
            throws IOException {
        JsonNode figures =
                Databind.MAPPER.readTree(predict(TABLE_MODEL.formatted(loss, power), ROWS, "--json", "--weight=w"));
        String mean = power.equals("0") ? "mse" : "mean_deviance";

        assertThat(figures.get(mean).asDouble()).isCloseTo(own, within(1e-10));
        assertThat(figures.get("baseline").get(mean).asDouble()).isCloseTo(baseline, within(1e-10));
        assertThat(figures.at("/baseline/kind").asText()).isEqualTo("offset");
        assertThat(figures.get(power.equals("0") ? "r2" : "deviance_explained").asDouble())
                .isCloseTo(1 - own / baseline, within(1e-8));
    }

    @Test
    void labelsThatAreAllZeroLeaveNothingToExplain() throws IOException {
        JsonNode figures = Databind.MAPPER.readTree(predict(poisson(), "x,o,y\n0,0,0\n0,0,0\n", "--json"));

        assertThat(figures.get("mean_deviance").asDouble()).isCloseTo(2 * Math.exp(0.25), within(1e-12));
        assertThat(figures.at("/baseline/deviance").asText()).isEqualTo("0.0");
        assertThat(figures.has("deviance_explained")).isFalse();
    }

    @Test
    void thePredictionIsTheMean() throws IOException {
        assertThat(predict(poisson(), "O,x\n-1,3\n").strip()).isEqualTo(Double.toString(StrictMath.exp(0.75)));
        Model table = Model.load(folder.resolve("model"));
        assertThat(table.columns()).containsExactly("x", "o");
        assertThat(table.predict(Map.of("x", 3, "o", -1)).score()).isEqualTo(StrictMath.exp(0.75));
        assertThatThrownBy(() -> table.predict(Map.of("x", 3))).hasMessageContaining("no column \"o\"");
        assertThatThrownBy(() -> table.predict(Map.of("x", 3, "o", ""))).hasMessageContaining("it is the offset");
        assertThatThrownBy(() -> table.predict(Map.of("x", 3000, "o", 0))).hasMessageContaining("overflows");

        assertThat(predict(TEXT_MODEL, "1:1\n").strip()).isEqualTo(Double.toString(StrictMath.exp(0.75)));
        assertThat(Model.load(folder.resolve("model")).predict(new double[] {1}).score())
                .isEqualTo(StrictMath.exp(0.75));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x,y~1,1         | has no column "o"
            x,o~1,0~1,      | line 3, column 2 "o", "": a row's --offset must be a finite number
            x,o~1,-inf      | for an exposure it is the logarithm
            x,o~1,365       | not the exposure itself
            x,o~2000,0      | the score overflows
            x,o,y~1,0,-1    | line 2, column 3 "y", "-1": --loss poisson needs a label of 0 or more
            """)
    void aRowThatCannotBeScoredIsRefused(String rows, String message) {
        assertThatThrownBy(() -> predict(poisson(), rows.replace('~', '\n'))).hasMessageContaining(message);
    }

    @Test
    void aModelThatHasLostItsPowerIsRefused() {
        assertThatThrownBy(() -> predict(TEXT_MODEL.substring(0, TEXT_MODEL.indexOf('#')), "1:1\n"))
                .hasMessageContaining("lacks the loss or the power");
        assertThatThrownBy(() -> predict(TABLE_MODEL.formatted("gamma", "0"), ROWS))
                .hasMessageContaining("its power is missing");
    }

    private static String poisson() {
        return TABLE_MODEL.formatted("poisson", "1");
    }

    private String predict(String model, String rows, String... options) throws IOException {
        Stream<String> files = Stream.of(
                "--model=" + Files.writeString(folder.resolve("model"), model),
                "--input=" + Files.writeString(folder.resolve("rows"), rows));
        StringWriter out = new StringWriter();
        PredictCommand command = new PredictCommand();
        new CommandLine(command)
                .parseArgs(Stream.concat(files, Stream.of(options)).toArray(String[]::new));
        command.run(new Terminal(new PrintWriter(out), new PrintWriter(new StringWriter()), false));
        return out.toString();
    }
}
