package org.atoll.driver.internal.runtime.yarn;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import javax.inject.Inject;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.reef.client.FailedRuntime;
import org.apache.reef.client.parameters.ResourceManagerErrorHandler;
import org.apache.reef.runtime.common.client.DriverConfigurationProvider;
import org.apache.reef.runtime.common.client.api.JobSubmissionEvent;
import org.apache.reef.runtime.common.client.api.JobSubmissionHandler;
import org.apache.reef.runtime.common.driver.parameters.ClientRemoteIdentifier;
import org.apache.reef.runtime.common.files.FileResource;
import org.apache.reef.runtime.common.files.FileType;
import org.apache.reef.runtime.yarn.client.parameters.JobQueue;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.ExternalConstructor;
import org.apache.reef.tang.InjectionFuture;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.wake.EventHandler;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.net.Daemon;
import org.atoll.core.internal.net.Encryption;
import org.atoll.core.internal.net.Interfaces;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.net.PortRange;
import org.atoll.core.internal.net.Secret;
import org.atoll.driver.internal.owndriver.OwnDriver;
import org.atoll.driver.internal.plan.UserClasses;
import org.atoll.driver.internal.reef.Binding;
import org.atoll.driver.internal.reef.JvmCommand;
import org.atoll.driver.internal.spec.JobSpec;
import org.atoll.parameters.Encrypt;

/** Submits a user's own REEF driver to YARN, tells REEF if it dies, and clears up after it. */
public final class YarnSubmitter implements JobSubmissionHandler {
    private static final long POLL_MILLIS = 500;

    private static final Duration FAILURE_EXPIRY = Duration.ofDays(1);

    /** For a driver that has been told to close, or has finished, to tell YARN so itself. */
    private static final long EXIT_WAIT_SECONDS = 15;

    private final String queue;
    private final OwnDriver.Options options;
    private final Network network;
    private final DriverConfigurationProvider configurations;
    private final InjectionFuture<EventHandler<FailedRuntime>> errors;
    private final YarnCluster cluster = YarnCluster.connect();
    private final List<Followed> followed = new CopyOnWriteArrayList<>();
    private volatile String applicationId = "";
    private volatile boolean closed;

    private record Followed(Submission submission, CompletableFuture<Boolean> over) {}

    @Inject
    YarnSubmitter(
            @Parameter(JobQueue.class) String queue,
            OwnDriver.Options options,
            Network network,
            DriverConfigurationProvider configurations,
            @Parameter(ResourceManagerErrorHandler.class) InjectionFuture<EventHandler<FailedRuntime>> errors)
            throws IOException {
        this.queue = queue;
        this.options = options;
        this.network = network;
        this.configurations = configurations;
        this.errors = errors;
    }

    /** Returns what a REEF client merges with the configuration of REEF's YARN runtime. */
    public static Configuration configuration() {
        return OwnDriver.client(ClientNetwork.class, Provider.class);
    }

