package org.atoll.cli;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.atoll.core.internal.join.JoinSettings;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.net.Address;
import org.atoll.driver.JobEvent;
import org.atoll.driver.command.CommandFailure;
import org.atoll.driver.command.Subcommand;
import org.atoll.driver.command.Terminal;
import org.atoll.driver.command.internal.EventPrinter;
import org.atoll.driver.internal.client.JobLauncher;
import org.atoll.driver.internal.client.JobListeners;
import org.atoll.driver.internal.client.RunResult;
import org.atoll.driver.internal.client.RuntimeKind;
import org.atoll.driver.internal.runtime.NewFolder;
import org.atoll.driver.internal.runtime.joined.CoordinatedJob;
import org.atoll.driver.internal.spec.Invocation;
import org.atoll.operators.GroupException;
import org.atoll.tasks.BadInputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code atoll coordinate}. */
@Command(
        name = "coordinate",
        description = {
            "Coordinates one job of processes that call Atoll.join(), so that any may die.",
            "Start it before them. It reads the same variables as they do, and ends with their job."
        },
        footerHeading = "%nExamples:%n",
        footer = "  atoll coordinate login1:29400 --secret-file ~/.job-secret")
public final class CoordinateCommand implements Subcommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "HOST:PORT",
            description =
                    "Where to listen (default: ATOLL_COORDINATOR). Port 0 picks a free one, and prints HOST:PORT.")
    private @Nullable String address;

    @Option(
            names = "--secret-file",
            paramLabel = "FILE",
            description = "The members' secret (default: ATOLL_SECRET_FILE).")
    private @Nullable String secretFile;

    @Option(names = "--job-dir", paramLabel = "DIR", description = "The folder for events (default: ~/.atoll/jobs/ID).")
    private @Nullable Path jobDir;

    @Option(names = "--name", paramLabel = "NAME", description = "The job's name (default: the command's).")
    private String name = "coordinate";

    @Override
    public void run(Terminal terminal) {
        Map<String, String> variables = new HashMap<>(System.getenv());
        Optional.ofNullable(address).ifPresent(given -> variables.put(JoinSettings.COORDINATOR, given));
        Optional.ofNullable(secretFile).ifPresent(given -> variables.put(JoinSettings.SECRET_FILE, given));
        JoinSettings settings = new JoinSettings(variables, null);
        CompletableFuture<Address> listening = new CompletableFuture<>();
        EventPrinter printer = new EventPrinter(terminal::out, terminal::err);
        JobListeners listeners = new JobListeners(
                (id, folder) -> {
                    terminal.err("Job " + id + ", with its events in " + folder + ", awaits its members at "
                            + listening.join());
                    if (settings.coordinator().port() == 0) {
                        terminal.out(listening.join().toString());
                    }
                },
                page -> terminal.err(EventPrinter.pageLine(page)),
                event -> printer.accept(Json.read(Json.write(event), JobEvent.class)));
        RunResult result = JobLauncher.run(
                new NewFolder(jobDir, name, Invocation.ofCommand(List.of("coordinate")), RuntimeKind::stillRuns),
                listeners,
                folder -> {
                    try {
                        CoordinatedJob job = CoordinatedJob.start(settings, folder);
                        listening.complete(job.address());
                        return job;
                    } catch (GroupException e) {
                        throw new BadInputException(e.getMessage() + ".", e);
                    }
                });
        if (result.exitStatus() != 0) {
            throw new CommandFailure(result.exitStatus(), result.message());
        }
    }
}
