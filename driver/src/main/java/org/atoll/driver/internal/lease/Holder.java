package org.atoll.driver.internal.lease;

import org.atoll.driver.internal.runtime.slurm.commands.BatchJob;
import org.atoll.tasks.internal.storage.HostProcess;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Lease}'s file holds.
 *
 * @param token is new for each lease
 * @param job the id of the job that it was taken for, or empty
 * @param lockedFile the device and inode that the holder's kernel has locked, or empty if it could not
 * @param batchJob what the process runs in, if anything
 */
public record Holder(
        String token,
        String job,
        HostProcess process,
        String lockedFile,
        @Nullable BatchJob batchJob) {}
