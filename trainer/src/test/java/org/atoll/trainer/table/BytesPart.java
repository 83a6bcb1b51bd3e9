package org.atoll.trainer.table;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.input.ProxyInputStream;
import org.atoll.tasks.files.FilePart;

/** A part of a file that is in memory. It tells {@code reads} how many bytes each read takes. */
public record BytesPart(byte[] bytes, long start, long end, IntConsumer reads) implements FilePart {
    static List<TableShard> cut(String file, byte[] bytes, IntStream offsets) {
        return cut(file, bytes, 0, offsets, count -> {});
    }

    /** Cuts a file at some offsets, and numbers its shards from a given number on. */
    public static List<TableShard> cut(
            String file, byte[] bytes, int firstNumber, IntStream offsets, IntConsumer reads) {
        int[] ends = Stream.of(IntStream.of(0, bytes.length), offsets)
                .flatMapToInt(each -> each)
                .distinct()
                .sorted()
                .toArray();
        return IntStream.range(0, ends.length - 1)
                .mapToObj(i -> new TableShard(
                        firstNumber + i,
                        file,
                        () -> new ByteArrayInputStream(bytes),
                        new BytesPart(bytes, ends[i], ends[i + 1], reads)))
                .toList();
    }

    @Override
    public long fileBytes() {
        return bytes.length;
    }

    @Override
    public InputStream open(long offset, long length) {
        return new ProxyInputStream(new ByteArrayInputStream(bytes, (int) offset, (int) length)) {
            @Override
            protected void afterRead(int count) {
                reads.accept(Math.max(0, count));
            }
        };
    }
}
