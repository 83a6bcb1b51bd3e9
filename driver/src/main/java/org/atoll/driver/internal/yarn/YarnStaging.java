package org.atoll.driver.internal.yarn;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.QueueInfo;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.URL;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.client.api.YarnClientApplication;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.reef.tang.Configuration;
import org.atoll.driver.internal.launch.Deployment;
import org.atoll.driver.internal.launch.JobFolder;
import org.atoll.driver.internal.launch.JobRuntime.Demand;
import org.atoll.driver.internal.launch.JobSpec;
import org.atoll.driver.internal.launch.Staging;
import org.atoll.driver.internal.reef.Binding;
import org.atoll.driver.internal.reef.JvmCommand;
import org.atoll.driver.internal.reef.TangJson;
import org.atoll.driver.internal.yarn.container.JobCredentials;
import org.atoll.driver.internal.yarn.container.StagingFolder;
import org.atoll.driver.internal.yarn.container.YarnSite;
import org.atoll.operators.internal.net.Interfaces;
import org.atoll.tasks.BadInputException;

/**
 * A YARN application before its submission. REEF's own submission cannot be used: it writes the driver's command
 * itself, with a flag that no JVM accepts any more.
 */
final class YarnStaging implements Staging {
    private static final String APPLICATION_TYPE = "Atoll";
    /** One of these is not the host that asks, and the third is a spare. */
    private static final int LANDMARK_NODES = 3;

    private final YarnCluster cluster;
    private final JobSpec spec;
    private final Demand demand;
    private final ApplicationSubmissionContext application;
    private final List<String> hosts;
    private final int driverMb;
    private final StagingFolder staging;
    private final Transfers transfers;
    private boolean submitted;

    YarnStaging(YarnCluster cluster, JobSpec spec, Demand demand) throws IOException {
        this.cluster = cluster;
        this.spec = spec;
        this.demand = demand;
        YarnClientApplication offer = cluster.call(YarnClient::createApplication);
        application = offer.getApplicationSubmissionContext();
        Resource largest = offer.getNewApplicationResponse().getMaximumResourceCapability();
        driverMb = (int) Math.min(JvmCommand.DRIVER_MEMORY_MB, largest.getMemorySize());
        List<NodeReport> nodes = cluster.call(yarn -> yarn.getNodeReports(NodeState.RUNNING));
        hosts = nodes.stream()
                .map(node -> node.getNodeId().getHost())
                .distinct()
                .toList();
        List<Long> nodesMb =
                nodes.stream().map(node -> node.getCapability().getMemorySize()).toList();
        new Capacity(largest.getMemorySize(), largest.getVirtualCores(), nodesMb, queueShare()).check(demand, driverMb);

        staging = StagingFolder.of(cluster.settings(), application.getApplicationId());
        transfers = new Transfers(staging);
        sweep();
        staging.create();
    }

    @Override
    public String id() {
        return application.getApplicationId().toString();
    }

    @Override
    public String input(Path path) throws IOException {
        return transfers.sendInput(path);
    }

    @Override
    public String outputFile(Path path) throws IOException {
        return transfers.expectFile(path);
    }

    @Override
    public String sharedFolder(Path path) throws IOException {
        return transfers.lendFolder(path);
    }

