package org.atoll.tasks.internal.storage;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A file system. Local files have a store of their own, so that reading them does not wait for Hadoop to start. */
public sealed interface Store permits LocalStore, HadoopStore {
    /** A scheme has two letters or more, and a slash after its colon: {@code run:1.svm} is a file's name. */
    Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]+:/");

    /** Returns the store of a path. One without a scheme is on this machine. */
    static Store of(String path) {
        return path.startsWith("file:") || !SCHEME.matcher(path).lookingAt()
                ? LocalStore.INSTANCE
                : HadoopStore.INSTANCE;
    }

    /** What a path names. The path is absolute, and has a scheme unless it is local. */
    record Entry(String path, Kind kind, long bytes) {
        public String name() {
            return path.substring(path.lastIndexOf('/') + 1);
        }
    }

    /** A stream is a pipe or a device: it has no length, and can be read only once. */
    enum Kind {
        FILE,
        FOLDER,
        STREAM
    }

    Optional<Entry> find(String path) throws IOException;

    /** Returns the entries of a folder whose names pass a test, in no order. */
    List<Entry> children(String folder, Predicate<String> names) throws IOException;

    /** Returns the entries that match a pattern, and whose names pass a test, in no order. */
    List<Entry> glob(String pattern, Predicate<String> names) throws IOException;

    /** Returns patterns that together match what one does, and that have no slash inside braces. */
    default List<String> alternatives(String pattern) throws IOException {
        return List.of(pattern);
    }

    /** Tells whether a name matches a part of a pattern between two slashes. */
    boolean matches(String part, String name) throws IOException;

    /** Returns the hosts that store a byte of a file; none if that does not matter. */
    List<String> hosts(String file, long offset) throws IOException;

    InputStream open(String file, long offset) throws IOException;

    /** Returns the CRC-32C of all of a file's bytes, if the file system knows it. */
    default OptionalInt storedCrc32c(String file) throws IOException {
        return OptionalInt.empty();
    }

    /** Creates or empties a file. Closing the stream makes its bytes durable. */
    OutputStream create(String file) throws IOException;

    /**
     * Writes a small file unless one has its name, in one step where the file system can, and returns whether it did.
     */
    boolean createNew(String file, byte[] content) throws IOException;

    /**
     * Renames a file over any that has the new name, in one step where the file system can. A failure loses neither
     * file, and says where the old one is if it has moved.
     */
    void rename(String from, String to) throws IOException;

    /** Deletes a file, if it is there. */
    void delete(String file) throws IOException;

    void createFolders(String folder) throws IOException;

    /** Returns the absolute path at which the bytes of a file, which need not exist, are kept. */
    String resolve(String file) throws IOException;

    /** Returns a path as Hadoop's own classes take it. */
    org.apache.hadoop.fs.Path hadoopPath(String path);
}
