package org.atoll.it.predict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.atoll.tasks.DataFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code predict} as a job, among files that change. */
class PredictIT {
    private static final String MODEL = "solver_type L2R_LR\nnr_class 2\nlabel 1 -1\nnr_feature 1\nbias -1\nw\n";
    private static final int ROWS = 1_000_000;

    @RegisterExtension
    final Atoll atoll = new Atoll();

    @Test
    void aJobKeepsItsModelItsJarAndItsFolderThroughAKill() throws IOException {
        Path model = Files.writeString(atoll.folder().resolve("model"), MODEL + "1\n");
        Files.write(atoll.folder().resolve("rows"), Collections.nCopies(ROWS, "1 1:1"));
        Path jar = Files.copy(Atoll.jar(), atoll.folder().resolve("atoll.jar"));
        Path scored = atoll.folder().resolve("scored");
        Object[] arguments = {"--model", model, "--input", "rows", "--workers", 1, "--output", scored};
        Run job = atoll.launcher(Atoll.java(Path.of(System.getProperty("java.home")), jar))
                .startJob("predict", arguments);

        job.awaitTask("SlaveTask-0", 1);
        Files.writeString(model, MODEL + "-1\n");
        Files.delete(jar);
        Files.writeString(jar, "half a jar");
        Files.writeString(scored.resolve(".part-000003.0123456789abcdef.tmp"), "a killed attempt's");
        job.signalTask("SlaveTask-0", "KILL");
        Run second = atoll.through().job("predict", arguments);

        assertThat(second.exits(2).err()).containsAnyOf("Another job is writing", "new or empty");
        job.succeeds().awaitTask("SlaveTask-0", 2);
        assertThat(job.out()).contains("accuracy 100", ROWS + " rows");
        List<String> parts = DataFiles.list(List.of(scored.toString()));
        assertThat(scored.toFile().list()).contains("_SUCCESS").hasSize(parts.size() + 1);
        for (String part : parts) {
            try (Stream<String> lines = Files.lines(Path.of(part))) {
                assertThat(lines.distinct()).containsExactly("1");
            }
        }
    }

    @Test
    void aJobAddsUpTheSpreadOfLabelsOverItsParts() throws IOException {
        Files.writeString(
                atoll.folder().resolve("model"),
                "solver_type L2R_L2LOSS_SVR\nnr_class 2\nnr_feature 1\nbias 1\nw\n1\n1e9\n");
        Files.writeString(atoll.folder().resolve("a"), "1000000001 1:1\n1000000002 1:3\n");
        Files.writeString(atoll.folder().resolve("b"), "1000000009 1:7\n");

        JsonNode figures = scoreOnThreads();

        assertThat(figures.at("/r2").asDouble()).isCloseTo(1 - 5 / 38.0, within(1e-6));
        assertThat(figures.at("/baseline/prediction").asDouble()).isCloseTo(1e9 + 4, within(1e-6));
    }

    @Test
    void aJobFollowsTheThresholdAndHeadsEveryPart() throws IOException {
        Files.writeString(atoll.folder().resolve("model"), MODEL + "1\n");
        Files.writeString(atoll.folder().resolve("a"), "1 1:1\n-1 1:1\n");
        Files.writeString(atoll.folder().resolve("b"), "1 1:3\n");

        JsonNode figures = scoreOnThreads("--threshold=0.9", "--header");

        assertThat(figures.at("/confusion/counts")).hasToString("[[1.0,0.0],[1.0,1.0]]");
        assertThat(figures.at("/baseline/accuracy").asDouble()).isEqualTo(2 / 3.0);
        StringBuilder lines = new StringBuilder();
        for (String part :
                DataFiles.list(List.of(atoll.folder().resolve("scored").toString()))) {
            String text = Files.readString(Path.of(part));
            assertThat(text).startsWith("prediction\n");
            lines.append(text.substring("prediction\n".length()));
        }
        assertThat(lines).hasToString("-1\n-1\n1\n");
    }

    private JsonNode scoreOnThreads(String... options) throws IOException {
        String common =
                "predict --model=model --input=a --input=b --output=scored --workers=2 --runtime=threads --json";
        return atoll.run(Stream.concat(Stream.of(common.split(" ")), Stream.of(options))
                        .toArray())
                .succeeds()
                .json();
    }

    @Test
    void aJobThatCannotStartLeavesItsFolderFree() throws IOException {
        Files.writeString(atoll.folder().resolve("model"), MODEL + "1\n");
        Files.writeString(atoll.folder().resolve("rows"), "1 1:1\n");

        atoll.job("predict", "--model", "model", "--input", "rows", "--workers", 0, "--output", "scored")
                .exits(2);

        assertThat(atoll.folder().resolve("scored")).isEmptyDirectory();
    }
}
