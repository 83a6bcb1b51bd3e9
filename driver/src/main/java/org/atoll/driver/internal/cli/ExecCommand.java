package org.atoll.driver.internal.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.atoll.driver.Job;
import org.atoll.driver.command.JobOptions;
import org.atoll.driver.command.Subcommand;
import org.atoll.driver.command.Terminal;
import org.atoll.tasks.internal.control.Json;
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
            "Each gets RANK, WORLD_SIZE, LOCAL_RANK, LOCAL_WORLD_SIZE, MASTER_ADDR, MASTER_PORT, TF_CONFIG and"
                    + " ATOLL_CLUSTER_SPEC. If one rank fails, all start again."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  atoll exec --workers 3 -- python3 train.py --epochs 10",
            "  atoll exec --runtime yarn --workers 8 --file train.py -- python3 train.py"
        })
public final class ExecCommand implements Subcommand {
    @Parameters(paramLabel = "COMMAND", arity = "1..*", description = "The program and its arguments, as they are.")
    private List<String> words = new ArrayList<>();

    @Option(
            names = "--file",
            paramLabel = "FILE",
            description = "Ships a file. Each rank then starts in a temporary folder that holds it. Repeatable.")
    private List<Path> files = new ArrayList<>();

    @Mixin
    private JobOptions options;

    @Override
    public void run(Terminal terminal) {
        Program program = new Program(
                words,
                files.stream().map(file -> String.valueOf(file.getFileName())).toList(),
                Path.of("").toAbsolutePath().toString());
        Job job = Job.of(ExecTask.class).gang(true).set(Program.Encoded.class, Json.write(program));
        files.forEach(job::file);
        options.run(job, terminal, event -> {})
                .filter(results -> options.json())
                .ifPresent(results -> terminal.json(Map.of("ranks", results.size())));
    }
}
