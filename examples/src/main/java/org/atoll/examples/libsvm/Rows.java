package org.atoll.examples.libsvm;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import org.atoll.tasks.BadInputException;

/**
 * The rows of a file or of a part of one, in memory. Values of zero are not kept, but their indices count.
 *
 * @param hasIndexZero whether any row has index 0
 * @param highestIndex -1 if no row has a pair
 */
public record Rows(String file, List<Block> blocks, boolean hasIndexZero, int highestIndex) {
    /** Small enough that no collector treats a block's arrays as huge, and that threads can share a shard. */
    private static final int BLOCK_ENTRIES = 1 << 13;

    /**
     * Reads whole lines from anywhere in a file, and closes the stream.
     *
     * @param memory hears of the bytes of each block before it is allocated
     * @throws BadInputException for the file's first bad line, even if that comes before these
     */
    public static Rows read(InputStream lines, String file, IndexRange range, LongConsumer memory) throws IOException {
        Builder rows = new Builder(memory);
        try (RowReader reader = new RowReader(lines, file, range)) {
            while (next(reader, file, range)) {
                rows.add(reader);
            }
        }
        rows.seal();
        return new Rows(file, List.copyOf(rows.blocks), rows.hasIndexZero, rows.highestIndex);
    }

    private static boolean next(RowReader reader, String file, IndexRange range) throws IOException {
        try {
            return reader.next();
        } catch (BadInputException e) {
            // Only a reader that starts at the top knows the line's number in the file.
            RowReader.check(file, range);
            throw e;
        }
    }

    private static final class Builder {
        private final LongConsumer memory;
        private final List<Block> blocks = new ArrayList<>();
        private final double[] labels = new double[BLOCK_ENTRIES];
        private final int[] ends = new int[BLOCK_ENTRIES];
        private int[] indices = new int[BLOCK_ENTRIES];
        private double[] values = new double[BLOCK_ENTRIES];
        private int rows;
        private int nonZeros;
        private boolean hasIndexZero;
        private int highestIndex = -1;

        Builder(LongConsumer memory) {
            this.memory = memory;
        }

        void add(RowReader row) {
            int size = row.size();
            if (rows == labels.length || nonZeros + size > indices.length) {
                seal();
            }
            if (size > indices.length) {
                indices = new int[size];
                values = new double[size];
            }
            int[] rowIndices = row.indices();
            double[] rowValues = row.values();
            int end = nonZeros;
            for (int i = 0; i < size; i++) {
                indices[end] = rowIndices[i];
                values[end] = rowValues[i];
                end += rowValues[i] == 0 ? 0 : 1;
            }
            if (size > 0) {
                hasIndexZero |= rowIndices[0] == 0;
                highestIndex = Math.max(highestIndex, rowIndices[size - 1]);
            }
            nonZeros = end;
            labels[rows] = row.label();
            ends[rows++] = end;
        }

        void seal() {
            if (rows > 0) {
                memory.accept(Block.heapBytes(rows, nonZeros));
                blocks.add(new Block(
                        Arrays.copyOf(labels, rows),
                        Arrays.copyOf(ends, rows),
                        Arrays.copyOf(indices, nonZeros),
                        Arrays.copyOf(values, nonZeros)));
            }
            rows = 0;
            nonZeros = 0;
        }
    }
}
