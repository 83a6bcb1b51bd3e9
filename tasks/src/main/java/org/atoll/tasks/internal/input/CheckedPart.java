package org.atoll.tasks.internal.input;

import java.io.IOException;
import java.io.InputStream;
import org.atoll.tasks.files.FilePart;
import org.atoll.tasks.internal.shards.Checksums;
import org.atoll.tasks.internal.storage.FileVersion;

/** A shard's range of a file that is not compressed. */
record CheckedPart(int shard, FileRange range, Checksums checksums) implements FilePart {
    @Override
    public long start() {
        return range.start();
    }

    @Override
    public long end() {
        return range.start() + range.bytes();
    }

    @Override
    public long fileBytes() {
        return FileVersion.bytes(range.version());
    }

    @Override
    public InputStream open(long offset, long length) throws IOException {
        return ShardCheck.open(shard, new FileRange(range.file(), offset, length, range.version()), checksums);
    }

    @Override
    public InputStream peek(long offset) throws IOException {
        return range.open(offset);
    }
}
