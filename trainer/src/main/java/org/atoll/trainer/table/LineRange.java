package org.atoll.trainer.table;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Set;
import org.atoll.tasks.files.FilePart;

/** The bytes of the lines that start in a part of a text file. A line need not start a row. */
record LineRange(long start, long end) {
    private static final Set<Charset> UNICODE =
            Set.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE);

    /** Each part with rows has a summary of every column, so it must have many rows to repay that. */
    private static final int BYTES_PER_COLUMN = 1 << 13;

    /** The shortest shard is long enough for so many. */
    private static final int FEW_COLUMNS = 128;

    /**
     * Gives the first part all the lines, and the others none, if the text cannot be decoded from a line's start. Some
     * parts of a wide table get none too.
     */
    static LineRange of(FilePart part, Charset charset, int markBytes, int columns) throws IOException {
        if (!UNICODE.contains(charset)
                && !(charset.canEncode() && charset.newEncoder().maxBytesPerChar() == 1)) {
            return new LineRange(part.start() == 0 ? markBytes : part.fileBytes(), part.fileBytes());
        }
        long grain = columns <= FEW_COLUMNS ? 1 : (long) columns * BYTES_PER_COLUMN;
        long from = Math.min(part.fileBytes(), roundUp(part.start(), grain));
        long to = Math.min(part.fileBytes(), roundUp(part.end(), grain));
        byte[] lineFeed = "\n".getBytes(charset);
        long start = from == 0 ? markBytes : lineStart(part, from, to, lineFeed);
        return new LineRange(start, from > 0 && start == to ? start : lineStart(part, to, part.fileBytes(), lineFeed));
    }

    private static long roundUp(long offset, long unit) {
        return (offset + unit - 1) / unit * unit;
    }

    /** Returns the first offset in a range that follows a line feed, or else the range's end. */
    private static long lineStart(FilePart file, long from, long to, byte[] lineFeed) throws IOException {
        int width = lineFeed.length;
        long offset = roundUp(from, width);
        if (offset >= to) {
            return to;
        }
        try (InputStream in = new BufferedInputStream(file.open(offset - width))) {
            byte[] unit = new byte[width];
            for (; offset < to && in.readNBytes(unit, 0, width) == width; offset += width) {
                if (Arrays.equals(unit, lineFeed)) {
                    return offset;
                }
            }
        }
        return to;
    }
}
