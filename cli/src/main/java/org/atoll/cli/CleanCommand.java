package org.atoll.cli;

import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.atoll.driver.command.Subcommand;
import org.atoll.driver.command.Terminal;
import org.atoll.driver.internal.client.JobIndex;
import org.atoll.tasks.BadInputException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code atoll clean}. */
@Command(
        name = "clean",
        description = {
            "Removes the events, logs and results of jobs that have ended.",
            "It never removes a running job, a model, a checkpoint or any other file of yours."
        },
        footerHeading = "%nExamples:%n",
        footer = "  atoll clean --older-than 30d")
public final class CleanCommand implements Subcommand {
    private static final Pattern AGE = Pattern.compile("(\\d{1,9})([smhd])|0");
    private static final Map<String, ChronoUnit> UNITS =
            Map.of("s", ChronoUnit.SECONDS, "m", ChronoUnit.MINUTES, "h", ChronoUnit.HOURS, "d", ChronoUnit.DAYS);

    @Option(
            names = "--older-than",
            paramLabel = "AGE",
            required = true,
            description = "The least time since a job's end, such as 90s, 30m, 12h or 7d.")
    private String age;

    @Option(names = "--dry-run", description = "Only shows what it would remove.")
    private boolean dryRun;

    @Override
    public void run(Terminal terminal) throws IOException, InterruptedException {
        Matcher parts = AGE.matcher(age);
        if (!parts.matches()) {
            throw new BadInputException(
                    "--older-than takes a whole number and a unit, such as 90s, 30m, 12h or 7d, not '" + age + "'.");
        }
        Duration least = age.equals("0")
                ? Duration.ZERO
                : Duration.of(Long.parseLong(parts.group(1)), UNITS.get(parts.group(2)));
        List<JobIndex.Listed> jobs = new JobIndex().clean(least, dryRun);
        if (!jobs.isEmpty()) {
            terminal.out(ListCommand.table(jobs));
        }
        terminal.out((dryRun ? "Would remove " : "Removed ") + jobs.size() + (jobs.size() == 1 ? " job." : " jobs."));
    }
}
