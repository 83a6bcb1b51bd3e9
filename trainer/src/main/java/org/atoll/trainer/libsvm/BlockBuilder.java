package org.atoll.trainer.libsvm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongConsumer;

/** Collects rows and sorts them into a {@link Block}, again and again in the same arrays. */
final class BlockBuilder {
    /** An entry is a key, which is an index above a row, and then the bits of a value. */
    private static final int WORDS = 2;

    /** An entry, and its place in the sort. */
    static final int BYTES_PER_ENTRY = 2 * WORDS * Long.BYTES;

    /** A model whose indices have no more bits stays in the cache, so more rows would save nothing on its sweep. */
    private static final int SHORT_MODEL_BITS = 10;

    /** Such a model's blocks have so few rows that a column is one tile, and a pass reads the block from the cache. */
    private static final int ROWS_FOR_SHORT_MODEL = 1 << 12;

    /** Small enough that no collector treats a tile's arrays as huge. */
    private static final int MAX_TILE_ENTRIES = 1 << 13;

    /** A column with more values than this repays the bytes of a tile of its own, which a pass reads faster. */
    private static final int LONG_COLUMN = 1 << 7;

    private static final int MAX_RADIX_BITS = 11;
    private static final int OBJECT_BYTES = 88;

    private final int maxEntries;
    private final double[] labels = new double[Block.MAX_ROWS];
    private final double[] weights = new double[Block.MAX_ROWS];
    private final double[] offsets = new double[Block.MAX_ROWS];
    private final double[] tileValues = new double[MAX_TILE_ENTRIES];
    private final int[] tileDigits = new int[MAX_TILE_ENTRIES];
    private long[] groups = new long[0];
    private long[] words = new long[0];
    private long[] spareWords = new long[0];
    private int rows;
    private int grouped;
    private int entries;
    private int longestRow;
    private int indexBits;

    BlockBuilder(int maxEntries) {
        this.maxEntries = maxEntries;
    }

    boolean isEmpty() {
        return rows == 0;
    }

    /** A row that is longer than a block gets one of its own. */
    boolean hasRoomFor(RowSource row) {
        int maxRows = indexBits <= SHORT_MODEL_BITS ? ROWS_FOR_SHORT_MODEL : Block.MAX_ROWS;
        return rows == 0 || (rows < maxRows && entries + row.size() <= maxEntries);
    }

    void add(RowSource row) {
        int size = row.size();
        int capacity = words.length / WORDS;
        if (entries + size > capacity) {
            // The last step is a long one, so that little is left behind as garbage.
            int next = capacity < maxEntries / 16 ? 4 * capacity : maxEntries;
            words = Arrays.copyOf(words, WORDS * Math.max(entries + size, next));
        }
        int[] indices = row.indices();
        double[] values = row.values();
        int end = entries;
        for (int i = 0; i < size; i++) {
            if (values[i] != 0) {
                words[WORDS * end] = (long) indices[i] << Character.SIZE | rows;
                words[WORDS * end + 1] = Double.doubleToRawLongBits(values[i]);
                end++;
            }
        }
        if (size > 0) {
            indexBits = Math.max(indexBits, Integer.SIZE - Integer.numberOfLeadingZeros(indices[size - 1]));
        }
        longestRow = Math.max(longestRow, end - entries);
        entries = end;
        OptionalLong group = row.group();
        if (group.isPresent()) {
            groups = groups.length == 0 ? new long[Block.MAX_ROWS] : groups;
            groups[grouped++] = group.getAsLong();
        }
        weights[rows] = row.weight();
        offsets[rows] = row.offset();
        labels[rows++] = row.label();
    }

