package org.atoll.driver.internal.client;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.atoll.core.internal.json.JsonChannel;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.monitoring.rpc.ClientRequest;
import org.atoll.driver.internal.monitoring.rpc.Reply;
import org.atoll.tasks.internal.storage.AtomicFile;
import org.atoll.tasks.internal.storage.WriteException;

/** The tasks' results in a job's folder, one file for each task. A file has its task's name only once it is whole. */
final class ResultFiles {

    private final Path folder;

    ResultFiles(Path jobFolder) {
        folder = jobFolder.resolve(JobFolder.RESULTS);
    }

    Path file(String task) {
        return folder.resolve(task);
    }

    /**
     * Saves the parts of one result as they arrive.
     *
     * @throws IOException if the connection fails, after which the result can be received again
     * @throws UncheckedIOException if the file cannot be written
     */
    void receive(String task, int bytes, JsonChannel<Reply, ClientRequest> driver) throws IOException {
        try {
            WriteException.naming(folder.toString(), () -> Files.createDirectories(folder));
            AtomicFile.replaceUnsynced(file(task), out -> copyParts(task, bytes, driver, out));
        } catch (WriteException e) {
            throw new UncheckedIOException(
                    "Could not write the result of " + task + " to " + file(task) + " (" + e.error()
                            + "). Free space there, or choose another --job-dir.",
                    e.error());
        }
    }

    private static void copyParts(String task, int bytes, JsonChannel<Reply, ClientRequest> driver, OutputStream out)
            throws IOException {
        for (int left = bytes; left > 0; ) {
            if (!(driver.receive() instanceof Reply.ResultPart part)
                    || part.bytes().remaining() > left) {
                throw new ProtocolException("The result of " + task + " does not have its " + bytes + " bytes");
            }
            ByteBuffer buffer = part.bytes();
            byte[] next = new byte[buffer.remaining()];
            buffer.get(next);
            out.write(next);
            left -= next.length;
        }
    }
}
