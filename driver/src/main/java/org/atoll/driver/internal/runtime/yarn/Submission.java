package org.atoll.driver.internal.runtime.yarn;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.QueueConfigurations;
import org.apache.hadoop.yarn.api.records.QueueInfo;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceInformation;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.client.api.YarnClientApplication;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.util.UnitsConversionUtil;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;
import org.atoll.core.internal.net.Secret;
import org.atoll.driver.internal.reef.Binding;
import org.atoll.driver.internal.reef.JvmCommand;
import org.atoll.driver.internal.reef.TangJson;
import org.atoll.driver.internal.spec.JobSpec;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.internal.storage.Retry;

/**
 * A YARN application before its submission. REEF's own submission cannot be used: it writes the driver's command
 * itself, with a flag that no JVM accepts any more.
 */
final class Submission implements Closeable {
    private static final String APPLICATION_TYPE = "Atoll";
    private static final int FAIR_INCREMENT_MB = 1024;

    private final YarnCluster cluster;
    private final JobSpec.Cluster wishes;
    private final String queue;
    private final ApplicationSubmissionContext application;
    private final Resource largest;
    private final StagingFolder staging;
    private List<ContainerSetup.Amount> resources = List.of();
    private boolean submitted;

    /**
     * What the application's master is to be.
     *
     * @param paths those that the job is known to use, for whose file systems it gets tokens
     */
    record Driver(
            String name,
            Bundle bundle,
            JvmCommand command,
            List<Binding> configuration,
            int memoryMb,
            int maxAttempts,
            Duration failureExpiry,
            Map<String, String> environment,
            Secret secret,
            List<String> paths) {}

    Submission(YarnCluster cluster, JobSpec.Cluster wishes) throws IOException {
        this.cluster = cluster;
        this.wishes = wishes;
        queue = Objects.requireNonNullElse(wishes.queue(), YarnConfiguration.DEFAULT_QUEUE_NAME);
        YarnClientApplication offer = cluster.call(YarnClient::createApplication);
        application = offer.getApplicationSubmissionContext();
        largest = offer.getNewApplicationResponse().getMaximumResourceCapability();
        staging = StagingFolder.of(cluster.settings(), id());
    }

    /** Makes the staging folder. */
    void open() throws IOException {
        resources = knownResources();
        StagingSweep.run(staging, cluster.name(), cluster::report, Instant.now());
        staging.create(cluster.name());
    }

    ApplicationId id() {
        return application.getApplicationId();
    }

    StagingFolder staging() {
        return staging;
    }

    Capacity capacity() throws IOException {
        Optional<QueueInfo> info = queueInfo();
        String label = Optional.ofNullable(wishes.nodeLabel())
                .or(() -> info.map(QueueInfo::getDefaultNodeLabelExpression))
                .orElse("");
        List<Long> nodesMb = cluster.nodes().stream()
                .filter(node -> label.isEmpty()
                        ? node.getNodeLabels().isEmpty()
                        : node.getNodeLabels().contains(label))
                .map(node -> node.getCapability().getMemorySize())
                .toList();
        int minimumMb = cluster.settings()
                .getInt(
                        YarnConfiguration.RM_SCHEDULER_MINIMUM_ALLOCATION_MB,
                        YarnConfiguration.DEFAULT_RM_SCHEDULER_MINIMUM_ALLOCATION_MB);
        return new Capacity(
                largest.getMemorySize(),
                largest.getVirtualCores(),
                minimumMb,
                Math.max(1, incrementMb(cluster.settings(), minimumMb)),
                nodesMb,
                info.map(known -> share(known, label)).orElse(1.0));
    }

    /** Returns the memory of a driver that would like this much. */
    int driverMb(int wantedMb) {
        return (int) Math.min(wantedMb, largest.getMemorySize());
    }

    /** Uploads what the driver needs, runs a check of that, and submits the application. */
    void submit(Driver driver, Retry.Action afterUpload) throws IOException {
        List<ContainerSetup.Archive> archives =
                new ArrayList<>(Archives.stage(wishes.archives(), staging, cluster.settings()));
        archives.add(driver.bundle().uploadClassPath(staging));
        ContainerSetup setup =
                new ContainerSetup(resources, LaunchScript.forNodeManager(driver.environment()), archives);
        List<Binding> configuration = new ArrayList<>(driver.configuration());
        configuration.add(setup.binding());
        ContainerSetup.Archive bundle =
                driver.bundle().uploadDriver(staging, TangJson.write(configuration), driver.environment());
        afterUpload.run();
        List<String> paths = new ArrayList<>(driver.paths());
        paths.add(staging.path().toString());
        setup.archives().forEach(archive -> paths.add(archive.path()));
        ContainerLaunchContext container = ContainerLaunchContext.newInstance(
                Map.of(bundle.name(), bundle.resource()),
                Map.of(),
                ContainerCommand.driver(driver.command(), driver.memoryMb()),
                null,
                JobCredentials.gather(cluster.settings(), driver.secret(), paths),
                null);
        setup.applyTo(container);
        application.setAMContainerSpec(container);
        application.setNodeLabelExpression(wishes.nodeLabel());
        application.setApplicationTags(Set.copyOf(wishes.tags()));
        Optional.ofNullable(wishes.priority()).map(Priority::newInstance).ifPresent(application::setPriority);
        application.setAttemptFailuresValidityInterval(driver.failureExpiry().toMillis());
        application.setApplicationName(driver.name());
        application.setApplicationType(APPLICATION_TYPE);
        application.setQueue(queue);
        application.setResource(Resource.newInstance(driver.memoryMb(), 1));
        application.setMaxAppAttempts(driver.maxAttempts());
        // Tokens that the user came with, as under a workflow engine, are still in use elsewhere.
        application.setCancelTokensWhenComplete(
                UserGroupInformation.getCurrentUser().getTokens().isEmpty());
        send();
    }

