package org.atoll.tasks.internal.storage;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.ClusterStorageCapacityExceededException;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileChecksum;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobExpander;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.util.VersionInfo;
import org.jspecify.annotations.Nullable;

/** Any file system that Hadoop's configuration on the class path can reach. */
final class HadoopStore implements Store {
    static final HadoopStore INSTANCE = new HadoopStore();

    private static final Logger LOG = Logger.getLogger(HadoopStore.class.getName());
    /** The file systems that can rename over a file in one step. */
    private static final Set<String> ATOMIC_SCHEMES = Set.of("hdfs", "webhdfs", "swebhdfs");

    private @Nullable Configuration configuration;

    private HadoopStore() {}

    @Override
    public Optional<Entry> find(String path) throws IOException {
        try {
            return Optional.of(entry(files(path).getFileStatus(new Path(path))));
        } catch (FileNotFoundException e) {
            return Optional.empty();
        }
    }

    @Override
    public List<Entry> children(String folder, Predicate<String> names) throws IOException {
        return entries(files(folder).listStatus(new Path(folder), child -> names.test(child.getName())));
    }

    @Override
    public List<Entry> glob(String pattern, Predicate<String> names) throws IOException {
        FileStatus[] matches = files(pattern).globStatus(new Path(pattern), match -> names.test(match.getName()));
        return matches == null ? List.of() : entries(matches);
    }

    @Override
    public List<String> alternatives(String pattern) throws IOException {
        return GlobExpander.expand(pattern);
    }

    @Override
    public boolean matches(String part, String name) throws IOException {
        return new GlobFilter(part).accept(new Path(null, null, "/" + name));
    }

    @Override
    public List<String> hosts(String file, long offset) throws IOException {
        BlockLocation[] blocks = files(file).getFileBlockLocations(new Path(file), offset, 1);
        return blocks.length == 0 ? List.of() : List.of(blocks[0].getHosts());
    }

    @Override
    public InputStream open(String file, long offset) throws IOException {
        FSDataInputStream in = files(file).open(new Path(file));
        try {
            in.seek(offset);
            return in;
        } catch (IOException e) {
            in.close();
            throw e;
        }
    }

    /** HDFS composes it of the checksums beside its blocks. Those of an encrypted file are of its ciphertext. */
    @Override
    public OptionalInt storedCrc32c(String file) throws IOException {
        Path path = new Path(file);
        if (!"hdfs".equals(path.toUri().getScheme())
                || files(file).getFileStatus(path).isEncrypted()) {
            return OptionalInt.empty();
        }
        Configuration composing = new Configuration(configuration());
        composing.setEnum("dfs.checksum.combine.mode", Options.ChecksumCombineMode.COMPOSITE_CRC);
        // Hadoop's cached instance has the settings of whoever first asked for it.
        try (FileSystem files = FileSystem.newInstance(path.toUri(), composing)) {
            FileChecksum checksum = files.getFileChecksum(path);
            return checksum != null && checksum.getAlgorithmName().equals("COMPOSITE-CRC32C")
                    ? OptionalInt.of(ByteBuffer.wrap(checksum.getBytes()).getInt())
                    : OptionalInt.empty();
        } catch (IOException e) {
            LOG.log(Level.INFO, "HDFS gave no checksum of " + file + ", so it is read", e);
            return OptionalInt.empty();
        }
    }

    @Override
    public OutputStream create(String file) throws IOException {
        return files(file).create(new Path(file));
    }

    @Override
    public boolean createNew(String file, byte[] content) throws IOException {
        boolean created = false;
        try (OutputStream out = files(file).create(new Path(file), /* overwrite= */ false)) {
            created = true;
            out.write(content);
            return true;
        } catch (ClusterStorageCapacityExceededException e) {
            // A full quota leaves room for the name alone, and the empty file would look like someone else's.
            if (created) {
                deleteSpare(files(file), new Path(file));
            }
            throw e;
        } catch (IOException e) {
            // HDFS has one exception for a file that exists, and another for one that is being written.
            if (find(file).isEmpty()) {
                throw e;
            }
            return false;
        }
    }

