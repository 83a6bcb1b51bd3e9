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
import java.util.List;
import java.util.stream.Stream;
import org.atoll.driver.command.Terminal;
import org.atoll.driver.internal.json.Databind;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.training.InMemoryJob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** Which rows of a table {@code predict} answers, and how much each counts. */
class TableScoresTest {
    private static final String HOUSES = "area,built,y\n1,0,10\n2,0,20\n3,1,31\n4,1,41\n5,,50.5\n,1,31\n";
    private static final String LINE = "x,y\n1,10\n2,20\n3,30\n,20\n";

    @TempDir
    Path folder;

    private String model = "";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "area,built\n2,0\n,\n4,1\n",
                "area,built\r\n\r\n2,0\r\n \t\r\n\"\",\"\"\r\n\r\n4,1\r\n\r\n",
                "area\tbuilt\n2\t0\n\t\n\n4\t1",
                "area,built,note\n2,0,a\n,\n4,1,b\n "
            })
    void aRowOfEmptyCellsHasItsLineAndABlankLineHasNone(String rows) throws Exception {
        train(Loss.SQUARED_ERROR, HOUSES);
        List<String> lines = predict(rows).lines().toList();

        assertThat(lines)
                .hasSize(3)
                .isEqualTo(
                        predict("area,built,note\n2,0,a\n,,b\n4,1,c\n").lines().toList());
    }

    @Test
    void inOneColumnQuotesTellAnEmptyCellFromABlankLine() throws Exception {
        train(Loss.SQUARED_ERROR, LINE);

        assertThat(predict("x\n1\n\"\"\n\n3\n  \n\"\"")
                        .lines()
                        .mapToDouble(Double::parseDouble)
                        .toArray())
                .containsExactly(new double[] {10, 20, 30, 20}, within(0.01));
        assertThatThrownBy(() -> predict("x\n1\n\"\"\n\n\nold\n")).hasMessageContaining("line 6, column 1");
    }

    @Test
    void trainingAndTheFiguresLeaveEmptyRowsOut() throws Exception {
        train(Loss.SQUARED_ERROR, LINE);
        String plain = Files.readString(Path.of(model));
        double error = figures("x,y\n1,12\n").get("mse").asDouble();
        train(Loss.SQUARED_ERROR, LINE + ",\n\"\"\n");

        assertThat(Path.of(model)).hasContent(plain);
        assertThat(figures("x,y,n\n1,12,1\n,,\n", "--weight=n").get("mse").asDouble())
                .isEqualTo(error);
    }

    @ParameterizedTest
    @CsvSource({"LOGISTIC, 1", "LOGISTIC, 1e200", "LOGISTIC, 1e-200", "SOFTMAX, 0.5", "SQUARED_ERROR, 1"})
    void aWeightIsSoManyCopiesOfItsRow(Loss loss, double unit) throws Exception {
        train(loss, "x,y\n1,1\n2,1\n3,2\n4,1\n5,2\n6,2\n" + (loss == Loss.SOFTMAX ? "9,3\n" : ""));
        List<String> rows = List.of("9,unknown", "1,1", "2,2", "2,1", "5,2", "6,1");
        StringBuilder weighted = new StringBuilder("x,y,n\n");
        StringBuilder repeated = new StringBuilder("x,y\n");
        for (int copies = 0; copies < rows.size(); copies++) {
            weighted.append(rows.get(copies)).append(',').append(copies * unit).append('\n');
            repeated.append((rows.get(copies) + "\n").repeat(copies));
        }
        JsonNode expected = figures(repeated.toString());
        JsonNode actual = figures(weighted.toString(), "--weight=n");

        assertThat(expected.has(loss == Loss.LOGISTIC ? "auc" : loss == Loss.SOFTMAX ? "log_loss" : "mse"))
                .isTrue();
        for (String name : List.of("accuracy", "log_loss", "auc", "mse")) {
            assertThat(actual.path(name).asDouble())
                    .as(name)
                    .isCloseTo(expected.path(name).asDouble(), within(1e-12));
        }
        assertThat(actual.get("weight").asDouble() / unit).isCloseTo(15, within(1e-12));
        assertThat(predict(weighted.toString(), "--weight=n").lines()).hasSameSizeAs(rows);
    }

    @Test
    void weightsThatAreMissingOrBadAreRefusedAndZerosGiveNoFigures() throws Exception {
        train(Loss.SQUARED_ERROR, LINE);

        assertThatThrownBy(() -> predict("x,y\n1,1\n", "--weight=n")).hasMessageContaining("has no column \"n\"");
        assertThatThrownBy(() -> predict("x,y,n\n1,1,-1\n", "--weight=n")).hasMessageContaining("0 or more");
        assertThat(figures("x,y,n\n1,1,0\n", "--weight=n").has("mse")).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "--receivers=4, A job needs --output",
        "-receivers=4, A job needs --output",
        "-splits=4, A job needs --output",
        "-local=true, A job needs --output",
        "--memory=2048, --memory is for a job",
        "--detach, --detach is for a job"
    })
    void noOptionOfAJobIsIgnored(String option, String message) throws Exception {
        train(Loss.SQUARED_ERROR, LINE);

        assertThatThrownBy(() -> predict("x\n1\n", option))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    private void train(Loss loss, String rows) throws IOException, InterruptedException {
        InMemoryJob job = new InMemoryJob(InMemoryJob.settings(loss, 1e-4, 0), InMemoryJob.label("y"));
        String text = job.train(1, Files.writeString(folder.resolve("train.csv"), rows))
                .text();
        model = Files.writeString(folder.resolve("model"), text).toString();
    }

    private JsonNode figures(String rows, String... options) throws IOException {
        return Databind.MAPPER.readTree(predict(
                rows, Stream.concat(Stream.of(options), Stream.of("--json")).toArray(String[]::new)));
    }

    private String predict(String rows, String... options) throws IOException {
        Path input = Files.writeString(folder.resolve("new.csv"), rows);
        String[] words = Stream.concat(Stream.of("--model=" + model, "--input=" + input), Stream.of(options))
                .toArray(String[]::new);
        StringWriter out = new StringWriter();
        PredictCommand command = new PredictCommand();
        new CommandLine(command).parseArgs(words);
        command.run(new Terminal(new PrintWriter(out), new PrintWriter(new StringWriter()), false));
        return out.toString();
    }
}
