package org.atoll.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.atoll.driver.command.Terminal;
import org.atoll.driver.internal.json.Databind;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.training.InMemoryJob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class ShowCommandTest {
    @TempDir
    Path folder;

    @Test
    void aTablesEffectsDoNotDependOnItsUnits() throws Exception {
        StringBuilder rows = new StringBuilder("grams,tonnes,plan,y\n");
        for (int grams : new int[] {1000, 3000}) {
            for (String tonnes : new String[] {"0.01", "0.03", "NA", ""}) {
                for (String plan : new String[] {"a", "b", "b", "b"}) {
                    double ofTonnes = tonnes.startsWith("0") ? 100 * Double.parseDouble(tonnes) : 2 + 6;
                    double label = -0.005 * grams + ofTonnes + (plan.equals("a") ? 4 : 0);
                    rows.append(grams + "," + tonnes + "," + plan + "," + label + "\n");
                }
            }
        }
        InMemoryJob job = new InMemoryJob(InMemoryJob.settings(Loss.SQUARED_ERROR, 1e-8, 0), InMemoryJob.label("y"));
        String model =
                job.train(1, Files.writeString(folder.resolve("t.csv"), rows)).text();

        JsonNode shown = Databind.MAPPER.readTree(show(model, "--json"));
        Map<String, Double> effects = new LinkedHashMap<>();
        shown.get("coefficients")
                .forEach(each -> effects.put(
                        each.get("name").asText(), each.get("effect").asDouble()));

        assertThat(shown.get("order").asText()).isEqualTo("effect");
        assertThat(effects.keySet()).startsWith("grams", "tonnes is missing").hasSize(5);
        Map.of(
                        "grams", -0.005 * 1000,
                        "tonnes is missing", 6 * 0.5,
                        "plan = a", 4 * Math.sqrt(0.25 * 0.75),
                        "plan = b", -4 * Math.sqrt(0.25 * 0.75),
                        "tonnes", 100 * 0.01)
                .forEach(
                        (name, effect) -> assertThat(effects.get(name)).as(name).isCloseTo(effect, within(1e-4)));
        assertThat(show(model, "--top=1"))
                .containsPattern("grams +-0.00500000 +-5.00000\n\\(intercept\\)")
                .contains("1 of 5 weights");
    }

    @Test
    void aModelWithoutSpreadsSaysThatItsOrderIsByWeight() throws IOException {
        String model = "solver_type L2R_LR\nnr_class 3\nlabel 7 -1 9\nnr_feature 2\nbias 1\nw\n1 -5 2\n0 3 0\n4 5 6\n";

        assertThat(show(model, "--top=2")).startsWith("""
                        FEATURE      CLASS  WEIGHT
                        feature 1    -1     -5.00000
                        feature 2    -1      3.00000
                        (intercept)  7       4.00000
                        """).contains("depends on the feature's units", "2 of 6 weights");
        assertThat(show(model, "--csv")).hasLineCount(10).contains("\n\"feature 1\",\"1\",\"-1\",-5,\n");
        assertThatThrownBy(() -> show(model, "--top=0")).hasMessageContaining("at least 1");
    }

    @Test
    void hashedIndicesKeepTheirNumbers() throws IOException {
        String model = """
                {"format": "atoll-model", "version": 1, "loss": "squaredError", "intercept": [0],
                 "features": [{"index": 5, "weights": [1]}, {"index": 2000000000, "weights": [-2]}]}
                """;

        assertThat(show(model, "--json", "--top=1"))
                .isEqualToIgnoringNewLines("{\"classes\":[],\"intercept\":[0.0],\"order\":\"weight\",\"coefficients\":"
                        + "[{\"name\":\"feature 2000000000\",\"column\":\"2000000000\",\"weight\":-2.0}]}");
    }

    @Test
    void aLogLinksWeightsAreFactorsOfTheMean() throws IOException {
        String model = """
                {"format": "atoll-model", "version": 3, "loss": "gamma", "power": 2, "label": "y", "offset": "o",
                 "intercept": [0], "features": [{"column": "x", "weights": [1]}]}
                """;

        assertThat(show(model))
                .containsPattern("x +1.00000 +2.71828\n")
                .contains("\"o\" is added to the score", "logarithm of the predicted mean");
        assertThat(show(model, "--json")).contains("\"link\":\"log\",\"offset\":\"o\"");
    }

    @Test
    void namesStayText() throws IOException {
        String model = """
                {"format": "atoll-model", "version": 1, "loss": "squaredError", "label": "y", "intercept": [0],
                 "features": [{"column": "=1+1", "level": "a\\",\\n\\u001b[2J", "weights": [2]}]}
                """;

        assertThat(show(model, "--csv").lines())
                .containsExactly(
                        "name,column,class,weight,effect",
                        "\"'=1+1 = a\"\",\\x0a\\x1b[2J\",\"'=1+1\",,2,",
                        "\"(intercept)\",,,0,");
        assertThat(show(model)).contains("=1+1 = a\",\\x0a\\x1b[2J");
    }

    private String show(String model, String... options) throws IOException {
        Path file = Files.writeString(folder.resolve("model"), model);
        StringWriter out = new StringWriter();
        ShowCommand command = new ShowCommand();
        new CommandLine(command)
                .parseArgs(Stream.concat(Stream.of(file.toString()), Stream.of(options))
                        .toArray(String[]::new));
        command.run(new Terminal(new PrintWriter(out), new PrintWriter(new StringWriter()), false));
        return out.toString();
    }
}
