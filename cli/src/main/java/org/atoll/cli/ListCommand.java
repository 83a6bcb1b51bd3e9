package org.atoll.cli;

import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.atoll.driver.command.Subcommand;
import org.atoll.driver.command.Terminal;
import org.atoll.driver.internal.client.JobIndex;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.spec.Invocation;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code atoll list}. */
@Command(
        name = "list",
        description = "Shows your jobs, the newest first.",
        footerHeading = "%nExamples:%n",
        footer = "  atoll list --json | jq -r '.jobs[] | select(.state == \"running\") | .id'")
public final class ListCommand implements Subcommand {
    private static final int MAX_COMMAND_CHARS = 100;

    @Option(names = "--json", description = "Prints one JSON object.")
    private boolean json;

    @Override
    public void run(Terminal terminal) throws IOException, InterruptedException {
        List<JobIndex.Listed> jobs = new JobIndex().list();
        if (json) {
            terminal.json(Map.of("jobs", jobs.stream().map(ListCommand::fields).toList()));
        } else {
            terminal.out(jobs.isEmpty() ? "There are no jobs in " + JobFolder.index() + "." : table(jobs));
        }
    }

    static String table(List<JobIndex.Listed> jobs) {
        DateTimeFormatter clock =
                DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm", Locale.ROOT).withZone(ZoneId.systemDefault());
        TextTable table = new TextTable("JOB", "NAME", "STATE", "STARTED", "TIME", "COMMAND");
        for (JobIndex.Listed job : jobs) {
            String command = Invocation.forShell(job.commandLine());
            table.add(
                    job.id(),
                    job.name(),
                    job.state(),
                    clock.format(Instant.ofEpochMilli(job.startTime())),
                    StatusText.duration(
                            Objects.requireNonNullElse(job.endTime(), System.currentTimeMillis()) - job.startTime()),
                    command.length() > MAX_COMMAND_CHARS ? command.substring(0, MAX_COMMAND_CHARS) + "..." : command);
        }
        return table.toString();
    }

    private static Map<String, @Nullable Object> fields(JobIndex.Listed job) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("id", job.id());
        fields.put("name", job.name());
        fields.put("state", job.state());
        fields.put("folder", job.folder().toString());
        fields.put("runtime", job.runtime());
        fields.put("start_time", job.startTime());
        fields.put("end_time", job.endTime());
        fields.put("command_line", job.commandLine());
        return fields;
    }
}
