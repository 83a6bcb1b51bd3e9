package org.atoll.driver.command;

import picocli.CommandLine;

/** The user's defaults for a command, some of which are meant for every job. */
public interface CommandDefaults extends CommandLine.IDefaultValueProvider {
    /** Tells whether an option, by its longest name, has a default that names this very command. */
    boolean isOwn(String option);
}
