package org.atoll.trainer.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.atoll.tasks.BadInputException;
import org.junit.jupiter.api.Test;

/**
 * Wherever a text file is cut, its shards have the rows and the lines of the whole file, or its refusal. Run more seeds
 * with {@code -Dcuts.seeds=N}.
 */
class CutsPropertyTest {
    private static final int SEEDS = Integer.getInteger("cuts.seeds", 40);
    private static final String FILE = "file";
    private static final List<String> WANTED = List.of("y");

    private int rounds;

    private record Sample(byte[] bytes, Dialect dialect) {}

    @Test
    void everyCutOfASmallFileGivesTheRowsOfTheWholeFile() throws Exception {
        int refused = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            Sample sample = sample(new Random(seed), 5);
            List<String> whole = whole(sample);
            refused += whole.size() == 1 && whole.get(0).startsWith("refused") ? 1 : 0;
            for (int offset = 1; offset < sample.bytes.length; offset++) {
                assertThat(inParts(sample, IntStream.of(offset)))
                        .as("seed %d, cut at %d", seed, offset)
                        .isEqualTo(whole);
            }
        }
        assertThat(refused).isBetween(SEEDS / 20, SEEDS / 2);
    }

    @Test
    void shardsShorterThanACellGiveTheRowsOfTheWholeFile() throws Exception {
        int mostRounds = 0;
        for (int seed = 0; seed < 2 * SEEDS; seed++) {
            Random random = new Random(-seed);
            Sample sample = sample(random, 12);
            int length = sample.bytes.length;
            IntStream offsets =
                    seed % 20 == 0 ? IntStream.range(0, length) : random.ints(random.nextInt(25), 0, length);

            assertThat(inParts(sample, offsets)).as("seed %d", -seed).isEqualTo(whole(sample));
            mostRounds = Math.max(mostRounds, rounds);
        }
        assertThat(mostRounds).as("the rounds of the file that misled most").isGreaterThan(2);
    }

    @Test
    void aQuotedCellOfManyRowsIsOneCell() throws Exception {
        String rows = "1,2\n".repeat(30_000);
        Sample sample = plain("x,y\n\"" + rows + "\",7\n3,4\n");

        assertThat(inParts(sample, IntStream.range(0, 12).map(i -> 10_000 * i)))
                .containsExactly("file, line 2: " + rows + "|7", "file, line 30003: 3|4");
    }

    @Test
    void ordinaryCellsWithLineBreaksNeedNoSecondRound() throws Exception {
        Sample sample = plain("x,note,y\n" + "1,\"Dear Sir,\nthe \"\"lamp\"\" broke.\n\nYours\",0\n".repeat(500));

        assertThat(inParts(sample, IntStream.range(0, 40).map(i -> 499 * i))).hasSize(500);
        assertThat(rounds).isOne();
    }

    private static Sample plain(String text) {
        return new Sample(text.getBytes(StandardCharsets.UTF_8), Dialect.DEFAULT);
    }

    /** Some have a fault, so that a refusal's line is compared too. */
    private static Sample sample(Random random, int mostRows) {
        String delimiter = pick(random, ",", ",", ";", "\t");
        List<String> lineEnds = random.nextInt(6) == 0
                ? List.of("\n", "\r\n", "\r")
                : List.of(pick(random, "\n", "\n", "\r\n", "\r\n", "\r"));
        boolean escapes = random.nextInt(4) == 0;
        String header = pick(random, "x", "\"x\"", "\"wrapped\nname\"") + delimiter + "y";
        List<String> lines = new ArrayList<>(random.nextInt(5) == 0 ? List.of("The 5\" survey", "") : List.of());
        lines.add(header);
        for (int left = random.nextInt(mostRows + 1); left > 0; left--) {
            lines.add(
                    switch (random.nextInt(30)) {
                        case 0, 1 -> "";
                        case 2 -> delimiter;
                        case 3 -> header;
                        case 4 -> pick(random, "1", "\"open" + delimiter + "1", "\"a\"b" + delimiter + "1");
                        default -> cell(random, delimiter, escapes) + delimiter + cell(random, delimiter, escapes);
                    });
        }
        String text = lines.stream()
                .map(line -> line + lineEnds.get(random.nextInt(lineEnds.size())))
                .collect(Collectors.joining());
        String encoding = pick(random, "UTF-8", "UTF-8", "UTF-8", "UTF-16LE", "UTF-16BE", "windows-1252", "Shift_JIS");
        boolean hasMark = encoding.startsWith("UTF") && random.nextBoolean();
        String content = (hasMark ? "\ufeff" : "") + (random.nextBoolean() ? text : text.stripTrailing());
        return new Sample(
                content.getBytes(Charset.forName(encoding)),
                new Dialect("", false, escapes, hasMark ? "UTF-8" : encoding, List.of(), ""));
    }

    /** In UTF-16, the bytes of U+0A00 and U+0100 side by side hold those of a line feed. */
    private static String cell(Random random, String delimiter, boolean escapes) {
        if (random.nextInt(3) == 0) {
            String escaped = escapes ? "a\\\nb" : "NA";
            return pick(random, "1", "", " 2.5 ", "5\"", "a\"b\"", "é表😀", "\u0100\u0a00\u0100", escaped);
        }
        String quote = escapes && random.nextBoolean() ? "\\\"" : "\"\"";
        String row = "\n1" + delimiter + "2\n";
        return random.ints(random.nextInt(4))
                .mapToObj(any -> pick(random, "\n", "\r\n", "\r", quote, quote, delimiter, row, row, "NA", "é"))
                .collect(Collectors.joining("", pick(random, "\"", "\"", " \""), pick(random, "\"", "\"", "\" ")));
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static List<String> whole(Sample sample) throws IOException {
        List<String> rows = new ArrayList<>();
        try {
            read(TableShard.of(new ByteArrayInputStream(sample.bytes), FILE), Cut.START_OF_FILE, sample, rows);
            return rows;
        } catch (BadInputException e) {
            return List.of("refused: " + e.getMessage());
        }
    }

    private List<String> inParts(Sample sample, IntStream offsets) throws IOException, InterruptedException {
        List<TableShard> shards = BytesPart.cut(FILE, sample.bytes, offsets);
        rounds = 0;
        try {
            Cuts cuts = Cuts.settle(tried -> {
                rounds++;
                List<Extent> extents = new ArrayList<>();
                for (TableShard shard : shards) {
                    extents.add(
                            shard.attempt(tried.of(shard.number()), cut -> read(shard, cut, sample, new ArrayList<>()))
                                    .orElse(Extent.refused(shard.number())));
                }
                return extents;
            });
            List<String> rows = new ArrayList<>();
            for (TableShard shard : shards) {
                read(shard, cuts.of(shard.number()), sample, rows);
            }
            return rows;
        } catch (BadInputException e) {
            return List.of("refused: " + e.getMessage());
        }
    }

    private static Extent read(TableShard shard, Cut cut, Sample sample, List<String> rows) throws IOException {
        try (Table table = Table.open(shard, cut, sample.dialect, WANTED)) {
            table.keepEmptyRows();
            while (table.next()) {
                rows.add(IntStream.range(0, table.columns().size())
                        .mapToObj(column -> (table.isQuoted(column) ? "quoted " : "") + table.text(column))
                        .collect(Collectors.joining("|", table.where() + ": ", "")));
            }
            return table.extent(shard);
        }
    }
}