    @Override
    public Deployment submit(JobFolder folder, Configuration driver) throws IOException {
        Receipt receipt = new Receipt(
                Receipt.VERSION,
                staging.path().toString(),
                demand.allocationTimeout().toSeconds(),
                transfers.loans());
        receipt.write(folder);
        Bundle bundle = new Bundle(spec.program());
        JvmCommand command = ContainerCommand.of(bundle.classPath(), spec.processes(), landmarks());
        List<Binding> own = new ArrayList<>(YarnSite.bindings(id(), staging, hosts.size()));
        own.addAll(command.forEvaluators());
        List<Binding> bindings = Binding.override(Binding.allOf(driver), own, driver.getClassHierarchy());
        FileStatus archive = bundle.upload(staging, TangJson.write(bindings));

        LocalResource resource = LocalResource.newInstance(
                URL.fromPath(archive.getPath()),
                LocalResourceType.ARCHIVE,
                LocalResourceVisibility.APPLICATION,
                archive.getLen(),
                archive.getModificationTime());
        ByteBuffer credentials = JobCredentials.gather(cluster.settings(), folder.secret(), paths());
        application.setAMContainerSpec(ContainerLaunchContext.newInstance(
                Map.of(Bundle.FOLDER, resource),
                Map.of(),
                ContainerCommand.driver(command, driverMb),
                null,
                credentials,
                null));
        application.setApplicationName(spec.placement().name());
        application.setApplicationType(APPLICATION_TYPE);
        application.setQueue(queue());
        application.setResource(Resource.newInstance(driverMb, 1));
        application.setMaxAppAttempts(demand.maxAttempts());
        // Tokens that the user came with, as under a workflow engine, are still in use elsewhere.
        application.setCancelTokensWhenComplete(
                UserGroupInformation.getCurrentUser().getTokens().isEmpty());

        send();
        return new YarnJob(cluster, folder, receipt);
    }

    @Override
    public void close() throws IOException {
        if (!submitted) {
            try (cluster) {
                staging.delete();
            }
        }
    }

    private void send() throws IOException {
        try {
            cluster.call(yarn -> yarn.submitApplication(application));
            submitted = true;
        } catch (IOException e) {
            // An interrupt or a lost reply may have come after YARN took the application.
            boolean interrupted = Thread.interrupted();
            if (cluster.report(application.getApplicationId()).isPresent()) {
                YarnJob.kill(cluster, application.getApplicationId(), "Its submission was cut short.");
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            } else if (e.getCause() instanceof YarnException) {
                throw new BadInputException("YARN refused the job; check --queue. " + e.getMessage(), e);
            }
            throw e;
        }
    }

    private String queue() {
        return Objects.requireNonNullElse(spec.placement().queue(), YarnConfiguration.DEFAULT_QUEUE_NAME);
    }

    /** A share of the parent queue, and so an upper bound. A queue that is unknown may yet be made on submission. */
    private double queueShare() {
        try {
            QueueInfo queue = cluster.call(yarn -> yarn.getQueueInfo(queue()));
            return queue == null || queue.getMaximumCapacity() <= 0 ? 1 : Math.min(1, queue.getMaximumCapacity());
        } catch (IOException e) {
            return 1;
        }
    }

    /** Returns hosts whose routes show a container which of its addresses the rest of the job can reach. */
    private List<String> landmarks() {
        List<String> landmarks = new ArrayList<>(hosts.subList(0, Math.min(hosts.size(), LANDMARK_NODES)));
        landmarks.add(cluster.settings()
                .getSocketAddr(
                        YarnConfiguration.RM_ADDRESS,
                        YarnConfiguration.DEFAULT_RM_ADDRESS,
                        YarnConfiguration.DEFAULT_RM_PORT)
                .getHostString());
        landmarks.add(Interfaces.facing(landmarks).getHostAddress());
        return landmarks.stream().distinct().toList();
    }

    /** Returns every path that the job is known to use. */
    private List<String> paths() {
        JobSpec.Data data = spec.data();
        return Stream.of(
                        List.of(staging.path().toString()),
                        data.inputs(),
                        data.outputFiles().values(),
                        data.sharedFolders().values())
                .flatMap(Collection::stream)
                .toList();
    }

    /** Clears up after this user's jobs that ended with neither a driver nor a client there to do it. */
    private void sweep() throws IOException {
        for (Map.Entry<ApplicationId, StagingFolder> other : staging.siblings().entrySet()) {
            if (cluster.report(other.getKey()).filter(YarnCluster::isOver).isPresent()) {
                other.getValue().deleteAllButResults();
            }
        }
    }
}
