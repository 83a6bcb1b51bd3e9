package org.atoll.it.harness;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.atoll.core.internal.json.Json;
import org.atoll.driver.JobEvent;

/** A job's {@code events.jsonl}. Tests poll it, and a long job has many events, so each line is parsed only once. */
final class EventFile {
    private final Path path;
    private final List<JobEvent> events = new ArrayList<>();
    private Object identity;
    private long parsedBytes;

    EventFile(Path path) {
        this.path = path;
    }

    synchronized <E extends JobEvent> List<E> ofKind(Class<E> kind) {
        try {
            catchUp();
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return events.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    private void catchUp() throws IOException {
        Object current = Files.getAttribute(path, "fileKey");
        if (!current.equals(identity)) {
            // Another job has taken the folder over.
            identity = current;
            events.clear();
            parsedBytes = 0;
        }
        try (InputStream in = Files.newInputStream(path)) {
            in.skipNBytes(parsedBytes);
            String text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
            String whole = text.substring(0, text.lastIndexOf('\n') + 1);
            whole.lines().forEach(line -> events.add(Json.read(line, JobEvent.class)));
            parsedBytes += whole.getBytes(StandardCharsets.UTF_8).length;
        }
    }
}
