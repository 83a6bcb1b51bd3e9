package org.atoll.driver.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.core.internal.json.Json;
import org.atoll.driver.Job;
import org.atoll.driver.JobEvent;
import org.atoll.driver.JobResult;
import org.atoll.driver.command.internal.EventPrinter;
import org.atoll.driver.internal.client.LateEvents;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.tasks.BadInputException;
import org.jspecify.annotations.Nullable;

/** Runs a command's job on its terminal, and records there what the command makes of it. See {@link JobOptions}. */
final class CommandJob {
    private final Set<String> printedWarnings = new LinkedHashSet<>();
    private @Nullable Path folder;
    private @Nullable String id;
    private boolean succeeded;

    Optional<Path> folder() {
        return Optional.ofNullable(folder);
    }

    /** Prints the notes once the job has been submitted, so that a refusal stands alone. */
    Optional<Map<String, byte @Nullable []>> run(
            Job job, Terminal terminal, boolean json, List<String> notes, Consumer<JobEvent> events) {
        EventPrinter printer = new EventPrinter(json ? terminal::err : terminal::out, terminal::err);
        job.onPage(page -> terminal.err(EventPrinter.pageLine(page))).onSubmitted((submitted, path) -> {
            id = submitted;
            folder = path;
            terminal.err("Job " + id + ", with its events and logs in " + path);
            notes.forEach(terminal::err);
        });
        JobResult result = runWithWarnings(job, terminal, printer, events);
        terminal.progress("");
        if (result.exitStatus() != 0) {
            throw new CommandFailure(result.exitStatus(), result.message());
        }
        if (result.state().isPresent()) {
            succeeded = true;
            return Optional.of(Collections.unmodifiableMap(result.results()));
        }
        String detachedId = result.id().orElseThrow();
        if (json) {
            Map<String, String> detached = new LinkedHashMap<>();
            detached.put("job", detachedId);
            detached.put("folder", result.folder().orElseThrow().toString());
            terminal.json(detached);
        } else {
            terminal.out(detachedId);
        }
        return Optional.empty();
    }

    /** Gives the job what the command warns of, before and after it. The terminal has printed that already. */
    private JobResult runWithWarnings(Job job, Terminal terminal, EventPrinter printer, Consumer<JobEvent> events) {
        printedWarnings.addAll(terminal.takeWarnings());
        printedWarnings.forEach(job::warning);
        JobResult result = job.run(event -> {
            if (!(event instanceof JobEvent.Warning warning && printedWarnings.contains(warning.message()))) {
                printer.accept(event);
            }
            events.accept(event);
        });
        if (folder != null && id != null) {
            terminal.recordWarnings(new LateEvents(folder, id)::warn);
        }
        return result;
    }

    void recordFigures(Map<String, ?> figures) {
        try {
            // Another job may have taken the folder over.
            JobFolder current = folder == null ? null : JobFolder.open(folder);
            if (current != null && current.id().equals(id)) {
                current.recordFigures(figures);
            }
        } catch (IOException | BadInputException e) {
            Logger.getLogger(CommandJob.class.getName()).log(Level.WARNING, "Could not record the figures", e);
        }
    }

    void recordReport(List<ReportSection> sections) {
        if (folder != null && id != null) {
            new LateEvents(folder, id)
                    .report(sections.stream().map(CommandJob::fields).toList());
        }
    }

    private static Map<String, @Nullable Object> fields(ReportSection section) {
        Map<String, @Nullable Object> fields = Json.fields(section);
        fields.put("kind", section.getClass().getSimpleName());
        return fields;
    }

    void recordFailure(CommandFailure failure) {
        if (succeeded && folder != null && id != null) {
            new LateEvents(folder, id)
                    .fail(String.valueOf(failure.getMessage()), failure.exitStatus() == CommandFailure.BAD_INPUT);
        }
    }
}
