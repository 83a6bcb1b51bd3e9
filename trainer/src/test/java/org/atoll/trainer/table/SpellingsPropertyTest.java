package org.atoll.trainer.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.table.TableOptions.Scaling;
import org.atoll.trainer.training.InMemoryJob;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One random table gives one model and one set of scores, however it is spelt, and a weight is so many copies. */
class SpellingsPropertyTest {
    private static final int ROWS = 60;
    private static final int SPELLINGS = 12;
    private static final long FIRST_SECOND = 1_700_000_040;

    private static final MessageType SCHEMA = MessageTypeParser.parseMessageType("""
            message table {
              optional int64 seen (TIMESTAMP(MICROS,true)); required boolean member; optional double rate;
              required double price; optional binary region (STRING); required int32 y;
            }""");

    @TempDir
    Path folder;

    /** The time, the rate and the region may be null. */
    private record Row(Instant seen, boolean member, BigDecimal rate, BigDecimal price, String region, int y) {
        static Row random(Random random) {
            boolean member = random.nextBoolean();
            int rate = random.nextInt(300);
            return new Row(
                    random.nextInt(8) == 0 ? null : Instant.ofEpochSecond(FIRST_SECOND + 60L * random.nextInt(100_000)),
                    member,
                    random.nextInt(8) == 0 ? null : BigDecimal.valueOf(rate, 3),
                    BigDecimal.valueOf(random.nextInt(500_000) - 100_000, 2),
                    random.nextInt(8) == 0 ? null : pick(random, "NA", "EU", "None", "Asia"),
                    (member ? 100 : 0) + rate + random.nextInt(200) > 300 ? 1 : 0);
        }
    }

