package org.atoll.driver.internal.client;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.folder.EventLog;
import org.atoll.driver.internal.folder.FolderLock;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.monitoring.status.JobStatus;
import org.atoll.driver.internal.monitoring.status.StatusFiles;
import org.atoll.driver.internal.monitoring.status.Timeline;
import org.atoll.driver.internal.monitoring.web.Page;
import org.atoll.tasks.BadInputException;

/**
 * Adds what a command finds after its job, as it looks at the results, to the job's events, status and report. The
 * terminal has shown it, so a folder that cannot take it does not fail the command.
 */
public record LateEvents(Path path, String id) {
    private static final Logger LOG = Logger.getLogger(LateEvents.class.getName());

    private interface LogChange {
        void apply(EventLog log) throws IOException;
    }

    private interface FolderChange {
        void apply(JobFolder folder) throws IOException;
    }

    /** Adds sections to the report, each as the fields that the page's script draws. */
    public void report(List<? extends Map<String, ?>> sections) {
        update(folder -> folder.recordSections(sections), status -> status);
    }

    public void warn(String text) {
        record(log -> log.appendLate(text), status -> status);
    }

    /** Makes a failure the job's end. */
    public void fail(String message, boolean badInput) {
        Outcome outcome = Outcome.of(badInput ? Outcome.Kind.BAD_INPUT : Outcome.Kind.FAILED, message);
        record(log -> log.replaceEnd(LoggedEvent.State.FAILED), status -> status.ended(outcome));
    }

    private void record(LogChange events, UnaryOperator<JobStatus> change) {
        update(
                folder -> {
                    try (EventLog log = new EventLog(folder)) {
                        events.apply(log);
                    }
                },
                change);
    }

    @SuppressWarnings("try") // The lock is only held.
    private void update(FolderChange files, UnaryOperator<JobStatus> change) {
        try (Closeable lock = FolderLock.take(path)) {
            JobFolder folder = JobFolder.open(path);
            // Another job may have taken the folder over.
            if (!folder.id().equals(id)) {
                return;
            }
            files.apply(folder);
            Optional<JobStatus> status = new StatusFiles(folder.path()).load();
            if (status.isPresent() && status.get().state().isFinal()) {
                Timeline timeline = new Timeline();
                EventLog.forEach(folder, timeline::add);
                Page.saveFinal(folder, change.apply(status.get()), timeline);
            }
        } catch (IOException | BadInputException e) {
            LOG.log(Level.WARNING, "Could not record what followed the job in " + path, e);
        }
    }
}
