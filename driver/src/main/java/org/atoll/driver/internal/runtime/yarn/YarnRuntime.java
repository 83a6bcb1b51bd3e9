package org.atoll.driver.internal.runtime.yarn;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.apache.reef.tang.Configuration;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.handlers.JobDriver;
import org.atoll.driver.internal.plan.JobPlan;
import org.atoll.driver.internal.plan.ResourceDemand;
import org.atoll.driver.internal.reef.Binding;
import org.atoll.driver.internal.reef.JvmCommand;
import org.atoll.driver.internal.runtime.DriverState;
import org.atoll.driver.internal.runtime.JobRequest;
import org.atoll.driver.internal.runtime.JobRuntime;
import org.atoll.driver.internal.spec.JobSpec;
import org.jspecify.annotations.Nullable;

/** Runs jobs on the cluster that {@code $HADOOP_CONF_DIR} describes. */
public final class YarnRuntime implements JobRuntime {
    @Override
    public Handle submit(JobRequest request) throws IOException {
        YarnCluster cluster = YarnCluster.connect();
        try (Submission submission =
                new Submission(cluster, request.spec().placement().cluster())) {
            return submit(request, cluster, submission);
        } catch (IOException | RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    @Override
    public Handle attach(JobFolder folder) throws IOException {
        if (Files.exists(folder.outcome())) {
            return new Collected(Json.parse(Files.readAllBytes(folder.outcome()), Outcome.class));
        }
        SubmissionRecord submitted = SubmissionRecord.read(folder);
        return new YarnJob(YarnCluster.connect(), folder, submitted, /* own= */ false);
    }

    private static Handle submit(JobRequest request, YarnCluster cluster, Submission submission) throws IOException {
        JobSpec spec = request.spec();
        ResourceDemand demand = request.demand();
        int driverMb = submission.driverMb(demand.driverMb());
        submission.capacity().check(demand, driverMb).ifPresent(request::warn);
        submission.open();

        StagingFolder staging = submission.staging();
        Transfers transfers = new Transfers(staging);
        JobPlan plan = transfers.sendInputFiles(
                request.files(), request.plan(submission.id().toString(), transfers::stage));
        Configuration driver = JobDriver.configuration(plan.id(), plan.toJson(), YarnEvaluators.class);
        JobFolder folder = request.createFolder(plan.id());
        SubmissionRecord submitted = new SubmissionRecord(
                SubmissionRecord.VERSION,
                staging.path().toString(),
                demand.allocationTimeout().toSeconds(),
                transfers.outputs());
        submitted.write(folder);

        Bundle bundle = new Bundle(spec.program().jars(), spec.program().files(), List.of());
        JvmCommand command = ContainerCommand.of(
                bundle.classPath(),
                request.classes().jvmOptions(),
                spec.processes(),
                plan.encryption(),
                cluster.knownHosts());
        List<Binding> own = new ArrayList<>(YarnEvaluators.bindings(
                plan.id(), staging, cluster.hosts().size(), spec.placement().detach()));
        own.addAll(command.forEvaluators());
        submission.submit(
                new Submission.Driver(
                        spec.placement().name(),
                        bundle,
                        command,
                        Binding.override(Binding.allOf(driver), own, driver.getClassHierarchy()),
                        driverMb,
                        demand.maxAttempts(),
                        Duration.ofMillis(plan.timeouts().failureExpiryMillis()),
                        spec.processes().environment(),
                        folder.secret(),
                        paths(spec.data())),
                request.files()::requireUnchanged);
        return new YarnJob(cluster, folder, submitted, /* own= */ true);
    }

    private static List<String> paths(JobSpec.Data data) {

        return Stream.of(
                        data.inputs(),
                        data.inputFiles().values(),
                        Stream.ofNullable(data.outputFolder()).toList(),
                        data.outputFiles().values(),
                        data.sharedFolders().values())
                .flatMap(Collection::stream)
                .toList();
    }

    /** A job of which all is in its folder, so that it can be looked at with no cluster. */
    private record Collected(Outcome outcome) implements Handle {
        @Override
        public DriverState await(@Nullable DriverState known, Duration timeout) {
            return new DriverState.Ended(outcome);
        }

        @Override
        public void kill() {}

        @Override
        public void collect(boolean succeeded) {}

        @Override
        public void close() {}
    }
}
