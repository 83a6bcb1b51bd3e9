package org.atoll.it.bgd;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.table.Dialect;
import org.atoll.trainer.table.TableOptions;
import org.atoll.trainer.training.InMemoryJob;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One file in four shards. Nearly all of its lines look like rows, and are inside quoted cells. */
class LargeTableIT {
    private static final int ROWS = 700;
    private static final int LINES_PER_ROW = 501;

    @RegisterExtension
    final Atoll atoll = new Atoll();

    private Path file;

    @BeforeEach
    void writeTable() throws IOException {
        Random random = new Random(1);
        String note = "\"" + "9,z,1,no\r\n".repeat(LINES_PER_ROW - 1) + "9,z,1,no\"";
        file = Files.writeString(
                atoll.folder().resolve("rows.csv"),
                IntStream.range(0, ROWS)
                        .mapToObj(row -> (row % 100 == 0 ? "" : row % 2 + random.nextGaussian()) + ",t" + row % 5 + ","
                                + row % 2 + "," + note)
                        .collect(Collectors.joining("\r\n", "\ufeffx,town,y,note\r\n", "\r\n")));
    }

    @Test
    void workersThatFailGiveTheModelAndThePredictionsOfOneReader() throws Exception {
        Run training = train("--psuccess=0.5", "--max-attempts=100").succeeds();

        assertThat(training.err()).contains("Training on " + ROWS + " rows");
        InMemoryJob whole = new InMemoryJob(
                InMemoryJob.settings(Loss.LOGISTIC, 0.01, 0), new TableOptions("y", "", "", Dialect.DEFAULT));
        assertThat(atoll.folder().resolve("model"))
                .content()
                .isEqualTo(whole.train(1, file).text());

        String alone = atoll.run("predict", "--model=model", "--input=rows.csv", "--probabilities")
                .succeeds()
                .out();
        Run scoring = atoll.job(
                        "predict",
                        "--model=model",
                        "--input=rows.csv",
                        "--probabilities",
                        "--output=parts",
                        "--workers=3",
                        "--runtime=threads")
                .succeeds();
        StringBuilder joined = new StringBuilder();
        for (int part = 0; part < 4; part++) {
            String lines = Files.readString(atoll.folder().resolve("parts/part-00000" + part));
            assertThat(lines).isNotEmpty();
            joined.append(lines);
        }
        assertThat(joined.toString()).hasLineCount(ROWS).isEqualTo(alone);
        assertThat(scoring.err()).containsOnlyOnce("blank cells (7 in \"x\")");
    }

    @Test
    void aRefusalHasItsLineInTheFile() throws IOException {
        Files.writeString(file, "old,t1,1,no\r\n", StandardOpenOption.APPEND);

        assertThat(train().exits(2).err()).contains("rows.csv, line " + (2 + ROWS * LINES_PER_ROW) + ", column 1");
    }

    private Run train(String... options) {
        Stream<String> own = Stream.of(
                "--input=rows.csv", "--label=y", "--lambda=0.01", "--model=model", "--workers=3", "--runtime=threads");
        return atoll.job("bgd", Stream.concat(own, Stream.of(options)).toArray());
    }
}
