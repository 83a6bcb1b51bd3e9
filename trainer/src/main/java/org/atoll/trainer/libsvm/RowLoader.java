package org.atoll.trainer.libsvm;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/** Reads {@link Rows} into memory. Safe for many threads, each of which keeps its work space while it lives. */
public final class RowLoader {
    /** A larger block would save little more on its sweep of the model, and takes longer to sort. */
    private static final int MAX_BLOCK_ENTRIES = 1 << 20;

    private final ThreadLocal<BlockBuilder> builders;

    /** Each thread's work space is at most {@code workBytes}, unless one row needs more. */
    public RowLoader(long workBytes) {
        int blockEntries = (int) Math.min(MAX_BLOCK_ENTRIES, workBytes / BlockBuilder.BYTES_PER_ENTRY);
        builders = ThreadLocal.withInitial(() -> new BlockBuilder(blockEntries));
    }

    /**
     * Reads all the rows of a source, and closes it.
     *
     * @param memory hears of the bytes that the rows take, before they are allocated
     */
    public Rows read(RowSource row, String file, LongConsumer memory) throws IOException {
        BlockBuilder block = builders.get();
        block.clear();
        List<Block> blocks = new ArrayList<>();
        boolean hasIndexZero = false;
        int highestIndex = -1;
        try (row) {
            while (row.next()) {
                if (!block.hasRoomFor(row)) {
                    if (Thread.currentThread().isInterrupted()) {
                        throw new InterruptedIOException("Interrupted while reading " + file);
                    }
                    blocks.add(block.build(memory));
                }
                block.add(row);
                if (row.size() > 0) {
                    hasIndexZero |= row.indices()[0] == 0;
                    highestIndex = Math.max(highestIndex, row.indices()[row.size() - 1]);
                }
            }
        }
        if (!block.isEmpty()) {
            blocks.add(block.build(memory));
        }
        return new Rows(file, List.copyOf(blocks), hasIndexZero, highestIndex);
    }
}
