package org.atoll.trainer.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import com.fasterxml.jackson.core.JsonFactory;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.atoll.examples.model.Model;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.harness.Needs;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.training.InMemoryJob;
import org.atoll.trainer.training.Settings;
import org.atoll.trainer.training.Training;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Tables as people save them give the clean file's model, or a refusal that names the cell. */
class TablesTest {
    private static final Settings SOFTMAX = InMemoryJob.settings(Loss.SOFTMAX, 1e-2, 0);
    private static final String HEAD = "y,size,town\n";
    private static final String BODY = "a,1.5,\"Ás, \"\"N\"\"\nend\"\nb,NA,Rome\nc,3,\na,0,Rome\n";
    private static final String CLEAN = HEAD + BODY;
    private static final String SEMICOLONS = "y;size;town\na;1.5;\"Ás, \"\"N\"\"\nend\"\nb;;Rome\nc;3;\na;0;Rome\n";

    @TempDir
    Path folder;

    static List<Arguments> forms() {
        Dialect plain = Dialect.DEFAULT;
        return List.of(
                Arguments.of(plain, "UTF-8", List.of(SEMICOLONS)),
                Arguments.of(plain, "UTF-16LE", List.of("\ufeff" + SEMICOLONS.replace(';', '\t'))),
                Arguments.of(
                        plain,
                        "UTF-8",
                        List.of("\ufeff" + CLEAN.replace("\n", "\r\n").strip())),
                Arguments.of(plain, "UTF-8", List.of("\n" + HEAD + "\n,,\n" + BODY + " \n\n")),
                Arguments.of(plain, "UTF-8", List.of("The 5\" survey; y,,\n\n" + CLEAN)),
                Arguments.of(plain, "UTF-8", List.of("sep=;\n" + SEMICOLONS)),
                Arguments.of(plain, "UTF-8", List.of(CLEAN.replace("b,NA", "\ufeff" + HEAD + "b,NA"))),
                Arguments.of(
                        plain,
                        "UTF-8",
                        List.of(CLEAN.replace("c,3,\n", ""), "", HEAD, "\"town\", y ,size,\nnull,c,3.0,\n")),
                Arguments.of(
                        new Dialect("", true, false, "UTF-8", List.of(), ""),
                        "UTF-8",
                        List.of(SEMICOLONS.replace("1.5", "1,5"))),
                Arguments.of(
                        new Dialect("", false, true, "UTF-8", List.of(), ""),
                        "UTF-8",
                        List.of(CLEAN.replace("\"\"N\"\"", "\\\"N\\\""))),
                Arguments.of(
                        new Dialect("|", false, false, "windows-1252", List.of(), ""),
                        "windows-1252",
                        List.of(SEMICOLONS.replace(';', '|'))));
    }

