package org.atoll.driver.internal;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.apache.reef.tang.Configuration;
import org.atoll.driver.JobEvent;
import org.atoll.driver.JobResult;
import org.atoll.driver.internal.client.AttachedJob;
import org.atoll.driver.internal.client.JobIndex;
import org.atoll.driver.internal.client.JobLauncher;
import org.atoll.driver.internal.client.ThreadedJob;
import org.atoll.driver.internal.client.Verifier;
import org.atoll.driver.internal.owndriver.LocalSubmitter;
import org.atoll.driver.internal.owndriver.YarnSubmitter;
import org.atoll.driver.internal.spi.Backend;
import org.atoll.driver.internal.spi.JobSpec;

/** Connects the public classes to the packages that do their work. */
public final class DefaultBackend implements Backend<JobEvent, JobResult> {
    @Override
    public JobResult run(JobSpec spec, Listeners<JobEvent> listeners) {
        return JobLauncher.run(spec, listeners);
    }

    @Override
    public ThreadedJob startOnThreads(JobSpec spec) throws IOException {
        return new ThreadedJob(spec);
    }

    @Override
    public JobResult verify(JobSpec spec, Listeners<JobEvent> listeners) {
        return Verifier.verify(spec, listeners);
    }

    @Override
    public JobResult verifyOnThreads(JobSpec spec, Duration timeout)
            throws IOException, InterruptedException, TimeoutException {
        return Verifier.verifyOnThreads(spec, timeout);
    }

    @Override
    public AttachedJob attach(String job) throws IOException {
        return AttachedJob.find(job);
    }

    @Override
    public List<Listed> list() throws IOException, InterruptedException {
        return new JobIndex().list();
    }

    @Override
    public List<Listed> clean(Duration age) throws IOException, InterruptedException {
        return new JobIndex().clean(age, false);
    }

    @Override
    public Configuration ownDriverLocally() {
        return LocalSubmitter.configuration();
    }

    @Override
    public Configuration ownDriverOnYarn() {
        return YarnSubmitter.configuration();
    }
}
