package org.atoll.trainer.table;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.atoll.tasks.files.FilePart;

/** A stream's bytes in a file, where they can be read in any order. */
record TemporaryCopy(FileChannel channel, long fileBytes) implements FilePart, Closeable {
    /** Reads all of the stream, and closes it. */
    static TemporaryCopy of(InputStream content) throws IOException {
        Path path = Files.createTempFile("atoll-", ".parquet");
        try (content;
                OutputStream out = Files.newOutputStream(path)) {
            long bytes = content.transferTo(out);
            return new TemporaryCopy(FileChannel.open(path), bytes);
        } finally {
            // The channel has it open, so nothing is left behind however this process ends.
            Files.delete(path);
        }
    }

    @Override
    public long start() {
        return 0;
    }

    @Override
    public long end() {
        return fileBytes;
    }

    @Override
    public InputStream open(long offset, long length) {
        return new InputStream() {
            private long position = offset;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] bytes, int from, int most) throws IOException {
                long left = offset + length - position;
                if (left == 0 && most > 0) {
                    return -1;
                }
                int count = channel.read(ByteBuffer.wrap(bytes, from, (int) Math.min(most, left)), position);
                position += Math.max(0, count);
                return count;
            }
        };
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
