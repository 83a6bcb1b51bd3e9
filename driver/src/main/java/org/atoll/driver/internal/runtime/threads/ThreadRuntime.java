package org.atoll.driver.internal.runtime.threads;

import java.io.IOException;
import java.net.InetAddress;
import java.util.Objects;
import org.atoll.core.internal.net.Network;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.plan.JobPlan;
import org.atoll.driver.internal.runtime.JobRequest;
import org.atoll.driver.internal.runtime.JobRuntime;
import org.atoll.driver.internal.runtime.local.LocalNetwork;
import org.atoll.driver.internal.spec.JobSpec;

/** Runs a job in its client's own JVM. It has the folder, the ports and the page of any other job. */
public final class ThreadRuntime implements JobRuntime {
    static final String NAME = "threads";

    @Override
    public Handle submit(JobRequest request) throws IOException {
        JobPlan plan = ThreadDriver.plan(request);
        JobFolder folder = request.createFolder(plan.id());
        JobSpec.Processes processes = request.spec().processes();
        InetAddress address = LocalNetwork.addressOf(Objects.requireNonNullElse(processes.networkInterface(), ""));
        return new OwnJob(
                request, plan, folder, new Network(folder.secret(), address, processes.ports(), plan.encryption()));
    }

    @Override
    public Handle attach(JobFolder folder) {
        return OthersJob.attach(folder);
    }
}
