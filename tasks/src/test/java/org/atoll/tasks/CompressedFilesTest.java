package org.atoll.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.ZstdOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.reef.tang.Injector;
import org.apache.reef.tang.Tang;
import org.atoll.tasks.internal.input.InputPlan;
import org.atoll.tasks.internal.input.SplitReader;
import org.atoll.tasks.internal.shards.ShardDirectory;
import org.atoll.tasks.internal.storage.Compression;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.xerial.snappy.SnappyFramedOutputStream;

/** The files are written by Hadoop's codecs and by the formats' reference libraries. */
class CompressedFilesTest {
    private static final String TEXT_FORMAT = "org.apache.hadoop.mapreduce.lib.input.TextInputFormat";

    @TempDir
    Path folder;

    enum Writer {
        HADOOP_GZIP(".gz"),
        HADOOP_BZIP2(".bz2"),
        HADOOP_DEFLATE(".deflate"),
        HADOOP_SNAPPY(".snappy"),
        HADOOP_LZ4(".lz4"),
        FRAMED_SNAPPY(".snappy"),
        FRAMED_LZ4(".lz4"),
        ZSTANDARD(".zst");

        final String name;

        Writer(String suffix) {
            name = "data" + suffix;
        }

        byte[] compress(String text) throws IOException {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (OutputStream out = switch (this) {
                case FRAMED_SNAPPY -> new SnappyFramedOutputStream(bytes);
                case FRAMED_LZ4 -> new LZ4FrameOutputStream(bytes, LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB);
                case ZSTANDARD -> new ZstdOutputStream(bytes);
                default ->
                    new CompressionCodecFactory(new Configuration(false))
                            .getCodec(new org.apache.hadoop.fs.Path(name))
                            .createOutputStream(bytes);
            }) {
                out.write(text.getBytes(UTF_8));
            }
            return bytes.toByteArray();
        }
    }

    @ParameterizedTest
    @EnumSource
    void joinedStreamsAreOneShardWithEveryLine(Writer writer) throws Exception {
        // The first is several chunks in one of Hadoop's blocks, and repeats itself 40 KB apart.
        List<String> texts = List.of(lines(3600).repeat(8), "", lines(3));
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        for (String text : texts) {
            joined.write(writer.compress(text));
        }
        Path file = Files.write(folder.resolve(writer.name), joined.toByteArray());

        assertThat(records(file, null)).isEqualTo(String.join("", texts).lines().toList());
        assertThat(content(file)).isEqualTo(String.join("", texts));
        assertThat(content(Files.write(file, new byte[0]))).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aFileThatIsCutShortOrIsPlainIsRefused(Writer writer) throws IOException {
        byte[] whole = writer.compress(lines(12));
        Path file = folder.resolve(writer.name);
        for (int length = 1; length < whole.length; length++) {
            // Its signature alone is a whole file with no content.
            if (writer != Writer.FRAMED_SNAPPY || length != 10) {
                Files.write(file, Arrays.copyOf(whole, length));
                assertThatThrownBy(() -> content(file), "%d bytes of %d", length, whole.length)
                        .isInstanceOf(BadInputException.class)
                        .hasMessageContaining("Cannot decompress " + file);
            }
        }
        Files.writeString(file, lines(12));
        assertThatThrownBy(() -> content(file)).isInstanceOf(BadInputException.class);
    }

    @ParameterizedTest
    @EnumSource
    void anErrorOfTheDiskIsNotBadInput(Writer writer) throws IOException {
        byte[] whole = writer.compress(lines(12));
        IOException error = new IOException("Input/output error");
        InputStream failing = new InputStream() {
            @Override
            public int read() throws IOException {
                throw error;
            }
        };
        for (int length = 0; length <= whole.length; length++) {
            InputStream stored = new SequenceInputStream(new ByteArrayInputStream(whole, 0, length), failing);
            try (InputStream in =
                    Compression.of(writer.name).orElseThrow().decompress(writer.name, stored, BadInputException::new)) {
                assertThatThrownBy(in::readAllBytes).isSameAs(error);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "HADOOP_BZIP2")
    void hadoopsTextFormatLosesNoLineInSilence(Writer writer) throws Exception {
        byte[] whole = writer.compress(lines(500));
        Path file = Files.write(folder.resolve(writer.name), whole);
        assertThat(records(file, TEXT_FORMAT)).isEqualTo(lines(500).lines().toList());
        assertThat(records(file, "org.apache.hadoop.mapred.TextInputFormat")).hasSize(500);

        Files.write(file, Arrays.copyOf(whole, whole.length - 20));
        assertThatThrownBy(() -> records(file, TEXT_FORMAT)).hasMessageContaining("Cannot decompress " + file);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.xz", "a.lzo", "a.Z", "a.zip", "a.tar.gz", "a.snappy.parquet"})
    void otherCompressedFilesAreRefusedByName(String name) throws IOException {
        Path file = Files.writeString(folder.resolve(name), "1\n");

        assertThatThrownBy(() -> records(file, null))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("Cannot read " + file);
        assertThatThrownBy(() -> records(file, TEXT_FORMAT))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("Cannot read " + file);
    }

    private static String lines(int count) {
        return new Random(1).ints(count).mapToObj(value -> value + "\n").collect(Collectors.joining());
    }

    private static String content(Path file) throws IOException {
        try (InputStream in = DataFiles.open(file.toString())) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private List<String> records(Path file, String format) throws Exception {
        InputPlan plan = InputPlan.of(
                List.of(file.toString()), format, false, 2, getClass().getClassLoader());
        assertThat(plan.shards()).hasSize(1);
        List<String> records = new ArrayList<>();
        Injector injector = Tang.Factory.getTang().newInjector(plan.configuration());
        injector.bindVolatileInstance(ShardDirectory.class, ShardsFixture.directory(plan));
        injector.getInstance(SplitReader.class).read(0, (offset, line) -> records.add(line.toString()));
        return records;
    }
}
