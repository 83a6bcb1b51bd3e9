package org.atoll.driver.internal.runtime.joined;

import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.runtime.JobRequest;
import org.atoll.driver.internal.runtime.JobRuntime;
import org.atoll.driver.internal.runtime.threads.OthersJob;
import org.atoll.tasks.BadInputException;

/** Finds the jobs of {@code atoll coordinate}, whose driver is in that command's own process. It starts none. */
public final class JoinedRuntime implements JobRuntime {
    static final String NAME = "joined";

    @Override
    public Handle submit(JobRequest request) {
        throw new BadInputException("The members of a joined job start themselves; see 'atoll coordinate --help'.");
    }

    @Override
    public Handle attach(JobFolder folder) {
        return OthersJob.attach(folder);
    }
}
