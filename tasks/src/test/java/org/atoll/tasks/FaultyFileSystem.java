package org.atoll.tasks;

import java.io.EOFException;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.net.URI;
import java.util.EnumMap;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.util.Progressable;

/** A Hadoop file system over local files, whose operations fail on demand. Its rename never overwrites. */
public final class FaultyFileSystem extends RawLocalFileSystem {
    static final int ALWAYS = Integer.MAX_VALUE;
    static final String ERROR = "No space left on device";

    /** What can fail. {@code END_EARLY} is a read that reports the end of the file too soon. */
    public enum Operation {
        LIST,
        OPEN,
        READ,
        END_EARLY,
        CREATE,
        WRITE,
        RENAME,
        DELETE
    }

    private static final class Fault {
        int successes;
        int failures;
    }

    private final Map<Operation, Fault> faults = new EnumMap<>(Operation.class);
    private URI uri;
    private int failures;

    /** Returns a new one. Hadoop caches it by its address, which is how the code under test finds it. */
    public static FaultyFileSystem create() {
        Configuration configuration = new Configuration(false);
        configuration.setClass("fs.faulty.impl", FaultyFileSystem.class, FileSystem.class);
        try {
            return (FaultyFileSystem) FileSystem.get(URI.create("faulty://" + UUID.randomUUID()), configuration);
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    /** Returns the path of a local file on this file system. */
    public String path(java.nio.file.Path local) {
        return uri + local.toString();
    }

    /** Lets an operation succeed some times, then fail some times, and then succeed again. */
    public void fail(Operation operation, int successes, int times) {
        Fault fault = new Fault();
        fault.successes = successes;
        fault.failures = times;
        faults.put(operation, fault);
    }

    /** Ends all faults. */
    public void repair() {
        faults.clear();
    }

    int failures() {
        return failures;
    }

    @Override
    public void initialize(URI address, Configuration configuration) throws IOException {
        super.initialize(address, configuration);
        uri = address;
    }

    @Override
    public URI getUri() {
        // The superclass's constructor asks before there is one.
        return uri == null ? super.getUri() : uri;
    }

    @Override
    public FileStatus[] listStatus(Path folder) throws IOException {
        check(Operation.LIST);
        return super.listStatus(folder);
    }

    @Override
    public FSDataInputStream open(Path file, int bufferBytes) throws IOException {
        check(Operation.OPEN);
        return new FSDataInputStream(new Input(super.open(file, bufferBytes)));
    }

    @Override
    public FSDataOutputStream create(
            Path file, boolean overwrite, int bufferBytes, short replicas, long blockBytes, Progressable progress)
            throws IOException {
        check(Operation.CREATE);
        return new FSDataOutputStream(
                new FilterOutputStream(createOutputStream(file, false)) {
                    @Override
                    public void write(byte[] bytes, int offset, int length) throws IOException {
                        check(Operation.WRITE);
                        out.write(bytes, offset, length);
                    }
                },
                null);
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
        check(Operation.RENAME);
        return !exists(to) && pathToFile(from).renameTo(pathToFile(to));
    }

    @Override
    public boolean delete(Path file, boolean recursive) throws IOException {
        check(Operation.DELETE);
        return super.delete(file, recursive);
    }

    private void check(Operation operation) throws IOException {
        if (fails(operation)) {
            throw new IOException(ERROR);
        }
    }

    private boolean fails(Operation operation) {
        Fault fault = faults.get(operation);
        if (fault == null || fault.successes-- > 0 || fault.failures-- <= 0) {
            return false;
        }
        failures++;
        return true;
    }

    private final class Input extends FSInputStream {
        private final FSDataInputStream in;

        Input(FSDataInputStream in) {
            this.in = in;
        }

        @Override
        public int read() throws IOException {
            return in.read();
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            if (fails(Operation.READ)) {
                throw new EOFException("The connection was closed");
            }
            return fails(Operation.END_EARLY) ? -1 : in.read(bytes, offset, length);
        }

        @Override
        public void seek(long position) throws IOException {
            in.seek(position);
        }

        @Override
        public long getPos() throws IOException {
            return in.getPos();
        }

        @Override
        public boolean seekToNewSource(long position) {
            return false;
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
