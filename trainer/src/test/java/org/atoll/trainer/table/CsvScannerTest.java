package org.atoll.trainer.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.model.Cells;
import org.junit.jupiter.api.Test;

/** The scanner reads what Commons CSV reads, and its numbers are those of {@link Cells}. */
class CsvScannerTest {
    private static final String REFUSED = "refused";

    @Test
    void anyTextHasTheCellsAndTheLinesThatTheLibraryFinds() throws IOException {
        Random random = new Random(1);
        int refused = 0;
        for (int trial = 0; trial < 20_000; trial++) {
            char delimiter = ",\t; §-".charAt(random.nextInt(6));
            Dialect dialect = new Dialect("", false, random.nextBoolean(), "UTF-8", List.of(), "");
            String text = draw(random, "a1.-n\"\"\\ \t\n\n\r\u2003\u00a0é,," + delimiter + delimiter, 20);
            List<String> expected = byLibrary(text, dialect, delimiter);
            refused += expected.contains(REFUSED) ? 1 : 0;

            assertThat(byScanner(text, dialect, delimiter, 1 + random.nextInt(20)))
                    .as("trial %d", trial)
                    .isEqualTo(expected);
        }
        assertThat(refused).isBetween(1000, 10_000);
    }

    @Test
    void rowsLongerThanTheBufferAreWhole() throws IOException {
        Random random = new Random(2);
        String text = IntStream.range(0, 40)
                .mapToObj(row -> draw(random, "abc ,", 1 << random.nextInt(17)) + ",\""
                        + draw(random, "abc,\r\n", 1 << random.nextInt(17)) + "\"\"\"\r\n")
                .collect(Collectors.joining());

        assertThat(byScanner(text, Dialect.DEFAULT, ',', 5000))
                .hasSize(40)
                .isEqualTo(byLibrary(text, Dialect.DEFAULT, ','));
    }

    @Test
    void aRowThatNeverEndsIsRefused() {
        CsvScanner scanner = scanner("\"" + "x".repeat(CsvScanner.MAX_ROW_CHARACTERS + 9), Integer.MAX_VALUE);

        assertThatThrownBy(scanner::nextRow).hasMessageContainingAll("here", "longer than the limit");
    }

    @Test
    void aNumberIsThatOfItsText() throws IOException {
        Random random = new Random(3);
        List<String> odd = new ArrayList<>(List.of("-0", "-0.0", "007", "1e999", "-1e-999", "9007199254740993"));
        List<String> usual = new ArrayList<>();
        for (int i = 0; i < 20_000; i++) {
            odd.add(draw(random, "0011223456789999..--+eE", 22) + ",");
            double value = random.nextGaussian() * Math.pow(10, random.nextInt(20) - 10);
            usual.add(i % 8 == 0 ? String.format(Locale.ROOT, "%." + random.nextInt(18) + "f", value) : "" + value);
        }
        for (List<String> cells : List.of(odd, usual)) {
            CsvScanner scanner = scanner(String.join("\n", cells), Integer.MAX_VALUE);
            boolean isUsual = cells.equals(usual);
            while (scanner.nextRow()) {
                String text = scanner.text(0);
                if (isUsual || !Double.isNaN(scanner.number(0))) {
                    assertThat(Cells.isCode(text)).as(text).isFalse();
                    assertThat(Double.toHexString(scanner.number(0)))
                            .as(text)
                            .isEqualTo(Double.toHexString(Cells.number(text)));
                }
            }
        }
    }

    private static String draw(Random random, String alphabet, int mostCharacters) {
        StringBuilder text = new StringBuilder();
        random.ints(random.nextInt(mostCharacters + 1), 0, alphabet.length())
                .forEach(i -> text.append(alphabet.charAt(i)));
        return text.toString();
    }

    private static List<String> byLibrary(String text, Dialect dialect, char delimiter) throws IOException {
        List<String> rows = new ArrayList<>();
        try (CSVParser parser = CSVParser.parse(text, dialect.format(delimiter))) {
            long linesAbove = 0;
            for (CSVRecord record : parser) {
                rows.add(linesAbove + ":" + String.join("|", record.values()));
                linesAbove = parser.getCurrentLineNumber();
            }
        } catch (UncheckedIOException e) {
            rows.add(REFUSED);
        }
        return rows;
    }

    private static List<String> byScanner(String text, Dialect dialect, char delimiter, int mostPerRead)
            throws IOException {
        List<String> rows = new ArrayList<>();
        try (CsvScanner scanner = scanner(text, mostPerRead)) {
            scanner.use(delimiter, dialect.backslashEscapes());
            for (long linesAbove = 0; scanner.nextRow(); linesAbove = scanner.lineEnds()) {
                rows.add(IntStream.range(0, scanner.cells())
                        .mapToObj(scanner::text)
                        .collect(Collectors.joining("|", linesAbove + ":", "")));
            }
        } catch (BadInputException e) {
            rows.add(REFUSED);
        }
        return rows;
    }

    private static CsvScanner scanner(String text, int mostPerRead) {
        StringReader trickle = new StringReader(text) {
            @Override
            public int read(char[] buffer, int offset, int length) throws IOException {
                return super.read(buffer, offset, Math.min(length, mostPerRead));
            }
        };
        return new CsvScanner(trickle, null, () -> "here");
    }
}
