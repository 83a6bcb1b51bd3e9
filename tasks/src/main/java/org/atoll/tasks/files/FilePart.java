package org.atoll.tasks.files;

import java.io.IOException;
import java.io.InputStream;

/**
 * A range of a file's bytes, for a format that finds the ends of its records itself. The ranges of a file's shards add
 * up to the file. A reader may look anywhere in the file, as it must for a header, a footer or a record's end.
 */
public interface FilePart {
    /** Returns the offset of the range's first byte. */
    long start();

    /** Returns the offset after its last. */
    long end();

    long fileBytes();

    /** Opens some of the file's bytes. Reading them throws {@code BadInputException} if the file has changed. */
    InputStream open(long offset, long length) throws IOException;

    /** Opens the rest of the file likewise. */
    default InputStream open(long offset) throws IOException {
        return open(offset, fileBytes() - offset);
    }

    /** Opens the rest of the file without the cost of that check, to find out which bytes to {@link #open}. */
    default InputStream peek(long offset) throws IOException {
        return open(offset);
    }
}
