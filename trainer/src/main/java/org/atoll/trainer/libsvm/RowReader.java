package org.atoll.trainer.libsvm;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.DataFiles;

/**
 * A cursor over the rows of LIBSVM text. It allocates nothing for a row, and gives each in one form however it was
 * written: its indices ascend, and a label of -0 is 0. A line that is neither a row, blank nor a comment is a {@link
 * BadInputException} that names the file, the line and the text.
 */
public final class RowReader implements RowSource, Closeable {
    /** The highest index, if {@link #allowWideIndices} has been called. */
    public static final long MAX_WIDE_INDEX = 1L << 32;

    /** A line has fewer pairs than two to this power. */
    private static final int PLACE_BITS = 30;

    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};
    private static final byte[] QUERY_ID = {'q', 'i', 'd', ':'};

    /** An index stops growing here, so that no count of digits can wrap it round. */
    private static final long SATURATED = Long.MAX_VALUE / 16;

    /** A whole number of this many digits is exact as a double, and so is each of these powers. */
    private static final int EXACT_DIGITS = 15;

    private static final long[] POWERS_OF_TEN = new long[EXACT_DIGITS + 1];

    static {
        POWERS_OF_TEN[0] = 1;
        for (int i = 1; i <= EXACT_DIGITS; i++) {
            POWERS_OF_TEN[i] = 10 * POWERS_OF_TEN[i - 1];
        }
    }

    private final InputStream in;
    private final String file;
    private final IndexRange range;
    private final LineBuffer lines;

    private byte[] bytes;
    private int limit;
    private int position;
    private int lineStart;
    private long lineNumber;

    /** What {@link #readNumber} last found; NaN for what is not a number. */
    private double number;

    private double label;
    private int size;
    private long highest;
    private boolean needsLabel = true;
    private long[] wideIndices = new long[64];
    private int[] indices = new int[64];
    private double[] values = new double[64];

    /** Line numbers count from the start of the stream. */
    public RowReader(InputStream in, String file, IndexRange range) {
        this.in = in;
        this.file = file;
        this.range = range;
        highest = range.highest();
        lines = new LineBuffer(in);
        bytes = lines.bytes();
    }

    public static RowReader open(String file, IndexRange range) throws IOException {
        return new RowReader(DataFiles.open(file), file, range);
    }

    /** Reads a file only to refuse its first bad line, if it has one. */
    public static void check(String file, IndexRange range) throws IOException {
        open(file, range).readAll();
    }

    /**
     * Raises a limit of the largest {@code int} to {@link #MAX_WIDE_INDEX}. Only {@link #index} gives those in full.
     */
    public RowReader allowWideIndices() {
        highest = highest == Integer.MAX_VALUE ? MAX_WIDE_INDEX : highest;
        return this;
    }

    /** Lets a row start with its first pair. Its label is then NaN. */
    public RowReader allowNoLabel() {
        needsLabel = false;
        return this;
    }

    /** Reads on only to refuse the first bad line, if there is one, and closes the stream. */
    public void readAll() throws IOException {
        try (in) {
            boolean more = true;
            while (more) {
                more = next();
            }
        }
    }

    /** Returns the index of one of the row's pairs. */
    public long index(int pair) {
        return wideIndices[pair];
    }

    @Override
    public boolean next() throws IOException {
        while (position < limit || refill()) {
            lineNumber++;
            // Any line may have one, since files get joined.
            lineStart = startsWith(BYTE_ORDER_MARK, position) ? position + BYTE_ORDER_MARK.length : position;
            int at = skipBlanks(lineStart);
            boolean isRow = !endsRow(bytes[at]);
            position = afterLine(isRow ? readRow(at) : at);
            if (isRow) {
                return true;
            }
        }
        return false;
    }

    @Override
    public double label() {
        return label;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public int[] indices() {
        return indices;
    }

    @Override
    public double[] values() {
        return values;
    }

    /** Names the current row for a message: its file, line and text. */
    public String where() {
        return file + ", line " + lineNumber + ", " + Excerpt.of(bytes, lineStart, lineEnd(lineStart));
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private boolean refill() throws IOException {
        position = 0;
        limit = lines.refill();
        bytes = lines.bytes();
        if (lines.overflowed()) {
            throw new BadInputException(file + ", line " + (lineNumber + 1) + ", " + Excerpt.of(bytes, 0, bytes.length)
                    + ": the line is longer than the limit of " + (LineBuffer.MAX_LINE_BYTES >> 20) + " MiB. "
                    + Diagnosis.EXPECTED + ".");
        }
        return limit > 0;
    }

    /** Returns where the row's pairs end: at a comment or at the end of the line. */
    private int readRow(int start) {
        int end = readNumber(start);
        label = number + 0.0;
        if (!Double.isFinite(label)) {
            if (needsLabel || token(start).indexOf(':') < 0) {
                throw refusal(Diagnosis.ofLabel(token(start)));
            }
            end = start;
        }
        boolean ascending = true;
        int at = skipBlanks(readUsualPairs(end));
        while (!endsRow(bytes[at])) {
            at = skipBlanks(readPair(at));
            ascending &= size < 2 || wideIndices[size - 2] < wideIndices[size - 1];
        }
        if (!ascending) {
            sort();
        }
        return at;
    }

    /**
     * Reads a row's first pairs for as long as they have the usual form, in two thirds of the time. That is one space,
     * an ascending index of up to eight digits, and a value with one digit and up to eight decimals. Returns where the
     * last of those pairs ends.
     */
    private int readUsualPairs(int start) {
        byte[] text = bytes;
        long last = range.lowest() - 1L;
        int pairs = 0;
        int at = start;
        while (text[at] == ' ' && pairs < indices.length) {
            long word = Digits.word(text, at + 1);
            int count = Digits.count(word);
            long index = Digits.value(word, count);
            int colon = at + 1 + count;
            if (count == 0 || text[colon] != ':' || index <= last || index > highest || !isDigit(text[colon + 1])) {
                break;
            }
            int whole = text[colon + 1] - '0';
            double value = whole;
            int end = colon + 2;
            if (text[end] == '.') {
                long fraction = Digits.word(text, end + 1);
                int decimals = Digits.count(fraction);
                long scale = POWERS_OF_TEN[decimals];
                value = (double) (whole * scale + Digits.value(fraction, decimals)) / (double) scale;
                end += 1 + decimals;
            }
            if (!endsToken(text[end])) {
                break;
            }
            wideIndices[pairs] = index;
            indices[pairs] = (int) index;
            values[pairs++] = value;
            last = index;
            at = end;
        }
        size = pairs;
        return at;
    }

    private int readPair(int start) {
        long word = Digits.word(bytes, start);
        int count = Digits.count(word);
        long index = Digits.value(word, count);
        int at = start + count;
        for (; isDigit(bytes[at]); at++) {
            index = index < SATURATED ? 10 * index + (bytes[at] - '0') : index;
        }
        if (at == start || bytes[at] != ':') {
            return skipQueryId(start);
        }
        int end = readNumber(at + 1);
        double value = number;
        if (!Double.isFinite(value)) {
            throw refusal(Diagnosis.ofPair(token(start)));
        }
        if (index < range.lowest() || index > highest) {
            throw refusal("in " + Excerpt.of(token(start)) + ", "
                    + (highest == MAX_WIDE_INDEX && index > highest
                            ? "the index is above the limit of " + highest
                            : range.objection().apply(index)));
        }
        if (size == indices.length) {
            wideIndices = Arrays.copyOf(wideIndices, 2 * size);
            indices = Arrays.copyOf(indices, 2 * size);
            values = Arrays.copyOf(values, 2 * size);
        }
        wideIndices[size] = index;
        indices[size] = (int) index;
        values[size++] = value;
        return end;
    }

    private int skipQueryId(int start) {
        int end = tokenEnd(start);
        if (!startsWith(QUERY_ID, start) || !Double.isFinite(parse(start + QUERY_ID.length, end))) {
            throw refusal(Diagnosis.ofPair(token(start)));
        }
        return end;
    }

    /**
     * Sets {@link #number} from a token, and returns the token's end. A short decimal is the quotient of two exact
     * doubles, and so one division rounds it correctly.
     */
    private int readNumber(int start) {
        byte[] text = bytes;
        boolean negative = text[start] == '-';
        int first = negative || text[start] == '+' ? start + 1 : start;
        int at = first;
        long digits = 0;
        for (; isDigit(text[at]); at++) {
            digits = 10 * digits + (text[at] - '0');
        }
        int wholeDigits = at - first;
        int decimals = 0;
        if (text[at] == '.') {
            int fraction = at + 1;
            long word = Digits.word(text, fraction);
            int inWord = Digits.count(word);
            digits = POWERS_OF_TEN[inWord] * digits + Digits.value(word, inWord);
            for (at = fraction + inWord; isDigit(text[at]); at++) {
                digits = 10 * digits + (text[at] - '0');
            }
            decimals = at - fraction;
        }
        int count = wholeDigits + decimals;
        if (count > 0 && count <= EXACT_DIGITS && endsToken(text[at])) {
            double size = (double) digits / (double) POWERS_OF_TEN[decimals];
            number = negative ? -size : size;
            return at;
        }
        int end = tokenEnd(at);
        number = parse(start, end);
        return end;
    }

    /** Returns NaN for what is not a number. The parser alone would take Java's {@code 1f}, and control characters. */
    private double parse(int start, int end) {
        if (start == end || bytes[start] < '+' || bytes[end - 1] < '.' || bytes[end - 1] > '9') {
            return Double.NaN;
        }
        try {
            return JavaDoubleParser.parseDouble(bytes, start, end - start);
        } catch (NumberFormatException e) {
            return Double.NaN;
        }
    }

    private void sort() {
        long[] order = new long[size];
        for (int i = 0; i < size; i++) {
            order[i] = wideIndices[i] << PLACE_BITS | i;
        }
        Arrays.sort(order);
        double[] written = Arrays.copyOf(values, size);
        for (int i = 0; i < size; i++) {
            wideIndices[i] = order[i] >>> PLACE_BITS;
            indices[i] = (int) wideIndices[i];
            values[i] = written[(int) order[i] & ((1 << PLACE_BITS) - 1)];
            if (i > 0 && wideIndices[i] == wideIndices[i - 1]) {
                throw refusal("index " + wideIndices[i] + " is repeated. A row has each index at most once");
            }
        }
    }

    private BadInputException refusal(String reason) {
        return new BadInputException(where() + ": "
                + Diagnosis.ofFile(bytes, lineStart, lineEnd(lineStart)).orElse(reason) + ".");
    }

    private String token(int start) {
        return new String(bytes, start, Math.min(tokenEnd(start) - start, 1 << 10), StandardCharsets.UTF_8);
    }

    private boolean startsWith(byte[] prefix, int at) {
        return bytes[at] == prefix[0]
                && Arrays.equals(bytes, at, Math.min(limit, at + prefix.length), prefix, 0, prefix.length);
    }

    private int skipBlanks(int from) {
        int at = from;
        while (isBlank(bytes[at])) {
            at++;
        }
        return at;
    }

    private int tokenEnd(int from) {
        int at = from;
        // Every delimiter is at or below '#', so one comparison settles a digit.
        while (bytes[at] > '#' || !endsToken(bytes[at])) {
            at++;
        }
        return at;
    }

    private int lineEnd(int from) {
        int at = from;
        while (bytes[at] != '\n' && bytes[at] != '\r') {
            at++;
        }
        return at;
    }

    private int afterLine(int from) {
        int end = lineEnd(from);
        return bytes[end] == '\r' && end + 1 < limit && bytes[end + 1] == '\n' ? end + 2 : end + 1;
    }

    private static boolean isDigit(byte character) {
        return (char) (character - '0') <= 9;
    }

    private static boolean endsToken(byte character) {
        return isBlank(character) || endsRow(character);
    }

    private static boolean isBlank(byte character) {
        return character == ' ' || character == '\t';
    }

    private static boolean endsRow(byte character) {
        return character == '\n' || character == '\r' || character == '#';
    }
}
