package org.atoll.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the folders above a listed file say of it. */
class TableFoldersTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            run=1/sales                              | {year=2024, month=5}
            run=1/./sales/.                          | {year=2024, month=5}
            run=1/sales/year=202[34]                 | {year=2024, month=5}
            run=1/sales/*/./*/*/*.csv                | {year=2024, month=5}
            run=1/sales/year=2024/                   | {month=5}
            run=1/sales/year=2024/*/*                | {month=5}
            ./run=1/sales/year=2024/more/month=5     | {}
            ./run=1/sales/year=2024/more/month=5/a=b.csv | {}
            """)
    void onlyFoldersBelowTheRootAreColumns(String input, String columns) throws IOException {
        Path file = write("run=1/sales/year=2024/more/month=5/a=b.csv");
        String listed = list(input).get(0);
        assertThat(DataFiles.partitionOf(listed)).hasToString(columns);
        assertThat(Files.isSameFile(Path.of(listed), file)).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            at=2024-01-01 12%3A30%3a00   | {at=2024-01-01 12:30:00}
            a%3Db=S%C3%A3o%2F%24+5%      | {a=b=São/$+5%}
            k=__HIVE_DEFAULT_PARTITION__ | {k=}
            """)
    void valuesAreUnescaped(String name, String columns) throws IOException {
        write(name + "/part");
        assertThat(DataFiles.partitionOf(list("").get(0))).hasToString(columns);
    }

    @Test
    void aColumnWithTwoValuesIsRefused() throws IOException {
        write("k=1/k=2/part");
        assertThatThrownBy(() -> DataFiles.partitionOf(list("").get(0))).hasMessageContaining("two folders");
    }

    @ParameterizedTest
    @CsvSource({
        "Delta, _delta_log/00000000000000000000.json, year=2024",
        "Hudi, .hoodie/hoodie.properties, year=2024",
        "Iceberg, metadata/v1.metadata.json, data/year=2024"
    })
    void aTableWithALogIsRefusedHoweverItIsNamed(String format, String log, String partition) throws IOException {
        Path file = write("t/" + partition + "/part.parquet");
        write("t/metadata/notes.txt");
        write("export/part.parquet");
        Files.createSymbolicLink(folder.resolve("link"), file.getParent());
        assertThat(list("t")).hasSize(2);
        write("t/" + log);
        String parts = "t/" + partition;
        for (String input : List.of("", "t", "t/*", parts, parts + "/*.parquet", parts + "/part.parquet", "link")) {
            assertThatThrownBy(() -> list(input))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining(
                            "the " + format + " table " + folder.toRealPath().resolve("t") + ",");
        }
        assertThat(list("t/../export")).hasSize(1);
    }

    private List<String> list(String input) {
        return DataFiles.list(List.of(folder + "/" + input));
    }

    private Path write(String name) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, "x");
    }
}
