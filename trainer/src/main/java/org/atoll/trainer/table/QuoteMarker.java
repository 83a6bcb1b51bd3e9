package org.atoll.trainer.table;

import java.io.IOException;
import java.io.Reader;
import org.atoll.trainer.model.Cells;

/**
 * Puts a mark inside the quotes of a word for missing, such as "NA". The parser does not say which cells were quoted,
 * and only that tells North America from a missing value. It reads no further than a line's end, so a pipe is not
 * waited on.
 */
final class QuoteMarker extends Reader {
    /** Unicode keeps this character out of all text. */
    static final String MARK = "\ufdd0";

    private static final int CHUNK_CHARACTERS = 8192;

    private final Reader in;
    private final char[] chunk = new char[CHUNK_CHARACTERS];
    private final StringBuilder marked = new StringBuilder();
    private int position;

    QuoteMarker(Reader in) {
        this.in = in;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        if (position == marked.length() && !fill()) {
            return -1;
        }
        int count = Math.min(length, marked.length() - position);
        marked.getChars(position, position + count, buffer, offset);
        position += count;
        return count;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private boolean fill() throws IOException {
        int count = in.read(chunk);
        if (count < 0) {
            return false;
        }
        StringBuilder lines = new StringBuilder().append(chunk, 0, count);
        for (int last = chunk[count - 1]; last != '\n' && last != '\r' && (last = in.read()) >= 0; ) {
            lines.append((char) last);
        }
        String text = lines.toString();
        marked.setLength(0);
        position = 0;
        int copied = 0;
        for (int open = text.indexOf('"'), close; open >= 0; open = close) {
            close = text.indexOf('"', open + 1);
            if (close > open + 1
                    && close - open <= Cells.LONGEST_MISSING_WORD + 1
                    && Cells.isMissingValue(text.substring(open + 1, close))) {
                marked.append(text, copied, open + 1).append(MARK);
                copied = open + 1;
            }
        }
        marked.append(text, copied, text.length());
        return true;
    }
}
