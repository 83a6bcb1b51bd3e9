package org.atoll.driver.internal.runtime.slurm;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.lease.Presence;
import org.atoll.driver.internal.runtime.DriverState;
import org.atoll.driver.internal.runtime.JobRuntime.Handle;
import org.atoll.driver.internal.runtime.slurm.commands.Slurm;
import org.jspecify.annotations.Nullable;

/** A driver that was killed cannot end its steps, so the client does. */
record SlurmJob(JobFolder folder, Handle driver) implements Handle {
    @Override
    public DriverState await(@Nullable DriverState known, Duration timeout) throws IOException, InterruptedException {
        return driver.await(known, timeout);
    }

    @Override
    public void unanswered(Duration silence) throws IOException {
        driver.unanswered(silence);
    }

    @Override
    public Optional<Presence> remoteClient() throws IOException {
        return driver.remoteClient();
    }

    @Override
    public void kill() throws IOException {
        driver.kill();
    }

    @Override
    public void collect(boolean succeeded) throws IOException {
        Slurm.cancel(folder.id());
        driver.collect(succeeded);
    }

    @Override
    public void close() throws IOException {
        driver.close();
    }
}
