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
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.atoll.driver.command.Terminal;
import org.atoll.driver.internal.json.Databind;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.harness.Needs;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.training.InMemory;
import org.atoll.trainer.training.Method;
import org.atoll.trainer.training.Settings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class PredictCommandTest {
    /** The smaller label comes first, as LIBLINEAR may have it, and feature 2 favours the larger. */
    private static final String MODEL =
            "solver_type L2R_LR\nnr_class 2\nlabel 2 4\nnr_feature 2\nbias -1\nw\n1 \n-1 \n";

    @TempDir
    Path folder;

    private final StringWriter err = new StringWriter();

    @Test
    void labelsAreTheInputsOwnAndExtraFeaturesCountAsZero() throws IOException {
        String out = predict(
                "--model",
                file("model", MODEL),
                "--input",
                file("a", "2 1:1 9:-50\n2 2:1\n"),
                "--input",
                file("b", "4"));

        assertThat(out.lines()).containsExactly("2", "4", "4");
        assertThat(err.toString()).contains("accuracy 66.6667% (2 of 3 rows), log loss 0.773224, AUC 0.500000");
    }

    @Test
    void probabilitiesAreOfTheLargerLabel() throws IOException {
        Path output = folder.resolve("output");

        JsonNode figures = Databind.MAPPER.readTree(predict(
                "--model",
                file("model", MODEL),
                "--input",
                file("a", "4 2:" + Math.log(3) + "\n2 1:800\n"),
                "--probabilities",
                "--output",
                output,
                "--json"));

        assertThat(numbers(output)).containsExactly(new double[] {0.75, 0}, within(1e-15));
        assertThat(figures.get("rows").asInt()).isEqualTo(2);
        assertThat(figures.get("accuracy").asDouble()).isEqualTo(1);
        assertThat(figures.get("auc").asDouble()).isEqualTo(1);
        assertThat(figures.get("log_loss").asDouble()).isCloseTo(-Math.log(0.75) / 2, within(1e-15));
    }

    @Test
    void theModelAndNotAGuessDecidesTheIndexBase() throws IOException {
        Path zeroBased = file("zero", MODEL + "# atoll format 1 index_base 0\n");
        Path rows = file("a", "2 1:1\n");

        assertThat(predict("--model", zeroBased, "--input", rows).lines()).containsExactly("4");
        assertThat(predict("--model", zeroBased, "--input", rows, "--index-base", 1)
                        .lines())
                .containsExactly("2");
        assertThat(err.toString()).containsOnlyOnce("warning").contains("--index-base 1 shifts every weight");
        assertThatThrownBy(() -> predict("--model", zeroBased, "--input", file("b", "2 0:1\n"), "--index-base", 1))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("index 0 contradicts --index-base 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "# atoll format 1 index_base 1\n"})
    void anIndexZeroThatTrainingNeverSawCountsAsZeroAndShiftsNothing(String lastLine) throws IOException {
        Path rows = file("a", "2 1:1\n2 0:-50 1:1\n4 0:50 2:1\n4 0:50\n");

        String out = predict("--model", file("model", MODEL + lastLine), "--input", rows);

        assertThat(out.lines()).containsExactly("2", "2", "4", "4");
        assertThat(err.toString())
                .containsOnlyOnce("warning")
                .contains("line 2, \"2 0:-50 1:1\": index 0 is not in the model")
                .doesNotContain("--index-base");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            2 1:1;3 1:1         | line 2, "3 1:1": the model knows only the labels 2 and 4
            2 1:1e308 2:-1e308  | the score overflows
            `# nothing`         | no rows
            """)
    void aBadRowLeavesTheOutputAsItWas(String rows, String message) throws IOException {
        Path output = file("output", "earlier");

        assertThatThrownBy(() -> predict(
                        "--model",
                        file("model", MODEL),
                        "--input",
                        file("a", rows.replace(';', '\n')),
                        "--output",
                        output))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
        assertThat(output).hasContent("earlier");
    }

    @ParameterizedTest
    @CsvSource({
        "a9a, a9a.t, -s 0 -B 1",
        "agaricus.txt.train, agaricus.txt.test, -s 4",
        "reuters_train.dat, reuters_test.dat, -s 1",
        "svmguide1, svmguide1.t, -s 0 -B 10",
        "housing_scale, housing_scale, -s 11 -B 1"
    })
    void everyRowAgreesWithLiblinearOnModelsOfBoth(String train, String test, String options) throws Exception {
        Path theirs = folder.resolve("theirs");
        List<Object> words = new ArrayList<>(List.of(options.split(" ")));
        words.addAll(List.of(Needs.data(train), theirs));
        liblinear("liblinear-train", words);
        Loss loss = train.equals("housing_scale") ? Loss.SQUARED_ERROR : Loss.LOGISTIC;
        Settings settings = InMemory.settings(loss, options.contains("-B"), Method.NEWTON, 30);
        Path ours =
                file("ours", InMemory.train(Needs.data(train), settings, 1, 1).text());

        for (Path model : List.of(theirs, ours)) {
            Path expected = folder.resolve("expected");
            Path actual = folder.resolve("actual");
            String report = liblinear("liblinear-predict", List.of(Needs.data(test), model, expected));
            JsonNode figures = Databind.MAPPER.readTree(
                    predict("--model", model, "--input", Needs.data(test), "--output", actual, "--json"));

            assertThat(numbers(actual)).containsExactly(numbers(expected), within(1e-12));
            assertThat(
                            loss.isLogistic()
                                    ? 100 * figures.get("accuracy").asDouble()
                                    : figures.get("mse").asDouble())
                    .isCloseTo(Double.parseDouble(report.split("= |%| \\(")[1]), within(1e-4));
        }
    }

    @Test
    void liblinearAgreesOnManyClasses() throws Exception {
        Path digits = Needs.data("digits");
        Path theirs = folder.resolve("theirs");
        liblinear("liblinear-train", List.of("-s", 0, "-B", 1, "-c", 0.01, digits, theirs));
        Path ours = file("ours", InMemory.jobModel(digits, InMemory.settings(Loss.SOFTMAX, true, Method.NEWTON, 9)));
        for (Path model : List.of(theirs, ours)) {
            liblinear("liblinear-predict", List.of(digits, model, folder.resolve("expected")));
            assertThat(folder.resolve("expected")).hasContent(predict("--model", model, "--input", digits));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--json", "--workers=2"})
    void anOutputInsideTheInputIsRefusedUnlessItsNameIsSkipped(String option) throws IOException {
        Path model = file("model", MODEL);
        Path data = Files.createDirectory(folder.resolve("data"));
        file("data/a", "2 1:1\n");

        assertThatThrownBy(() -> predict("--model", model, "--input", data, "--output", data.resolve("out"), option))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("as a part of the input " + data);
        assertThat(data.toFile().list()).containsExactly("a");
        predict("--model", model, "--input", data, "--output", data.resolve("_out"));
        assertThat(predict("--model", model, "--input", data).lines()).containsExactly("2");
    }

    private String liblinear(String program, List<Object> arguments) throws IOException, InterruptedException {
        Path log = folder.resolve("log");
        Process process = new ProcessBuilder(
                        Stream.concat(Stream.of(Needs.program(program, "liblinear-tools")), arguments.stream())
                                .map(Object::toString)
                                .toList())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        assertThat(process.waitFor()).as(() -> program + " " + arguments).isZero();
        return Files.readString(log);
    }

    private String predict(Object... arguments) throws IOException {
        StringWriter out = new StringWriter();
        PredictCommand command = new PredictCommand();
        new CommandLine(command)
                .parseArgs(Stream.of(arguments).map(Object::toString).toArray(String[]::new));
        command.run(new Terminal(new PrintWriter(out), new PrintWriter(err), false));
        return out.toString();
    }

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private static double[] numbers(Path file) throws IOException {
        return Files.readAllLines(file).stream()
                .mapToDouble(Double::parseDouble)
                .toArray();
    }
}
