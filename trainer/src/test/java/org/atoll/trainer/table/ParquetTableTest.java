package org.atoll.trainer.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.DataFiles;
import org.atoll.trainer.model.Feature;
import org.atoll.trainer.training.InMemoryJob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads files that pyarrow wrote; see {@code make.py} beside them. */
class ParquetTableTest {
    @ParameterizedTest
    @CsvSource({
        "kinds, date, 1969-12-31",
        "kinds, ms, 1969-12-31T23:59:58.125",
        "kinds, us, 1969-12-31T23:59:58.125000+0000",
        "kinds, ns, 1969-12-31T23:59:58.125000000",
        "kinds, time, 23:59:58.125",
        "kinds, fine, 23:59:58.125000000",
        "kinds, bc, -0001-01-01",
        "kinds, float, 0.1",
        "kinds, money, 1.50",
        "kinds, flag, true",
        "spark_time, us, 1969-12-31T23:59:58.125000000"
    })
    void aCellIsItsUsualTextAndANullIsEmpty(String file, String column, String text) throws IOException {
        assertThat(texts(open(file), column)).containsExactly(text, "");
    }

    @Test
    void int96GivesTheSameTimesAsMicroseconds() throws IOException {
        assertThat(texts(open("int96"), "day"))
                .isNotEmpty()
                .isEqualTo(texts(open("ts_us"), "day").stream()
                        .map(text -> text + "000")
                        .toList());
    }

    @Test
    void columnsStayInStepWhicheverCellsAreAskedFor() throws IOException {
        try (Table table = open("mixed")) {
            for (int row = 0; row < 1000; row++) {
                assertThat(table.next()).isTrue();
                assertThat(table.text(1)).isEqualTo(row % 3 == 0 ? "" : Integer.toString(row % 7));
                if (row % 13 == 12) {
                    assertThat(table.text(4)).isEqualTo(row % 5 == 0 ? "" : "t" + row % 4);
                    assertThat(Integer.parseInt(table.text(2))).isEqualTo(row);
                }
            }
            assertThat(table.next()).isFalse();
        }
    }

    @Test
    void onlyColumnsInUseCountAgainstTheLimit() throws IOException {
        // A row group's cells of "wide" take 400 times 34 bytes.
        assertThat(texts(new ParquetTable(content("mixed"), "mixed", 5000), "x"))
                .hasSize(1000);
        assertThatThrownBy(() -> texts(new ParquetTable(content("mixed"), "mixed", 5000), "wide"))
                .hasMessageContainingAll("row group", "--ignore");
    }

    @Test
    void aColumnThatIsNotUsedMayBeEncrypted() throws IOException {
        assertThat(texts(open("encrypted_column"), "y")).containsExactly("0", "1");
    }

    @ParameterizedTest
    @CsvSource({
        "codec_brotli, y, codec BROTLI",
        "mixed, packed, codec BROTLI",
        "mixed, nested, structures",
        "encrypted, y, is encrypted",
        "encrypted_column, x, is encrypted"
    })
    void aRefusalNamesItsRealCause(String file, String column, String cause) {
        assertThatThrownBy(() -> texts(open(file), column))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(file, cause)
                .hasMessageNotContaining("damaged");
    }

    @Test
    void aFileThatIsCutShortIsDamaged() throws IOException {
        try (InputStream in = content("kinds")) {
            byte[] bytes = in.readAllBytes();
            assertThatThrownBy(() -> open(Arrays.copyOf(bytes, bytes.length - 9)))
                    .hasMessageContaining("cut short");
        }
    }

    @Test
    void aTextMayStartAsAnEncryptedFileDoes() throws IOException {
        assertThat(texts(open("PARENT,y\n1,2\n".getBytes(StandardCharsets.UTF_8)), "PARENT"))
                .containsExactly("1");
    }

    @Test
    void anIndexOfPandasIsNoFeatureButCanBeRead() throws IOException {
        assertThat(features(content("pandas_index"), "file")).containsExactly("flag", "x");
        assertThat(features(content("named_index"), "file")).containsExactly("x");
        assertThat(texts(open("named_index"), "customer")).containsExactly("c7", "c9");
        byte[] savedTwice = "Unnamed: 0,x,y\n0,5,0\n1,6,1\n".getBytes(StandardCharsets.UTF_8);
        assertThat(features(new ByteArrayInputStream(savedTwice), "file")).containsExactly("x");
    }

    @Test
    void foldersAddTheColumnsThatAFileLacks(@TempDir Path root) throws IOException {
        try (InputStream in = content("named_index")) {
            Files.copy(
                    in, Files.createDirectories(root.resolve("x=0/year=2024")).resolve("part"));
        }
        String file = DataFiles.list(List.of(root.toString())).get(0);
        assertThat(features(DataFiles.open(file), file)).containsExactly("x", "year");
        try (Table table = Table.open(DataFiles.open(file), file, Dialect.DEFAULT, List.of("year"))) {
            assertThat(table.next()).isTrue();
            assertThat(IntStream.range(0, table.columns().size()).mapToObj(table::cell))
                    .containsExactly("1", "0", "c7", "2024");
        }
    }

    private static List<String> features(InputStream content, String file) throws IOException {
        return TableSummary.of(content, file, InMemoryJob.label("y"), null, bytes -> {}).features().stream()
                .map(Feature::column)
                .toList();
    }

    private static List<String> texts(Table table, String column) throws IOException {
        try (table) {
            List<String> texts = new ArrayList<>();
            while (table.next()) {
                texts.add(table.text(table.columns().indexOf(column)));
            }
            return texts;
        }
    }

    private static Table open(String name) throws IOException {
        return Table.open(content(name), name, Dialect.DEFAULT, List.of());
    }

    private static Table open(byte[] bytes) throws IOException {
        return Table.open(new ByteArrayInputStream(bytes), "file", Dialect.DEFAULT, List.of("y"));
    }

    private static InputStream content(String name) {
        return Objects.requireNonNull(ParquetTableTest.class.getResourceAsStream("parquet/" + name + ".parquet"));
    }
}
