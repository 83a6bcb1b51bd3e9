package org.atoll.tasks;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.UUID;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.json.MalformedJsonException;
import org.atoll.tasks.internal.storage.Claimant;
import org.atoll.tasks.internal.storage.Drafts;
import org.atoll.tasks.internal.storage.Listing;
import org.atoll.tasks.internal.storage.Retry;
import org.atoll.tasks.internal.storage.Store;

/**
 * A folder, on any Hadoop file system, that holds the files of one job and of no other. The client {@link #claim}s it,
 * and gives the tasks its path and the key. They {@link #write} the files, and one of them marks the folder as whole.
 *
 * <p>The claim is a file {@code _RUNNING}, which holds the key and, on a second line, who took it. A job whose claim is
 * gone writes nothing more, so it does no harm to one that has the folder after it was deleted.
 *
 * @param key tells this job from others
 */
public record ResultFolder(String path, String key) {
    private static final String CLAIM = "_RUNNING";
    private static final String JOB = "_RUNNING.job";
    private static final String SUCCESS = "_SUCCESS";
    private static final int MAX_CLAIM_BYTES = 4096;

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
                String claim = folder.key + "\n" + Json.write(Claimant.now()) + "\n";
                // A whole job may have come and gone since the first look.
                if (store.createNew(folder.file(CLAIM), claim.getBytes(StandardCharsets.UTF_8))
                        && store.children(path, name -> !name.equals(CLAIM)).isEmpty()) {
                    return folder;
                }
                folder.release();
            }
            throw new BadInputException(
                    store.find(folder.file(CLAIM)).isPresent()
                            ? "Another job is writing to " + path + ", or was killed while it did." + folder.holder()
                                    + " Name another folder, or delete this one if that job has ended."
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

    /** Records the job's id until the release, so that a job that is refused the folder can name this one. */
    public void recordJob(String id) throws IOException {
        write(JOB, out -> out.write(id.getBytes(StandardCharsets.UTF_8)));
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
            Retry.run(() -> Store.of(path).delete(file(JOB)));
            Retry.run(() -> Store.of(path).delete(file(CLAIM)));
        }
    }

    private boolean isOwn() throws IOException {
        return lines(CLAIM).stream().limit(1).anyMatch(key::equals);
    }

    /** Returns sentences on who has the claim. One that is half written, or of an earlier release, does not say. */
    private String holder() throws IOException {
        StringBuilder text = new StringBuilder();
        List<String> claim = lines(CLAIM);
        try {
            if (claim.size() > 1) {
                text.append(' ').append(Json.parse(claim.get(1), Claimant.class).describe());
            }
        } catch (MalformedJsonException e) {
            text.append(" Its ").append(CLAIM).append(" does not say who it is.");
        }
        lines(JOB).stream()
                .findFirst()
                .ifPresent(id -> text.append(" The job is " + id + ", and 'atoll status " + id + "' gives its state."));
        return text.toString().replaceAll("\\p{Cntrl}", "?");
    }

    /** Returns none if the file is not there. */
    private List<String> lines(String name) throws IOException {
        return Retry.get(() -> {
            try (InputStream in = Store.of(path).open(file(name), 0)) {
                return new String(in.readNBytes(MAX_CLAIM_BYTES), StandardCharsets.UTF_8)
                        .lines()
                        .toList();
            } catch (NoSuchFileException | FileNotFoundException e) {
                return List.of();
            }
        });
    }

    private String file(String name) {
        return path + "/" + name;
    }
}
