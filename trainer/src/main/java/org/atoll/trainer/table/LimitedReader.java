package org.atoll.trainer.table;

import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.util.function.Supplier;
import org.atoll.tasks.BadInputException;

/** Refuses a row that goes on and on, as one does whose quote is never closed, before it has filled the memory. */
final class LimitedReader extends FilterReader {
    static final int MAX_ROW_CHARACTERS = 16 << 20;

    private final Supplier<String> where;
    private int count;

    LimitedReader(Reader in, Supplier<String> where) {
        super(in);
        this.where = where;
    }

    void startRow() {
        count = 0;
    }

    @Override
    public int read() throws IOException {
        count(1);
        return in.read();
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        int read = in.read(buffer, offset, length);
        count(Math.max(0, read));
        return read;
    }

    private void count(int characters) {
        count += characters;
        if (count > MAX_ROW_CHARACTERS) {
            throw new BadInputException(where.get() + ": the row is longer than the limit of " + MAX_ROW_CHARACTERS
                    + " characters. Check for a quote that is never closed.");
        }
    }
}
