package org.atoll.cli;

import java.util.ServiceLoader;
import org.atoll.driver.command.Subcommand;
import org.atoll.driver.command.Terminal;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** {@code atoll completion}. */
@Command(
        name = "completion",
        description = "Prints a script that completes commands and options in bash and zsh.",
        footerHeading = "%nExamples:%n",
        footer = "  source <(atoll completion)")
public final class CompletionCommand implements Subcommand {
    @Override
    public void run(Terminal terminal) {
        CommandLine all = new CommandLine(CommandSpec.create().name("atoll"));
        for (Subcommand command : ServiceLoader.load(Subcommand.class)) {
            Command names = command.getClass().getAnnotation(Command.class);
            all.addSubcommand(names.name(), Syntax.of(command), names.aliases());
        }
        terminal.out(AutoComplete.bash("atoll", all));
    }
}
