package org.atoll.tasks.internal.input;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.parameters.ComputedShards;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.files.FilePart;
import org.atoll.tasks.internal.shards.Checksums;
import org.atoll.tasks.internal.shards.ShardDirectory;
import org.atoll.tasks.internal.shards.ShardReader;
import org.atoll.tasks.internal.storage.Compression;

/** A task's side of the {@link InputPlan}: it reads any shard by its number. */
public final class SplitReader implements ShardReader {
    private static final int SAMPLED_FILES = 16;
    private static final int SAMPLE_BYTES = 1 << 20;

    /** Keeps a message with their descriptions far below the limit of a frame. */
    private static final int SHARDS_PER_REQUEST = 1024;

    /** The job's input format. */
    @NamedParameter(doc = "The class of the Hadoop InputFormat; empty for text.", default_value = "")
    public static final class Format implements Name<String> {
        private Format() {}
    }

    /** Whether each shard is a file, whose bytes need not be lines. */
    @NamedParameter(doc = "Whether each shard is a whole file.", default_value = "false")
    public static final class WholeFiles implements Name<Boolean> {
        private WholeFiles() {}
    }

    /** Whether the program finds the records in each shard's bytes itself. */
    @NamedParameter(doc = "Whether each shard is a range of bytes, which need not be lines.", default_value = "false")
    public static final class ByteRanges implements Name<Boolean> {
        private ByteRanges() {}
    }

    /** Whether the input format has put several parts of files into one shard, which it does in any order. */
    @NamedParameter(doc = "Whether a shard combines several parts of files.", default_value = "false")
    public static final class Combined implements Name<Boolean> {
        private Combined() {}
    }

    private final ShardDirectory directory;
    private final Map<Integer, Split> splits = new ConcurrentHashMap<>();
    private final boolean wholeFiles;
    private final boolean byteRanges;
    private final boolean combined;
    private final boolean computed;
    private final String format;
    private final Checksums checksums;

    @Inject
    SplitReader(
            ShardDirectory directory,
            @Parameter(Format.class) String format,
            @Parameter(WholeFiles.class) boolean wholeFiles,
            @Parameter(ByteRanges.class) boolean byteRanges,
            @Parameter(Combined.class) boolean combined,
            @Parameter(ComputedShards.class) int computedShards,
            Checksums checksums) {
        this.combined = combined;
        computed = computedShards > 0;
        this.wholeFiles = wholeFiles;
        this.byteRanges = byteRanges;
        this.directory = directory;
        this.format = format;
        this.checksums = checksums;
    }

    @Override
    public String file(int shard) {
        return split(shard).file();
    }

    @Override
    public int input(int shard) {
        if (!format.isEmpty()) {
            throw new IllegalStateException("This job's shards are cut by " + format + ", which may mix its inputs");
        }
        return split(shard).input();
    }

    @Override
    public void checkInOrder() {
        if (combined) {
            throw new BadInputException("Rows cannot be numbered, because " + format + " combines parts of files in an"
                    + " order of its own. Use an input format that does not combine files.");
        }
    }

    @Override
    public String cut() {
        List<Long> lengths =
                computed ? List.of() : ranges().map(FileRange::bytes).toList();
        return "#" + Integer.toHexString(lengths.hashCode());
    }

    @Override
    public InputStream open(int shard) throws IOException {
        if (!format.isEmpty()) {
            throw new IllegalStateException("This job's shards are cut by " + format + ": read their records instead");
        }
        return lines(shard).content();
    }

    @Override
    public Optional<FilePart> part(int shard) {
        return byteRanges && Compression.of(file(shard)).isEmpty()
                ? Optional.of(new CheckedPart(shard, split(shard).ranges().get(0), checksums))
                : Optional.empty();
    }

    @Override
    public <K, V> void read(int shard, BiConsumer<K, V> records) throws IOException, InterruptedException {
        if (format.isEmpty()) {
            Lines lines = lines(shard);
            try (InputStream content = lines.content()) {
                TextRecords.read(content, lines.firstOffset(), records);
            }
        } else {
            readWithFormat(shard, records);
        }
    }

