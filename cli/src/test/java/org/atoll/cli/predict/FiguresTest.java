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
import org.atoll.tasks.BadInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** The figures, the threshold and the header. The expected figures are scikit-learn's, with sample weights. */
class FiguresTest {
    private static final double[] X = {-2, -1, -0.5, 0.2, 0.4, 1, 2, 3};
    private static final double[] WEIGHTS = {1, 2, 1, 3, 1, 2, 1, 0.5};

    @TempDir
    Path folder;

    private final StringWriter err = new StringWriter();

    /** Which class the model has second makes no difference. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void twoClassesFollowTheThreshold(boolean reversed) throws IOException {
        model("logLoss", reversed ? "\"yes\", \"no\"" : "\"no\", \"yes\"", "0", reversed ? "-1" : "1");
        rows("no", "no", "yes", "no", "yes", "yes", "no", "yes");

        JsonNode figures = figures();
        assertClose(
                figures,
                Map.of(
                        "/accuracy", 0.5652173913043478,
                        "/log_loss", 0.6445830689278731,
                        "/deviance", 14.825410585341082,
                        "/auc", 0.7777777777777777,
                        "/baseline/log_loss", 0.6693279632926454,
                        "/baseline/accuracy", 0.6086956521739131));
        assertThat(figures.at("/confusion"))
                .hasToString("{\"classes\":[\"no\",\"yes\"],\"counts\":[[3.0,4.0],[1.0,3.5]]}");

        JsonNode strict = figures("--threshold=0.7");
        assertClose(strict, Map.of("/accuracy", 0.7391304347826086, "/log_loss", 0.6445830689278731));
        assertThat(strict.at("/confusion/counts")).hasToString("[[6.0,1.0],[2.0,2.5]]");
        assertThat(predict("--threshold=0.7", "--header").lines())
                .containsExactly("prediction", "no", "no", "no", "no", "no", "yes", "yes", "yes");
        assertThat(err.toString().lines())
                .endsWith(
                        "Baseline (these rows' class shares, so always \"no\"): accuracy 60.8696%, log loss 0.669328,"
                                + " deviance 15.3945",
                        "actual \\ predicted  \"no\"    \"yes\"",
                        "              \"no\"     6        1",
                        "             \"yes\"     2  2.50000");
        assertThatThrownBy(() -> predict("--threshold=NaN")).hasMessageContaining("from 0 to 1");
    }

    @Test
    void softmaxNamesItsColumns() throws IOException {
        model("softmax", "\"a\", \"b,b\", \"c\"", "0, 0.5, 0", "-1, 0, 1");
        rows("a", "\"b,b\"", "a", "c", "\"b,b\"", "c", "c", "\"b,b\"");

        JsonNode figures = figures();
        assertClose(figures, Map.of("/log_loss", 0.8659799439705635, "/baseline/log_loss", 1.005692986132508));
        assertThat(figures.at("/confusion/counts")).hasToString("[[2.0,0.0,0.0],[2.0,1.0,0.5],[0.0,3.0,3.0]]");
        assertThat(predict("--header", "--probabilities", "--id=n", "--input=" + folder.resolve("rows.csv")))
                .startsWith("n,probability_a,\"probability_b,b\",probability_c\n1.0,")
                .containsOnlyOnce("probability_a")
                .hasLineCount(17);
        assertThatThrownBy(() -> predict("--threshold=0.5"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("two classes");
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 1e9})
    void aRegressionKeepsItsSpreadFarFromZero(double offset) throws IOException {
        model("squaredError", "", Double.toString(offset), "1");
        rows(Stream.of(-2.5, 0.0, -1.0, 1.0, 0.0, 1.5, 1.0, 4.0)
                .map(label -> label + offset)
                .toArray());

        JsonNode figures = figures();
        double tolerance = offset == 0 ? 1e-12 : 1e-6;
        assertThat(figures.at("/rmse").asDouble()).isCloseTo(0.7564217825019837, within(tolerance));
        assertThat(figures.at("/r2").asDouble()).isCloseTo(0.6884405558414822, within(tolerance));
        assertThat(figures.at("/baseline/rmse").asDouble()).isCloseTo(1.3551693370007565, within(tolerance));
        assertThat(figures.at("/baseline/prediction").asDouble() - offset)
                .isCloseTo(0.4782608695652174, within(tolerance));
    }

    @Test
    void equalLabelsHaveNoR2() throws IOException {
        model("squaredError", "", "0", "1");
        rows(0.1, 0.1, 0.1, 0.1);

        assertThat(figures().has("r2")).isFalse();
        assertThat(figures().at("/baseline/mse").doubleValue()).isZero();
    }

    @Test
    void noHeaderSuitsFilesWithAndWithoutIds() throws IOException {
        model("squaredError", "", "0", "1");
        rows(1);
        Path withIds = Files.writeString(folder.resolve("ids.csv"), "key,x,n\nk,1,1\n");

        assertThatThrownBy(() -> predict("--header", "--input=" + withIds)).hasMessageContaining("no --header suits");
    }

    private static void assertClose(JsonNode figures, Map<String, Double> expected) {
        expected.forEach((path, value) ->
                assertThat(figures.at(path).asDouble()).as(path).isCloseTo(value, within(1e-12)));
    }

    private void model(String loss, String classes, String intercept, String weights) throws IOException {
        Files.writeString(folder.resolve("model"), """
                {"format": "atoll-model", "version": 2, "loss": "%s", "label": "y", "id": "key", "classes": [%s],
                 "intercept": [%s], "features": [{"column": "x", "weights": [%s]}]}
                """.formatted(loss, classes, intercept, weights));
    }

    private void rows(Object... labels) throws IOException {
        StringBuilder text = new StringBuilder("x,n,y\n");
        for (int row = 0; row < labels.length; row++) {
            text.append(X[row] + "," + WEIGHTS[row] + "," + labels[row] + "\n");
        }
        Files.writeString(folder.resolve("rows.csv"), text);
    }

    private JsonNode figures(String... options) throws IOException {
        return Databind.MAPPER.readTree(
                predict(Stream.concat(Stream.of(options), Stream.of("--json")).toArray(String[]::new)));
    }

    private String predict(String... options) throws IOException {
        Stream<String> files =
                Stream.of("--model=" + folder.resolve("model"), "--input=" + folder.resolve("rows.csv"), "--weight=n");
        StringWriter out = new StringWriter();
        PredictCommand command = new PredictCommand();
        new CommandLine(command)
                .parseArgs(Stream.concat(files, Stream.of(options)).toArray(String[]::new));
        command.run(new Terminal(new PrintWriter(out), new PrintWriter(err), false));
        return out.toString();
    }
}
