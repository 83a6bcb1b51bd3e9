package org.atoll.trainer.input;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.LongConsumer;
import org.atoll.trainer.libsvm.IndexRange;
import org.atoll.trainer.libsvm.RowLoader;
import org.atoll.trainer.libsvm.RowReader;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.model.Examples;
import org.atoll.trainer.model.Family;
import org.atoll.trainer.model.LibsvmExamples;
import org.jspecify.annotations.Nullable;

/** Reads a training job's shards of LIBSVM text. Safe for many threads. */
public final class ShardLoader {
    private final @Nullable Family family;
    private final IndexRange range;
    private final RowLoader loader;

    /**
     * One shard.
     *
     * @param content which is closed when it has been read
     * @param validation whether it is to be held out of training
     * @param memory hears of the bytes that it takes, before they are allocated
     */
    public record Part(InputStream content, String file, boolean validation, LongConsumer memory) {}

    /** Takes no family for classes. Each thread's work space is at most {@code workBytes}. */
    public ShardLoader(@Nullable Family family, IndexRange range, long workBytes) {
        this.family = family;
        this.range = range;
        loader = new RowLoader(workBytes);
    }

    /** Returns the rows as they are. */
    public Rows read(Part part) throws IOException {
        NarrowRows source = new NarrowRows(part.content, part.file, range, family);
        Rows rows = loader.read(source, part.file, part.memory);
        long[] wide = source.wideIndices.toArray();
        part.memory.accept((long) Long.BYTES * wide.length);
        int highest = wide.length > 0 ? NarrowRows.HIGHEST : rows.highestIndex();
        return new Rows(part.file, rows.blocks(), rows.hasIndexZero(), highest, part.validation, wide, new byte[0]);
    }

    /** Returns the rows under an encoding. */
    public Rows read(Part part, Encoding encoding) throws IOException {
        Examples examples = new LibsvmExamples(
                new RowReader(part.content, part.file, range).allowWideIndices(), encoding.features());
        Rows rows = loader.read(new EncodedRows(examples, encoding), part.file, part.memory);
        return new Rows(part.file, rows.blocks(), true, rows.highestIndex(), part.validation, new long[0], new byte[0]);
    }
}
