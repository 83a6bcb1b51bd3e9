package org.atoll.cli;

import com.fasterxml.jackson.annotation.JsonValue;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.atoll.driver.Job;
import org.atoll.driver.command.JobOptions;
import org.atoll.driver.command.Subcommand;
import org.atoll.driver.command.Terminal;
import org.atoll.parameters.CheckpointDirectory;
import org.atoll.parameters.ComputedShards;
import org.atoll.tasks.BadInputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code atoll run}. */
@Command(
        name = "run",
        customSynopsis = "atoll run [--jar JAR...] --task CLASS [OPTIONS] [-- ARGS...]",
        description = "Runs your own tasks, from your own jars.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  atoll run --jar kmeans.jar --task demo.KMeans --workers 4 --input points.txt",
            "  atoll run --jar app.jar --master app.Master --task app.Slave --groups app.Groups \\",
            "      --set rounds=100 --output results -- first 'second argument'"
        })
public final class RunCommand implements Subcommand {
    @Option(
            names = "--jar",
            paramLabel = "JAR",
            arity = "1..*",
            description = "The jars with your classes and their libraries.")
    private List<Path> jars = new ArrayList<>();

    @Option(names = "--task", paramLabel = "CLASS", required = true, description = "The Task that each worker runs.")
    private String task;

    @Option(names = "--master", paramLabel = "CLASS", description = "A master's Task. The job ends when it returns.")
    private @Nullable String master;

    @Option(names = "--groups", paramLabel = "CLASS", description = "A GroupDefinition, for named operators.")
    private @Nullable String groups;

    @Option(
            names = {"--input", "-input"},
            paramLabel = "PATH",
            description = "A file, folder or glob to cut into shards. Repeatable.")
    private List<String> inputs = new ArrayList<>();

    @Option(
            names = "--input-format",
            paramLabel = "CLASS",
            description = "The Hadoop InputFormat that reads it (default: text).")
    private @Nullable String inputFormat;

    @Option(
            names = "--computed-shards",
            paramLabel = "N",
            description = "Shards that the tasks compute, in place of --input.")
    private @Nullable Integer computedShards;

    @Option(
            names = "--conf",
            paramLabel = "FILE",
            description = "A Tang configuration: JSON, or NAME=VALUE lines. Repeatable.")
    private List<Path> configurations = new ArrayList<>();

    @Option(
            names = "--set",
            paramLabel = "NAME=VALUE",
            description = "Sets a named parameter, by class or short name. Repeatable.")
    private List<String> assignments = new ArrayList<>();

    @Option(names = "--file", paramLabel = "FILE", description = "Ships a file to reef/global/. Repeatable.")
    private List<Path> files = new ArrayList<>();

    @Option(names = "--checkpoint", paramLabel = "DIR", description = "Saves progress there, and resumes from it.")
    private @Nullable String checkpoint;

    @Option(names = "--verify", description = "Runs the job calm and then disturbed, and fails if the two differ.")
    private boolean verify;

    @Parameters(paramLabel = "ARGS", description = "After --, what JobInfo.arguments() gives the tasks.")
    private List<String> arguments = new ArrayList<>();

    @Spec
    private CommandSpec command;

    @Mixin
    private JobOptions options;

    @Override
    public void run(Terminal terminal) {
        Job job = Job.of(task).arguments(taskArguments()).verify(verify);
        if (master != null) {
            job.master(master);
        }
        if (groups != null) {
            job.groups(groups);
        }
        if (inputFormat != null) {
            if (inputs.isEmpty()) {
                throw new BadInputException("--input-format has nothing to read; give --input too.");
            }
            job.inputFormat(inputFormat);
        }
        if (checkpoint != null) {
            job.sharedFolder(CheckpointDirectory.class, checkpoint);
        }
        jars.forEach(job::jar);
        inputs.forEach(job::input);
        files.forEach(job::file);
        configurations.forEach(job::configuration);
        for (String assignment : assignments) {
            int equals = assignment.indexOf('=');
            if (equals < 1) {
                throw new BadInputException(
                        "--set takes NAME=VALUE, where NAME is that of a named parameter, not '" + assignment + "'.");
            }
            job.set(assignment.substring(0, equals), assignment.substring(equals + 1));
        }
        if (computedShards != null) {
            job.set(ComputedShards.class, computedShards);
        }
        options.run(job, terminal, event -> {}).ifPresent(results -> print(results, terminal));
    }

    /** A word before the {@code --} is a slip, such as a glob that the shell has expanded after {@code --input}. */
    private List<String> taskArguments() {
        List<String> words = command.commandLine().getParseResult().originalArgs();
        int dashes = words.indexOf("--");
        List<String> after = dashes < 0 ? List.of() : words.subList(dashes + 1, words.size());
        if (arguments.size() > after.size()) {
            throw new BadInputException("No option takes '" + arguments.get(0)
                    + "'. The tasks' arguments go after --, and a glob goes in quotes.");
        }
        return after;
    }

    /** Reads one result at a time, since together they may be larger than the heap. */
    private void print(Map<String, byte @Nullable []> results, Terminal terminal) {
        Map<String, Text> texts = new LinkedHashMap<>();
        results.keySet().forEach(id -> texts.put(id, new Text(() -> results.get(id))));
        if (options.json()) {
            terminal.json(Map.of("results", texts));
            return;
        }
        texts.forEach((id, result) -> {
            String text = result.read();
            if (text != null) {
                text.lines().forEach(line -> terminal.out(id + ": " + line));
            }
        });
    }

    /** A result as UTF-8. */
    private static final class Text {
        private final Supplier<byte @Nullable []> result;

        Text(Supplier<byte @Nullable []> result) {
            this.result = result;
        }

        @JsonValue
        @Nullable
        String read() {
            byte[] bytes = result.get();
            return bytes == null ? null : new String(bytes, StandardCharsets.UTF_8);
        }
    }
}
