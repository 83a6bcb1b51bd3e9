package org.atoll.driver.internal.runtime.yarn;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.json.Databind;

/**
 * Copies a job's logs to its folder. The ResourceManager knows where each driver ran, and each
 * driver lists its evaluators. A log that cannot be had is replaced by a note, and never fails a job.
 */
final class ContainerLogs {
    private static final Logger LOG = Logger.getLogger(ContainerLogs.class.getName());

    private final LogSources sources;
    private final JobFolder folder;

    ContainerLogs(LogSources sources, JobFolder folder) {
        this.sources = sources;
        this.folder = folder;
    }

    void fetch() throws IOException {
        List<LogFiles.Location> drivers = drivers();
        // Pages that ask for no ticket take everyone on a cluster with Kerberos for a stranger, whom ACLs tell nothing.
        if (drivers.isEmpty() && !Files.exists(folder.driverLog())) {
            JobFolder.write(
                    folder.driverLog(),
                    "YARN did not say where a driver ran. If one did, try: yarn logs -applicationId " + folder.id()
                            + "\n");
        }
        for (LogFiles.Location driver : drivers) {
            boolean latest = driver.equals(drivers.get(drivers.size() - 1));
            copy(driver, LogFiles.DRIVER, latest ? folder.driverLog() : logOf(driver));
            for (String line :
                    sources.read(driver, LogFiles.EVALUATORS).orElse("").lines().toList()) {
                Optional<LogFiles.Location> evaluator = LogFiles.Location.parse(line);
                if (evaluator.isPresent()) {
                    copy(evaluator.get(), LogFiles.EVALUATOR, logOf(evaluator.get()));
                    String output = sources.read(evaluator.get(), LogFiles.EVALUATOR_OUTPUT)
                            .orElse("");
                    if (!output.isBlank()) {
                        JobFolder.write(JobFolder.jvmOutput(logOf(evaluator.get())), output);
                    }
                }
            }
            // A client that followed the job has written the last status itself.
            if (latest && !Files.exists(folder.report())) {
                Optional<String> text =
                        sources.read(driver, folder.status().getFileName().toString());
                if (text.isPresent()) {
                    JobFolder.write(folder.status(), text.get());
                }
            }
        }
    }

    /** Returns the drivers' containers, oldest first. Only the REST interface remembers them. */
    private List<LogFiles.Location> drivers() {
        List<LogFiles.Location> drivers = new ArrayList<>();
        try {
            byte[] json = sources.askResourceManager("/ws/v1/cluster/apps/" + folder.id() + "/appattempts");
            for (JsonNode attempt : Databind.MAPPER.readTree(json).findParents("containerId")) {
                LogFiles.Location.parse(attempt.path("containerId").asText() + " "
                                + attempt.path("nodeHttpAddress").asText())
                        .ifPresent(drivers::add);
            }
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Could not ask where the job's drivers ran", e);
        }
        return drivers;
    }

    private Path logOf(LogFiles.Location container) {
        return folder.logs().resolve(container.container() + ".log");
    }

    private void copy(LogFiles.Location container, String name, Path target) throws IOException {
        Optional<String> text = sources.read(container, name);
        if (text.isPresent() || !Files.exists(target)) {
            JobFolder.write(
                    target,
                    text.orElse("The NodeManager at " + container.node()
                            + " did not have this log. Try: yarn logs -containerId " + container.container() + "\n"));
        }
    }
}
