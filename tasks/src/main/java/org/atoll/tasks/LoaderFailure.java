package org.atoll.tasks;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.atoll.core.internal.errors.Causes;
import org.atoll.operators.GroupException;
import org.atoll.operators.ViewChangedException;
import org.jspecify.annotations.Nullable;

/** Follows a loader through one shard, to say where it has failed and whether another attempt could do better. */
final class LoaderFailure {

    /** Lines are counted from the top of the file. Farther in, the user gets the offset and need not wait. */
    private static final long MAX_COUNTED_BYTES = 1L << 30;

    /** Jackson, Gson and the JDK's decoders report bad text as an {@code IOException}. */
    private static final Pattern BAD_TEXT = Pattern.compile("(?i).*(json|jackson|Parse|MalformedInput|Unmappable).*");

    /** The record on which the consumer threw. {@code line} is null unless it is a line at that offset. */
    private record Position(
            RuntimeException thrown,
            long record,
            long offset,
            @Nullable String line) {}

    private @Nullable Position position;

    <K, V> BiConsumer<K, V> follow(BiConsumer<K, V> records) {
        long[] count = {0};
        return (key, value) -> {
            count[0]++;
            try {
                records.accept(key, value);
            } catch (RuntimeException e) {
                position = key instanceof LongWritable offset && value instanceof Text line
                        ? new Position(e, count[0], offset.get(), line.toString())
                        : new Position(e, count[0], 0, null);
                throw e;
            }
        };
    }

    /** Throws what the task should get for a loader's exception, unless that is the exception itself. */
    void explain(Exception thrown, Shard shard) throws IOException {
        List<Throwable> causes = Causes.of(thrown);
        if (causes.stream().anyMatch(LoaderFailure::decidesForItself)) {
            return;
        }
        Position at = position != null && causes.contains(position.thrown) ? position : null;
        String file = shard.file().isEmpty() ? "Shard " + shard.number() : shard.file();
        if (causes.stream().anyMatch(LoaderFailure::mayPass)) {
            throw new IOException("Cannot load " + file + ": " + thrown, thrown);
        }
        throw new BadInputException(
                file + (at == null ? "" : ", " + place(at, shard)) + ": the loader threw " + thrown + frame(thrown)
                        + ". Correct the input or the loader.",
                thrown);
    }

    private static boolean decidesForItself(Throwable cause) {
        return cause instanceof BadInputException
                || cause instanceof InjectedFailure
                || cause instanceof GroupException
                || cause instanceof ViewChangedException
                || cause instanceof InterruptedException
                || cause instanceof VirtualMachineError;
    }

    private static boolean mayPass(Throwable cause) {
        return cause instanceof IOException
                && !BAD_TEXT.matcher(cause.getClass().getName()).matches();
    }

    private static String frame(Throwable thrown) {
        return Stream.of(thrown.getStackTrace())
                .filter(frame -> frame.getModuleName() == null)
                .findFirst()
                .map(frame -> ", at " + frame)
                .orElse("");
    }

    private static String place(Position at, Shard shard) {
        if (at.line != null && at.offset > MAX_COUNTED_BYTES) {
            return "the line at byte " + at.offset;
        }
        OptionalLong line = at.line == null ? OptionalLong.empty() : lineNumber(shard.file(), at.offset, at.line);
        return line.isPresent() ? "line " + line.getAsLong() : "record " + at.record + " of shard " + shard.number();
    }

    /** Returns nothing if the line is not there, since another input format may mean something else by its key. */
    private static OptionalLong lineNumber(String file, long offset, String line) {
        try (InputStream in = new BufferedInputStream(DataFiles.open(file))) {
            long number = 1;
            byte[] block = new byte[1 << 16];
            for (long left = offset; left > 0; left -= block.length) {
                int count = in.readNBytes(block, 0, (int) Math.min(left, block.length));
                for (int i = 0; i < count; i++) {
                    number += block[i] == '\n' ? 1 : 0;
                }
            }
            // Three more bytes allow for a byte order mark.
            byte[] found = in.readNBytes(line.getBytes(StandardCharsets.UTF_8).length + 3);
            return new String(found, StandardCharsets.UTF_8).contains(line)
                    ? OptionalLong.of(number)
                    : OptionalLong.empty();
        } catch (IOException | RuntimeException unreadable) {
            // The loader's own exception matters more than this one.
            return OptionalLong.empty();
        }
    }
}
