package org.atoll.trainer.table;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import java.util.function.Supplier;
import org.atoll.tasks.BadInputException;
import org.jspecify.annotations.Nullable;

/**
 * Cuts text into rows and cells as {@link Dialect#format} describes them. Unlike the library's parser, it makes no
 * string of a cell that is wanted as a number, tells which cells were quoted, and can read a part of a file. It reads
 * no further than a row's end, so a pipe is not waited on.
 */
final class CsvScanner implements Closeable {
    /** A row whose quote is never closed is refused here, before it has filled the memory. */
    static final int MAX_ROW_CHARACTERS = 16 << 20;

    private static final int READ_CHARACTERS = 1 << 13;
    private static final int END = -1;
    private static final char LAST_ASCII = 0x7f;

    /** A whole number of so many digits is exact in a double, as is each of these powers. */
    private static final int EXACT_DIGITS = 15;

    private static final double[] POWERS_OF_TEN = {
        1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
    };
    private static final int LONGEST_PLAIN_NUMBER = 40;

    /** Opens the text that follows a part's own. */
    @FunctionalInterface
    interface Sequel {
        Reader open() throws IOException;
    }

    private final Supplier<String> where;
    private Reader in;
    private @Nullable Sequel sequel;
    private boolean hasEnded;

    /** Known once all of the part's own text has been read. */
    private long ownCharacters = Long.MAX_VALUE;

    /** It holds the whole row, and has a line feed at {@code limit}, where every scan stops. */
    private char[] text = new char[4 * READ_CHARACTERS];

    private long dropped;
    private int rowStart;
    private int position;
    private int limit;
    private boolean afterReturn;
    private long lineEnds;

    private char delimiter = ',';

    /** The delimiter, if there are no escapes. */
    private char escape = delimiter;

    /** Whether the delimiter is a character that numbers have. */
    private boolean delimitsNumbers;

    private int cells;
    private int[] starts = new int[16];
    private int[] ends = new int[16];
    private boolean[] quoted = new boolean[16];

    /** NaN where the scan has not worked one out. */
    private double[] numbers = new double[16];

    private boolean hasLineFeed;

    /**
     * Takes over a reader.
     *
     * @param sequel gives the rest of a row that starts in the part's own text; null if that is all of the file
     * @param where names the row for a refusal
     */
    CsvScanner(Reader own, @Nullable Sequel sequel, Supplier<String> where) {
        in = own;
        this.sequel = sequel;
        this.where = where;
        text[limit] = '\n';
    }

    void use(char cellDelimiter, boolean backslashEscapes) {
        delimiter = cellDelimiter;
        delimitsNumbers = "-.0123456789".indexOf(cellDelimiter) >= 0;
        escape = backslashEscapes ? '\\' : cellDelimiter;
    }

    /** Returns the next line whatever its quotes, or null at the end of the file. */
    @Nullable
    String readLine() throws IOException {
        finishLineEnd();
        int start = position;
        int c = read();
        while (c != END && c != '\n' && c != '\r') {
            c = read();
        }
        return position == start ? null : new String(text, start, position - start - (c == END ? 0 : 1));
    }

    /** Passes over the start of a part, which belongs to a row before it. Returns how much of that lies beyond it. */
    long skip(long characters) throws IOException {
        while (dropped + limit < characters) {
            position = limit;
            startRow();
            if (!readMore()) {
                // No row starts in this part, so nothing after it is read.
                sequel = null;
                return characters - ownCharacters;
            }
        }
        position = (int) (characters - dropped);
        return 0;
    }

    /** Passes over the rest of a row that has begun before the part, and is inside quotes at its start. */
    void skipQuotedRow() throws IOException {
        if (position < limit || readMore()) {
            for (boolean more = quotedCell(position); more; ) {
                more = cell();
            }
            finishLineEnd();
            lineEnds = 0;
        }
    }

    /** Moves to the next row, and tells whether one starts in the part's own text. */
    boolean nextRow() throws IOException {
        finishLineEnd();
        startRow();
        if (position == limit && ownCharacters == Long.MAX_VALUE) {
            readMore();
        }
        if (characters() >= ownCharacters) {
            return false;
        }
        cells = 0;
        hasLineFeed = false;
        for (boolean more = true; more; ) {
            more = cell();
        }
        return true;
    }

