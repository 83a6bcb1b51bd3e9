package org.atoll.cli;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.atoll.tasks.BadInputException;
import picocli.CommandLine;

/**
 * Has picocli expand {@code @FILE} where an option may stand. It would do so anywhere, but an option's value and the
 * arguments of a user's program may begin with that sign too.
 */
final class ArgumentFiles {
    private ArgumentFiles() {}

    static String[] expand(CommandLine syntax, String[] arguments) {
        List<String> words = new ArrayList<>();
        boolean inOptions = true;
        for (String argument : arguments) {
            boolean expands = inOptions
                    && !awaitsValue(syntax, words)
                    && argument.startsWith("@")
                    && !new File(argument).exists();
            for (String word : expands ? read(argument) : List.of(argument)) {
                boolean positional = !word.startsWith("-") && !awaitsValue(syntax, words);
                inOptions &= !word.equals("--") && !(positional && syntax.isStopAtPositional());
                words.add(word);
            }
        }
        return words.toArray(String[]::new);
    }

    private static boolean awaitsValue(CommandLine syntax, List<String> words) {
        CommandLine.Model.OptionSpec option =
                words.isEmpty() ? null : syntax.getCommandSpec().optionsMap().get(words.get(words.size() - 1));
        return option != null && option.arity().min() > 0;
    }

    private static List<String> read(String argument) {
        if (!new File(argument.substring(1)).canRead()) {
            throw new BadInputException("Cannot read the file of options " + argument.substring(1) + ".");
        }
        CommandLine reader = new CommandLine(CommandLine.Model.CommandSpec.create()).setUnmatchedArgumentsAllowed(true);
        // Picocli keeps a byte-order mark.
        return reader.parseArgs(argument).expandedArgs().stream()
                .filter(word -> !word.equals("\uFEFF"))
                .map(word -> word.replace("\uFEFF", ""))
                .toList();
    }
}
