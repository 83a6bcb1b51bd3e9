package org.atoll.cli;

import java.util.function.Function;
import org.atoll.driver.command.Subcommand;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.TypeConversionException;

/** The rules of parsing and the look of the help that all commands share. */
final class Syntax {
    private static final int HELP_COLUMNS = 100;

    private Syntax() {}

    static CommandLine of(Subcommand command) {
        // These spare picocli a search for the java.sql and Groovy classes, which no option uses.
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        System.setProperty("picocli.disable.closures", "true");
        CommandLine syntax = new CommandLine(command);
        CommandSpec spec = syntax.getCommandSpec();
        spec.name("atoll " + spec.name());
        if (spec.findOption("--help") == null) {
            spec.addOption(OptionSpec.builder("-h", "--help")
                    .usageHelp(true)
                    .description("Shows this help.")
                    .build());
        }
        spec.usageMessage()
                .abbreviateSynopsis(true)
                .sortOptions(false)
                .width(HELP_COLUMNS)
                .longOptionsMaxWidth(34);
        // ArgumentFiles expands only what is not a value or a program's own, and -dim is not -d -i -m.
        syntax.setExpandAtFiles(false).setPosixClusteredShortOptionsAllowed(false);
        // The options after a program's name are its own, even without a "--" before it.
        syntax.setStopAtPositional(command instanceof ExecCommand);
        syntax.setCaseInsensitiveEnumValuesAllowed(true).setHelpFactory(CommandHelp::new);
        ITypeConverter<Integer> whole = number(Integer::valueOf, "a whole number up to " + Integer.MAX_VALUE);
        ITypeConverter<Double> real = number(Syntax::finite, "a finite number");
        return syntax.registerConverter(Integer.class, whole)
                .registerConverter(int.class, whole)
                .registerConverter(Double.class, real)
                .registerConverter(double.class, real);
    }

    private static double finite(String text) {
        double value = Double.parseDouble(text);
        if (!Double.isFinite(value)) {
            throw new NumberFormatException(text);
        }
        return value;
    }

    private static <T> ITypeConverter<T> number(Function<String, T> parser, String expected) {
        return text -> {
            try {
                return parser.apply(text);
            } catch (NumberFormatException e) {
                throw new TypeConversionException("'" + text + "' is not " + expected);
            }
        };
    }
}