    /**
     * Returns what checkpoints knew the input by before they had its digest, so that those can still be found. It reads
     * only samples: from the start of the first few files, and from their ends.
     */
    public String sampledFingerprint() throws IOException {
        Map<String, FileRange> lastRanges = new LinkedHashMap<>();
        ranges().forEach(range -> lastRanges.merge(range.file(), range, (a, b) -> a.start() > b.start() ? a : b));
        CRC32C samples = new CRC32C();
        long totalBytes = 0;
        int sampled = 0;
        for (FileRange last : lastRanges.values()) {
            long fileBytes = last.start() + last.bytes();
            totalBytes += fileBytes;
            for (long at : sampled++ < SAMPLED_FILES ? List.of(0L, fileBytes - SAMPLE_BYTES) : List.<Long>of()) {
                try (InputStream in = last.open(Math.max(0, at))) {
                    samples.update(in.readNBytes(SAMPLE_BYTES));
                }
            }
        }
        return totalBytes + " bytes #" + Long.toHexString(samples.getValue());
    }

    /** Returns the parts of files in all shards, in order. */
    private Stream<FileRange> ranges() {
        return IntStream.iterate(0, first -> first + SHARDS_PER_REQUEST)
                .mapToObj(first -> directory.describe(first, SHARDS_PER_REQUEST))
                .takeWhile(descriptions -> !descriptions.isEmpty())
                .flatMap(List::stream)
                .flatMap(description -> Split.decode(description).ranges().stream());
    }

    private Split split(int shard) {
        return splits.computeIfAbsent(
                shard, absent -> Split.decode(directory.describe(shard, 1).get(0)));
    }

    private record Lines(InputStream content, long firstOffset) {}

    private Lines lines(int shard) throws IOException {
        if (computed) {
            throw new BadInputException("The program reads shard " + shard + ", but a computed shard has no records."
                    + " Make its data from Shard.number(), or give the job --input in place of --computed-shards.");
        }
        FileRange range = split(shard).ranges().get(0);
        ShardCheck check = new ShardCheck(shard, checksums);
        Optional<Compression> compression = Compression.of(range.file());
        if (compression.isPresent()) {
            InputStream stored = check.bytes(range, range.open(0), Long.MAX_VALUE);
            return new Lines(compression.get().decompress(range.file(), stored, BadInputException::new), 0);
        } else if (wholeFiles) {
            return new Lines(check.bytes(range, range.open(0), Long.MAX_VALUE), 0);
        }
        WholeLines lines = new WholeLines(range);
        try {
            return new Lines(check.bytes(range, lines, Long.MAX_VALUE), lines.firstOffset());
        } catch (IOException | RuntimeException e) {
            lines.close();
            throw e;
        }
    }

    /**
     * A format opens its files itself, so their bytes are checked before it runs. Its records are checked afterwards,
     * for a file that changes in between, and for splits that name no file.
     */
    private <K, V> void readWithFormat(int shard, BiConsumer<K, V> records) throws IOException, InterruptedException {
        Split split = split(shard);
        ShardCheck check = new ShardCheck(shard, checksums);
        HadoopFormat reader = HadoopFormat.named(format, Thread.currentThread().getContextClassLoader());
        for (FileRange range : split.ranges()) {
            try (InputStream stored = check.bytes(range, range.open(range.start()), range.bytes())) {
                stored.transferTo(OutputStream.nullOutputStream());
            }
        }
        RecordChecksum sum = new RecordChecksum();
        reader.<K, V>read(split, (key, value) -> {
            sum.add(key);
            sum.add(value);
            records.accept(key, value);
        });
        String name = split.file().isEmpty() ? "Shard " + shard + " of " + format : split.file();
        check.records(split.ranges(), sum.value(), name);
    }
}
