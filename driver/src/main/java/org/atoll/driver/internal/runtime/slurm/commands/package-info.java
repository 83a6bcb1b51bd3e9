/** Slurm's commands. A lease needs them too, since a job of any runtime may have a client under Slurm. */
package org.atoll.driver.internal.runtime.slurm.commands;