    @Override
    public void rename(String from, String to) throws IOException {
        Path target = new Path(to);
        if (ATOMIC_SCHEMES.contains(target.toUri().getScheme())) {
            // FileSystem.rename refuses to overwrite.
            FileContext.getFileContext(target.toUri(), configuration())
                    .rename(new Path(from), target, Options.Rename.OVERWRITE);
        } else if (files(to).hasPathCapability(target, CommonPathCapabilities.ABORTABLE_STREAM)
                && files(to).exists(target)) {
            uploadOver(files(to), new Path(from), target);
        } else {
            renameInSteps(files(to), new Path(from), target);
        }
    }

    /** An object store's rename is a copy and a deletion, but its upload takes effect whole, or not at all. */
    private static void uploadOver(FileSystem files, Path from, Path to) throws IOException {
        try (InputStream in = files.open(from)) {
            FSDataOutputStream out = files.create(to, true);
            try {
                in.transferTo(out);
            } catch (IOException | RuntimeException e) {
                // To close it would publish the part that was copied.
                out.abort();
                throw e;
            }
            out.close();
        }
        deleteSpare(files, from);
    }

    private static void deleteSpare(FileSystem files, Path spare) {
        try {
            files.delete(spare, false);
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Could not delete " + spare, e);
        }
    }

    /** Hadoop's own way deletes the old file first. This keeps it under another name until the new one is in place. */
    private static void renameInSteps(FileSystem files, Path from, Path to) throws IOException {
        // An earlier try may have succeeded and lost its reply; then the file in place is the new one, and must stay.
        files.getFileStatus(from);
        Path old = from.suffix(".old");
        try {
            if (files.exists(to)) {
                move(files, to, old);
            }
            move(files, from, to);
        } catch (IOException e) {
            if (!putBack(files, old, to)) {
                throw new IOException(Listing.reason(e) + ". The old contents are in " + old, e);
            }
            throw e;
        }
        deleteSpare(files, old);
    }

    /** Returns false if the old file may still have its other name. */
    private static boolean putBack(FileSystem files, Path old, Path place) {
        try {
            return !files.exists(old) || (!files.exists(place) && files.rename(old, place));
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Could not rename " + old + " back to " + place, e);
            return false;
        }
    }

    private static void move(FileSystem files, Path from, Path to) throws IOException {
        if (!files.rename(from, to)) {
            throw new IOException("the file system refused to rename " + from.getName() + " to " + to.getName());
        }
    }

    @Override
    public void delete(String file) throws IOException {
        files(file).delete(new Path(file), false);
    }

    @Override
    public void createFolders(String folder) throws IOException {
        files(folder).mkdirs(new Path(folder));
    }

    @Override
    public String resolve(String file) throws IOException {
        return files(file).makeQualified(new Path(file)).toString();
    }

    @Override
    public Path hadoopPath(String path) {
        return new Path(path);
    }

    /** Loaded at the first use, where bad settings can be reported as an error about a file. */
    private synchronized Configuration configuration() throws IOException {
        if (configuration == null) {
            configuration = HadoopSite.configuration();
        }
        return configuration;
    }

    private FileSystem files(String path) throws IOException {
        try {
            return new Path(path).getFileSystem(configuration());
        } catch (IllegalArgumentException e) {
            // This is how Hadoop reports a malformed URI or an unknown host.
            throw new IOException(e.getMessage(), e);
        } catch (UnsupportedFileSystemException | NoClassDefFoundError e) {
            throw noConnector(path, e);
        } catch (RuntimeException e) {
            if (e.getCause() instanceof ClassNotFoundException missing) {
                throw noConnector(path, missing);
            }
            throw e;
        }
    }

    private static IOException noConnector(String path, Throwable cause) {
        String scheme = path.substring(0, path.indexOf(':'));
        return new IOException(
                "the connector for " + scheme + ": is missing or incomplete (" + cause.getMessage() + "). List its jars"
                        + (scheme.equals("s3a")
                                ? ", which are hadoop-aws " + VersionInfo.getVersion() + " and the AWS SDK,"
                                : "")
                        + " in " + HadoopSite.CLASS_PATH + ", without those of Hadoop itself",
                cause);
    }

    private static List<Entry> entries(FileStatus[] statuses) {
        return Arrays.stream(statuses).map(HadoopStore::entry).toList();
    }

    private static Entry entry(FileStatus status) {
        return new Entry(status.getPath().toString(), status.isDirectory() ? Kind.FOLDER : Kind.FILE, status.getLen());
    }
}
