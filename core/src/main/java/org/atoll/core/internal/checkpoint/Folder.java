package org.atoll.core.internal.checkpoint;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/** A folder on some file system. Its {@code toString} is its path. */
public interface Folder {
    /** Makes the folder if need be, and returns the names in it. */
    List<String> list() throws IOException;

    long length(String name) throws IOException;

    InputStream open(String name) throws IOException;

    OutputStream create(String name) throws IOException;

    void rename(String from, String to) throws IOException;

    /** Deletes a file, if it is there. */
    void delete(String name) throws IOException;
}