    /** Deletes the staging folder of an application that YARN never took. */
    @Override
    public void close() throws IOException {
        if (submitted) {
            return;
        }
        // An interrupt is one reason to be here, and HDFS does nothing for an interrupted thread.
        boolean interrupted = Thread.interrupted();
        try {
            staging.delete();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void send() throws IOException {
        try {
            cluster.call(yarn -> yarn.submitApplication(application));
            requirePriority();
            submitted = true;
        } catch (IOException e) {
            // An interrupt or a lost reply may have come after YARN took the application.
            boolean interrupted = Thread.interrupted();
            if (cluster.report(id()).isPresent()) {
                cluster.kill(id(), "Its submission was cut short.");
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            } else if (e.getCause() instanceof YarnException) {
                throw new BadInputException(refusal(String.valueOf(e.getMessage())), e);
            }
            throw e;
        }
    }

    /** YARN lowers a priority in silence, to a limit that is 0 by default. The fair scheduler makes every one 0. */
    private void requirePriority() throws IOException {
        Integer wanted = wishes.priority();
        if (wanted == null) {
            return;
        }
        int given = cluster.report(id())
                .map(ApplicationReport::getPriority)
                .map(Priority::getPriority)
                .orElse(wanted);
        if (given != wanted) {
            String message = "This cluster gives the job the priority " + given + ", not " + wanted
                    + "; change --priority, or leave it out.";
            cluster.kill(id(), message);
            throw new BadInputException(message);
        }
    }

    /** Gives YARN's reason, and the option that it seems to be about. */
    static String refusal(String reason) {
        String text = reason.toLowerCase(Locale.ROOT);
        return "YARN refused the job: " + reason
                + Stream.of("label", "priority", "queue")
                        .filter(text::contains)
                        .findFirst()
                        .map(word -> " Check --" + (word.equals("label") ? "node-label" : word) + ".")
                        .orElse("");
    }

    /** A queue that is unknown may yet be made on submission. */
    private Optional<QueueInfo> queueInfo() {
        try {
            return Optional.ofNullable(cluster.call(yarn -> yarn.getQueueInfo(queue)));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** The capacity scheduler rounds to a multiple of the minimum. The fair scheduler has a setting, with two names. */
    static int incrementMb(Configuration settings, int minimumMb) {
        if (!settings.getTrimmed(YarnConfiguration.RM_SCHEDULER, "").endsWith(".FairScheduler")) {
            return minimumMb;
        }
        String amount = settings.getTrimmed("yarn.resource-types.memory-mb.increment-allocation");
        if (amount == null) {
            return settings.getInt("yarn.scheduler.increment-allocation-mb", FAIR_INCREMENT_MB);
        }
        String[] unitAndValue = ResourceUtils.parseResourceValue(amount);
        long value = Long.parseLong(unitAndValue[1]);
        return (int) (unitAndValue[0].isEmpty() ? value : UnitsConversionUtil.convert(unitAndValue[0], "Mi", value));
    }

    /** The capacity scheduler gives a share of the whole. Another's is of the parent queue, and so an upper bound. */
    private static double share(QueueInfo queue, String label) {
        double share = Optional.ofNullable(queue.getQueueConfigurations())
                .map(byLabel -> byLabel.get(label))
                .map(QueueConfigurations::getAbsoluteMaxCapacity)
                .orElseGet(queue::getMaximumCapacity);
        return share <= 0 ? 1 : Math.min(1, share);
    }

    private List<ContainerSetup.Amount> knownResources() throws IOException {
        if (wishes.resources().isEmpty()) {
            return List.of();
        }
        Map<String, String> units = new TreeMap<>();
        cluster.call(YarnClient::getResourceTypeInfo).forEach(type -> units.put(type.getName(), type.getDefaultUnit()));
        units.keySet().removeAll(Set.of(ResourceInformation.MEMORY_URI, ResourceInformation.VCORES_URI));
        List<ContainerSetup.Amount> amounts = new ArrayList<>();
        wishes.resources().forEach((name, count) -> {
            String unit = units.get(name);
            if (unit == null) {
                throw new BadInputException("This cluster has no resource '" + name
                        + "'. Beside --memory and --cores it has "
                        + (units.isEmpty() ? "none" : String.join(", ", units.keySet())) + "; check --resource.");
            }
            amounts.add(new ContainerSetup.Amount(name, unit, count));
        });
        return amounts;
    }
}
