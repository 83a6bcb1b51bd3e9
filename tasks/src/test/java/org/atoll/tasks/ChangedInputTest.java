package org.atoll.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.reef.tang.Injector;
import org.apache.reef.tang.Tang;
import org.apache.reef.tang.exceptions.InjectionException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.atoll.core.internal.shards.ChecksumTable;
import org.atoll.tasks.files.FilePart;
import org.atoll.tasks.internal.input.InputPlan;
import org.atoll.tasks.internal.input.SplitReader;
import org.atoll.tasks.internal.shards.Checksums;
import org.atoll.tasks.internal.shards.ShardDirectory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChangedInputTest {
    private static final String OLDER = "org.apache.hadoop.mapred.TextInputFormat";
    private static final String NEWER = "org.apache.hadoop.mapreduce.lib.input.TextInputFormat";
    private static final String COMBINED = "org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat";
    private static final String ROWS = "1\n2\n".repeat(2000);
    private static final String SHUFFLED = "2\n1\n".repeat(2000);

    @TempDir
    Path folder;

    private Checksums job = new ChecksumTable()::accept;
    private final List<String> records = new ArrayList<>();

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = {OLDER, NEWER, COMBINED})
    void aShardIsReadAgainOnlyWithItsFirstBytesWhateverTheFileSystemSays(String format) throws Exception {
        ChecksumTable table = new ChecksumTable();
        job = block -> table.accept(block.ofFirstVersion());
        Path file = Files.writeString(folder.resolve("data"), ROWS);
        SplitReader input = cut(file, format);
        read(input, 1);
        records.clear();

        rewrite(file, SHUFFLED);

        assertRefused(() -> read(input, 1), file + " has changed");
        assertThat(records).isEmpty();
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = {OLDER, NEWER, COMBINED})
    void afterAFileIsReplacedOnlyWhatIsKnownToBeTheSameIsRead(String format) throws Exception {
        Path file = Files.writeString(folder.resolve("data"), ROWS);
        SplitReader input = cut(file, format);
        read(input, 0);
        List<String> first = List.copyOf(records);
        records.clear();

        rewrite(file, ROWS);

        read(input, 0);
        assertRefused(() -> read(input, 1), file + " has changed");
        assertThat(records).isNotEmpty().isEqualTo(first);
    }

    @Test
    void aReaderThatStopsEarlyHasFixedWhatItRead() throws Exception {
        Path file = Files.writeString(folder.resolve("data"), ROWS);
        SplitReader input = cut(file, null);
        try (InputStream first = input.open(2)) {
            assertThat(first.read()).isNotNegative();
            rewrite(file, SHUFFLED);

            try (InputStream second = input.open(2)) {
                assertRefused(second::read, file + " has changed");
                assertRefused(second::read, file + " has changed");
            }
        }
    }

    @Test
    void aChangeDeepInALongShardIsFoundBeforeItIsPassedOn() throws Exception {
        Path file = folder.resolve("data.gz");
        String head = ROWS.repeat(300);
        store(file, head + ROWS);
        SplitReader input = cut(file, null);
        try (InputStream in = input.open(0)) {
            assertThat(in.readAllBytes()).hasSize(head.length() + ROWS.length());
        }

        store(file, head + SHUFFLED);

        assertRefused(() -> read(input, 0), file + " has changed");
        assertThat(records.size()).isBetween(1, head.length() / 2);
    }

    @Test
    void aFileThatChangesWhileAFormatReadsItIsRefused() throws Exception {
        Path file = Files.writeString(folder.resolve("data"), ROWS);
        SplitReader input = cut(file, NEWER);

        assertRefused(
                () -> input.read(0, (offset, line) -> {
                    if (offset.toString().equals("0")) {
                        rewrite(file, SHUFFLED);
                    }
                }),
                file + " has changed");
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = NEWER)
    void aRemovedFileIsBadInput(String format) throws Exception {
        Path file = Files.writeString(folder.resolve("data"), ROWS);
        SplitReader input = cut(file, format);
        Files.delete(file);

        assertRefused(() -> read(input, 0), file + " has been removed");
        assertRefused(() -> read(input, 1), file + " has been removed");
    }

    @Test
    void aDescriptorOfTheClientIsGivenToTasksByItsFilesName() throws Exception {
        assumeTrue(Files.isDirectory(Path.of("/proc/self/fd")));
        Path file = Files.writeString(folder.resolve("data"), ROWS).toRealPath();
        Path ordinary = Files.createSymbolicLink(folder.resolve("ordinary"), file);
        try (FileChannel open = FileChannel.open(file);
                Stream<Path> descriptors = Files.list(Path.of("/dev/fd"))) {
            Path descriptor = descriptors
                    .filter(each -> file.toFile().length() == each.toFile().length())
                    .findFirst()
                    .orElseThrow();
            Path link = Files.createSymbolicLink(folder.resolve("link"), descriptor);

            assertThat(cut(descriptor, null).file(0)).isEqualTo(file.toString());
            assertThat(cut(link, null).file(0)).isEqualTo(file.toString());
            assertThat(cut(ordinary, null).file(0)).isEqualTo(ordinary.toString());

            Files.delete(file);
            assertThat(open.size()).isPositive();
            assertRefused(() -> cut(descriptor, null), "Save it to a file");
        }
    }

    @Test
    void anyBytesOfAPartsFileAreReadAgainOnlyAsTheyWereAtFirst() throws Exception {
        ChecksumTable table = new ChecksumTable();
        job = block -> table.accept(block.ofFirstVersion());
        String text = "0123456789".repeat(250_000);
        Path file = Files.writeString(folder.resolve("data.parquet"), text);
        Injector injector = injector(InputPlan.ofByteRanges(List.of(file.toString()), 2));
        injector.bindVolatileParameter(SplitReader.ByteRanges.class, true);
        FilePart part = injector.getInstance(SplitReader.class).part(1).orElseThrow();

        assertThat(List.of(part.start(), part.end(), part.fileBytes()))
                .containsExactly(833_333L, 1_666_666L, 2_500_000L);
        assertThat(text(part.open(7, 5))).isEqualTo("78901");
        assertThat(text(part.open(3))).isEqualTo(text.substring(3));
        rewrite(file, text.substring(0, 2_499_999) + "x");
        assertThat(text(part.open(7, 5))).isEqualTo("78901");
        assertRefused(() -> text(part.open(3)), "has changed");
    }

    private static String text(InputStream content) throws IOException {
        try (content) {
            return new String(content.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private SplitReader cut(Path file, String format) throws InjectionException {
        InputPlan plan = InputPlan.of(
                List.of(file.toString()), format, false, 2, getClass().getClassLoader());
        return injector(plan).getInstance(SplitReader.class);
    }

    private Injector injector(InputPlan plan) {
        Injector injector = Tang.Factory.getTang().newInjector(plan.configuration());
        injector.bindVolatileInstance(Checksums.class, job);
        injector.bindVolatileInstance(ShardDirectory.class, ShardsFixture.directory(plan));
        return injector;
    }

    private void read(SplitReader input, int shard) throws IOException, InterruptedException {
        input.read(shard, (offset, line) -> records.add(line.toString()));
    }

    /** Keeps the file's inode and date. The kernel's clock is coarse, so this writes until that has moved on. */
    private static void rewrite(Path file, String text) {
        try {
            FileTime modified = Files.getLastModifiedTime(file);
            Object changed = Files.getAttribute(file, "unix:ctime");
            do {
                Files.setLastModifiedTime(Files.writeString(file, text), modified);
            } while (Files.getAttribute(file, "unix:ctime").equals(changed));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes gzip without compression, so that the file is as long as its text. */
    private static void store(Path file, String text) throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file)) {
            {
                def.setLevel(0);
            }
        }) {
            out.write(text.getBytes(UTF_8));
        }
    }

    private static void assertRefused(ThrowingCallable read, String message) {
        assertThatThrownBy(read).isInstanceOf(BadInputException.class).hasMessageContaining(message);
    }
}
