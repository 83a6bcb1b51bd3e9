package org.atoll.driver.internal.runtime.threads;

import java.io.IOException;
import java.net.InetAddress;
import java.util.Objects;
import org.atoll.core.internal.net.Network;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.plan.JobPlan;
import org.atoll.driver.internal.reef.JvmCommand;
import org.atoll.driver.internal.runtime.JobRequest;
import org.atoll.driver.internal.runtime.JobRuntime;
import org.atoll.driver.internal.runtime.local.LocalNetwork;
import org.atoll.driver.internal.spi.JobSpec;
import org.atoll.tasks.BadInputException;

/** Runs a job in its client's own JVM. It has the folder, the ports and the page of any other job. */
public final class ThreadRuntime implements JobRuntime {
    static final String NAME = "threads";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Handle submit(JobRequest request) throws IOException {
        refuseWhatNeedsProcesses(request.spec());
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

    /** A running JVM can change neither its options, its environment nor its working directory. */
    private static void refuseWhatNeedsProcesses(JobSpec spec) {
        JobSpec.Processes processes = spec.processes();
        refuse(
                !processes.taskJvmOptions().isEmpty()
                        || !processes.jvmOptions().stream().allMatch(JvmCommand::isHeapLimit),
                "a JVM option",
                "Give it to this command's JVM, as with JDK_JAVA_OPTIONS.");
        refuse(processes.javaHome() != null, "--java-home", "Run this command on that JDK.");
        refuse(
                !System.getenv().entrySet().containsAll(processes.environment().entrySet()),
                "--env",
                "Set the variable for this command.");
        refuse(spec.data().outputFolder() != null, "--output", "What they write stays in the current folder.");
        refuse(!spec.program().files().isEmpty(), "--file", "Put the file in reef/global, below the current folder.");
    }

    private static void refuse(boolean given, String what, String remedy) {
        if (given) {
            throw new BadInputException(
                    "With --runtime threads the tasks have no process of their own to take " + what + ". " + remedy);
        }
    }
}
