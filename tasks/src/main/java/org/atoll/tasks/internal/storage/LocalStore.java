package org.atoll.tasks.internal.storage;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/** This machine's files. Unlike Hadoop's local file system, it neither writes nor trusts {@code .crc} files. */
final class LocalStore implements Store {
    static final LocalStore INSTANCE = new LocalStore(/* syncs= */ true);

    /**
     * For a job's folder. Its new files are their owner's alone. It does not wait for the disk, so a crash of the
     * machine may lose what was written.
     */
    static final LocalStore UNSYNCED = new LocalStore(/* syncs= */ false);

    private final boolean syncs;

    private LocalStore(boolean syncs) {
        this.syncs = syncs;
    }

    @Override
    public Optional<Entry> find(String path) throws IOException {
        Path file = local(path);
        return Files.exists(file) ? Optional.of(entry(file)) : Optional.empty();
    }

    @Override
    public List<Entry> children(String folder, Predicate<String> names) throws IOException {
        List<Entry> children = new ArrayList<>();
        try (DirectoryStream<Path> listing = Files.newDirectoryStream(local(folder))) {
            for (Path child : listing) {
                if (names.test(child.getFileName().toString())) {
                    listed(child).ifPresent(children::add);
                }
            }
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        return children;
    }

    /** Returns empty for a file that was deleted since it was listed. A link to nothing is still an error. */
    private static Optional<Entry> listed(Path child) throws IOException {
        try {
            return Optional.of(entry(child));
        } catch (NoSuchFileException e) {
            if (Files.isSymbolicLink(child)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Hadoop's own globbing fails in any folder that holds a name with a colon. */
    @Override
    public List<Entry> glob(String pattern, Predicate<String> names) throws IOException {
        Path path = local(pattern);
        List<Entry> matches = List.of(entry(Objects.requireNonNull(path.getRoot())));
        for (Path part : path) {
            List<Entry> deeper = new ArrayList<>();
            for (Entry match : matches) {
                Path exact = Path.of(match.path()).resolve(part);
                if (Files.exists(exact)) {
                    deeper.add(entry(exact));
                } else if (match.kind() == Kind.FOLDER) {
                    PathMatcher matcher = matcher(part.toString());
                    deeper.addAll(children(match.path(), names.and(name -> matcher.matches(Path.of(name)))));
                }
            }
            matches = deeper;
        }
        return matches;
    }

    @Override
    public boolean matches(String part, String name) {
        return matcher(part).matches(Path.of(name));
    }

    private static PathMatcher matcher(String part) {
        return FileSystems.getDefault().getPathMatcher("glob:" + part);
    }

    @Override
    public List<String> hosts(String file, long offset) {
        return List.of();
    }

    @Override
    public InputStream open(String file, long offset) throws IOException {
        if (offset == 0) {
            return Files.newInputStream(local(file));
        }
        return Channels.newInputStream(FileChannel.open(local(file)).position(offset));
    }

    @Override
    public OutputStream create(String file) throws IOException {
        Path path = local(file);
        if (!syncs && !Files.exists(path)) {
            Files.createFile(path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        }
        return new FileOutputStream(path.toFile()) {
            @Override
            public void close() throws IOException {
                try {
                    if (syncs && getFD().valid() && Files.isRegularFile(path)) {
                        getFD().sync();
                    }
                } finally {
                    super.close();
                }
            }
        };
    }

    @Override
    public boolean createNew(String file, byte[] content) throws IOException {
        try {
            Files.write(local(file), content, StandardOpenOption.CREATE_NEW);
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        }
    }

    @Override
    public void rename(String from, String to) throws IOException {
        Files.move(local(from), local(to), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void delete(String file) throws IOException {
        Files.deleteIfExists(local(file));
    }

    @Override
    public void createFolders(String folder) throws IOException {
        Files.createDirectories(local(folder));
    }

    @Override
    public String resolve(String file) throws IOException {
        Path path = local(file);
        return (Files.isRegularFile(path) ? path.toRealPath() : path).toString();
    }

    @Override
    public org.apache.hadoop.fs.Path hadoopPath(String path) {
        return new org.apache.hadoop.fs.Path(
                "file", null, Path.of(withoutScheme(path)).toAbsolutePath().toString());
    }

    private static Entry entry(Path path) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        Kind kind = attributes.isRegularFile() ? Kind.FILE : attributes.isDirectory() ? Kind.FOLDER : Kind.STREAM;
        return new Entry(path.toString(), kind, attributes.size());
    }

    private static Path local(String path) throws IOException {
        try {
            return Path.of(withoutScheme(path)).toAbsolutePath();
        } catch (InvalidPathException e) {
            throw new IOException("this locale cannot spell the name; set LC_ALL to a UTF-8 locale such as C.UTF-8", e);
        }
    }

    private static String withoutScheme(String path) {
        return path.startsWith("file:/") ? path.substring("file:".length()) : path;
    }
}
