package org.atoll.driver.internal.runtime.yarn;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.json.MalformedJsonException;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.folder.EventLog;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.monitoring.rpc.JobService;
import org.atoll.tasks.internal.storage.AtomicFile;
import org.atoll.tasks.internal.storage.FileOutput;
import org.jspecify.annotations.Nullable;

/**
 * What a client would have kept of a job, had one followed it: its events, among which is its output, and its tasks'
 * results. The driver leaves them in the staging folder, for whoever first sees that the job has ended.
 */
final class UnattendedRecord {
    private static final Logger LOG = Logger.getLogger(UnattendedRecord.class.getName());
    private static final Duration FLUSH_INTERVAL = Duration.ofSeconds(1);

    private final StagingFolder staging;
    private final FileSystem files;
    private final Path events;
    private final Path results;

    UnattendedRecord(StagingFolder staging) {
        this.staging = staging;
        files = staging.files();
        events = new Path(staging.results(), "events");
        results = new Path(staging.results(), JobFolder.RESULTS);
    }

    /** Copies one driver's events until the job ends, and flushes them as it goes, so that they outlast that driver. */
    void writeEvents(int attempt, JobService service) {
        Path file = new Path(events, Integer.toString(attempt));
        try {
            copyEvents(service, file, files.create(file));
        } catch (IOException | InterruptedException e) {
            LOG.log(Level.WARNING, "Could not keep the job's events in " + events, e);
        }
    }

    private static void copyEvents(JobService service, Path file, FSDataOutputStream stream)
            throws IOException, InterruptedException {
        try (OutputStream out = new FileOutput(file.toString(), stream)) {
            long[] flushedNanos = {System.nanoTime()};
            service.copyEvents(FLUSH_INTERVAL, lines -> {
                for (String line : lines.lines().toList()) {
                    if (EventLog.hasRoom(stream.getPos(), Json.read(line, LoggedEvent.class))) {
                        out.write((line + "\n").getBytes(StandardCharsets.UTF_8));
                    }
                }
                if (System.nanoTime() - flushedNanos[0] >= FLUSH_INTERVAL.toNanos()) {
                    stream.hflush();
                    flushedNanos[0] = System.nanoTime();
                }
            });
        }
    }

    void writeResults(Outcome outcome, JobService service) throws IOException {
        for (Map.Entry<String, Outcome.@Nullable Result> entry :
                outcome.results().entrySet()) {
            Outcome.Result result = entry.getValue();
            if (result != null) {
                try (OutputStream out = staging.write(new Path(results, entry.getKey()))) {
                    service.copyResult(result, out);
                }
            }
        }
    }

    /** Hands on the events of each driver in turn. A driver that died may have left half a line. */
    void readEvents(Consumer<LoggedEvent> listener) throws IOException {
        List<Path> byAttempt = children(events).stream()
                .sorted(Comparator.comparingInt(file -> Integer.parseInt(file.getName())))
                .toList();
        for (Path file : byAttempt) {
            try (BufferedReader lines =
                    new BufferedReader(new InputStreamReader(files.open(file), StandardCharsets.UTF_8))) {
                for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                    listener.accept(Json.parse(line, LoggedEvent.class));
                }
            } catch (MalformedJsonException e) {
                LOG.log(Level.FINE, file + " ends inside an event", e);
            }
        }
    }

    /** Brings the results to the job's folder. */
    void fetchResults(JobFolder folder) throws IOException {
        for (Path file : children(results)) {
            var target = Files.createDirectories(folder.path().resolve(JobFolder.RESULTS))
                    .resolve(file.getName());
            AtomicFile.replaceUnsynced(target, out -> {
                try (InputStream in = files.open(file)) {
                    in.transferTo(out);
                }
            });
        }
    }

    private List<Path> children(Path folder) throws IOException {
        return files.exists(folder)
                ? Stream.of(files.listStatus(folder)).map(FileStatus::getPath).toList()
                : List.of();
    }
}
