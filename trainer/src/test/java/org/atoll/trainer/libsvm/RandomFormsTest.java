package org.atoll.trainer.libsvm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.atoll.trainer.training.InMemory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writes random rows in random ordinary forms, has them cut into shards as a job does, and reads them back. */
class RandomFormsTest {
    @TempDir
    Path folder;

    private record Row(double label, Map<Integer, Double> pairs) {}

    @Test
    void theSameRowsComeBack() throws Exception {
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            Path parts = Files.createDirectory(folder.resolve("seed " + seed));
            List<Row> written = new ArrayList<>();
            for (int part = random.nextInt(3); part < 3; part++) {
                List<Row> rows = Stream.generate(() -> row(random))
                        .limit(random.nextInt(150))
                        .toList();
                write(parts, part, spell(rows, random), random.nextInt(5) == 0);
                written.addAll(rows);
            }

            assertThat(read(parts, 1 + random.nextInt(30))).as("seed %d", seed).isEqualTo(written);
        }
    }

    private static Row row(Random random) {
        Map<Integer, Double> pairs = new TreeMap<>();
        // One row in a thousand is longer than a block, a shard and the reader's buffer.
        int size = random.nextInt(1000) == 0 ? 10_000 : random.nextInt(12);
        while (pairs.size() < size) {
            pairs.put(
                    random.nextInt() >>> random.nextInt(1, 24),
                    random.nextBoolean() ? random.nextGaussian() : random.nextInt(1, 99) / 8.0);
        }
        return new Row(random.nextInt(-2, 3), pairs);
    }

    private static String spell(List<Row> rows, Random random) {
        StringBuilder text = new StringBuilder(pick(random, "", "", "\ufeff"));
        String newline = pick(random, "\n", "\n", "\r\n");
        String separator = "";
        for (Row row : rows) {
            text.append(separator).append(pick(random, "", "", "", " ", newline, "# 1 2:3 \u00e9" + newline));
            text.append(spell(row.label(), random)).append(pick(random, "", "", " qid:7"));
            List<Integer> indices = new ArrayList<>(row.pairs().keySet());
            if (random.nextBoolean()) {
                Collections.shuffle(indices, random);
            }
            for (int index : indices) {
                text.append(pick(random, " ", " ", "\t", "  ")).append(index).append(':');
                text.append(spell(row.pairs().get(index), random));
            }
            text.append(pick(random, "", "", " ", "\t", " # 9:9"));
            separator = newline;
        }
        return text + pick(random, "", newline);
    }

    private static String spell(double value, Random random) {
        String plain = BigDecimal.valueOf(value).toPlainString();
        return pick(
                random,
                plain,
                value > 0 ? "+" + plain : plain,
                plain.replaceFirst("^(-?)0\\.", "$1."),
                plain.replaceFirst("\\.0$", ""),
                plain + "000",
                BigDecimal.valueOf(value).movePointRight(3).toPlainString() + "E-3");
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static void write(Path parts, int part, String text, boolean compressed) throws IOException {
        OutputStream file = Files.newOutputStream(parts.resolve("part-" + part + (compressed ? ".gz" : "")));
        try (OutputStream out = compressed ? new GZIPOutputStream(file) : file) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
    }

    private static List<Row> read(Path parts, int workers) throws Exception {
        List<Row> rows = new ArrayList<>();
        for (Rows shard : InMemory.shards(parts, workers, IndexRange.ANY)) {
            for (Block block : shard.blocks()) {
                int first = rows.size();
                Arrays.stream(block.labels()).forEach(label -> rows.add(new Row(label, new HashMap<>())));
                for (Tile tile : block.tiles()) {
                    for (int i = 0; i < tile.size(); i++) {
                        rows.get(first + tile.row(i)).pairs().put(tile.index(i), tile.value(i));
                    }
                }
            }
        }
        return rows;
    }
}
