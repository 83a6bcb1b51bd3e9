package org.atoll.tasks;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import org.atoll.tasks.files.FilePart;
import org.atoll.tasks.internal.shards.Assignment;
import org.atoll.tasks.internal.shards.ShardReader;

/**
 * A part of the job's input. Every line or record of the input is in exactly one shard. Whichever task reads it, and
 * however often, gets the same data, or else a {@link BadInputException} that names the file that has changed.
 *
 * <p>A <i>computed</i> shard has only a number, from which a loader makes its data. It cannot be read or opened.
 */
public final class Shard {
    final LoaderFailure failure = new LoaderFailure();

    private final int number;
    private final ShardReader input;
    private final Assignment assignment;
    private final LongConsumer memory;

    Shard(int number, ShardReader input, Assignment assignment, LongConsumer memory) {
        this.assignment = assignment;
        this.number = number;
        this.input = input;
        this.memory = memory;
    }

    /** Returns its number, from 0 to below {@link JobInfo#shardCount()}. The numbers follow the input's order. */
    public int number() {
        return number;
    }

    /** Returns the file that it is part of, for {@link DataFiles#open}; empty if the input format does not say. */
    public String file() {
        return input.file(number);
    }

    /**
     * Returns which of the job's inputs it is from, counting from 0 in the order in which they were given.
     *
     * @throws IllegalStateException if the job names an {@code InputFormat}
     */
    public int input() {
        return input.input(number);
    }

    /**
     * Passes each of its records to a consumer. A key is a {@code LongWritable} offset, and a value is a line as {@code
     * Text}. If the job names an {@code InputFormat}, the consumer must copy what it keeps, as formats reuse objects.
     */
    public <K, V> void read(BiConsumer<K, V> records) throws IOException, InterruptedException {
        assignment.checkMayRead();
        input.read(number, failure.follow(records));
    }

    /**
     * Opens its whole lines as bytes, decompressed. This is faster than {@link #read}.
     *
     * @throws IllegalStateException if the job names an {@code InputFormat}
     */
    public InputStream open() throws IOException {
        assignment.checkMayRead();
        return input.open(number);
    }

    /**
     * Returns its range of its file, under {@code Job.byteRanges}. It has none if the file is compressed, and {@link
     * #open} then gives the whole file.
     */
    public Optional<FilePart> part() {
        assignment.checkMayRead();
        return input.part(number);
    }

    /**
     * Declares memory that a {@link Shards.Loader} is about to keep for this shard. The calls add up to the shard's
     * size, by which the driver assigns no task more than it can hold.
     *
     * @throws BadInputException if the task's shards do not fit
     */
    public void reserve(long heapBytes) {
        memory.accept(heapBytes);
    }
}