    private record Written(Path file, Dialect dialect) {}

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static List<Row> rows(Random random) {
        return Stream.generate(() -> Row.random(random)).limit(ROWS).toList();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void anyPairOfSpellingsGivesTheSameModelAndScores(int seed) throws Exception {
        Random random = new Random(seed);
        List<Row> rows = rows(random);
        List<Written> forms = new ArrayList<>(List.of(parquet(rows)));
        while (forms.size() < SPELLINGS) {
            forms.add(text(rows, random));
        }
        InMemoryJob.Outcome first = train(forms.get(0), Loss.LOGISTIC, Scaling.SMALL_UNITS, "");
        List<Double> scores =
                Scoring.of(first.model(), forms.get(0).file, Dialect.DEFAULT).scores();
        assertThat(first.text()).contains("\"type\": \"time\"", "\"type\": \"boolean\"", "\"level\": \"NA\"");
        for (Written form : forms) {
            assertThat(train(form, Loss.LOGISTIC, Scaling.SMALL_UNITS, "").text())
                    .as("%s", form)
                    .isEqualTo(first.text());
            assertThat(Scoring.of(first.model(), form.file, form.dialect).scores())
                    .as("%s", form)
                    .isEqualTo(scores);
        }
    }

    @ParameterizedTest
    @EnumSource
    void weightsGiveTheModelOfRepeatedRows(Scaling scaling) throws Exception {
        Random random = new Random(scaling.name().hashCode());
        Written plain = text(rows(random), random);
        List<String> lines = Files.readAllLines(plain.file);
        String delimiter = plain.dialect.delimiter();
        List<String> weighted = new ArrayList<>(List.of(lines.get(0) + delimiter + "w"));
        List<String> repeated = new ArrayList<>(List.of(lines.get(0)));
        for (String line : lines.subList(1, lines.size())) {
            int copies = random.nextInt(4);
            weighted.add(line + delimiter + copies);
            repeated.addAll(Collections.nCopies(copies, line));
        }
        // Gamma refuses these labels of 0, and Tweedie needs a power.
        for (Loss loss : EnumSet.complementOf(EnumSet.of(Loss.GAMMA, Loss.TWEEDIE))) {
            double[][] scores = new double[2][];
            for (int side = 0; side < 2; side++) {
                Written form = new Written(
                        Files.write(folder.resolve("side"), side == 0 ? weighted : repeated), plain.dialect);
                scores[side] = Scoring.of(
                                train(form, loss, scaling, side == 0 ? "w" : "").model(), plain.file, plain.dialect)
                        .values();
            }
            assertThat(scores[0]).as("%s", loss).containsExactly(scores[1], within(1e-2));
        }
    }

    private static InMemoryJob.Outcome train(Written form, Loss loss, Scaling scaling, String weight) throws Exception {
        TableOptions options =
                new TableOptions("y", weight, "", List.of(), List.of(), List.of(), scaling, form.dialect, "", "");
        return new InMemoryJob(InMemoryJob.settings(loss, 1e-2, 0), options).train(1, form.file);
    }

    private Written text(List<Row> rows, Random random) throws IOException {
        boolean decimalComma = random.nextBoolean();
        String delimiter = decimalComma ? pick(random, ";", "\t") : pick(random, ",", ";", "\t");
        String needsFormat = pick(random, "", "", "d/M/yyyy H:mm", "MM/dd/yy h:mm a");
        String pattern = needsFormat.isEmpty()
                ? pick(
                        random,
                        "yyyy-MM-dd HH:mm:ss",
                        "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
                        "yyyy/M/d H:mm",
                        "d-MMM-yyyy h:mm a",
                        "MMMM d, yyyy HH:mm")
                : needsFormat;
        DateTimeFormatter times = DateTimeFormatter.ofPattern(pattern, Locale.US)
                .withZone(pattern.contains("X") ? ZoneOffset.ofHours(2) : ZoneOffset.UTC);
        String[] flags = pick(
                        random,
                        "0 1",
                        "False True",
                        "FALSE TRUE",
                        "f t",
                        "No Yes",
                        "0.0 1.0".replace('.', decimalComma ? ',' : '.'))
                .split(" ");
        String noValue = pick(random, "", "NA", "NULL", "#N/A", "nan", "None", "?", "-", "\\N");
        String noLevel = pick(random, "", "NA", "NULL", "\\N");
        boolean percent = random.nextBoolean();
        String money = pick(random, "%s", "$%s", "%s €");
        List<String> lines = new ArrayList<>(
                List.of(String.join(delimiter, "seen", "member", "rate", "price", "region", pick(random, "y", "Y"))));
        for (Row row : rows) {
            String rate =
                    row.rate == null ? noValue : percent ? row.rate.movePointRight(2) + "%" : row.rate.toPlainString();
            String price = money.formatted(row.price);
            List<String> cells = List.of(
                    row.seen == null ? noValue : '"' + times.format(row.seen) + '"',
                    flags[row.member ? 1 : 0],
                    decimalComma ? rate.replace('.', ',') : rate,
                    decimalComma ? price.replace('.', ',') : price,
                    row.region == null ? noLevel : '"' + row.region + '"',
                    "" + row.y);
            lines.add(String.join(delimiter, cells));
        }
        return new Written(
                Files.write(Files.createTempFile(folder, "", ".csv"), lines),
                new Dialect(delimiter, decimalComma, false, "UTF-8", List.of(), needsFormat));
    }

    private Written parquet(List<Row> rows) throws IOException {
        Path file = folder.resolve("table.parquet");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(new PlainParquetConfiguration())
                .withType(SCHEMA)
                .build()) {
            for (Row row : rows) {
                Group group = new SimpleGroup(SCHEMA)
                        .append("member", row.member)
                        .append("price", row.price.doubleValue())
                        .append("y", row.y);
                Stream.ofNullable(row.seen).forEach(seen -> group.add("seen", seen.toEpochMilli() * 1000));
                Stream.ofNullable(row.rate).forEach(rate -> group.add("rate", rate.doubleValue()));
                Stream.ofNullable(row.region).forEach(region -> group.add("region", region));
                writer.write(group);
            }
        }
        return new Written(file, Dialect.DEFAULT);
    }
}
