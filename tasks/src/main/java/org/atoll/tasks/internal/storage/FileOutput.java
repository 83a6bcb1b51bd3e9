package org.atoll.tasks.internal.storage;

import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A stream whose every error is a new {@link WriteException}. HDFS throws one and the same exception from a failed
 * write and from the close after it, which try-with-resources turns into "Self-suppression not permitted".
 */
public final class FileOutput extends OutputStream {
    private final String file;
    private final OutputStream out;
    private long written;
    private @Nullable IOException firstError;
    private boolean isClosed;

    public FileOutput(String file, OutputStream out) {
        this.file = file;
        this.out = out;
    }

    long written() {
        return written;
    }

    public boolean isClosed() {
        return isClosed;
    }

    /** Throws if any call has failed. A {@code PrintWriter} swallows errors, and would leave a file with a gap. */
    public void requireNoError() throws WriteException {
        if (firstError != null) {
            throw new WriteException(file, firstError, "");
        }
    }

    @Override
    public void write(int value) throws WriteException {
        attempt(() -> out.write(value));
        written++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws WriteException {
        attempt(() -> out.write(bytes, offset, length));
        written += length;
    }

    @Override
    public void flush() throws WriteException {
        attempt(out::flush);
    }

    @Override
    public void close() throws WriteException {
        isClosed = true;
        attempt(out::close);
    }

    private void attempt(Retry.Action action) throws WriteException {
        try {
            action.run();
        } catch (IOException e) {
            firstError = firstError == null ? e : firstError;
            throw new WriteException(file, e, "");
        }
    }
}
