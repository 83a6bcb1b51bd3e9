package org.atoll.tasks.internal.storage;

import java.io.IOException;
import java.io.InputStream;
import org.atoll.core.internal.net.Quietly;
import org.atoll.tasks.internal.storage.Store.Entry;

/**
 * Reads a file of known length, and opens it again at the same place after an error. It ends only at that length and
 * never throws {@code EOFException}, so its reader cannot take a lost connection for a short file.
 */
final class RetryingInput extends BulkInputStream {
    private final Entry file;
    private InputStream in;
    private boolean failed;
    private long position;

    RetryingInput(Entry file) throws IOException {
        this.file = file;
        in = open();
    }

    @Override
    protected int readSome(byte[] bytes, int offset, int length) throws IOException {
        if (position == file.bytes()) {
            return -1;
        }
        try {
            int count = Retry.get(() -> readOnce(bytes, offset, (int) Math.min(length, file.bytes() - position)));
            position += count;
            return count;
        } catch (IOException e) {
            throw Retry.isInterrupt(e) ? e : new IOException(file.path() + ": " + Listing.reason(e), e);
        }
    }

    @Override
    public void close() {
        Quietly.close(in);
    }

    private int readOnce(byte[] bytes, int offset, int length) throws IOException {
        if (failed) {
            close();
            in = open();
        }
        failed = true;
        int count = in.read(bytes, offset, length);
        if (count < 0) {
            throw new IOException("it ended after " + position + " of its " + file.bytes() + " bytes");
        }
        failed = false;
        return count;
    }

    private InputStream open() throws IOException {
        return Store.of(file.path()).open(file.path(), position);
    }
}
