package org.atoll.tasks.internal.storage;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.tasks.internal.storage.Store.Kind;

/**
 * Replaces a file in one step: the new contents are written to a draft, which has a hidden name beside it, and that is
 * renamed. A pipe or a device is written directly. Every error of the file system is a {@link WriteException}.
 */
public final class AtomicFile {
    private static final Logger LOG = Logger.getLogger(AtomicFile.class.getName());
    private static final int BUFFER_BYTES = 1 << 16;

    /** Writes the bytes of a file to a buffered stream, which the caller closes. */
    @FunctionalInterface
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private final Store store;
    private final String target;
    private final String path;

    private AtomicFile(Store store, String target, String path) {
        this.store = store;
        this.target = target;
        this.path = path;
    }

    /**
     * Replaces a file in a job's folder, or leaves it as it was. Such files change often, and none is worth a wait for
     * the disk. The new file is its owner's alone.
     */
    public static void replaceUnsynced(Path file, Content content) throws IOException {
        of(LocalStore.UNSYNCED, file.toAbsolutePath().toString()).replaceOrDiscard(content);
    }

    /** Chooses the name, and writes nothing yet. */
    public static AtomicFile of(String file) throws WriteException {
        return of(Store.of(file), file);
    }

    private static AtomicFile of(Store store, String file) throws WriteException {
        return WriteException.naming(file, () -> {
            String target = store.resolve(file);
            if (store.find(file).filter(entry -> entry.kind() == Kind.STREAM).isPresent()) {
                return new AtomicFile(store, target, target);
            }
            return new AtomicFile(store, target, Drafts.pathFor(target));
        });
    }

    /** Checks that a draft of a file can be made, and leaves none. */
    public static void probe(String file) throws IOException {
        AtomicFile draft = of(file);
        draft.write(out -> {});
        draft.discard();
    }

    /** Tells whether the file is a pipe or a device, where what was written cannot be taken back. */
    public boolean isDirect() {
        return path.equals(target);
    }

    /** Writes the draft from its start, and returns its length. A failure leaves none. */
    public long write(Content content) throws IOException {
        boolean whole = false;
        try {
            FileOutput file = new FileOutput(target, WriteException.naming(target, () -> store.create(path)));
            try (OutputStream out = new BufferedOutputStream(file, BUFFER_BYTES)) {
                content.writeTo(out);
            }
            file.requireNoError();
            whole = true;
            return file.written();
        } finally {
            if (!whole) {
                discard();
            }
        }
    }

    /** Gives the draft the file's name. A failure keeps the draft, which may be the only copy of hours of work. */
    public void commit() throws WriteException {
        try {
            if (!isDirect()) {
                store.rename(path, target);
            }
        } catch (IOException e) {
            throw new WriteException(
                    target,
                    e,
                    isGone()
                            ? " Its draft was deleted, as happens when another command writes the same file."
                            : " The new contents were written to " + path + ".");
        }
    }

    private boolean isGone() {
        try {
            return store.find(path).isEmpty();
        } catch (IOException e) {
            return false;
        }
    }

    /** Writes and commits, and returns the length. Any failure leaves no draft. */
    long replaceOrDiscard(Content content) throws IOException {
        long bytes = write(content);
        try {
            commit();
        } catch (WriteException e) {
            discard();
            throw new WriteException(target, e.error(), "");
        }
        return bytes;
    }

    /** Deletes the draft, if it is there. A failure costs only space, and must not hide the error that led here. */
    private void discard() {
        try {
            if (!isDirect()) {
                store.delete(path);
            }
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Could not delete " + path, e);
        }
    }
}