    @Override
    public void onNext(JobSubmissionEvent job) {
        JobSpec.Cluster wishes = new JobSpec.Cluster(queueOf(job), null, Map.of(), null, List.of(), options.archives());
        try (Submission submission = new Submission(cluster, wishes)) {
            submission.open();
            submission.submit(driver(job, submission), () -> {});
            applicationId = submission.id().toString();
            // A client with no handlers leaves its job to itself; the user's next job deletes the staging folder.
            if (!job.getRemoteId().equals(ClientRemoteIdentifier.NONE)) {
                Followed application = new Followed(submission, new CompletableFuture<>());
                followed.add(application);
                Daemon.start("atoll-driver-watch", () -> watch(application, job.getIdentifier()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Could not submit the driver of " + job.getIdentifier(), e);
        }
    }

    @Override
    public String getApplicationId() {
        return applicationId;
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        try (cluster) {
            for (Followed application : followed) {
                if (!application
                        .over
                        .completeOnTimeout(false, EXIT_WAIT_SECONDS, TimeUnit.SECONDS)
                        .join()) {
                    cluster.kill(application.submission.id(), "Its client was closed.");
                }
                application.submission.staging().delete();
            }
        } finally {
            followed.clear();
        }
    }

    private Submission.Driver driver(JobSubmissionEvent job, Submission submission) throws IOException {
        Bundle bundle = new Bundle(List.of(), toShip(job.getGlobalFileSet()), toShip(job.getLocalFileSet()));
        List<String> classPath = new ArrayList<>(bundle.classPath());
        classPath.addAll(Bundle.LIBRARIES);
        JvmCommand command = ContainerCommand.of(
                classPath,
                List.of(),
                new JobSpec.Processes(options.javaHome(), List.of(), Map.of(), Map.of(), null, network.ports()),
                network.encryption(),
                cluster.knownHosts());
        List<Binding> own = new ArrayList<>(YarnWorkarounds.bindings());
        own.addAll(command.forEvaluators());
        Configuration theirs = configurations.getDriverConfiguration(
                submission.staging().reef().toUri(), job.getRemoteId(), job.getIdentifier(), job.getConfiguration());
        return new Submission.Driver(
                job.getIdentifier(),
                bundle,
                command,
                OwnDriver.bindings(theirs, own),
                submission.driverMb(OwnDriver.memoryMb(job)),
                job.getMaxApplicationSubmissions().orElse(1),
                FAILURE_EXPIRY,
                Map.of(),
                network.secret(),
                List.of());
    }

    /** As in REEF, the driver's configuration may name another queue than the client's. */
    private String queueOf(JobSubmissionEvent job) {
        return Binding.allOf(job.getConfiguration()).stream()
                .filter(binding -> binding.key().equals(JobQueue.class.getName()))
                .map(Binding::value)
                .findFirst()
                .orElse(queue);
    }

    /** Programs list their class path as libraries, and that is in the bundle already. */
    private static List<Path> toShip(Set<FileResource> files) {
        List<Path> classPath = UserClasses.ownClassPath();
        return files.stream()
                .filter(file -> file.getType() != FileType.LIB || !classPath.contains(pathOf(file)))
                .map(YarnSubmitter::pathOf)
                .toList();
    }

    private static Path pathOf(FileResource file) {
        return Path.of(file.getPath()).toAbsolutePath();
    }

    private void watch(Followed application, String job) {
        String failure;
        try {
            Outcome outcome = awaitEnd(application.submission.id());
            failure = outcome.kind() == Outcome.Kind.SUCCEEDED ? null : outcome.message();
            application.over.complete(true);
        } catch (IOException | InterruptedException e) {
            failure = "Lost sight of " + application.submission.id() + ": " + e.getMessage();
        }
        if (failure != null && !closed) {
            errors.get().onNext(OwnDriver.lost(job, failure));
        }
    }

    private Outcome awaitEnd(ApplicationId id) throws IOException, InterruptedException {
        while (true) {
            ApplicationReport report = cluster.report(id).orElseThrow(() -> new IOException("YARN has forgotten it"));
            if (YarnCluster.isOver(report)) {
                return FinalStatus.outcome(report.getFinalApplicationStatus(), report.getDiagnostics());
            }
            Thread.sleep(POLL_MILLIS);
        }
    }

    /** Puts this in the place of REEF's own handler. */
    static final class Provider implements ExternalConstructor<JobSubmissionHandler> {
        private final YarnSubmitter submitter;

        @Inject
        Provider(YarnSubmitter submitter) {
            this.submitter = submitter;
        }

        @Override
        public JobSubmissionHandler newInstance() {
            return submitter;
        }
    }

    /** REEF's drivers call their client, so it listens where the cluster can reach it. It also draws the secret. */
    static final class ClientNetwork implements ExternalConstructor<Network> {
        private final Network network;

        @Inject
        ClientNetwork(@Parameter(Encrypt.class) String encryption) throws IOException {
            try (YarnCluster cluster = YarnCluster.connect()) {
                network = new Network(
                        Secret.random(),
                        Interfaces.facing(cluster.knownHosts()),
                        PortRange.ANY,
                        Encryption.parse(encryption));
            }
        }

        @Override
        public Network newInstance() {
            return network;
        }
    }
}
