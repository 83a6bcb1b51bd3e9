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

    /** Gives the first part all the lines, and the others none, if the text cannot be decoded from a line's start. */
    static LineRange of(FilePart part, Charset charset, int markBytes) throws IOException {
        if (!UNICODE.contains(charset)
                && !(charset.canEncode() && charset.newEncoder().maxBytesPerChar() == 1)) {
            return new LineRange(part.start() == 0 ? markBytes : part.fileBytes(), part.fileBytes());
        }
        byte[] lineFeed = "\n".getBytes(charset);
        long start = part.start() == 0 ? markBytes : lineStart(part, part.start(), part.end(), lineFeed);
        return part.start() > 0 && start == part.end()
                ? new LineRange(start, start)
                : new LineRange(start, lineStart(part, part.end(), part.fileBytes(), lineFeed));
    }

    /** Returns the first offset in a range that follows a line feed, or else the range's end. */
    private static long lineStart(FilePart file, long from, long to, byte[] lineFeed) throws IOException {
        int width = lineFeed.length;
        long offset = (from + width - 1) / width * width;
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
