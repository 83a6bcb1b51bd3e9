package org.atoll.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.atoll.tasks.internal.input.InputPlan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShardsTest extends ShardsFixture {
    @Test
    void theShardsOfAFileAddUpToTheFile() throws Exception {
        Random random = new Random(1);
        for (int trial = 0; trial < 60; trial++) {
            // Lines of 64 bytes end exactly where shards do, and the longest span several.
            int longest = List.of(1, 50, 5000).get(trial % 3);
            StringBuilder text = new StringBuilder();
            while (text.length() < 8192) {
                text.append("x".repeat(trial == 0 ? 63 : random.nextInt(longest)))
                        .append('\n');
            }
            text.append(trial % 2 == 0 ? "" : "no line feed");
            Shards shards =
                    all(null, Files.writeString(folder.resolve("data"), text).toString());

            List<String> parts = List.copyOf(
                    shards.load(String.class, trial, ShardsTest::text).values());

            assertThat(parts).hasSizeGreaterThan(4);
            assertThat(String.join("", parts)).isEqualTo(text.toString());
            assertThat(parts).allMatch(part -> part.isEmpty() || part.endsWith("\n") || part.endsWith("feed"));
        }
    }

    @Test
    void thereAreSeveralShardsForEachWorkerAndEnoughToGrow() throws Exception {
        List<String> input =
                List.of(Files.write(folder.resolve("data"), new byte[1 << 20]).toString());

        assertThat(InputPlan.of(input, null, false, 1, loader()).shards()).hasSize(24);
        assertThat(InputPlan.of(input, null, false, 50, loader()).shards()).hasSize(200);
        assertThat(InputPlan.of(List.of(), null, false, 2, loader()).shards()).isEmpty();
    }

    @Test
    void foldersGlobsAndCompressedFilesAreRead() throws Exception {
        Path parts = Files.createDirectories(folder.resolve("a, b: c/deep")).getParent();
        Files.writeString(parts.resolve("deep/part"), "1\n");
        Files.writeString(parts.resolve("part-0"), "");
        Files.write(parts.resolve("part-1.gz"), compress(".gz", "2\n", "3\n"));
        Files.write(parts.resolve("part-2.bz2"), compress(".bz2", "4\n", "5\n"));
        Files.writeString(parts.resolve("_SUCCESS"), "no\n");
        Files.writeString(parts.resolve(".part-0.crc"), "no\n");
        Files.writeString(folder.resolve("x[1].txt"), "6\n");
        Files.writeString(folder.resolve("y, z.svm"), "7\n");
        Files.writeString(folder.resolve(".hidden.svm"), "no\n");

        Shards shards = all(null, parts.toString(), "file:" + folder + "/x[1].txt", folder + "/*.svm");

        assertThat(String.join("", shards.load(String.class, ShardsTest::text).values()))
                .isEqualTo("1\n2\n3\n4\n5\n6\n7\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {".gz", ".bz2"})
    void aCompressedFileThatIsCutShortOrDamagedLosesNoLineInSilence(String suffix) throws Exception {
        String half = IntStream.range(0, 60).mapToObj(i -> i * 7919 + "\n").collect(Collectors.joining());
        int firstStream = compress(suffix, half).length;
        byte[] whole = compress(suffix, half, half);
        for (int at = 1; at < whole.length; at++) {
            byte[] damaged = whole.clone();
            damaged[at] ^= 0x10;
            // Cut between its two streams, it is a whole file.
            for (byte[] bytes : at == firstStream ? List.of(damaged) : List.of(damaged, Arrays.copyOf(whole, at))) {
                Path file = Files.write(folder.resolve("data" + suffix), bytes);
                try (InputStream in = DataFiles.open(file.toString())) {
                    assertThat(new String(in.readAllBytes(), StandardCharsets.UTF_8))
                            .as("%d bytes of %d, at %d", bytes.length, whole.length, at)
                            .isEqualTo(half + half);
                } catch (BadInputException e) {
                    assertThat(e).hasMessageContaining("Cannot decompress " + file);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        ",",
        "org.apache.hadoop.mapred.TextInputFormat,",
        "org.apache.hadoop.mapreduce.lib.input.TextInputFormat,"
    })
    void recordsAreReadWithEitherOfHadoopsApis(String format) throws Exception {
        List<String> lines =
                IntStream.range(0, 1000).mapToObj(i -> "line " + (1000 + i)).toList();
        Shards shards =
                all(format, Files.write(folder.resolve("a, [b].txt"), lines).toString());

        List<String> read = new ArrayList<>();
        for (Shard shard : shards.current()) {
            shard.<LongWritable, Text>read((offset, line) -> read.add(offset + " " + line));
        }

        assertThat(shards.current()).hasSizeGreaterThan(4);
        assertThat(read)
                .isEqualTo(IntStream.range(0, 1000)
                        .mapToObj(i -> 10 * i + " " + lines.get(i))
                        .toList());
    }

    @Test
    void badPathsAndFormatsAreRefusedByName() throws Exception {
        String file = Files.writeString(folder.resolve("data"), "1\n").toString();
        String empty = Files.createDirectory(folder.resolve("empty")).toString();
        Path broken = Files.createDirectory(folder.resolve("broken"));
        Files.createSymbolicLink(broken.resolve("part"), folder.resolve("gone"));

        assertRefused(null, folder + "/missing", "missing does not exist");
        assertRefused(null, folder + "/*.svm", "No file matches");
        assertRefused(null, folder + "/[", "Cannot read");
        assertRefused(null, empty, "holds no files");
        assertRefused(null, broken.toString(), "there is no " + broken + "/part");
        assertRefused(null, "/dev/null", "a pipe or a device");
        assertRefused(null, "nosuch:/data", "nosuch");
        assertRefused("demo.Missing", file, "no input format demo.Missing");
        assertRefused("java.lang.String", file, "not a Hadoop InputFormat");
    }

    @Test
    void aFileThatShrinksIsRefused() throws Exception {
        Path file = Files.writeString(folder.resolve("data"), "1\n".repeat(4000));
        Shards shards = all(null, file.toString());
        Files.writeString(file, "1\n".repeat(3000));

        assertThatThrownBy(() -> shards.load(String.class, ShardsTest::text))
                .hasMessageContaining(file + " has changed");
        assertThatThrownBy(() -> text(shards.current().get(7))).hasMessageContaining(file + " has become shorter");
    }

    @Test
    void aNewAttemptReadsOnlyNewShardsAfterDroppingTheOld() throws Exception {
        String file =
                Files.writeString(folder.resolve("data"), "1\n".repeat(4000)).toString();
        List<Integer> read = new CopyOnWriteArrayList<>();
        Shards.Loader<String> loader = shard -> {
            shard.reserve(100);
            read.add(shard.number());
            return "shard " + shard.number();
        };
        Shards first = all(null, file);
        assignment.current = List.of(0, 1, 2);
        first.load(String.class, loader);
        assignment.sizes.clear();

        Shards second = all(null, file);
        second.capacity(300);
        assignment.current = List.of(2, 3, 4);

        assertThat(second.load(String.class, loader).values()).containsExactly("shard 2", "shard 3", "shard 4");
        assertThat(read).containsExactlyInAnyOrder(0, 1, 2, 3, 4);
        assertThat(assignment.sizes).isEqualTo(Map.of(2, 100L, 3, 100L, 4, 100L));
        assertThat(assignment.capacity).isEqualTo(300);

        assignment.current = List.of(2, 3, 4, 5);
        assertThatThrownBy(() -> second.load(String.class, loader))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("--memory or --workers");
    }

    @ParameterizedTest
    @CsvSource({"data.txt,", "data.gz,", "data.txt, org.apache.hadoop.mapred.TextInputFormat"})
    void aLoadersParseErrorNamesTheFileAndTheLine(String name, String format) throws Exception {
        String text = "1\n".repeat(3210) + "oops\n" + "1\n".repeat(1000);
        Path file = Files.write(
                folder.resolve(name),
                name.endsWith(".gz") ? compress(".gz", text) : text.getBytes(StandardCharsets.UTF_8));

        assertThatThrownBy(() -> all(format, file.toString()).load(String.class, shard -> {
                    shard.read((offset, line) -> Double.valueOf(line.toString()));
                    return "";
                }))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(file + ", line 3211: ", "NumberFormatException", "oops", "ShardsTest.java");
    }

    @Test
    void aLoaderThatOpensItsShardIsRefusedByFileAndOnlyAFaultOfIoIsLeftToAnotherAttempt() throws Exception {
        Shards shards = twoShards();
        String file = folder.resolve("data").toString();

        assertThatThrownBy(() -> shards.load(Double.class, shard -> Double.valueOf(text(shard))))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(file + ": the loader threw java.lang.NumberFormatException");
        assertThatThrownBy(() -> shards.load(String.class, shard -> {
                    throw new UncheckedIOException(new IOException("connection reset"));
                }))
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll(file, "connection reset");
    }

    private void assertRefused(String format, String path, String message) {
        assertThatThrownBy(() -> InputPlan.of(List.of(path), format, false, 2, loader()))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    /** Compresses each text by itself and joins the streams, as parallel compressors and {@code cat} do. */
    private static byte[] compress(String suffix, String... texts) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        BZip2Codec bzip2 = new BZip2Codec();
        bzip2.setConf(new org.apache.hadoop.conf.Configuration(false));
        for (String text : texts) {
            try (OutputStream out =
                    suffix.equals(".gz") ? new GZIPOutputStream(bytes) : bzip2.createOutputStream(bytes)) {
                out.write(text.getBytes(StandardCharsets.UTF_8));
            }
        }
        return bytes.toByteArray();
    }
}
