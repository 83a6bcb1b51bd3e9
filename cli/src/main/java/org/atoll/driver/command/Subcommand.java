package org.atoll.driver.command;

import java.io.IOException;

/**
 * A command such as {@code atoll broadcast}. Give the class picocli's {@code @Command}, with examples in its footer,
 * and list it in {@code META-INF/services/org.atoll.driver.command.Subcommand}. It gets {@code --help} for free, and a
 * name with one dash and several letters, as REEF's examples have them, is accepted and left out of the help.
 */
public interface Subcommand {
    /**
     * Does the work, after picocli has filled the options. To return is exit status 0.
     *
     * @throws org.atoll.tasks.BadInputException for exit status 2, with the cause and the remedy
     * @throws CommandFailure for any other end that the user needs no stack trace for
     * @throws IOException for exit status 1
     * @throws InterruptedException for exit status 130
     */
    void run(Terminal terminal) throws IOException, InterruptedException;
}
