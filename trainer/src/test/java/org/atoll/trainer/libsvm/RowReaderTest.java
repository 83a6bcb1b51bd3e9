package org.atoll.trainer.libsvm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.input.ShardLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowReaderTest {
    private static final RowLoader LOADER = new RowLoader(1 << 20);
    private static final List<String> CLEAN = List.of("1.0 1:0.5 3:2.0", "-1.0 2:0.001");

    @TempDir
    Path folder;

    static Stream<Arguments> ordinaryForms() {
        return Stream.of(
                Arguments.of("clean", "1 1:0.5 3:2\n-1 2:0.001\n"),
                Arguments.of("CRLF", "1 1:0.5 3:2\r\n-1 2:0.001\r\n"),
                Arguments.of("CR", "# old\r1 1:0.5 3:2\r-1 2:0.001\r"),
                Arguments.of("byte-order marks", "\ufeff1 1:0.5 3:2\n\ufeff-1 2:0.001\n"),
                Arguments.of("no final newline", "1 1:0.5 3:2\n-1 2:0.001"),
                Arguments.of("empty lines", "\n\n1 1:0.5 3:2\n \t\n-1 2:0.001\n\n"),
                Arguments.of("tabs and blanks", " 1\t1:0.5 \t 3:2  \n-1\t2:0.001\t\n"),
                Arguments.of("comments", "# caf\u00e9\n1 1:0.5 3:2 # 4:1\n  #\n-1 2:0.001#x"),
                Arguments.of("query ids", "1 qid:3 1:0.5 3:2\n-1 qid:12 2:0.001\n"),
                Arguments.of("indices out of order", "1 3:2 1:0.5\n-1 2:0.001\n"),
                Arguments.of("other spellings", "+1 1:.5 03:2.000000\n-1.0 2:1E-3\n"),
                Arguments.of("more spellings", "1e0 1:+5e-1 3:2.\n-1. 2:0.1e-02\n"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource
    void ordinaryForms(String name, String text) throws IOException {
        assertThat(read(text)).isEqualTo(CLEAN);
    }

    @Test
    void aRowMayHaveNoFeatures() throws IOException {
        assertThat(read("1\n-0 \n2 qid:1 # none")).containsExactly("1.0", "0.0", "2.0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1 3:0.5 7        | "7" has no value
            1 3:             | "3:" has no value
            1 3: 4           | "3:" has no value
            1 3:1 3:2        | index 3 is repeated
            1 3:1 2:1 3:0    | index 3 is repeated
            1 3:nan          | value in "3:nan" is not a finite number
            1 3:NaN          | not a finite number
            1 3:Infinity     | not a finite number
            1 3:1e999        | not a finite number
            1 3:1f           | not a finite number
            1 3:1.5.2        | not a finite number
            1 3:1:2          | not a finite number
            1 qid:x          | not a finite number
            1 -2:1           | index in "-2:1" is not a whole number
            1 2.5:1          | not a whole number
            1 :1             | not a whole number
            1 3:0,5          | Write a decimal point
            1,2 3:1          | "1,2" is several labels
            1:0.5 3:1        | label is missing or has a weight
            yes 3:1          | label "yes" is not a finite number
            1 4294967297:1   | above the limit of 2147483647
            1 18446744073709551617:1 | above the limit of 2147483647
            1,0.5,2          | looks like CSV. LIBSVM text in UTF-8 is expected, with rows such as
            label;age;height | looks like CSV
            """)
    void aBadRowIsNamedByFileLineAndText(String row, String reason) {
        assertThatThrownBy(() -> read("1 1:1\r\n\n# comment\n" + row + "\n1 1:1\n"))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("data.svm, line 4, \"" + row + "\": ")
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "x-UTF-16LE-BOM", "UTF-16LE", "UTF-16BE"})
    void utf16IsRecognised(String charset) {
        assertThatThrownBy(() -> read(new ByteArrayInputStream("1 1:1\n".getBytes(charset))))
                .hasMessageContaining("line 1")
                .hasMessageContaining("UTF-16")
                .hasMessageContaining("LIBSVM text in UTF-8 is expected");
    }

    @Test
    void binaryDataIsShownHarmlessly() {
        assertThatThrownBy(() -> read("PK\003\004\033[2J\n"))
                .hasMessageContaining("\"PK\\u0003\\u0004\\u001b[2J\": this is binary data")
                .hasMessageContaining("LIBSVM text in UTF-8 is expected");
    }

    @Test
    void aLineMayBe64MiBAndNoMore() throws IOException {
        String longest = "1 1:1" + " ".repeat((64 << 20) - 5);

        assertThat(read(longest + "\r\n2\n")).containsExactly("1.0 1:1.0", "2.0");
        assertThatThrownBy(() -> read("2\n" + longest + "  \n"))
                .hasMessageStartingWith("data.svm, line 2, \"1 1:1 ")
                .hasMessageContaining("limit of 64 MiB");
    }

    @Test
    void aShardNamesTheFirstBadLineOfItsFile() throws IOException {
        Path file = Files.writeString(folder.resolve("data"), "1 1:1\n".repeat(5000) + "1 x\n1 y\n");

        ShardLoader.Part shard = new ShardLoader.Part(stream("1 y\n"), file.toString(), false, bytes -> {});

        assertThatThrownBy(() -> new ShardLoader(null, IndexRange.ANY, 1 << 20).read(shard))
                .hasMessageStartingWith(file + ", line 5001, \"1 x\"");
    }

    @ParameterizedTest
    @CsvSource({"1, 8", "-0.1, 8", "0.000123456, 8", "2147483647, 8", "2147483648, 12", "0.12345678912, 12"})
    void aNonZeroTakesTwelveBytesOrEightForAShortDecimalAndFourLessInAFullColumn(String value, double expected)
            throws IOException {
        String row = IntStream.rangeClosed(1, 50)
                .mapToObj(i -> " " + i + ":" + value)
                .collect(Collectors.joining("", "1", " 60:0\n"));

        assertThat(bytesPerNonZero(("1\n" + row.repeat(100)).repeat(10))).isBetween(expected, expected + 0.5);
        assertThat(bytesPerNonZero(row.repeat(1000))).isBetween(expected - 4, expected - 3.5);
    }

    private static double bytesPerNonZero(String text) throws IOException {
        AtomicLong bytes = new AtomicLong();

        Rows rows = LOADER.read(new RowReader(stream(text), "data", IndexRange.ANY), "data", bytes::addAndGet);

        assertThat(rows.blocks().stream().mapToLong(Block::nonZeros).sum()).isEqualTo(50_000);
        assertThat(rows.highestIndex()).isEqualTo(60);
        return bytes.get() / 50_000.0;
    }

    /** Column k has numbers of k places. Every other column also has one value that is hard to keep. */
    @Test
    void loadedValuesKeepEveryBit() throws IOException {
        List<Double> awkward = List.of(
                Math.nextUp(0.1), Double.MIN_VALUE, Double.MAX_VALUE, -0x1p31, 0x1p31, 1e-13, 1.0 / 3, 1e22, -1e-300);
        Random random = new Random(1);
        double[][] written = new double[1000][2 * awkward.size()];
        StringBuilder text = new StringBuilder();
        for (int row = 0; row < written.length; row++) {
            text.append("\n1");
            for (int column = 0; column < written[row].length; column++) {
                written[row][column] = column % 2 == 1 && row == 700
                        ? awkward.get(column / 2)
                        : Double.parseDouble((random.nextInt() >> random.nextInt(31) | 1) + "e-" + column);
                text.append(" " + column + ":" + written[row][column]);
            }
        }

        Rows rows = LOADER.read(new RowReader(stream(text.toString()), "data", IndexRange.ANY), "data", bytes -> {});

        double[][] loaded = new double[written.length][written[0].length];
        for (Tile tile : rows.blocks().get(0).tiles()) {
            for (int i = 0; i < tile.size(); i++) {
                loaded[tile.row(i)][tile.index(i)] = tile.value(i);
            }
        }
        assertThat(loaded).isDeepEqualTo(written);
    }

    @Test
    void numbersAreThoseOfDoubleParseDouble() throws IOException {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            StringBuilder number = new StringBuilder(List.of("", "-", "+").get(random.nextInt(3)));
            int digits = 1 + random.nextInt(22);
            random.ints(digits, 0, 10).forEach(number::append);
            if (random.nextInt(4) > 0) {
                number.insert(number.length() - random.nextInt(digits + 1), '.');
            }
            number.append(random.nextInt(4) == 0 ? "e" + random.nextInt(-340, 280) : "");

            assertThat(read("0 1:" + number))
                    .as("%s", number)
                    .containsExactly("0.0 1:" + Double.parseDouble(number.toString()));
        }
    }

    /** Digits are read eight at a time, and a wrong count would take the next byte for one. */
    @Test
    void onlyDigitsCountAsDigits() {
        for (int character = 0; character < 256; character++) {
            for (int place = 0; place < Long.BYTES; place++) {
                byte[] text = "98765432".getBytes(StandardCharsets.US_ASCII);
                text[place] = (byte) character;
                int count = character >= '0' && character <= '9' ? Long.BYTES : place;

                long word = Digits.word(text, 0);

                assertThat(Digits.count(word)).isEqualTo(count);
                assertThat(Digits.value(word, count))
                        .isEqualTo(Long.parseLong("0" + new String(text, 0, count, StandardCharsets.US_ASCII)));
            }
        }
    }

    static InputStream stream(String text) {
        return new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
    }

    private static List<String> read(String text) throws IOException {
        // A read ends before the first LF, and so may part it from its CR.
        int cut = Math.max(0, text.indexOf('\n'));
        return read(new SequenceInputStream(stream(text.substring(0, cut)), stream(text.substring(cut))));
    }

    private static List<String> read(InputStream in) throws IOException {
        List<String> rows = new ArrayList<>();
        try (RowReader row = new RowReader(in, "data.svm", IndexRange.ANY)) {
            while (row.next()) {
                rows.add(IntStream.range(0, row.size())
                        .mapToObj(i -> " " + row.indices()[i] + ":" + row.values()[i])
                        .collect(Collectors.joining("", Double.toString(row.label()), "")));
            }
        }
        return rows;
    }
}
