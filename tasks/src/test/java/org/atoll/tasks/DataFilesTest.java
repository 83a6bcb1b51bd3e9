package org.atoll.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.atoll.tasks.FaultyFileSystem.ALWAYS;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.atoll.tasks.FaultyFileSystem.Operation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DataFilesTest {
    @TempDir
    Path folder;

    private final FaultyFileSystem disk = FaultyFileSystem.create();

    @Test
    void aFullDiskIsNamedAndEndsTheJobOnlyUnderAResult() throws IOException {
        String file = disk.path(Files.writeString(folder.resolve("model"), "old"));
        disk.fail(Operation.WRITE, 0, ALWAYS);

        assertThatThrownBy(() -> DataFiles.replace(file, out -> out.write('x')))
                .isExactlyInstanceOf(IOException.class)
                .hasMessage("Cannot write " + file + ": " + FaultyFileSystem.ERROR + ".");
        assertThatThrownBy(() -> DataFiles.writeResult(file, out -> out.write('x')))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(file);
        assertThat(contents()).containsExactly("old");
    }

    @ParameterizedTest
    @CsvSource({"CREATE,0", "WRITE,0", "RENAME,0", "RENAME,1"})
    void aResultSurvivesOneError(Operation operation, int successes) throws IOException {
        Path file = Files.writeString(folder.resolve("model"), "old");
        disk.fail(operation, successes, 1);

        DataFiles.writeResult(disk.path(file), out -> out.write('x'));

        assertThat(disk.failures()).isOne();
        assertThat(file).hasContent("x");
        assertThat(contents()).containsExactly("x");
    }

    @ParameterizedTest(name = "after {0} renames, {1} fail")
    @CsvSource({"0, 1, true", "1, 1, true", "1, 2, false"})
    void aFailedRenameKeepsBothFilesAndSaysWhere(int successes, int failures, boolean inPlace) throws IOException {
        Path file = Files.writeString(folder.resolve("model"), "old");
        disk.fail(Operation.RENAME, successes, failures);

        Throwable thrown = catchThrowable(() -> DataFiles.replace(disk.path(file), out -> out.write('x')));

        assertThat(thrown).hasMessageContainingAll(folder.toFile().list());
        assertThat(contents()).containsExactlyInAnyOrder("old", "x");
        assertThat(Files.exists(file)).isEqualTo(inPlace);
    }

    @Test
    void aFailedWriteLeavesTheOldFileAndNothingElse() throws IOException {
        Path file = Files.writeString(folder.resolve("model"), "old");

        assertThatThrownBy(() -> DataFiles.replace(file.toString(), out -> {
                    out.write(new byte[1 << 20]);
                    throw new IOException("disk full");
                }))
                .hasMessage("disk full");
        DataFiles.checkWritable(file.toString());

        assertThat(file).hasContent("old");
        assertThat(folder.toFile().list()).containsExactly("model");
    }

    @Test
    void anErrorThatAPrintStreamSwallowsLeavesNoFileWithAGap() throws IOException {
        Path file = Files.writeString(folder.resolve("model"), "old");
        disk.fail(Operation.WRITE, 0, 1);

        assertThatThrownBy(() -> DataFiles.replace(disk.path(file), out -> {
                    try (PrintStream text = new PrintStream(out, false, StandardCharsets.UTF_8)) {
                        text.print("x".repeat(1 << 20));
                    }
                }))
                .hasMessageContaining(FaultyFileSystem.ERROR);
        assertThat(contents()).containsExactly("old");
    }

    @Test
    void aLinkStaysALink() throws IOException {
        Path file = Files.writeString(folder.resolve("model"), "old");
        Path link = Files.createSymbolicLink(folder.resolve("latest"), file);

        DataFiles.replace("file:" + link, out -> out.write('x'));

        assertThat(link).isSymbolicLink();
        assertThat(file).hasContent("x");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("model", "latest");
    }

    @Test
    void pathsThatCannotOrMustNotBeWrittenAreRefused() throws IOException {
        String input = Files.writeString(folder.resolve("input"), "rows").toString();

        assertThatThrownBy(() -> DataFiles.checkWritable(folder.toString())).hasMessageContaining("it is a folder");
        assertThatThrownBy(() -> DataFiles.checkWritable(folder + "/no/model")).hasMessageContaining("no folder");
        assertThatThrownBy(() -> DataFiles.checkWritable(input + "/model")).hasMessageContaining("no folder");
        assertThatThrownBy(() -> DataFiles.checkWritable(folder + "/./input", input))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("is an input");
    }

    @ParameterizedTest(name = "{0} includes {1}: {2}")
    @CsvSource(delimiter = '|', textBlock = """
            data              | data/a.svm           | true
            data              | data/out             | true
            data/             | data/old/new/part    | true
            data              | data/old/../out      | true
            data              | data/_out            | false
            data              | data/.scored/part    | false
            data              | data/_kept/out       | false
            data              | data2/out            | false
            data/_kept        | data/_kept/out       | true
            data/a.svm        | data/out             | false
            data/*.svm        | data/out.txt         | false
            data/*.svm        | data/out.svm         | true
            data/*.svm        | data/_out.svm        | false
            data/*.svm        | data/old/out.svm     | false
            data/*            | data/old/out         | true
            data/*            | data/scored/part     | true
            d*/*/*.gz         | data/scored/part     | false
            d*/*/*.gz         | data/scored/*        | true
            d*/{old,new}/p*   | data/new/part        | true
            d*/*/*/*          | data/new/part        | false
            """)
    void anOutputIsRefusedExactlyIfItsInputWouldListIt(String input, String output, boolean listed) throws IOException {
        Files.createDirectories(folder.resolve("data/old"));
        Files.createDirectories(folder.resolve("data/_kept"));
        Files.writeString(folder.resolve("data/a.svm"), "rows");

        for (String root : List.of(folder.toString(), disk.path(folder))) {
            Throwable thrown = catchThrowable(
                    () -> DataFiles.checkOutsideInputs(root + "/" + output, List.of(root + "/" + input)));

            if (listed) {
                assertThat(thrown)
                        .as(root)
                        .isInstanceOf(BadInputException.class)
                        .hasMessageContaining(input);
            } else {
                assertThat(thrown).as(root).isNull();
            }
        }
    }

    @Test
    void aLinkDoesNotHideThatAnOutputIsInAnInput() throws IOException {
        Path data = Files.createDirectory(folder.resolve("data"));
        Path elsewhere = Files.createDirectory(folder.resolve("elsewhere"));
        Files.createSymbolicLink(data.resolve("more"), elsewhere);
        Path alias = Files.createSymbolicLink(folder.resolve("alias"), data);

        for (Path output : List.of(elsewhere.resolve("out"), alias.resolve("out"))) {
            assertThatThrownBy(() -> DataFiles.checkWritable(output.toString(), data.toString()))
                    .hasMessageContaining("as a part of the input " + data);
        }
    }

    private List<String> contents() throws IOException {
        List<String> contents = new ArrayList<>();
        for (String name : folder.toFile().list()) {
            contents.add(Files.readString(folder.resolve(name)));
        }
        return contents;
    }
}
