package org.atoll.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.atoll.driver.command.CommandFailure;
import org.atoll.driver.command.JobOptions;
import org.atoll.driver.command.Subcommand;
import org.atoll.driver.command.Terminal;
import org.atoll.driver.internal.folder.AtollHome;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.reef.Preloader;
import org.atoll.driver.internal.runtime.local.ArchiveMaker;
import org.atoll.tasks.BadInputException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Runs the command that the first argument names, and turns however it ends into a message and an exit status. Only
 * that command is made and shown to picocli, whose reflection is much of the time that a short command takes.
 */
final class Dispatcher {
    private static final char UNDECODABLE = 0xfffd;

    private final Map<String, ServiceLoader.Provider<Subcommand>> commands = new TreeMap<>();
    private final Terminal terminal;

    Dispatcher(List<ServiceLoader.Provider<Subcommand>> providers, Terminal terminal) {
        for (ServiceLoader.Provider<Subcommand> provider : providers) {
            commands.put(annotation(provider).name(), provider);
            Stream.of(annotation(provider).aliases()).forEach(alias -> commands.putIfAbsent(alias, provider));
        }
        this.terminal = terminal;
    }

    int execute(String... arguments) {
        try {
            return dispatch(arguments);
        } catch (UncheckedIOException e) {
            terminal.err("atoll: " + Objects.requireNonNull(e.getCause()).getMessage());
            return CommandFailure.FAILED;
        }
    }

