package org.atoll.tasks.internal.input;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.JavaConfigurationBuilder;
import org.apache.reef.tang.Tang;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.shards.ShardPlacement;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.internal.storage.Compression;
import org.atoll.tasks.internal.storage.FileDigest;
import org.atoll.tasks.internal.storage.FileVersion;
import org.atoll.tasks.internal.storage.Listing;
import org.atoll.tasks.internal.storage.Store;
import org.atoll.tasks.internal.storage.Store.Entry;
import org.atoll.tasks.internal.storage.Store.Kind;
import org.jspecify.annotations.Nullable;

/**
 * A job's input, cut into shards by the client. The shards are numbered in the order of the input.
 *
 * @param shards by shard number; for the driver
 * @param configuration tells every task how to read them
 * @param files what the shards were cut from
 */
public record InputPlan(List<ShardPlacement> shards, Configuration configuration, List<Entry> files) {
    /** Several each, so that a dead worker's share spreads over the survivors. */
    private static final int SHARDS_PER_WORKER = 4;

    /** Enough to share evenly among 1, 2, 3, 4, 6, 8, 12 or 24 workers, should a small job grow. */
    private static final int MIN_SHARDS = 24;

    private static final long MIN_SHARD_BYTES = 1 << 10;

    /** The reader of each byte range also reads its file's header or footer. */
    private static final long MIN_RANGE_BYTES = 1 << 20;

    private static final long MAX_SHARD_BYTES = 64 << 20;

    /** Assigning shards takes time that grows with the square of their number. */
    private static final int MAX_COMPUTED_SHARDS = 10_000;

    /** Where files are cut, if no input format does that. */
    private enum Cutting {
        LINES,
        BYTE_RANGES,
        WHOLE_FILES
    }

    /**
     * Plans shards that have no files, since the tasks compute their data.
     *
     * @throws BadInputException if there are too few or too many
     */
    public static InputPlan computed(int shards) throws IOException {
        if (shards < 1 || shards > MAX_COMPUTED_SHARDS) {
            throw new BadInputException(
                    "--computed-shards must be from 1 to " + MAX_COMPUTED_SHARDS + ", not " + shards + ".");
        }
        // With a stored size, the driver takes a shard that nobody has loaded to be as large as the others.
        ShardPlacement shard = new ShardPlacement(1, List.of(), new Split("", 0, 1, new byte[0], List.of()).encode());
        return new InputPlan(
                Collections.nCopies(shards, shard),
                Tang.Factory.getTang().newConfigurationBuilder().build(),
                List.of());
    }

    /**
     * Lists and cuts the input.
     *
     * @param paths files, folders or globs; one without a scheme is on this machine; none for a job without input
     * @param inputFormat the class name of a Hadoop {@code InputFormat}, or null for text
     * @param wholeFiles whether, with no input format, each file is one shard, and need not be text
     * @param loader finds the input format
     * @throws BadInputException if a path is missing or unreadable
     */
    public static InputPlan of(
            List<String> paths, @Nullable String inputFormat, boolean wholeFiles, int workers, ClassLoader loader) {
        return of(paths, inputFormat, wholeFiles ? Cutting.WHOLE_FILES : Cutting.LINES, workers, loader);
    }

    /** Does the same for a program that finds its records in any bytes. */
    public static InputPlan ofByteRanges(List<String> paths, int workers) {
        return of(paths, null, Cutting.BYTE_RANGES, workers, InputPlan.class.getClassLoader());
    }

    private static InputPlan of(
            List<String> paths, @Nullable String inputFormat, Cutting cutting, int workers, ClassLoader loader) {
        JavaConfigurationBuilder configuration = Tang.Factory.getTang().newConfigurationBuilder();
        if (paths.isEmpty()) {
            return new InputPlan(List.of(), configuration.build(), List.of());
        }
        List<List<Entry>> byInput = paths.stream()
                .map(path -> Listing.of(List.of(path), BadInputException::new))
                .toList();
        List<Entry> files = byInput.stream().flatMap(List::stream).toList();
        for (Entry file : files) {
            if (file.kind() == Kind.STREAM) {
                throw new BadInputException("The input " + file.path()
                        + " is a pipe or a device, which workers cannot share. Save it to a file first.");
            }
        }
        configuration.bindNamedParameter(InputPaths.Encoded.class, Json.write(new InputPaths(paths)));
        long shardBytes = Math.max(shardBytes(files, workers), cutting == Cutting.BYTE_RANGES ? MIN_RANGE_BYTES : 0);
        try {
            List<Split> splits = new ArrayList<>();
            if (inputFormat == null) {
                for (int input = 0; input < paths.size(); input++) {
                    splits.addAll(cut(byInput.get(input), input, cutting, shardBytes));
                }
                configuration.bindNamedParameter(
                        SplitReader.WholeFiles.class, Boolean.toString(cutting == Cutting.WHOLE_FILES));
            } else {
                splits.addAll(HadoopFormat.named(inputFormat, loader).cut(files, shardBytes));
                configuration.bindNamedParameter(SplitReader.Format.class, inputFormat);
                boolean combined =
                        splits.stream().anyMatch(split -> split.ranges().size() > 1);
                configuration.bindNamedParameter(SplitReader.Combined.class, Boolean.toString(combined));
            }

            return new InputPlan(place(splits), configuration.build(), files);
        } catch (IOException e) {
            throw new BadInputException(
                    "Cannot cut " + String.join(", ", paths) + " into shards: " + Listing.reason(e), e);
        }
    }

    /**
     * Reads all of the input, and returns a text that is the same for a copy of it, however that is cut. A file that
     * changes meanwhile is refused by the first task that reads it, since the shards have its version from before.
     */
    public String digest() throws IOException {
        if (!files.isEmpty()) {
            return FileDigest.of(files);
        }
        return shards.isEmpty() ? "none" : shards.size() + " computed shards";
    }

    private static long shardBytes(List<Entry> files, int workers) {
        long total = files.stream().mapToLong(Entry::bytes).sum();
        long wanted = Math.max(MIN_SHARDS, (long) SHARDS_PER_WORKER * workers);
        return Math.max(MIN_SHARD_BYTES, Math.min(MAX_SHARD_BYTES, total / wanted + 1));
    }

    /** Cuts each plain file into equal ranges. A compressed file is one shard, and an empty one is none. */
    private static List<Split> cut(List<Entry> files, int input, Cutting cutting, long shardBytes) throws IOException {
        List<Split> splits = new ArrayList<>();
        for (Entry file : files) {
            if (cutting == Cutting.LINES) {
                Compression.checkText(file.path(), BadInputException::new);
            }
            String version = FileVersion.of(file);
            boolean whole = cutting == Cutting.WHOLE_FILES
                    || Compression.of(file.path()).isPresent();
            long most = whole ? Math.max(1, file.bytes()) : shardBytes;
            long start = 0;
            for (long left = (file.bytes() + most - 1) / most; left > 0; left--) {
                long length = (file.bytes() - start) / left;
                FileRange range = new FileRange(file.path(), start, length, version);
                splits.add(new Split(file.path(), start, length, new byte[0], List.of(range), input));
                start += length;
            }
        }
        return splits;
    }

    private static List<ShardPlacement> place(List<Split> splits) throws IOException {
        List<ShardPlacement> placements = new ArrayList<>();
        for (Split split : splits) {
            List<String> hosts = Store.of(split.file()).hosts(split.file(), split.start() + split.storedBytes() / 2);
            placements.add(new ShardPlacement(split.storedBytes(), hosts, split.encode()));
        }
        return List.copyOf(placements);
    }
}
