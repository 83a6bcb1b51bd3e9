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
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.DataFiles;
import org.atoll.trainer.model.Cells;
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
        byte[] bytes = bytes("mixed");
        BytesPart whole = new BytesPart(bytes, 0, bytes.length, count -> {});
        // A row group's cells of "wide" take 400 times 34 bytes.
        assertThat(texts(new ParquetTable(whole, "mixed", 5000, 1), "x")).hasSize(1000);
        assertThatThrownBy(() -> texts(new ParquetTable(whole, "mixed", 5000, 1), "wide"))
                .hasMessageContainingAll("row group", "--ignore");
    }

    /** The file has three row groups, and pages of 50 rows. Only "town" has a dictionary. */
    @ParameterizedTest
    @CsvSource({"x, 1", "town, 1", "wide, 1", "town, 70", "x, 1000"})
    void thePartsOfAFileHaveEachRowOnceWithItsNumber(String column, int cutRows) throws IOException {
        byte[] bytes = bytes("mixed");
        List<String> whole = cellsWithPlaces(open("mixed"), column);
        Random random = new Random(1);
        for (int trial = 0; trial < 15; trial++) {
            List<String> joined = new ArrayList<>();
            int parts = 0;
            for (TableShard shard : BytesPart.cut("mixed", bytes, random.ints(trial, 0, bytes.length))) {
                Table part = new ParquetTable(Objects.requireNonNull(shard.part()), "mixed", Long.MAX_VALUE, cutRows);
                parts += joined.addAll(cellsWithPlaces(part, column)) ? 1 : 0;
            }

            assertThat(joined).hasSize(1000).isEqualTo(whole);
            assertThat(parts).isGreaterThan(cutRows < 400 ? trial / 2 : 0);
        }
    }

    @Test
    void aStoredNumberIsThatOfItsText() throws IOException {
        List<String> numeric = new ArrayList<>();
        try (Table table = open("kinds")) {
            while (table.next()) {
                for (int column = 0; column < table.columns().size(); column++) {
                    if (!Double.isNaN(table.number(column))) {
                        assertThat(table.number(column)).isEqualTo(Cells.number(table.cell(column)));
                        numeric.add(table.columns().get(column));
                    }
                }
            }
        }
        assertThat(numeric).containsExactly("y", "float", "y");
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
        try (Table table = open(DataFiles.open(file), file, "year")) {
            assertThat(table.next()).isTrue();
            assertThat(IntStream.range(0, table.columns().size()).mapToObj(table::cell))
                    .containsExactly("1", "0", "c7", "2024");
        }
    }

    private static List<String> features(InputStream content, String file) throws IOException {
        TableSummary summary = new TableSummary();
        try (Table table = open(content, file, "y")) {
            summary.read(table, InMemoryJob.label("y"), null, Map.of(), bytes -> {});
        }
        return summary.features().stream().map(Feature::column).toList();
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

    private static List<String> cellsWithPlaces(Table table, String column) throws IOException {
        try (table) {
            List<String> cells = new ArrayList<>();
            while (table.next()) {
                cells.add(table.where(table.columns().indexOf(column)));
            }
            return cells;
        }
    }

    private static Table open(InputStream content, String file, String... wanted) throws IOException {
        return Table.open(TableShard.of(content, file), Cut.START_OF_FILE, Dialect.DEFAULT, List.of(wanted));
    }

    private static byte[] bytes(String name) throws IOException {
        try (InputStream in = content(name)) {
            return in.readAllBytes();
        }
    }

    private static Table open(String name) throws IOException {
        return open(content(name), name);
    }

    private static Table open(byte[] bytes) throws IOException {
        return open(new ByteArrayInputStream(bytes), "file", "y");
    }

    private static InputStream content(String name) {
        return Objects.requireNonNull(ParquetTableTest.class.getResourceAsStream("parquet/" + name + ".parquet"));
    }
}
