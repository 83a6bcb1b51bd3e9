package org.atoll.trainer.table;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/** Bytes in the form in which Parquet's library takes them. It reads nothing before it has sought. */
record ParquetInput(long length, Opener opener) implements InputFile {
    /** Opens the bytes from an offset on. */
    @FunctionalInterface
    interface Opener {
        InputStream open(long offset) throws IOException;
    }

    @Override
    public long getLength() {
        return length;
    }

    @Override
    public SeekableInputStream newStream() {
        Cursor cursor = new Cursor();
        return new DelegatingSeekableInputStream(cursor) {
            @Override
            public long getPos() {
                return cursor.offset;
            }

            @Override
            public void seek(long offset) throws IOException {
                cursor.seek(offset);
            }
        };
    }

    private final class Cursor extends ProxyInputStream {
        private long offset;

        Cursor() {
            super(InputStream.nullInputStream());
        }

        void seek(long next) throws IOException {
            in.close();
            in = opener.open(next);
            offset = next;
        }

        @Override
        protected void afterRead(int count) {
            offset += Math.max(0, count);
        }
    }
}
