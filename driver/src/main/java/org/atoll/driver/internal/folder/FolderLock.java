package org.atoll.driver.internal.folder;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.core.internal.net.Quietly;
import org.atoll.driver.internal.lease.Holder;
import org.atoll.driver.internal.lease.Lease;
import org.atoll.driver.internal.lease.Presence;
import org.atoll.tasks.BadInputException;

/**
 * Keeps the commands of every host from starting a job in a folder, and from clearing up after the one that is there.
 */
public final class FolderLock implements Closeable {
    static final String LEASE = ".lease";

    /** The clients of earlier releases lock this file, and take no lease. */
    private static final String LOCK = ".lock";

    private static final Logger LOG = Logger.getLogger(FolderLock.class.getName());

    private final Path path;
    private final Lease lease;
    private final FileChannel channel;

    private FolderLock(Path path, Lease lease) throws IOException {
        this.path = path;
        this.lease = lease;
        channel = FileChannel.open(path.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    }

    /** Takes the lock, or throws a {@link BadInputException} that says who has it. */
    public static FolderLock take(Path path) {
        return take(path, "", false);
    }

    /** Makes the folder too, and waits some seconds to see whether a holder on another host has just died. */
    public static FolderLock takeFor(String job, Path path) {
        try {
            OwnerOnly.createFolder(path);
        } catch (IOException e) {
            throw JobFolder.unwritable(path, e);
        }
        return take(path, job, true);
    }

    /** Returns the refusal of a folder whose job may or may not still run. */
    public static BadInputException silent(Path path, Presence client) {
        return new BadInputException("The command of the job in " + path + " " + client.describe()
                + ". If it is gone for good, say so with 'atoll kill --force " + path
                + "'; or choose another --job-dir");
    }

    public Holder holder() {
        return lease.holder();
    }

    /** Leaves no file of the lock's behind when it is closed. */
    public void deleteFile() throws IOException {
        Files.deleteIfExists(path.resolve(LOCK));
    }

    @Override
    public void close() {
        Quietly.close(channel);
        lease.close();
    }

    private static FolderLock take(Path path, String job, boolean waits) {
        Lease lease = null;
        FolderLock lock;
        try {
            lease = Lease.take(path.resolve(LEASE), new Lease.Terms(job, waits, silent -> JobFolder.isIdle(path)));
            lock = new FolderLock(path, lease);
        } catch (Lease.HeldException e) {
            throw e.presence().state() == Presence.State.SILENT ? silent(path, e.presence()) : JobFolder.inUse(path);
        } catch (IOException e) {
            Quietly.close(lease);
            throw JobFolder.unwritable(path, e);
        }
        if (lock.isHeldByEarlierRelease()) {
            lock.close();
            throw JobFolder.inUse(path);
        }
        return lock;
    }

    private boolean isHeldByEarlierRelease() {
        try {
            return channel.tryLock() == null;
        } catch (IOException e) {
            LOG.log(Level.FINE, "The file system of " + path + " has no locks", e);
            return false;
        }
    }
}
