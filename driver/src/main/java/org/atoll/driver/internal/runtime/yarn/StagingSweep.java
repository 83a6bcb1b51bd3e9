package org.atoll.driver.internal.runtime.yarn;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;

/** Clears up after a user's jobs that ended with neither a driver nor a client there to do it. Results are kept. */
final class StagingSweep {
    private static final Logger LOG = Logger.getLogger(StagingSweep.class.getName());

    /** YARN does not know an application that is still being staged. */
    private static final Duration STAGING_LIMIT = Duration.ofDays(1);

    /** Nor one of another cluster, which may share the file system. Its tokens would have expired by now. */
    private static final Duration OTHER_CLUSTER_LIMIT = Duration.ofDays(30);

    /** Asks YARN about an application. */
    interface Reports {
        Optional<ApplicationReport> of(ApplicationId id) throws IOException;
    }

    private StagingSweep() {}

    /** Never fails: the new job does not depend on it. */
    static void run(StagingFolder own, String cluster, Reports reports, Instant now) {
        try {
            for (Map.Entry<ApplicationId, StagingFolder> sibling :
                    own.siblings().entrySet()) {
                StagingFolder other = sibling.getValue();
                Optional<Instant> staged = other.stagedAt();
                if (staged.isEmpty()) {
                    continue;
                }
                Optional<ApplicationReport> report = reports.of(sibling.getKey());
                boolean abandoned = report.isPresent()
                        ? YarnCluster.isOver(report.get())
                        : staged.get()
                                .plus(other.isOf(cluster) ? STAGING_LIMIT : OTHER_CLUSTER_LIMIT)
                                .isBefore(now);
                if (abandoned) {
                    other.deleteAllButResults();
                }
            }
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Could not clear up after earlier jobs", e);
        }
    }
}
