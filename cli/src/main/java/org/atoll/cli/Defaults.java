package org.atoll.cli;

import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.atoll.driver.command.CommandDefaults;
import org.atoll.driver.command.JobOptions;
import org.atoll.tasks.BadInputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The user's own defaults for one command: {@code workers=8} for all that start a job, and {@code bgd.lambda=1} for
 * one. A default for all does not apply to a command that has an option of its own by that name.
 */
final class Defaults implements CommandDefaults {
    private final Map<String, String> byOption = new HashMap<>();
    private final Set<String> ownOptions = new HashSet<>();
    private final Path file;

    private Defaults(Path file) {
        this.file = file;
    }

    /** Parses a command line, and gives each option that it lacks the default from a file, which need not exist. */
    static CommandLine.ParseResult parse(CommandLine syntax, Path file, String... words) throws IOException {
        Defaults defaults = read(syntax.getCommandSpec(), file);
        CommandLine.ParseResult parsed =
                syntax.setDefaultValueProvider(defaults).parseArgs(words);
        defaults.setSwitches(parsed);
        return parsed;
    }

    private static Defaults read(CommandLine.Model.CommandSpec command, Path file) throws IOException {
        Defaults defaults = new Defaults(file);
        if (!Files.exists(file)) {
            return defaults;
        }
        Properties given = new Properties();
        try {
            given.load(new StringReader(Files.readString(file).replace("\uFEFF", "")));
        } catch (CharacterCodingException | IllegalArgumentException e) {
            throw new BadInputException(file + " must be NAME=VALUE lines, in UTF-8.", e);
        }
        String prefix = command.name().replace("atoll ", "") + ".";
        Optional<JobOptions> ofJobs = JobOptions.of(command);
        List<String> shared = ofJobs.map(JobOptions::names).orElse(List.of());
        for (String key : given.stringPropertyNames()) {
            boolean own = key.startsWith(prefix);
            String option = "--" + (own ? key.substring(prefix.length()) : key);
            // As two defaults, or beside --workers, these two names of one option would clash.
            option = option.equals("--receivers") && shared.contains(option) ? "--workers" : option;
            if (own ? command.optionsMap().containsKey(option) : shared.contains(option)) {
                defaults.byOption.merge(
                        option, given.getProperty(key).strip(), (earlier, later) -> own ? later : earlier);
                if (own) {
                    defaults.ownOptions.add(option);
                }
            } else if (own
                    || !(key.contains(".") || ofJobs.isEmpty() || ofJobs.get().has(option))) {
                throw new BadInputException(
                        file + " sets " + key + ", but " + (own ? command.name() + " has" : "jobs have") + " no option "
                                + option + ". Give one of a single command as COMMAND.OPTION.");
            }
        }
        return defaults;
    }

    /** Picocli takes a switch for the opposite of its default, so it must not know that {@code json=true}. */
    private void setSwitches(CommandLine.ParseResult parsed) {
        byOption.forEach((name, value) -> {
            OptionSpec option = parsed.commandSpec().findOption(name);
            if (isSwitch(option) && !parsed.hasMatchedOption(name)) {
                if (!value.matches("(?i)true|false|")) {
                    throw new BadInputException(file + " sets " + name + " to '" + value + "'; give true or false.");
                }
                option.setValue(Boolean.valueOf(value));
            }
        });
    }

    private static boolean isSwitch(OptionSpec option) {
        return option.typeInfo().isBoolean()
                && !option.isMultiValue()
                && option.arity().min() == 0;
    }

    @Override
    public boolean isOwn(String option) {
        return ownOptions.contains(option);
    }

    @Override
    public @Nullable String defaultValue(CommandLine.Model.ArgSpec argument) {
        return argument instanceof OptionSpec option && !isSwitch(option) ? byOption.get(option.longestName()) : null;
    }
}
