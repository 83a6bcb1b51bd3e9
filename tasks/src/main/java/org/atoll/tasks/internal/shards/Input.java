package org.atoll.tasks.internal.shards;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.BiConsumer;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.tasks.internal.storage.Compression;

/** A task's side of the {@link InputPlan}: it reads any shard by its number. */
public final class Input {
    /** The job's splits, as {@link Split#encode} gives them. */
    @NamedParameter(doc = "Where each shard is.", default_value = "")
    public static final class Splits implements Name<String> {
        private Splits() {}
    }

    /** The job's input format. */
    @NamedParameter(doc = "The class of the Hadoop InputFormat; empty for text.", default_value = "")
    public static final class Format implements Name<String> {
        private Format() {}
    }

    private final List<Split> splits;
    private final String format;

    @Inject
    Input(@Parameter(Splits.class) String splits, @Parameter(Format.class) String format) throws IOException {
        this.splits = Split.decode(splits);
        this.format = format;
    }

    public Split split(int shard) {
        return splits.get(shard);
    }

    /** Opens the whole lines that belong to a shard of text. */
    public InputStream open(int shard) throws IOException {
        Split split = split(shard);
        if (!format.isEmpty()) {
            throw new IllegalStateException("This job's shards are cut by " + format + ": read their records instead");
        }
        return Compression.appliesTo(split.file()) ? Compression.open(split.file()) : new WholeLines(split);
    }

    public <K, V> void read(int shard, BiConsumer<K, V> records) throws IOException, InterruptedException {
        if (format.isEmpty()) {
            try (InputStream lines = open(shard)) {
                TextRecords.read(lines, lines instanceof WholeLines part ? part.firstOffset() : 0, records);
            }
        } else {
            HadoopFormat.named(format, Thread.currentThread().getContextClassLoader())
                    .read(split(shard), records);
        }
    }
}
