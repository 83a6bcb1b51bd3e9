package org.atoll.spark;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.util.SerializableConfiguration;
import org.atoll.core.internal.checkpoint.Folder;

/** A folder on any file system that Spark's driver can reach, with the driver's settings and credentials. */
record HadoopFolder(String path, SerializableConfiguration configuration) implements Folder, Serializable {
    /** Makes the path absolute, since an executor has a working folder of its own. */
    static HadoopFolder of(String path, Configuration configuration) throws IOException {
        Path given = new Path(path);
        return new HadoopFolder(
                given.getFileSystem(configuration).makeQualified(given).toString(),
                new SerializableConfiguration(configuration));
    }

    @Override
    public List<String> list() throws IOException {
        files().mkdirs(new Path(path));
        return Stream.of(files().listStatus(new Path(path)))
                .map(file -> file.getPath().getName())
                .toList();
    }

    @Override
    public long length(String name) throws IOException {
        return files().getFileStatus(new Path(path, name)).getLen();
    }

    @Override
    public InputStream open(String name) throws IOException {
        return files().open(new Path(path, name));
    }

    @Override
    public OutputStream create(String name) throws IOException {
        return files().create(new Path(path, name));
    }

    @Override
    public void rename(String from, String to) throws IOException {
        if (!files().rename(new Path(path, from), new Path(path, to))) {
            throw new IOException("Cannot rename " + from + " to " + to);
        }
    }

    @Override
    public void delete(String name) throws IOException {
        files().delete(new Path(path, name), false);
    }

    @Override
    public String toString() {
        return path;
    }

    private FileSystem files() throws IOException {
        return new Path(path).getFileSystem(configuration.value());
    }
}
