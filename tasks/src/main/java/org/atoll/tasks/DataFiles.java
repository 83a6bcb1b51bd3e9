package org.atoll.tasks;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.atoll.tasks.internal.storage.AtomicFile;
import org.atoll.tasks.internal.storage.Compression;
import org.atoll.tasks.internal.storage.Drafts;
import org.atoll.tasks.internal.storage.InputOverlap;
import org.atoll.tasks.internal.storage.Listing;
import org.atoll.tasks.internal.storage.PartitionFolders;
import org.atoll.tasks.internal.storage.Retry;
import org.atoll.tasks.internal.storage.Store;
import org.atoll.tasks.internal.storage.Store.Entry;
import org.atoll.tasks.internal.storage.Store.Kind;
import org.atoll.tasks.internal.storage.WriteException;

/**
 * Whole files on any Hadoop file system, named as {@code --input} names them. A path without a scheme is on this
 * machine. It serves clients as well as tasks.
 */
public final class DataFiles {
    private DataFiles() {}

    /** Writes the bytes of a file. */
    @FunctionalInterface
    public interface Content {
        /** The stream is buffered. Close any writer that you put around it. */
        void writeTo(OutputStream out) throws IOException;
    }

    /**
     * Returns the files that some files, folders and globs mean. Within a folder or a glob they come in the order of
     * their names, less those that start with {@code .} or {@code _}.
     *
     * @throws BadInputException if a path means no file, or a file cannot be read or is part of a Delta, Iceberg or
     *     Hudi table
     */
    public static List<String> list(List<String> paths) {
        return Listing.of(paths, BadInputException::new).stream()
                .map(Entry::path)
                .toList();
    }

    /**
     * Returns the columns that folders such as {@code year=2024} below an input's root give a file, outermost first. A
     * null is empty.
     *
     * @param file as {@link #list} or {@link Shard#file} gave it, which is with {@code /./} after the root if there are
     *     such folders
     * @throws BadInputException if two folders name one column
     */
    public static Map<String, String> partitionOf(String file) {
        return PartitionFolders.values(file, BadInputException::new);
    }

    /** Tells whether a path is a file, or a folder with anything in it. */
    public static boolean holdsFiles(String path) {
        try {
            return is(Kind.FOLDER, path)
                    ? !Store.of(path).children(path, name -> true).isEmpty()
                    : Store.of(path).find(path).isPresent();
        } catch (IOException e) {
            throw new BadInputException("Cannot read " + path + ": " + Listing.reason(e), e);
        }
    }

    /**
     * Opens a file, decompressed if its name ends in {@code .gz}, {@code .bz2}, {@code .deflate}, {@code .zst},
     * {@code .lz4} or {@code .snappy}.
     *
     * @throws BadInputException if it is damaged, or named for another compression
     */
    public static InputStream open(String file) throws IOException {
        return Compression.open(file, BadInputException::new);
    }

    /**
     * Writes a file beside its place and then renames it, so that a reader or a crash finds the old file or the whole
     * new one. Where a rename is not atomic, the old file has a hidden name for a moment. A pipe or a device is written
     * directly.
     *
     * @throws IOException naming the file. If only the rename failed, both versions are kept, and it says where
     */
    public static void replace(String file, Content content) throws IOException {
        try {
            AtomicFile draft = AtomicFile.of(file);
            draft.write(content::writeTo);
            draft.commit();
        } catch (WriteException e) {
            // Commands show a plain IOException as a sentence, without a stack trace.
            throw new IOException(e.getMessage(), e);
        }
    }

    /**
     * Deletes the hidden drafts of a file that killed writers have left. A process that is still writing the file then
     * fails, and does not replace it.
     */
    public static void deleteDrafts(String file) {
        Drafts.deleteOf(file);
    }

    /**
     * Writes what a task has computed, as {@link #replace} does. After an error it repeats the writing, which costs
     * less than a new attempt of the task, so {@code content} must write the same bytes each time that it is called.
     *
     * @throws BadInputException if the file system fails three times, as a full one does. That ends the job
     */
    public static void writeResult(String file, Content content) throws IOException {
        try {
            AtomicFile draft = Retry.get(() -> AtomicFile.of(file));
            if (draft.isDirect()) {
                draft.write(content::writeTo);
            } else {
                Retry.run(() -> draft.write(content::writeTo));
                Retry.run(draft::commit);
            }
        } catch (WriteException e) {
            if (Retry.isInterrupt(e)) {
                throw e;
            }
            throw new BadInputException(e.getMessage() + " Fix that, or name another file.", e);
        }
    }

    /**
     * Checks that {@link #replace} could write a file, and leaves any file that is there as it is.
     *
     * @param inputs the files, folders and globs that the caller reads
     * @throws BadInputException if it could not, or as {@link #checkOutsideInputs} does
     */
    public static void checkWritable(String file, String... inputs) {
        try {
            if (file.isEmpty() || file.endsWith("/") || is(Kind.FOLDER, file)) {
                throw new BadInputException("Cannot write " + file + ": it is a folder. Name a file in it.");
            }
            if (!is(Kind.STREAM, file)) {
                checkOutsideInputs(file, List.of(inputs));
                String target = Store.of(file).resolve(file);
                String folder = target.substring(0, target.lastIndexOf('/') + 1);
                if (!is(Kind.FOLDER, folder)) {
                    throw new BadInputException(
                            "Cannot write " + file + ": there is no folder " + folder + ". Create it first.");
                }
                AtomicFile.probe(file);
            }
        } catch (WriteException e) {
            throw new BadInputException(String.valueOf(e.getMessage()), e);
        } catch (IOException e) {
            throw new BadInputException("Cannot write " + file + ": " + Listing.reason(e), e);
        }
    }

    /**
     * Checks that writing a file would change none of some files, folders and globs. Its folder need not exist yet.
     *
     * @throws BadInputException if {@link #list} gives that file now, or would once it was written
     */
    public static void checkOutsideInputs(String file, List<String> inputs) {
        InputOverlap.check(file, inputs, BadInputException::new);
    }

    private static boolean is(Kind kind, String path) throws IOException {
        return Store.of(path).find(path).filter(entry -> entry.kind() == kind).isPresent();
    }
}
