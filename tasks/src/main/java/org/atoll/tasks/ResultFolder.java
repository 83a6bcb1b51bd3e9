package org.atoll.tasks;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.UUID;
import org.atoll.tasks.internal.storage.Drafts;
import org.atoll.tasks.internal.storage.Listing;
import org.atoll.tasks.internal.storage.Retry;
import org.atoll.tasks.internal.storage.Store;

/**
 * A folder, on any Hadoop file system, that holds the files of one job and of no other. The client {@link #claim}s it,
 * and gives the tasks its path and the key. They {@link #write} the files, and one of them marks the folder as whole.
 *
 * <p>The claim is a file {@code _RUNNING}, which holds the key. A job whose claim is gone writes nothing more, so it
 * does no harm to one that has the folder after it was deleted.
 *
 * @param key tells this job from others
 */
public record ResultFolder(String path, String key) {
    private static final String CLAIM = "_RUNNING";
    private static final String SUCCESS = "_SUCCESS";

    /**
     * Takes a folder that is new or empty. Of several jobs that try at once, at most one succeeds.
     *
     * @throws BadInputException if it holds anything, another job has it, or it cannot be written
     */
    public static ResultFolder claim(String path) {
        ResultFolder folder = new ResultFolder(path, UUID.randomUUID().toString());
        Store store = Store.of(path);
        try {
            if (!DataFiles.holdsFiles(path)) {
                store.createFolders(path);
                // A whole job may have come and gone since the first look.
                if (store.createNew(folder.file(CLAIM), folder.keyBytes())
                        && store.children(path, name -> !name.equals(CLAIM)).isEmpty()) {
                    return folder;
                }
                folder.release();
            }
            throw new BadInputException(
                    store.find(folder.file(CLAIM)).isPresent()
                            ? "Another job is writing to " + path + ", or was killed while it did. Name another folder,"
                                    + " or delete this one if that job has ended."
                            : "The output " + path + " must be a folder that is new or empty, so that no part of an"
                                    + " earlier job is taken for one of this job's.");
        } catch (IOException e) {
            throw new BadInputException("Cannot use " + path + " as a folder: " + Listing.reason(e), e);
        }
    }

    /**
     * Writes a file in the folder, as {@link DataFiles#writeResult} does.
     *
     * @throws BadInputException also if the folder is no longer this job's
     */
    public void write(String name, DataFiles.Content content) throws IOException {
        DataFiles.writeResult(file(name), out -> {
            // The draft exists by now. If the folder is deleted after this look, the draft goes with it.
            if (!isOwn()) {
                throw new BadInputException(path + " was emptied, or taken by another job, while this one wrote to it."
                        + " Leave the output as it is while a job runs.");
            }
            content.writeTo(out);
        });
    }

    /**
     * Deletes what killed attempts had begun to write, and adds an empty {@code _SUCCESS}. Comes after the last write.
     */
    public void markWhole() throws IOException {
        write(SUCCESS, out -> Drafts.deleteBelow(path, name -> Drafts.isDraft(name) && !name.contains(SUCCESS)));
    }

    /** Gives up the claim, if this job still has it, and deletes any drafts. */
    public void release() throws IOException {
        if (isOwn()) {
            Drafts.deleteBelow(path, Drafts::isDraft);
            Retry.run(() -> Store.of(path).delete(file(CLAIM)));
        }
    }

    private boolean isOwn() throws IOException {
        return Retry.get(() -> {
            try (InputStream in = Store.of(path).open(file(CLAIM), 0)) {
                return Arrays.equals(in.readNBytes(keyBytes().length + 1), keyBytes());
            } catch (NoSuchFileException | FileNotFoundException e) {
                return false;
            }
        });
    }

    private byte[] keyBytes() {
        return key.getBytes(StandardCharsets.UTF_8);
    }

    private String file(String name) {
        return path + "/" + name;
    }
}
