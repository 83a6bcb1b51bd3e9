package org.atoll.driver.internal.client;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.driver.internal.folder.EventLog;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.monitoring.status.JobStatus;
import org.atoll.driver.internal.monitoring.status.StatusFiles;
import org.atoll.driver.internal.monitoring.status.Timeline;
import org.atoll.driver.internal.monitoring.web.Page;
import org.atoll.tasks.BadInputException;

/** Adds what a command warns of after its job, as it looks at the results, to the job's events, status and report. */
public record LateWarnings(Path path, String id) {
    private static final Logger LOG = Logger.getLogger(LateWarnings.class.getName());

    /** The terminal has shown the warning, so a folder that cannot take it does not fail the command. */
    @SuppressWarnings("try") // The lock is only held.
    public void add(String text) {
        try (Closeable lock = JobFolder.lock(path)) {
            JobFolder folder = JobFolder.open(path);
            // Another job may have taken the folder over.
            if (folder.id().equals(id)) {
                record(folder, text);
            }
        } catch (IOException | BadInputException e) {
            LOG.log(Level.WARNING, "Could not record a warning in " + path, e);
        }
    }

    private static void record(JobFolder folder, String text) throws IOException {
        try (EventLog log = new EventLog(folder)) {
            log.appendLate(text);
        }
        Optional<JobStatus> status = new StatusFiles(folder.path()).load();
        if (status.isPresent() && status.get().state().isFinal()) {
            Timeline timeline = new Timeline();
            EventLog.forEach(folder, timeline::add);
            Page.saveFinal(folder, status.get(), timeline);
        }
    }
}
