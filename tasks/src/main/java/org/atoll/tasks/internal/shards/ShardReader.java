package org.atoll.tasks.internal.shards;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.reef.tang.annotations.DefaultImplementation;
import org.atoll.tasks.files.FilePart;

/** Reads any shard by its number. Tang finds the implementation by name, since that one depends on the public API. */
@DefaultImplementation(name = "org.atoll.tasks.internal.input.SplitReader")
public interface ShardReader {
    /** Returns the file that a shard is part of; empty if the input format does not say. */
    String file(int shard);

    /** Returns the place among the job's inputs of the one that a shard is from. */
    int input(int shard);

    /** Throws unless the shards, by ascending number, give the records in the order of the input. */
    void checkInOrder();

    /** Returns a text that differs between two jobs that cut one input into other shards. */
    String cut();

    /** Opens the whole lines that belong to a shard of text. */
    InputStream open(int shard) throws IOException;

    /** Returns a shard's bytes, if the job's files are cut into byte ranges and its own is not compressed. */
    Optional<FilePart> part(int shard);

    <K, V> void read(int shard, BiConsumer<K, V> records) throws IOException, InterruptedException;
}