    private int dispatch(String... arguments) {
        if (arguments.length == 0) {
            terminal.err(overview());
            return CommandFailure.BAD_INPUT;
        }
        String name = arguments[0];
        String[] rest = Arrays.copyOfRange(arguments, 1, arguments.length);
        ServiceLoader.Provider<Subcommand> provider = commands.get(name);
        if (provider != null) {
            if (runsJob(provider.type())) {
                Preloader.beginTang();
            }
            return execute(Syntax.of(provider.get()), rest);
        }
        switch (name) {
            case "help", "--help", "-h" -> {
                if (rest.length > 0) {
                    return dispatch(rest[0], "--help");
                }
                terminal.out(overview());
            }
            case "--version", "-V" ->
                terminal.out("atoll "
                        + Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "unpackaged"));
            default -> {
                terminal.err("atoll: There is no command '" + Terminal.safe(name) + "'. The commands are "
                        + String.join(", ", commands.keySet()) + ".");
                return CommandFailure.BAD_INPUT;
            }
        }
        return 0;
    }

    private int execute(CommandLine syntax, String[] arguments) {
        // Arguments that cannot be parsed are answered in JSON too, if they seem to ask for it.
        boolean json =
                Arrays.stream(arguments).takeWhile(word -> !word.equals("--")).anyMatch("--json"::equals);
        CommandFailure failure;
        try {
            String[] words = ArgumentFiles.expand(syntax, arguments);
            CommandLine.ParseResult parsed =
                    Defaults.parse(syntax, AtollHome.current().defaults(), words);
            json = parsed.hasMatchedOption("--json");
            if (parsed.isUsageHelpRequested()) {
                terminal.out(syntax.getUsageMessage(CommandLine.Help.Ansi.OFF).stripTrailing());
            } else {
                requireDecoded(words);
                syntax.<Subcommand>getCommand().run(terminal);
                Optional<Path> folder = jobFolder(syntax);
                if (folder.isPresent()) {
                    terminal.progress("");
                    ArchiveMaker.afterJob(
                            folder.get(),
                            parsed.matchedOptionValue("--java-home", null),
                            terminal::err,
                            terminal::warn);
                }
            }
            return 0;
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            failure = explain(e, syntax);
            // A reader that has closed the terminal's pipe says nothing about the job.
            if (!(e instanceof UncheckedIOException)) {
                recordFailure(syntax, failure);
            }
        } finally {
            terminal.progress("");
        }
        terminal.err("atoll: " + failure.getMessage());
        if (json) {
            Map<String, Object> error = new LinkedHashMap<>(failure.figures());
            error.put("error", String.valueOf(failure.getMessage()));
            error.put("exit_status", failure.exitStatus());
            jobFolder(syntax).ifPresent(folder -> error.put("folder", folder.toString()));
            terminal.json(error);
        }
        return failure.exitStatus();
    }

    /** The JVM has already lost the bytes of such an argument, so it could only name the wrong file. */
    private static void requireDecoded(String[] arguments) {
        for (String argument : arguments) {
            if (argument.indexOf(UNDECODABLE) >= 0) {
                throw new BadInputException("The argument '" + argument + "' is not text in this locale's encoding, "
                        + System.getProperty("native.encoding") + ". For UTF-8, set LC_ALL=C.UTF-8.");
            }
        }
    }

    private static CommandFailure explain(Throwable thrown, CommandLine syntax) {
        if (thrown instanceof CommandFailure failure) {
            return failure;
        }
        if (thrown instanceof ParameterException wrong) {
            return new CommandFailure(CommandFailure.BAD_INPUT, wrong.getMessage() + "\n" + remedy(wrong, syntax));
        }
        if (thrown instanceof BadInputException || thrown instanceof InvalidPathException) {
            return new CommandFailure(CommandFailure.BAD_INPUT, String.valueOf(thrown.getMessage()));
        }
        if (thrown instanceof InterruptedException) {
            return new CommandFailure(CommandFailure.INTERRUPTED, "Interrupted.");
        }
        Throwable cause = thrown instanceof UncheckedIOException io ? Objects.requireNonNull(io.getCause()) : thrown;
        // A plain IOException carries a sentence. A subclass's message is often a bare path, which needs its name.
        if (cause.getClass() == IOException.class) {
            return new CommandFailure(String.valueOf(cause.getMessage()));
        }
        return new CommandFailure(cause + "\n" + saveTrace(thrown, jobFolder(syntax)));
    }

    private static String remedy(ParameterException wrong, CommandLine syntax) {
        List<String> similar = wrong instanceof UnmatchedArgumentException unmatched && unmatched.isUnknownOption()
                ? unmatched.getSuggestions().stream()
                        .filter(name -> name.startsWith("--"))
                        .toList()
                : List.of();
        return (similar.isEmpty() ? "" : "Did you mean " + String.join(" or ", similar) + "? ") + "See '"
                + syntax.getCommandName() + " --help'.";
    }

    private static String saveTrace(Throwable thrown, Optional<Path> jobFolder) {
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        try {
            Path file = jobFolder.isPresent()
                    ? jobFolder.get().resolve("client-error.log")
                    : Files.createTempFile("atoll-error-", ".log");
            JobFolder.write(file, trace.toString());
            return "The stack trace is in " + file;
        } catch (IOException e) {
            return trace.toString();
        }
    }

    private static boolean runsJob(Class<?> command) {
        return Arrays.stream(command.getDeclaredFields()).anyMatch(field -> field.getType() == JobOptions.class);
    }

    private static void recordFailure(CommandLine syntax, CommandFailure failure) {
        JobOptions.of(syntax.getCommandSpec()).ifPresent(options -> options.recordFailure(failure));
    }

    private static Optional<Path> jobFolder(CommandLine syntax) {
        return JobOptions.of(syntax.getCommandSpec()).flatMap(JobOptions::folder);
    }

    private String overview() {
        StringBuilder text = new StringBuilder("""
                Usage: atoll COMMAND [OPTIONS]
                Runs groups of workers that exchange arrays, on this machine, on YARN or under Slurm.

                """);
        commands.forEach((name, provider) -> {
            Command command = annotation(provider);
            String summary = name.equals(command.name())
                    ? Arrays.stream(command.description()).findFirst().orElse("")
                    : "Another name for " + command.name() + ".";
            text.append("  %-10s %s\n".formatted(name, summary));
        });
        return text.append("""

                'atoll COMMAND --help' shows a command's options, with defaults and examples.
                Options may also come from @FILE, and from ~/.atoll/defaults.properties.
                Exit status: 0 done, 1 the job failed, 2 bad arguments or input, 130 interrupted.\
                """).toString();
    }

    private static Command annotation(ServiceLoader.Provider<Subcommand> provider) {
        return Objects.requireNonNull(
                provider.type().getAnnotation(Command.class), () -> provider.type() + " has no @Command");
    }
}