    /** Returns the rows so far, and starts afresh. {@code memory} hears of their bytes before those are allocated. */
    Block build(LongConsumer memory) {
        sort();
        int weighted = Arrays.stream(weights, 0, rows).allMatch(weight -> weight == 1) ? 0 : rows;
        int withOffsets = Arrays.stream(offsets, 0, rows).allMatch(offset -> offset == 0) ? 0 : rows;
        memory.accept(2L * OBJECT_BYTES + (long) Double.BYTES * (rows + weighted + grouped + withOffsets));
        List<Tile> tiles = new ArrayList<>();
        for (int start = 0; start < entries; ) {
            int size = tileEnd(start) - start;
            tiles.add(tile(start, size, memory));
            start += size;
        }
        Block block = new Block(
                Arrays.copyOf(labels, rows),
                longestRow,
                List.copyOf(tiles),
                Arrays.copyOf(weights, weighted),
                Arrays.copyOf(groups, grouped),
                Arrays.copyOf(offsets, withOffsets));
        clear();
        return block;
    }

    void clear() {
        rows = 0;
        grouped = 0;
        entries = 0;
        longestRow = 0;
        indexBits = 0;
    }

    /** A tile ends where a long column starts or ends. It finds every column that is twice as long as it must be. */
    private int tileEnd(int start) {
        int end = firstAtOrAbove(index(start) + Tile.INDEX_SPAN, start, Math.min(entries, start + MAX_TILE_ENTRIES));
        for (int at = start; at + LONG_COLUMN < end; at += LONG_COLUMN) {
            long index = index(at);
            if (index == index(at + LONG_COLUMN)) {
                return firstAtOrAbove(at == start ? index + 1 : index, start, end);
            }
        }
        return end;
    }

    private int firstAtOrAbove(long index, int from, int to) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (index(middle) < index) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private long index(int entry) {
        return words[WORDS * entry] >>> Character.SIZE;
    }

    private int row(int entry) {
        return (char) words[WORDS * entry];
    }

    private Tile tile(int start, int size, LongConsumer memory) {
        long first = index(start);
        int last = start + size - 1;
        boolean fullColumn = index(last) == first && row(last) == size - 1;
        memory.accept(OBJECT_BYTES + (fullColumn ? 1L : 2L) * Integer.BYTES * size);
        int[] cells = fullColumn ? Tile.NO_CELLS : new int[size];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = Tile.cell((int) (index(start + i) - first), row(start + i));
        }
        for (int i = 0; i < size; i++) {
            tileValues[i] = Double.longBitsToDouble(words[WORDS * (start + i) + 1]);
        }
        Decimals places = Decimals.encode(tileValues, size, tileDigits);
        if (places != null) {
            return new Tile((int) first, cells, Arrays.copyOf(tileDigits, size), places);
        }
        memory.accept((long) (Double.BYTES - Integer.BYTES) * size);
        return new Tile((int) first, cells, Arrays.copyOf(tileValues, size));
    }

    /** A radix sort by index. It is stable, so the rows of one index stay in order. */
    private void sort() {
        if (spareWords.length < words.length) {
            spareWords = new long[words.length];
        }
        int digits = Math.max(1, (indexBits + MAX_RADIX_BITS - 1) / MAX_RADIX_BITS);
        int bits = (indexBits + digits - 1) / digits;
        for (int digit = 0; digit < digits; digit++) {
            long[] unsorted = words;
            int shift = Character.SIZE + digit * bits;
            distribute(unsorted, shift, bucketStarts(shift, 1 << bits), spareWords);
            words = spareWords;
            spareWords = unsorted;
        }
    }

    /** Returns each bucket's first word. */
    private int[] bucketStarts(int shift, int buckets) {
        int[] starts = new int[buckets];
        for (int at = 0; at < WORDS * entries; at += WORDS) {
            starts[(int) (words[at] >>> shift) & (starts.length - 1)] += WORDS;
        }
        int start = 0;
        for (int bucket = 0; bucket < buckets; bucket++) {
            int size = starts[bucket];
            starts[bucket] = start;
            start += size;
        }
        return starts;
    }

    private void distribute(long[] from, int shift, int[] next, long[] to) {
        for (int at = 0; at < WORDS * entries; at += WORDS) {
            long key = from[at];
            long value = from[at + 1];
            int bucket = (int) (key >>> shift) & (next.length - 1);
            int place = next[bucket];
            next[bucket] = place + WORDS;
            to[place] = key;
            to[place + 1] = value;
        }
    }
}
