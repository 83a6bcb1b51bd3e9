package org.atoll.tasks.internal.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.atoll.core.internal.checkpoint.CheckpointFile;
import org.atoll.core.internal.checkpoint.CheckpointName;
import org.atoll.tasks.internal.storage.Store.Entry;

/** The files in a folder of checkpoints. Other jobs and attempts may add and delete files at any moment. */
public record CheckpointFolder(String path) {
    private static final Logger LOG = Logger.getLogger(CheckpointFolder.class.getName());

    /** A checkpoint as it was listed. */
    public record Saved(CheckpointName name, Entry file) {}

    /** A checkpoint that was found whole, and is open so that deleting it does no harm. */
    public static final class Verified {
        private final Saved saved;
        private final long checksum;
        private final CheckedInputStream in;

        private Verified(Saved saved, long checksum) throws IOException {
            this.saved = saved;
            this.checksum = checksum;
            in = checked(saved);
        }

        public CheckpointName name() {
            return saved.name();
        }

        /** Calls the reader once, since it may have effects, and closes the file. */
        public <T> T read(Map<String, String> identity, CheckpointFile.Reader<T> reader, Refusal refusal)
                throws IOException, InterruptedException {
            try (in) {
                T state = CheckpointFile.read(in, saved.file().path(), identity, reader, refusal::of);
                in.transferTo(OutputStream.nullOutputStream());
                if (in.getChecksum().getValue() != checksum) {
                    throw new IOException("The checkpoint " + saved.file().path() + " changed while it was read.");
                }
                return state;
            }
        }
    }

    /** Makes the folder if need be, and returns its checkpoints, newest first. */
    public List<Saved> list() throws IOException {
        Store store = Store.of(path);
        store.createFolders(path);
        return store.children(path, name -> CheckpointName.parse(name).isPresent()).stream()
                .sorted(Comparator.comparing(Entry::name).reversed())
                .map(file -> new Saved(CheckpointName.parse(file.name()).orElseThrow(), file))
                .toList();
    }

    /** Opens a checkpoint, unless it is damaged. An error in reading is thrown, and says nothing about damage. */
    public static Optional<Verified> open(Saved saved) throws IOException {
        try (CheckedInputStream in = checked(saved)) {
            return CheckpointFile.isIntact(in, saved.file().bytes())
                    ? Optional.of(new Verified(saved, in.getChecksum().getValue()))
                    : Optional.empty();
        }
    }

    /** Returns the identity that a checkpoint states, which only {@link #open} shows to be undamaged. */
    public static Optional<Map<String, String>> identityOf(Saved saved) throws IOException {
        try (CheckedInputStream in = checked(saved)) {
            return CheckpointFile.identityIn(in);
        }
    }

    public void probe() throws IOException {
        AtomicFile.probe(path + "/checkpoint");
    }

    /** Writes a checkpoint, or leaves nothing of it, and returns its length. */
    public long write(CheckpointName name, Map<String, String> identity, CheckpointFile.Writer state)
            throws IOException {
        return AtomicFile.of(path + "/" + name).replaceOrDiscard(out -> CheckpointFile.write(out, identity, state));
    }

    /** Deletes the checkpoints and drafts that pass a test. What cannot be deleted now is left for the next call. */
    public void delete(Predicate<CheckpointName> obsolete) {
        Store store = Store.of(path);
        Predicate<String> names = file -> CheckpointName.parse(file)
                .or(() -> CheckpointName.parseDraft(file))
                .filter(obsolete)
                .isPresent();
        try {
            for (Entry file : store.children(path, names)) {
                store.delete(file.path());
            }
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Could not delete the old checkpoints in " + path, e);
        }
    }

    private static CheckedInputStream checked(Saved saved) throws IOException {
        return new CheckedInputStream(new RetryingInput(saved.file()), new CRC32C());
    }
}
