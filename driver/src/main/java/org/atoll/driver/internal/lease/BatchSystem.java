package org.atoll.driver.internal.lease;

import java.io.IOException;
import java.util.Optional;
import java.util.ServiceLoader;

/** A scheduler whose jobs take their processes with them, so that any host can ask it what became of one. */
public interface BatchSystem {
    /** One run of one of its jobs. {@code restarts} counts the earlier runs. */
    record Job(String cluster, String id, int restarts) {}

    /** What the scheduler knows of a job's processes. */
    enum Verdict {
        ENDED,
        SUSPENDED,
        /** The job runs, which any one of its processes need not; or it is another cluster's. */
        UNKNOWN
    }

    /** Returns the implementation, whose package depends on this one. */
    static BatchSystem load() {
        return ServiceLoader.load(BatchSystem.class, BatchSystem.class.getClassLoader())
                .findFirst()
                .orElseThrow();
    }

    /** Returns the job that this process cannot outlive, if there is one. */
    Optional<Job> enclosing();

    Verdict ask(Job job) throws IOException;
}
