/**
 * Commands of the {@code atoll} program. A command is a {@link org.atoll.driver.command.Subcommand} with picocli's
 * annotations; one that starts a job also mixes in {@link org.atoll.driver.command.JobOptions}.
 */
package org.atoll.driver.command;
