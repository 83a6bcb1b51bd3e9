package org.atoll.tasks.internal.storage;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.zip.CRC32C;
import org.atoll.core.internal.net.Daemon;
import org.atoll.tasks.internal.storage.Store.Entry;

/**
 * Knows files by all their bytes, whatever their names and wherever they are. It rests on each file's length and
 * CRC-32C, which HDFS can give without the bytes being read.
 */
public final class FileDigest {
    private static final int READERS = 8;
    private static final int BUFFER_BYTES = 1 << 16;

    private FileDigest() {}

    /** Returns a text for a user to see, which depends on the order of the files. Empty files do not count. */
    public static String of(List<Entry> files) throws IOException {
        List<Callable<String>> reads = files.stream()
                .filter(file -> file.bytes() > 0)
                .<Callable<String>>map(file -> () -> file.bytes() + ":" + Retry.get(() -> checksum(file.path())))
                .toList();
        List<String> checksums = new ArrayList<>();
        ExecutorService readers = Executors.newFixedThreadPool(READERS, Daemon.factory("atoll-digest"));
        try {
            for (Future<String> read : readers.invokeAll(reads)) {
                checksums.add(read.get());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } catch (ExecutionException e) {
            throw new IOException(e.getCause() instanceof Exception cause ? Listing.reason(cause) : e.toString(), e);
        } finally {
            readers.shutdownNow();
        }
        UUID digest = UUID.nameUUIDFromBytes(checksums.toString().getBytes(StandardCharsets.UTF_8));
        return files.stream().mapToLong(Entry::bytes).sum() + " bytes #"
                + Long.toHexString(digest.getMostSignificantBits());
    }

    private static int checksum(String file) throws IOException {
        OptionalInt stored = Store.of(file).storedCrc32c(file);
        if (stored.isPresent()) {
            return stored.getAsInt();
        }
        CRC32C checksum = new CRC32C();
        byte[] buffer = new byte[BUFFER_BYTES];
        try (InputStream in = Store.of(file).open(file, 0)) {
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new InterruptedIOException();
                }
                checksum.update(buffer, 0, length);
            }
        }
        return (int) checksum.getValue();
    }
}
