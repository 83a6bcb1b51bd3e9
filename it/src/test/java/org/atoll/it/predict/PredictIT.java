package org.atoll.it.predict;

import static org.assertj.core.api.Assertions.assertThat;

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
    void aJobThatCannotStartLeavesItsFolderFree() throws IOException {
        Files.writeString(atoll.folder().resolve("model"), MODEL + "1\n");
        Files.writeString(atoll.folder().resolve("rows"), "1 1:1\n");

        atoll.job("predict", "--model", "model", "--input", "rows", "--workers", 0, "--output", "scored")
                .exits(2);

        assertThat(atoll.folder().resolve("scored")).isEmptyDirectory();
    }
}
