package org.atoll.tasks.internal.storage;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;

/** Any file system that Hadoop's configuration on the class path can reach. */
final class HadoopStore implements Store {
    static final HadoopStore INSTANCE = new HadoopStore();

    private final Configuration configuration = HadoopSite.configuration();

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

    @Override
    public OutputStream create(String file) throws IOException {
        return files(file).create(new Path(file));
    }

    @Override
    public void rename(String from, String to) throws IOException {
        // FileSystem.rename refuses to overwrite.
        Path target = new Path(to);
        FileContext.getFileContext(target.toUri(), configuration)
                .rename(new Path(from), target, Options.Rename.OVERWRITE);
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

    private FileSystem files(String path) throws IOException {
        try {
            return new Path(path).getFileSystem(configuration);
        } catch (IllegalArgumentException e) {
            // This is how Hadoop reports a malformed URI or an unknown host.
            throw new IOException(e.getMessage(), e);
        }
    }

    private static List<Entry> entries(FileStatus[] statuses) {
        return Arrays.stream(statuses).map(HadoopStore::entry).toList();
    }

    private static Entry entry(FileStatus status) {
        return new Entry(status.getPath().toString(), status.isDirectory() ? Kind.FOLDER : Kind.FILE, status.getLen());
    }
}
