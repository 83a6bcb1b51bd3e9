package org.atoll.tasks.internal.input;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.atoll.core.internal.shards.ChecksumTable;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.internal.shards.Checksums;
import org.atoll.tasks.internal.storage.BulkInputStream;
import org.atoll.tasks.internal.storage.FileVersion;
import org.jspecify.annotations.Nullable;

/**
 * Holds one read of a shard to the earlier ones. No byte is passed on before {@link Checksums} has accepted its block,
 * so it does not matter where a reader stops or when it dies.
 */
final class ShardCheck {
    private static final int MIN_BLOCK_BYTES = 1 << 20;
    private static final int MAX_BLOCK_BYTES = 4 << 20;

    /** Each block waits for the driver's answer, so a large shard has larger ones. */
    private static final int USUAL_BLOCKS = 8;

    /** A file's version is looked up at the first block, the last, and this often between: on HDFS that is a call. */
    private static final int BLOCKS_PER_LOOKUP = 64;

    /** A reader that opens the rest of a file may want little of it, so its blocks start small, and grow. */
    private static final int FIRST_OPEN_ENDED_BYTES = 1 << 14;

    private static final int GROWTH = 4;

    private final int shard;
    private final String span;
    private final Checksums checksums;
    private int blocks;

    ShardCheck(int shard, Checksums checksums) {
        this(shard, "", checksums);
    }

    private ShardCheck(int shard, String span, Checksums checksums) {
        this.shard = shard;
        this.span = span;
        this.checksums = checksums;
    }

    /** Opens any bytes of a shard's file, and holds them to the shard's earlier reads of the same bytes. */
    static InputStream open(int shard, FileRange span, Checksums checksums) throws IOException {
        ShardCheck check = new ShardCheck(shard, span.start() + "+" + span.bytes(), checksums);
        boolean isOpenEnded = span.start() + span.bytes() == FileVersion.bytes(span.version());
        return check
        .new Blocks(
                span, span.open(span.start()), span.bytes(), isOpenEnded ? FIRST_OPEN_ENDED_BYTES : MAX_BLOCK_BYTES);
    }

    /** Returns the same bytes, up to a limit; reading them throws {@link BadInputException} where they have changed. */
    InputStream bytes(FileRange range, InputStream in, long limit) {
        return new Blocks(range, in, limit, MAX_BLOCK_BYTES);
    }

    /** Checks the sum of all the records that an input format has made of these ranges. */
    void records(List<FileRange> ranges, long checksum, String name) throws IOException {
        boolean newVersion = false;
        for (FileRange range : ranges) {
            newVersion |= range.hasNewVersion();
        }
        check(checksum, newVersion, name, ranges);
    }

    private void check(long checksum, boolean newVersion, String name, List<FileRange> ranges) throws IOException {
        if (!checksums.accept(new ChecksumTable.Block(shard, span, blocks, checksum, newVersion))) {
            if (newVersion && FileVersion.isForeign(ranges.get(0).version())) {
                throw new BadInputException(name + " has changed since the job started, or is another file on this host"
                        + " than on the client's. A copy must keep the original's date, as with rsync -t.");
            }
            throw FileRange.refusal(name, "has changed");
        }
        blocks++;
    }

    private final class Blocks extends BulkInputStream {
        private final FileRange range;
        private final InputStream in;
        private final int fullBlockBytes;

        /** Its length is where blocks are cut, so it depends on nothing but the range and the block's number. */
        private byte[] block;

        private long left;
        private long count;
        private int position;
        private int end;
        private boolean last;
        private boolean newVersion;
        private @Nullable Exception failure;

        Blocks(FileRange range, InputStream in, long limit, int firstBlockBytes) {
            this.range = range;
            this.in = in;
            left = limit;
            long blockBytes = Math.max(MIN_BLOCK_BYTES, Math.min(MAX_BLOCK_BYTES, range.bytes() / USUAL_BLOCKS));
            fullBlockBytes = (int) Math.min(blockBytes, range.bytes() + (1 << 12));
            block = new byte[Math.min(firstBlockBytes, fullBlockBytes)];
        }

        @Override
        protected int readSome(byte[] bytes, int offset, int length) throws IOException {
            if (position == end && !last) {
                nextBlock();
            }
            if (position == end) {
                return -1;
            }
            int taken = Math.min(length, end - position);
            System.arraycopy(block, position, bytes, offset, taken);
            position += taken;
            return taken;
        }

        @Override
        public void close() throws IOException {
            in.close();
        }

        private void nextBlock() throws IOException {
            // A block has been lost, so to read on would skip it, or put a wrong checksum in the job's table.
            if (failure instanceof RuntimeException unchecked) {
                throw unchecked;
            } else if (failure != null) {
                throw new IOException("An earlier read of " + range.file() + " failed", failure);
            }
            if (end > 0 && block.length < fullBlockBytes) {
                block = new byte[Math.min(GROWTH * block.length, fullBlockBytes)];
            }
            try {
                int length = in.readNBytes(block, 0, (int) Math.min(block.length, left));
                boolean isLast = length < block.length;
                if (isLast || count++ % BLOCKS_PER_LOOKUP == 0) {
                    newVersion |= range.hasNewVersion();
                }
                ChecksumStream sum = new ChecksumStream();
                sum.write(block, 0, length);
                check(sum.value(), newVersion, range.file(), List.of(range));
                left -= length;
                position = 0;
                end = length;
                last = isLast;
            } catch (IOException | RuntimeException e) {
                failure = e;
                throw e;
            }
        }
    }
}
