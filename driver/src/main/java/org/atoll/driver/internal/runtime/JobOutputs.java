package org.atoll.driver.internal.runtime;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.atoll.driver.internal.folder.AtollHome;
import org.atoll.driver.internal.spi.JobSpec;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.internal.storage.Drafts;
import org.atoll.tasks.internal.storage.Store;
import org.jspecify.annotations.Nullable;

/**
 * The output files and the output folder of a job, which no other job of this user may write while its client runs.
 * Each is locked as one byte of a file in Atoll's home. That serves every file system, and a killed client leaves no
 * lock.
 */
final class JobOutputs implements Closeable {
    private static final Logger LOG = Logger.getLogger(JobOutputs.class.getName());

    /** Is never closed, since to close any channel of a file releases all the process's locks on it. */
    private static @Nullable FileChannel lockFile;

    private final JobSpec.Data data;
    private final List<FileLock> locks = new ArrayList<>();

    JobOutputs(JobSpec.Data data) {
        this.data = data;
    }

    /** Throws a {@link BadInputException} if another job has one of them. */
    void lock() {
        for (String output : Stream.concat(data.outputFiles().values().stream(), Stream.ofNullable(data.outputFolder()))
                .distinct()
                .toList()) {
            try {
                if (Store.of(output).find(output).stream().noneMatch(found -> found.kind() == Store.Kind.STREAM)) {
                    locks.add(lock(output));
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
        for (FileLock lock : locks) {
            try {
                lock.release();
            } catch (IOException e) {
                LOG.log(Level.WARNING, "Could not release a lock on an output", e);
            }
        }
    }

    private static FileLock lock(String output) throws IOException {
        String resolved = Store.of(output).resolve(output);
        String name = resolved.startsWith("/") ? new File(resolved).getCanonicalPath() : resolved;
        long position =
                UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8)).getLeastSignificantBits()
                        & (Long.MAX_VALUE >> 1);
        try {
            FileLock lock = lockFile().tryLock(position, 1, false);
            if (lock != null) {
                return lock;
            }
        } catch (OverlappingFileLockException e) {
            LOG.log(Level.FINE, "This process runs a job that writes " + output, e);
        }
        throw new BadInputException("Another job is writing " + output
                + ", and one's result would replace the other's. Name another path, or wait for that job to end.");
    }

    private static synchronized FileChannel lockFile() throws IOException {
        if (lockFile == null) {
            AtollHome.current().prepare();
            lockFile = FileChannel.open(
                    AtollHome.current().outputsLock(), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        }
        return lockFile;
    }
}