    /** Returns how many have been passed. */
    long characters() {
        return dropped + position;
    }

    /** Returns how many characters the last row had after the part's own. */
    long overrun() {
        return characters() - ownCharacters;
    }

    long lineEnds() {
        return lineEnds;
    }

    int cells() {
        return cells;
    }

    String text(int cell) {
        return new String(text, starts[cell], ends[cell] - starts[cell]);
    }

    boolean isQuoted(int cell) {
        return quoted[cell];
    }

    /** Tells whether any cell of the row holds a line feed. */
    boolean hasLineFeed() {
        return hasLineFeed;
    }

    boolean isBlankRow() {
        for (int cell = 0; cell < cells; cell++) {
            for (int i = starts[cell]; i < ends[cell]; i++) {
                if (!Character.isWhitespace(text[i])) {
                    return false;
                }
            }
        }
        return true;
    }

    boolean contains(int cell, char c) {
        for (int i = starts[cell]; i < ends[cell]; i++) {
            if (text[i] == c) {
                return true;
            }
        }
        return false;
    }

    /** Returns the value of a cell such as -1.5 or 2e3, and NaN for any other, such as digits with a leading zero. */
    double number(int cell) {
        return Double.isNaN(numbers[cell]) ? anyNumber(starts[cell], ends[cell]) : numbers[cell];
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private double anyNumber(int start, int end) {
        int first = start < end && text[start] == '-' ? start + 1 : start;
        int point = digitsEnd(first, end);
        int last = point < end && text[point] == '.' ? digitsEnd(point + 1, end) : point;
        boolean hasDigits = point > first || last > point + 1;
        boolean isCode = last == point && last > start + 1 && text[start] == '0';
        if (!hasDigits || isCode || end - start > LONGEST_PLAIN_NUMBER || (last < end && !isExponent(last, end))) {
            return Double.NaN;
        }
        double value = JavaDoubleParser.parseDouble(text, start, end - start);
        return Double.isFinite(value) ? value + 0.0 : Double.NaN;
    }

    private boolean isExponent(int start, int end) {
        int first = start + 1 < end && (text[start + 1] == '-' || text[start + 1] == '+') ? start + 2 : start + 1;
        return first < end && (text[start] == 'e' || text[start] == 'E') && digitsEnd(first, end) == end;
    }

    private int digitsEnd(int start, int end) {
        int at = start;
        while (at < end && (char) (text[at] - '0') <= 9) {
            at++;
        }
        return at;
    }

    /**
     * Reads a cell, and tells whether another follows in its row. Most have no quotes, escapes or blanks around them.
     * Many are short decimals, whose digits are added up on the way.
     */
    private boolean cell() throws IOException {
        char[] row = text;
        int start = position;
        // 1 for a minus, with no branch for the processor to guess at.
        int minus = ((row[start] ^ '-') - 1) >>> (Integer.SIZE - 1);
        int end = start + minus;
        long digits = 0;
        char c = row[end];
        for (; (char) (c - '0') <= 9; c = row[++end]) {
            digits = 10 * digits + (c - '0');
        }
        int whole = end - start - minus;
        int decimals = 0;
        if (c == '.') {
            for (c = row[++end]; (char) (c - '0') <= 9; c = row[++end]) {
                digits = 10 * digits + (c - '0');
                decimals++;
            }
        }
        int numberEnd = end;
        while (c != delimiter && c > '\r' && c != escape) {
            c = row[++end];
        }
        boolean isNumber = end == numberEnd && whole > 0 && whole + decimals <= EXACT_DIGITS;
        if (end == limit
                || delimitsNumbers
                || (c != delimiter && c != '\n' && c != '\r')
                || (!isNumber
                        && end > start
                        && (row[start] == '"' || mayBeBlank(row[start]) || mayBeBlank(row[end - 1])))) {
            return anyCell();
        }
        position = end + 1;
        if (c != delimiter) {
            lineEnds++;
            afterReturn = c == '\r';
        }
        boolean isPlain = isNumber && (decimals > 0 || whole == 1 || row[start] != '0');
        return endCell(
                start,
                end,
                false,
                isPlain ? (double) (digits * (1 - 2L * minus)) / POWERS_OF_TEN[decimals] : Double.NaN,
                c);
    }

    private static boolean mayBeBlank(char c) {
        return c <= ' ' || c > LAST_ASCII;
    }

    /** A cell's content is never longer than its text, and so is written over that. */
    private boolean anyCell() throws IOException {
        int start = position;
        int c = readPastBlanks();
        if (c == '"') {
            return quotedCell(start);
        }
        int end = start;
        for (; !endsCell(c); c = read()) {
            end = append(c, end);
        }
        while (end > start && Character.isWhitespace(text[end - 1])) {
            end--;
        }
        return endCell(start, end, false, Double.NaN, c);
    }

    private boolean quotedCell(int start) throws IOException {
        int end = start;
        for (int c = read(); c != '"' || peek() == '"'; c = read()) {
            if (c == END) {
                throw badQuotes();
            }
            end = append(c == '"' ? read() : c, end);
        }
        int next = readPastBlanks();
        if (!endsCell(next)) {
            throw badQuotes();
        }
        return endCell(start, end, true, Double.NaN, next);
    }

    private int append(int c, int end) throws IOException {
        int at = end;
        int meant = c;
        if (c == escape && escape != delimiter) {
            int next = read();
            int control = next == delimiter ? -1 : "rntbf".indexOf(next);
            if (next == END) {
                throw badQuotes();
            } else if (control < 0 && next != delimiter && "\r\n\t\b\f\\\"".indexOf(next) < 0) {
                text[at++] = escape;
            }
            meant = control < 0 ? next : "\r\n\t\b\f".charAt(control);
        }
        hasLineFeed |= meant == '\n';
        text[at] = (char) meant;
        return at + 1;
    }

    private boolean endsCell(int c) {
        return c == delimiter || c == '\n' || c == '\r' || c == END;
    }

    private boolean endCell(int start, int end, boolean isQuoted, double number, int next) {
        if (cells == starts.length) {
            starts = Arrays.copyOf(starts, 2 * cells);
            ends = Arrays.copyOf(ends, 2 * cells);
            numbers = Arrays.copyOf(numbers, 2 * cells);
            quoted = Arrays.copyOf(quoted, 2 * cells);
        }
        starts[cells] = start;
        ends[cells] = end;
        numbers[cells] = number;
        quoted[cells++] = isQuoted;
        return next == delimiter;
    }

    private int readPastBlanks() throws IOException {
        int c = read();
        while (!endsCell(c) && Character.isWhitespace(c)) {
            c = read();
        }
        return c;
    }

    /** A line feed after a carriage return is left until the next row is wanted. */
    private void finishLineEnd() throws IOException {
        if (afterReturn && peek() == '\n') {
            position++;
        }
        afterReturn = false;
    }

    private void startRow() {
        if (position > text.length / 2) {
            System.arraycopy(text, position, text, 0, limit + 1 - position);
            dropped += position;
            limit -= position;
            position = 0;
        }
        rowStart = position;
    }

    private int read() throws IOException {
        int c = peek();
        if (c != END) {
            position++;
            lineEnds += c == '\r' || (c == '\n' && !afterReturn) ? 1 : 0;
            afterReturn = c == '\r';
        }
        return c;
    }

    private int peek() throws IOException {
        while (position == limit && !readMore()) {
            if (sequel == null) {
                return END;
            }
            in.close();
            in = sequel.open();
            sequel = null;
            hasEnded = false;
        }
        return text[position];
    }

    /** Leaves the row where it is in the text. */
    private boolean readMore() throws IOException {
        if (limit - rowStart > MAX_ROW_CHARACTERS) {
            throw new BadInputException(where.get() + ": the row is longer than the limit of " + MAX_ROW_CHARACTERS
                    + " characters. Check for a quote that is never closed.");
        } else if (limit + READ_CHARACTERS >= text.length) {
            text = Arrays.copyOf(text, text.length + text.length / 2);
        }
        int count = hasEnded ? END : in.read(text, limit, READ_CHARACTERS);
        if (count == END) {
            hasEnded = true;
            ownCharacters = Math.min(ownCharacters, dropped + limit);
            return false;
        }
        limit += count;
        text[limit] = '\n';
        return true;
    }

    private BadInputException badQuotes() {
        return new BadInputException(
                where.get() + ": a quote is never closed, or text follows it. Double a quote inside quotes; or, if"
                        + " a backslash comes before it as in Spark's files, give --backslash-escapes.");
    }
}
