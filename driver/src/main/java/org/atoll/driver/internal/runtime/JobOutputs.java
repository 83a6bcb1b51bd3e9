package org.atoll.driver.internal.runtime;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.atoll.driver.internal.folder.AtollHome;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.lease.Lease;
import org.atoll.driver.internal.lease.Presence;
import org.atoll.driver.internal.spec.JobSpec;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.internal.storage.Drafts;
import org.atoll.tasks.internal.storage.Store;

/**
 * The output files and the output folder of a job, which no other job of this user may write while its client runs.
 * Each has a {@link Lease} in Atoll's home, which serves every file system.
 */
public final class JobOutputs implements Closeable {
    private static final Logger LOG = Logger.getLogger(JobOutputs.class.getName());

    private final JobSpec.Data data;
    private final List<Lease> leases = new ArrayList<>();

    JobOutputs(JobSpec.Data data) {
        this.data = data;
    }

    /** Frees the outputs of a job whose client is silent, and which the user says is gone. */
    public static void revoke(String job) throws IOException {
        Path folder = AtollHome.current().outputLeases();
        if (!Files.isDirectory(folder)) {
            return;
        }
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                Presence found = Lease.look(file);
                if (found.holder() != null && found.holder().job().equals(job)) {
                    Lease.revoke(file, found);
                }
            }
        }
    }

    /** Throws a {@link BadInputException} if another job has one of them. */
    void lock(String job) {
        for (String output : Stream.concat(data.outputFiles().values().stream(), Stream.ofNullable(data.outputFolder()))
                .distinct()
                .toList()) {
            try {
                if (Store.of(output).find(output).stream().noneMatch(found -> found.kind() == Store.Kind.STREAM)) {
                    leases.add(lease(output, job));
                }
            } catch (IOException e) {
                LOG.log(Level.WARNING, "Atoll's home cannot hold a lock for " + output, e);
            }
        }
    }

    /**
     * Deletes what killed attempts had begun to write. Not after a failure, when a draft may be the only copy of a
     * result.
     */
    void deleteDrafts() {
        data.outputFiles().values().forEach(Drafts::deleteOf);
        String folder = data.outputFolder();
        if (folder != null) {
            Drafts.deleteBelow(folder, name -> name.equals(JobInfo.MASTER) || name.matches("SlaveTask-\\d+"));
        }
    }

    @Override
    public void close() {
        leases.forEach(Lease::close);
    }

    private static boolean hasFinished(Presence lease) {
        return lease.holder() != null
                && JobFolder.hasFinished(JobFolder.defaultPath(lease.holder().job()));
    }

    private static Lease lease(String output, String job) throws IOException {
        String resolved = Store.of(output).resolve(output);
        String name = resolved.startsWith("/") ? new File(resolved).getCanonicalPath() : resolved;
        AtollHome.current().prepare();
        Path file = AtollHome.current()
                .outputLeases()
                .resolve(UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8))
                        .toString());
        try {
            return Lease.take(file, new Lease.Terms(job, true, JobOutputs::hasFinished));
        } catch (Lease.HeldException e) {
            Presence other = e.presence();
            throw new BadInputException(
                    "Another job is writing " + output + ", and one's result would replace the other's. Its command "
                            + other.describe() + ". Name another path, or "
                            + (other.state() == Presence.State.SILENT
                                    ? "delete " + file + " if that command is gone for good."
                                    : "wait for that job to end."),
                    e);
        }
    }
}
