package org.atoll.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.atoll.core.internal.json.Json;
import org.atoll.driver.Job;
import org.atoll.driver.command.JobOptions;
import org.atoll.driver.command.Subcommand;
import org.atoll.driver.command.Terminal;
import org.atoll.driver.internal.reef.JvmCommand;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.internal.agent.StopGrace;
import org.atoll.tasks.internal.exec.ExecTask;
import org.atoll.tasks.internal.exec.Program;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code atoll exec}. */
@Command(
        name = "exec",
        customSynopsis = "atoll exec [OPTIONS] -- COMMAND...",
        description = {
            "Starts any program on every worker, as torchrun or mpirun would.",
            "Each gets torchrun's variables (RANK, WORLD_SIZE, LOCAL_RANK, MASTER_ADDR and so on), TF_CONFIG and"
                    + " ATOLL_CLUSTER_SPEC. If one rank fails, all start again."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  atoll exec --workers 3 -- python3 train.py --epochs 10",
            "  atoll exec --runtime yarn --workers 8 --file train.py -- python3 train.py"
        })
public final class ExecCommand implements Subcommand {
    private static final int MAX_GRACE_SECONDS = 86_400;
    /** After the grace, for what is left to be killed and for the last lines to arrive. */
    private static final int KILL_SECONDS = 5;
    /** An evaluator only relays lines, of which it holds at most 32 MB. The rest of its memory is the program's. */
    private static final int RELAY_HEAP_MB = 96;

    @Parameters(paramLabel = "COMMAND", arity = "1..*", description = "The program and its arguments, as they are.")
    private List<String> words = new ArrayList<>();

    @Option(
            names = "--file",
            paramLabel = "FILE",
            description = "Ships a file. Each rank then starts in a temporary folder that holds it. Repeatable.")
    private List<Path> files = new ArrayList<>();

    @Option(
            names = "--grace",
            paramLabel = "SECONDS",
            description = "The time between a rank's SIGTERM and its SIGKILL (default: 2).")
    private double graceSeconds = 2;

    @Mixin
    private JobOptions options;

    @Override
    public void run(Terminal terminal) {
        if (!(graceSeconds >= 0 && graceSeconds <= MAX_GRACE_SECONDS)) {
            throw new BadInputException(
                    "--grace must be from 0 to " + MAX_GRACE_SECONDS + " seconds, not " + graceSeconds + ".");
        }
        Program program = new Program(
                words,
                files.stream().map(file -> String.valueOf(file.getFileName())).toList(),
                options.archiveNames(),
                Path.of("").toAbsolutePath().toString(),
                UUID.randomUUID().toString(),
                Math.round(graceSeconds * 1000),
                options.asksForGpus());
        Job job = Job.of(ExecTask.class)
                .gang(true)
                .set(Program.Encoded.class, Json.write(program))
                .set(StopGrace.class, graceSeconds + KILL_SECONDS)
                .jvmOption(JvmCommand.evaluatorHeapLimit(RELAY_HEAP_MB));
        files.forEach(job::file);
        options.run(job, terminal, event -> {})
                .filter(results -> options.json())
                .ifPresent(results -> terminal.json(Map.of("ranks", results.size())));
    }
}
