package org.atoll.core.internal.checkpoint;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;

/** A folder that this machine has mounted. */
public record LocalFolder(Path path) implements Folder {
    @Override
    public List<String> list() throws IOException {
        try (Stream<Path> files = Files.list(Files.createDirectories(path))) {
            return files.map(file -> String.valueOf(file.getFileName())).toList();
        }
    }

    @Override
    public long length(String name) throws IOException {
        return Files.size(path.resolve(name));
    }

    @Override
    public InputStream open(String name) throws IOException {
        return Files.newInputStream(path.resolve(name));
    }

    @Override
    public OutputStream create(String name) throws IOException {
        return Files.newOutputStream(path.resolve(name));
    }

    @Override
    public void rename(String from, String to) throws IOException {
        Files.move(path.resolve(from), path.resolve(to), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void delete(String name) throws IOException {
        Files.deleteIfExists(path.resolve(name));
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
