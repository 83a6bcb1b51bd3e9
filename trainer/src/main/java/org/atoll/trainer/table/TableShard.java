package org.atoll.trainer.table;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.Shard;
import org.atoll.tasks.files.FilePart;
import org.jspecify.annotations.Nullable;

/**
 * A table's file, or a part of one.
 *
 * @param whole opens the file, if there is no part
 */
public record TableShard(
        int number, String file, Content whole, @Nullable FilePart part) {
    /** Opens a file's content. */
    @FunctionalInterface
    public interface Content {
        InputStream open() throws IOException;
    }

    /** Reads a shard's rows from a cut. */
    @FunctionalInterface
    public interface Reading<T> {
        T from(Cut cut) throws IOException;
    }

    public static TableShard of(Shard shard) {
        return new TableShard(
                shard.number(), shard.file(), shard::open, shard.part().orElse(null));
    }

    /** Takes over the stream of a whole file, which can be read once. */
    public static TableShard of(InputStream content, String file) {
        return new TableShard(0, file, () -> content, null);
    }

    boolean startsFile() {
        return part == null || part.start() == 0;
    }

    /**
     * Reads from a cut, and returns nothing if the rows are refused after a guess. Such a refusal may come of a wrong
     * guess, and has no line to name.
     */
    <T> Optional<T> attempt(Cut cut, Reading<T> reading) throws IOException {
        if (startsFile() || cut.isKnown()) {
            return Optional.of(reading.from(startsFile() ? Cut.START_OF_FILE : cut));
        }
        Optional<T> found = guess(cut, reading);
        return found.isEmpty() && cut.equals(Cut.AT_FIRST_LINE) ? guess(Cut.IN_QUOTES, reading) : found;
    }

    /** Finds where the rows end, for a reader that must not act on a guess. */
    public Extent measure(Cut cut, Reading<TableExamples> examples) throws IOException {
        if (part == null || (startsFile() && part.end() == part.fileBytes())) {
            return new Extent(number, true, 0, 0, 0);
        }
        return attempt(cut, tried -> {
                    try (TableExamples rows = examples.from(tried)) {
                        return rows.skipAll();
                    }
                })
                .orElse(Extent.refused(number));
    }

    private static <T> Optional<T> guess(Cut cut, Reading<T> reading) throws IOException {
        try {
            return Optional.of(reading.from(cut));
        } catch (BadInputException e) {
            return Optional.empty();
        }
    }
}