    @ParameterizedTest
    @MethodSource("forms")
    void everyFormGivesTheCleanFilesModel(Dialect dialect, String charset, List<String> parts) throws Exception {
        List<Path> files = new ArrayList<>();
        for (String part : parts) {
            files.add(Files.write(folder.resolve("part-" + files.size()), part.getBytes(charset)));
        }
        TableOptions options = new TableOptions("y", "", "", dialect);
        assertThat(new InMemoryJob(SOFTMAX, options)
                        .train(2, files.toArray(Path[]::new))
                        .text())
                .isEqualTo(train(CLEAN).text())
                .contains("\"level\": \"Ás, \\\"N\\\"\\nend\"", "\"missing\": true");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            y,x/a,1/b,2/a,one     | line 4, column 2 "x", "one": a word  | --categorical
            y;x/a;1,5/b;2         | line 2, column 2 "x", "1,5"          | --decimal-comma
            y,x/a,1/b,2,5         | line 3, column 3                     | --delimiter
            y,x/a,"p \\"q"/b,r    | line 2: a quote                      | --backslash-escapes
            y,x/a,"open/b,r       | line 2: a quote                      | never closed
            y,x/a,1/,2            | line 3, column 1 "y"                 | no label
            ,y,x/0,a,1/1,b,2      | line 2, column 1                     | --ignore ''
            y,x,x/a,1,2           | "x" is repeated                      | Rename
            z,x/a,1               | has no column "y"                    | "z", "x"
            PAR1 and no more      | as Parquet                           | damaged
            """)
    void whatIsAmbiguousIsNamedWithItsRemedy(String rows, String place, String remedy) {
        assertThatThrownBy(() -> train(rows.replace('/', '\n')))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("table", place, remedy);
    }

    @Test
    void limitsAndPartsThatDifferAreRefused() throws IOException {
        assertThatThrownBy(() -> train("y,x\na,\"" + "z".repeat(17 << 20)))
                .hasMessageContaining("longer than the limit");
        assertThatThrownBy(() -> train("y,x\na," + "z".repeat(10_001)))
                .hasMessageContaining("at most 10000 characters");
        Path other = Files.writeString(folder.resolve("other"), "y,size,place\na,1,b\n");
        Path clean = Files.writeString(folder.resolve("clean"), CLEAN);
        assertThatThrownBy(() -> new InMemoryJob(SOFTMAX, InMemoryJob.label("y")).train(1, clean, other))
                .hasMessageContaining("differ in their columns");
        assertThatThrownBy(() -> new InMemoryJob(InMemoryJob.settings(Loss.LOGISTIC, 1, 0), InMemoryJob.label("y"))
                        .train(1, clean))
                .hasMessageContaining("--loss softmax");
    }

    @Test
    void penguinsAreTheSameBytesFromEveryKindOfFile() throws Exception {
        Set<String> models = new HashSet<>();
        for (String file : List.of("penguins.csv", "penguins.snappy.parquet", "penguins.zstd.parquet")) {
            InMemoryJob.Outcome outcome =
                    new InMemoryJob(SOFTMAX, InMemoryJob.label("species")).train(1, Needs.data(file));
            assertThat(outcome.features()).isEqualTo(15);
            assertThat(outcome.fit().objective()).isCloseTo(0.0335200007488, withinPercentage(1e-4));
            assertThat(outcome.fit().ending()).contains(Training.Ending.CONVERGED);
            models.add(outcome.text());
        }
        assertThat(models).hasSize(1);
    }

    @Test
    void rawPenguinsTrainAndAnIdDrawsAWarning() throws Exception {
        List<String> ignored = List.of("Sample Number", "Comments", "Date Egg");
        InMemoryJob job = new InMemoryJob(
                SOFTMAX,
                new TableOptions(
                        "Species",
                        "",
                        "",
                        ignored,
                        List.of(),
                        List.of(),
                        TableOptions.Scaling.STANDARD,
                        Dialect.DEFAULT,
                        "",
                        ""));
        assertThat(job.train(1, Needs.data("penguins_raw.csv")).fit().ending()).contains(Training.Ending.CONVERGED);
        assertThat(job.report).contains("Column \"Body Mass (g)\": numeric, 2 cells missing");
        assertThat(job.warnings).singleElement().asString().contains("Individual ID");
    }

    @Test
    void aDamagedModelIsRefusedOrStillScores() throws Exception {
        byte[] whole = train(CLEAN).text().getBytes(StandardCharsets.UTF_8);
        Random random = new Random(1);
        int refused = 0;
        for (int trial = 0; trial < 5000; trial++) {
            byte[] bytes = trial < whole.length - 1 ? Arrays.copyOf(whole, trial) : whole.clone();
            if (bytes.length == whole.length) {
                bytes[random.nextInt(bytes.length)] = whole[random.nextInt(whole.length)];
            }
            try {
                Model model = Model.read(new ByteArrayInputStream(bytes), "file");
                assertThat(bytes).hasSameSizeAs(whole);
                Map<String, Integer> row = model.columns().stream().collect(Collectors.toMap(name -> name, name -> 0));
                assertThat(model.classes()).contains(model.predict(row).label());
            } catch (BadInputException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(whole.length, 4999);
    }

    @Test
    void aProgramScoresWithoutReefOrHadoop() throws Exception {
        Path file = Files.writeString(folder.resolve("model"), train(CLEAN).text());
        URL[] path = Stream.of(Model.class, BadInputException.class, JsonFactory.class, JavaDoubleParser.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        Map<String, Object> row = Map.of("size", 3, "town", "NA");
        try (URLClassLoader alone = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            Class<?> type = alone.loadClass(Model.class.getName());
            Object prediction = type.getMethod("predict", Map.class)
                    .invoke(type.getMethod("load", Path.class).invoke(null, file), row);
            assertThat(prediction)
                    .hasToString(Model.load(file).predict(row).toString())
                    .asString()
                    .contains("label=c");
        }
    }

    private InMemoryJob.Outcome train(String table) throws IOException, InterruptedException {
        return new InMemoryJob(SOFTMAX, InMemoryJob.label("y"))
                .train(1, Files.writeString(folder.resolve("table"), table));
    }
}
