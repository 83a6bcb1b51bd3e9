package org.atoll.driver.internal.lease;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.net.Daemon;
import org.atoll.core.internal.net.Quietly;
import org.atoll.core.internal.net.Sleep;
import org.atoll.driver.internal.runtime.slurm.commands.BatchJob;
import org.atoll.tasks.internal.storage.HostProcess;

/**
 * A lock that holds between hosts, whether or not their file system shares the kernels' locks. It is a file that only
 * one process can create. That process writes its name there, renews the file's date every second, and deletes it at
 * the end. Another takes it over only when {@link Liveness} knows that the holder is dead. Safe for many threads.
 */
public final class Lease implements Closeable {
    static final Duration RENEWAL_INTERVAL = Duration.ofSeconds(1);

    private static final Logger LOG = Logger.getLogger(Lease.class.getName());
    private static final Duration RETRY_INTERVAL = Duration.ofMillis(100);

    /** A holder has renewed its lease, or has fallen silent, well within this time. */
    private static final Duration PATIENCE = Liveness.SILENCE.multipliedBy(3);

    /** This process must not open these files again: to close any descriptor of a file releases its lock. */
    private static final Map<Path, Lease> HELD = new HashMap<>();

    private final Path file;
    private final RandomAccessFile open;
    private final String fileKey;
    private final Holder holder;
    private final CountDownLatch closed = new CountDownLatch(1);

    /** Another holds the lease. */
    public static final class HeldException extends Exception {
        private static final long serialVersionUID = 1L;

        private final transient Presence presence;

        HeldException(Presence presence) {
            this.presence = presence;
        }

        public Presence presence() {
            return presence;
        }
    }

    /**
     * How a lease is to be taken.
     *
     * @param job the id of the job that it is for, or empty
     * @param waits whether to watch a holder on another host until it has renewed the lease, or is found dead
     * @param abandoned tells whether a silent holder has no more use for it, dead or not
     */
    public record Terms(String job, boolean waits, Predicate<Presence> abandoned) {}

    private Lease(Path file, String job) throws IOException {
        this.file = file;
        open = new RandomAccessFile(file.toFile(), "rw");
        fileKey = fileKey(file);
        holder = new Holder(
                HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()),
                job,
                HostProcess.current(),
                lock() ? fileKey : "",
                BatchJob.enclosing().orElse(null));
        try {
            open.write(Json.bytes(holder));
            // The file stays open, and other hosts need not see what is in this one's cache.
            open.getFD().sync();
        } catch (IOException e) {
            // A lease without a name still holds, and the holder may have come to clear the disk.
            LOG.log(Level.FINE, "Could not write " + file, e);
        }
    }

    /** Takes the lease on a file, whose folder must exist. */
    public static Lease take(Path path, Terms terms) throws IOException, HeldException {
        Path file = real(path);
        long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
        Presence first = null;
        while (true) {
            Optional<Lease> created = create(file, terms.job);
            if (created.isPresent()) {
                return created.get();
            }
            Presence found = look(file);
            first = first == null ? found : first;
            boolean free = found.state() == Presence.State.GONE
                    || (found.state() == Presence.State.SILENT && terms.abandoned.test(found));
            boolean undecided = terms.waits
                    && found.state() == Presence.State.ELSEWHERE
                    && found.renewed().equals(first.renewed());
            if (!(free || undecided) || System.nanoTime() - deadlineNanos > 0) {
                throw new HeldException(found);
            }
            if (!(free && revoke(file, found))) {
                Sleep.of(RETRY_INTERVAL);
            }
        }
    }

    /** Tells who holds the lease on a file, and changes nothing. It can take seconds if the holder is silent. */
    public static Presence look(Path path) throws IOException {
        try {
            Path file = real(path);
            Liveness.Reading reading;
            synchronized (HELD) {
                Lease own = HELD.get(file);
                if (own != null) {
                    return new Presence(Presence.State.HERE, own.holder, Instant.now());
                }
                reading = Liveness.read(file);
            }
            return Liveness.judge(file, reading);
        } catch (NoSuchFileException e) {
            return Presence.GONE;
        }
    }

    /**
     * Deletes a lease unless it has changed since it was {@code found}, and returns whether it is gone. A second file
     * keeps two who have found the same lease from deleting it and then the next.
     */
    public static boolean revoke(Path file, Presence found) throws IOException {
        Path guard = file.resolveSibling(file.getFileName() + ".revoking");
        try {
            Files.createFile(guard);
        } catch (FileAlreadyExistsException e) {
            if (Liveness.ofRenewed(guard).state() == Presence.State.SILENT) {
                Files.deleteIfExists(guard);
            }
            return false;
        }
        try {
            synchronized (HELD) {
                return !HELD.containsKey(real(file))
                        && Liveness.read(file).equals(new Liveness.Reading(found.holder(), found.renewed()))
                        && Files.deleteIfExists(file);
            }
        } catch (NoSuchFileException e) {
            return true;
        } finally {
            Files.deleteIfExists(guard);
        }
    }

    public Holder holder() {
        return holder;
    }

    @Override
    public void close() {
        synchronized (HELD) {
            if (HELD.remove(file, this)) {
                closed.countDown();
                boolean own = isOwn();
                // First, since NFS keeps a file that is deleted while it is open, under another name.
                Quietly.close(open);
                if (own && !file.toFile().delete()) {
                    LOG.warning("Could not delete " + file);
                }
            }
        }
    }

    static String fileKey(Path file) throws IOException {
        return Objects.toString(
                Files.readAttributes(file, BasicFileAttributes.class).fileKey(), "");
    }

    private static Optional<Lease> create(Path file, String job) throws IOException {
        synchronized (HELD) {
            try {
                Files.createFile(
                        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            } catch (FileAlreadyExistsException e) {
                return Optional.empty();
            }
            Lease lease = new Lease(file, job);
            HELD.put(file, lease);
            Daemon.start("atoll-lease", lease::keep);
            return Optional.of(lease);
        }
    }

    private static Path real(Path file) throws IOException {
        return file.toAbsolutePath().resolveSibling("").toRealPath().resolve(file.getFileName());
    }

    /** The lock tells the other containers of this host when the holder has died. The lease holds without it. */
    private boolean lock() {
        try {
            return open.getChannel().tryLock() != null;
        } catch (IOException e) {
            LOG.log(Level.FINE, "The file system of " + file + " has no locks", e);
            return false;
        }
    }

    private void keep() {
        try {
            do {
                // Unlike Files.setLastModifiedTime, this does not open the file.
                if (isOwn() && !file.toFile().setLastModified(System.currentTimeMillis())) {
                    LOG.fine("Could not renew " + file);
                }
            } while (!closed.await(RENEWAL_INTERVAL.toMillis(), TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            LOG.log(Level.WARNING, "No longer renewing " + file, e);
        }
    }

    private boolean isOwn() {
        try {
            return fileKey(file).equals(fileKey);
        } catch (IOException e) {
            return false;
        }
    }
}
