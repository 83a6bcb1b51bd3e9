package org.atoll.cli.bgd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32C;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.DataFiles;
import org.atoll.trainer.model.Evaluation;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TestFilesTest {
    private static final String MODEL = "solver_type L2R_LR\nnr_class 2\nlabel 1 -1\nnr_feature 1\nbias -1\nw\n1\n";
    private static final String ROWS = "1 1:1\n1 1:2\n";

    @TempDir
    Path folder;

    private Path model;
    private Path rows;
    private TestFiles files;

    @BeforeEach
    void scan() throws IOException {
        model = Files.writeString(folder.resolve("model"), MODEL);
        rows = Files.writeString(folder.resolve("rows"), ROWS);
        files = TestFiles.scan(List.of(rows.toString()), null, null);
    }

    @Test
    void whatCannotBeReadTwiceIsRefused() {
        assertThatThrownBy(() -> TestFiles.scan(DataFiles.list(List.of("/dev/null")), null, null))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("--test /dev/null is a pipe or a device");
    }

    @Test
    void aFileThatWasWrittenAgainWithTheSameBytesIsScored() throws IOException {
        Files.delete(rows);
        Files.writeString(rows, ROWS);

        assertThat(evaluate().totals().correct()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1 1:1\n1 1:3\n", "1 1:1\n", "no rows at all", ""})
    void otherRowsAreRefused(String text) throws IOException {
        Files.writeString(rows, text);

        assertThatThrownBy(this::evaluate).hasMessage(rows + " was changed while the job ran.");
    }

    @Test
    void aDeletedFileIsNamed() throws IOException {
        Files.delete(rows);

        assertThatThrownBy(this::evaluate).hasMessage(rows + " was deleted while the job ran.");
    }

    @Test
    void aModelThatIsNotTheJobsIsRefused() throws IOException {
        Files.writeString(model, MODEL.replace("w\n1", "w\n2"));

        assertThatThrownBy(this::evaluate).hasMessage(model + " was changed while the job ran.");
    }

    private Evaluation evaluate() {
        CRC32C written = new CRC32C();
        written.update(MODEL.getBytes(StandardCharsets.UTF_8));
        return files.evaluate(new TestFiles.Scanned(model.toString(), written.getValue()));
    }
}
