package org.atoll.tasks;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.atoll.tasks.internal.storage.Compression;
import org.atoll.tasks.internal.storage.Listing;
import org.atoll.tasks.internal.storage.Store;
import org.atoll.tasks.internal.storage.Store.Entry;
import org.atoll.tasks.internal.storage.Store.Kind;

/**
 * Whole files on any Hadoop file system, named as {@code --input} names them. A path without a scheme is on this
 * machine. It serves clients as well as tasks.
 */
public final class DataFiles {
    private static final int BUFFER_BYTES = 1 << 16;

    private DataFiles() {}

    /** Writes the bytes of a file. */
    @FunctionalInterface
    public interface Content {
        /** The stream is buffered, and is closed by the caller. */
        void writeTo(OutputStream out) throws IOException;
    }

    /**
     * Returns the files that some files, folders and globs mean. Within a folder or a glob they come in the order of
     * their names, less those that start with {@code .} or {@code _}.
     *
     * @throws BadInputException if a path means no file, or a file cannot be read
     */
    public static List<String> list(List<String> paths) {
        return Listing.of(paths).stream().map(Entry::path).toList();
    }

    /** Opens a file, decompressed if its name ends in {@code .gz}, {@code .bz2} or {@code .deflate}. */
    public static InputStream open(String file) throws IOException {
        return Compression.open(file);
    }

    /**
     * Writes a file beside its place and then renames it, so that a reader or a crash finds the old file or the whole
     * new one. A pipe or a device is written directly.
     */
    public static void replace(String file, Content content) throws IOException {
        Store store = Store.of(file);
        if (is(Kind.STREAM, file)) {
            write(file, content);
            return;
        }
        String target = store.resolve(file);
        String draft = draftOf(target);
        try {
            write(draft, content);
            store.rename(draft, target);
        } finally {
            store.delete(draft);
        }
    }

    /**
     * Checks that {@link #replace} could write a file, and leaves any file that is there as it is.
     *
     * @param inputs files that the caller reads, which a slip of the user's must not overwrite
     * @throws BadInputException if it could not, or if the file is one of the inputs
     */
    public static void checkWritable(String file, String... inputs) {
        try {
            if (file.isEmpty() || file.endsWith("/") || is(Kind.FOLDER, file)) {
                throw new BadInputException("Cannot write " + file + ": it is a folder. Name a file in it.");
            }
            if (!is(Kind.STREAM, file)) {
                Store store = Store.of(file);
                String target = store.resolve(file);
                for (String input : inputs) {
                    if (Store.of(input).resolve(input).equals(target)) {
                        throw new BadInputException(
                                "Will not overwrite " + file + ", which is an input. Name another file.");
                    }
                }
                String draft = draftOf(target);
                String folder = draft.substring(0, draft.lastIndexOf('/') + 1);
                if (!is(Kind.FOLDER, folder)) {
                    throw new BadInputException(
                            "Cannot write " + file + ": there is no folder " + folder + ". Create it first.");
                }
                store.create(draft).close();
                store.delete(draft);
            }
        } catch (IOException e) {
            throw new BadInputException("Cannot write " + file + ": " + Listing.reason(e), e);
        }
    }

    private static boolean is(Kind kind, String path) throws IOException {
        return Store.of(path).find(path).filter(entry -> entry.kind() == kind).isPresent();
    }

    private static void write(String file, Content content) throws IOException {
        try (OutputStream out = new BufferedOutputStream(Store.of(file).create(file), BUFFER_BYTES)) {
            content.writeTo(out);
        }
    }

    /** The name is unique because an evicted attempt may still be writing. */
    private static String draftOf(String target) {
        int name = target.lastIndexOf('/') + 1;
        String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
        return target.substring(0, name) + "." + target.substring(name) + "." + unique + ".tmp";
    }
}
