package org.atoll.trainer.libsvm;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * A window on a stream that holds whole lines only, so that a parser can scan to a line's end with no other check. A
 * line ends with LF, CRLF or CR; the last one is given an LF if it has none. Eight bytes can be read from any place in
 * a line.
 */
final class LineBuffer {
    static final int MAX_LINE_BYTES = 64 << 20;

    private final InputStream in;
    private byte[] bytes = new byte[(1 << 16) + Long.BYTES];
    private int linesEnd;
    private int filled;
    private boolean overflowed;

    LineBuffer(InputStream in) {
        this.in = in;
    }

    byte[] bytes() {
        return bytes;
    }

    /** Tells whether {@link #refill} stopped at a line past the limit, whose start is then in {@link #bytes}. */
    boolean overflowed() {
        return overflowed;
    }

    /**
     * Drops the lines that it held, and reads more.
     *
     * @return the length of the lines now at the start of {@link #bytes}; 0 if there are no more
     */
    int refill() throws IOException {
        filled -= linesEnd;
        System.arraycopy(bytes, linesEnd, bytes, 0, filled);
        linesEnd = 0;
        while (linesEnd == 0) {
            if (filled == capacity() && !grow()) {
                return 0;
            }
            int count = in.read(bytes, filled, capacity() - filled);
            if (count < 0) {
                if (filled > 0) {
                    bytes[filled++] = '\n';
                }
                linesEnd = filled;
                break;
            }
            filled += count;
            linesEnd = afterLastLine(Math.max(0, filled - count - 1));
        }
        return linesEnd;
    }

    private int capacity() {
        return bytes.length - Long.BYTES;
    }

    private boolean grow() {
        int room = MAX_LINE_BYTES + "\r\n".length();
        overflowed = capacity() == room;
        if (!overflowed) {
            bytes = Arrays.copyOf(bytes, (2 * capacity() >= MAX_LINE_BYTES ? room : 2 * capacity()) + Long.BYTES);
        }
        return !overflowed;
    }

    /** A CR in the last place does not end a line yet: its LF may be in the next read. */
    private int afterLastLine(int from) {
        for (int i = filled - 1; i >= from; i--) {
            if (bytes[i] == '\n' || (bytes[i] == '\r' && i < filled - 1)) {
                return i + 1;
            }
        }
        return 0;
    }
}
