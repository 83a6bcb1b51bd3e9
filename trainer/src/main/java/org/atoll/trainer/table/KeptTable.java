package org.atoll.trainer.table;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.model.Cells;
import org.atoll.trainer.model.Feature;
import org.atoll.trainer.model.Numbers;
import org.jspecify.annotations.Nullable;

/**
 * The cells that training needs, kept from the reading of a shard until the whole table has given them their features.
 * They can be read once, and their memory is freed as they are. They take less than is reserved for their rows.
 *
 * <p>A cell is a word: the bits of its value, or a NaN that holds the number of its text. A row is a bit for each
 * column, and then the words that are not zero. Asking for the text of a value that was kept without one is a refusal.
 * That has no line to name, so after any refusal the caller reads the file again.
 */
final class KeptTable extends Table {
    private static final int CHUNK_WORDS = 1 << 12;

    /** A chunk ends once it might not hold another row, so it has room for several. */
    private static final int ROWS_PER_CHUNK = 4;

    private static final long TEXT = Double.doubleToRawLongBits(Double.NaN);

    private static final int BYTES_PER_TEXT = 120;

    /** Beside a fixed allowance, texts may take what a word saves on a value in a block. */
    private static final int TEXT_BYTES_PER_WORD = 4;

    private static final int FREE_TEXT_BYTES = 1 << 20;

    private record Text(String cell, boolean isQuoted, double number) {}

    private final List<String> columns;
    private final int maskWords;
    private final long[] row;
    private final List<Text> texts = new ArrayList<>();

    /** By a text's column, quotes and characters. */
    private Map<String, Long> textWords = new HashMap<>();

    /** What each column's values are: null if it has none, and {@code OTHER} if they differ. */
    private final Feature.@Nullable Kind[] kinds;

    private final boolean[] lacksTexts;
    private final Deque<long[]> chunks = new ArrayDeque<>();
    private long[] chunk = {};
    private int position;
    private long rows;
    private long spareTextBytes = FREE_TEXT_BYTES;
    private boolean isWhole = true;

    KeptTable(String file, List<String> columns) {
        super(file);
        this.columns = columns;
        maskWords = (columns.size() + Long.SIZE - 1) / Long.SIZE;
        row = new long[columns.size()];
        kinds = new Feature.Kind[columns.size()];
        lacksTexts = new boolean[columns.size()];
    }

    /** Returns the word for a cell that is kept as text. */
    long word(int column, String cell, boolean isQuoted) {
        if (!isWhole) {
            return TEXT;
        }
        return textWords.computeIfAbsent(column + (isQuoted ? "\"" : " ") + cell, absent -> {
            texts.add(new Text(cell, isQuoted, Cells.number(cell)));
            spareTextBytes -= BYTES_PER_TEXT + 2L * cell.length();
            return TEXT + texts.size() - 1;
        });
    }

    /**
     * Returns the word for a cell that is kept as its value.
     *
     * @param isUsualText whether {@link Numbers#text} gives the cell back
     */
    long word(int column, double value, Feature.Kind kind, boolean isUsualText) {
        if (kinds[column] != kind) {
            kinds[column] = kinds[column] == null ? kind : Feature.Kind.OTHER;
        }
        lacksTexts[column] |= !isUsualText;
        return Double.doubleToRawLongBits(value);
    }

    void set(int column, long word) {
        row[column] = word;
    }

    /** Sets a cell of a column that has had a word for a number without its text. */
    void setNumber(int column, double number) {
        row[column] = Double.doubleToRawLongBits(number);
    }

    /** Sets a cell that is no feature, such as the label. In those, all spellings of a number mean the same. */
    void copy(int column, Table from, int place) {
        double number = from.anyNumber(place);
        row[column] = Math.abs(number) < Cells.INEXACT
                ? word(column, number, Feature.Kind.VALUE, true)
                : word(column, from.cell(place), from.isQuoted(place));
    }

    /** Adds the cells that have been set, and returns how many of them are not zero. */
    int addRow() {
        if (isChunkFull()) {
            finishChunk();
            chunk = new long[CHUNK_WORDS + ROWS_PER_CHUNK * (maskWords + row.length)];
        }
        int mask = position;
        int end = mask + maskWords;
        for (int column = 0; column < row.length; column++) {
            if (row[column] != 0) {
                chunk[mask + column / Long.SIZE] |= 1L << column;
                chunk[end++] = row[column];
            }
        }
        position = end;
        rows++;
        int words = end - mask - maskWords;
        spareTextBytes += (long) TEXT_BYTES_PER_WORD * words;
        return words;
    }

    /** Ends the adding of rows, and tells whether all have been kept. */
    boolean finish() {
        finishChunk();
        chunk = new long[0];
        textWords = Map.of();
        return isWhole;
    }

    @Override
    List<String> columns() {
        return columns;
    }

    @Override
    boolean next() {
        if (rows == 0) {
            return false;
        } else if (isChunkFull()) {
            chunk = chunks.remove();
            position = 0;
        }
        rows--;
        int mask = position;
        int at = mask + maskWords;
        for (int column = 0; column < row.length; column++) {
            row[column] = (chunk[mask + column / Long.SIZE] & (1L << column)) == 0 ? 0 : chunk[at++];
        }
        position = at;
        return true;
    }

    @Override
    double value(int column, Feature.Kind kind) {
        double value = kinds[column] == kind ? Double.longBitsToDouble(row[column]) : Double.NaN;
        return Double.isNaN(value) ? super.value(column, kind) : value;
    }

    @Override
    double plainNumber(int column) {
        if (isText(column)) {
            return keptText(column).number;
        }
        return kinds[column] == Feature.Kind.VALUE ? Double.longBitsToDouble(row[column]) : Double.NaN;
    }

    @Override
    String text(int column) {
        if (isText(column)) {
            return keptText(column).cell;
        } else if (lacksTexts[column]) {
            throw new BadInputException(file + ": the text of a cell was not kept.");
        }
        return Numbers.text(Double.longBitsToDouble(row[column]));
    }

    @Override
    int textNumber(int column) {
        return isText(column) ? (int) (row[column] - TEXT) : -1;
    }

    @Override
    boolean isQuoted(int column) {
        return isText(column) && keptText(column).isQuoted;
    }

    @Override
    Location row() {
        return new Location(file + ", row ", 0, "");
    }

    @Override
    public void close() {
        chunks.clear();
        chunk = new long[0];
        texts.clear();
    }

    private boolean isChunkFull() {
        return position + maskWords + row.length > chunk.length;
    }

    private boolean isText(int column) {
        return row[column] >= TEXT;
    }

    private Text keptText(int column) {
        return texts.get(textNumber(column));
    }

    /** A table with a new text in most rows is cheaper to read again than to keep. */
    private void finishChunk() {
        isWhole &= spareTextBytes >= 0;
        if (!isWhole) {
            close();
            textWords.clear();
        } else if (position > 0) {
            chunks.add(chunk);
        }
        position = 0;
    }
}
