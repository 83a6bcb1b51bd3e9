package org.atoll.driver.internal.runtime.yarn;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.inject.Inject;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.webapp.util.WebAppUtils;
import org.apache.reef.driver.ProgressProvider;
import org.apache.reef.driver.evaluator.AllocatedEvaluator;
import org.apache.reef.driver.evaluator.FailedEvaluator;
import org.apache.reef.runtime.common.driver.api.ResourceRequestEventImpl;
import org.apache.reef.runtime.common.driver.api.ResourceRequestHandler;
import org.apache.reef.runtime.yarn.driver.RuntimeIdentifier;
import org.apache.reef.runtime.yarn.driver.YarnDriverConfiguration;
import org.apache.reef.runtime.yarn.util.YarnUtilities;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.membership.Event;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.net.Daemon;
import org.atoll.core.internal.shards.ShardPlacement;
import org.atoll.driver.internal.coordinator.Coordinator;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.handlers.ReefEvaluators;
import org.atoll.driver.internal.monitoring.rpc.JobService;
import org.atoll.driver.internal.monitoring.status.StatusFiles;
import org.atoll.driver.internal.plan.JobPlan;
import org.atoll.driver.internal.reef.Binding;
import org.atoll.driver.internal.reef.EvaluatorProcesses;
import org.atoll.driver.internal.reef.Exit;
import org.atoll.driver.internal.reef.JvmCommand;
import org.jspecify.annotations.Nullable;

/** REEF's YARN runtime, inside a driver. A new attempt of the driver starts afresh, with new containers. */
final class YarnEvaluators extends ReefEvaluators implements ProgressProvider {
    private static final Logger LOG = Logger.getLogger(YarnEvaluators.class.getName());
    /** The driver hears of containers, granted and ended, only when it asks. REEF's default is a second. */
    private static final int HEARTBEAT_MILLIS = 250;

    private static final Duration EXIT_STATUS_WAIT = Duration.ofSeconds(3);

    private static final int NODE_CHECKS = 8;

    private final boolean detached;
    private final List<ShardPlacement> shards;
    private final StagingFolder staging;
    private final Hosts hosts;
    private final YarnConfiguration settings;
    private final ResourceRequestHandler requests;
    private final ApplicationMaster master;
    private final Containers containers;
    private final JvmCommand command;

    /** Several at a time, since a lost node does not answer for any of its containers. */
    private final Executor nodeChecks = Executors.newFixedThreadPool(NODE_CHECKS, Daemon.factory("atoll-node-check"));

    private volatile @Nullable JobService service;

    private volatile @Nullable Thread recorder;
    private volatile boolean ended;
    private volatile boolean unregistered;

    /** The staging folder's path. */
    @NamedParameter(doc = "The job's staging folder.")
    static final class Folder implements Name<String> {
        private Folder() {}
    }

    /** A driver may not ask YARN for the cluster's nodes. */
    @NamedParameter(doc = "The number of hosts in the cluster, when the job was submitted.")
    static final class HostCount implements Name<Integer> {
        private HostCount() {}
    }

    /** Whether no client will follow the job. */
    @NamedParameter(doc = "Whether no client will follow the job.")
    static final class Detached implements Name<Boolean> {
        private Detached() {}
    }

    @Inject
    YarnEvaluators(
            JobPlan plan,
            @Parameter(Folder.class) String staging,
            @Parameter(HostCount.class) int hostCount,
            @Parameter(Detached.class) boolean detached,
            YarnConfiguration settings,
            ResourceRequestHandler requests,
            ApplicationMaster master,
            Containers containers,
            EvaluatorProcesses processes)
            throws IOException {
        super(plan);
        this.detached = detached;
        shards = plan.shards();
        this.staging = StagingFolder.at(settings, staging);
        this.hosts = new Hosts(hostCount);
        this.settings = settings;
        this.requests = requests;
        this.master = master;
        this.containers = containers;
        command = processes.command();
    }

    /** Returns REEF's configuration of a YARN driver, with this in it. */
    static List<Binding> bindings(String id, StagingFolder staging, int hostCount, boolean detached) {
        List<Binding> bindings = new ArrayList<>(Binding.allOf(YarnDriverConfiguration.CONF
                .set(YarnDriverConfiguration.JOB_IDENTIFIER, id)
                .set(
                        YarnDriverConfiguration.JOB_SUBMISSION_DIRECTORY,
                        staging.reef().toString())
                .set(YarnDriverConfiguration.RUNTIME_NAMES, RuntimeIdentifier.RUNTIME_NAME)
                .set(YarnDriverConfiguration.YARN_HEARTBEAT_INTERVAL, HEARTBEAT_MILLIS)
                .build()));
        bindings.addAll(List.of(
                Binding.of(ProgressProvider.class, YarnEvaluators.class),
                Binding.of(Folder.class, staging.path().toString()),
                Binding.of(Detached.class, Boolean.toString(detached)),
                Binding.of(HostCount.class, Integer.toString(hostCount))));
        bindings.addAll(YarnWorkarounds.bindings());
        return bindings;
    }

    @Override
    protected void announce(JobService service) throws IOException {
        this.service = service;
        master.track(service.trackingUrl());
        staging.recordDriver(attempt(), new JobFolder.DriverAddress(service.address(), service.pageUrl()));
        if (detached) {
            recorder =
                    Daemon.start("atoll-recorder", () -> new UnattendedRecord(staging).writeEvents(attempt(), service));
        }
        master.requireRoomFor(memoryMb, cores);
    }

    @Override
    public boolean areRevocable() {
        return true;
    }

    @Override
    protected void reportTo(Coordinator started) {
        master.onRevoked(started::evaluatorRevoked);
        master.onShortage(report -> {
            started.heldUp(report.map(Shortage.Report::reason).orElse(""));
            report.map(Shortage.Report::warning).ifPresent(started::warn);
        });
    }

    @Override
    public float getProgress() {
        JobService running = service;
        return running == null ? 0 : (float) running.progress();
    }

    /**
     * Asks for host, else rack, else anywhere, which REEF's {@code EvaluatorRequestor} cannot. All containers name the
     * same hosts, because REEF sends a different request only when the one before has been met.
     */
    @Override
    protected void allocate(int count) {
        requests.onNext(ResourceRequestEventImpl.newBuilder()
                .setResourceCount(count)
                .setMemorySize(memoryMb)
                .setVirtualCores(cores)
                .addNodeNames(hosts.near(shards, count))
                .setRelaxLocality(true)
                .setRuntimeName(RuntimeIdentifier.RUNTIME_NAME)
                .build());
    }

    @Override
    protected synchronized String prepare(AllocatedEvaluator evaluator) throws IOException {
        String id = evaluator.getId();
        String node = containers.get(id).getNodeHttpAddress();
        Files.writeString(
                LogFiles.folder().resolve(LogFiles.EVALUATORS),
                new LogFiles.Location(id, node) + "\n",
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
        return WebAppUtils.getHttpSchemePrefix(settings) + node + "/node/containerlogs/" + id;
    }

    @Override
    protected JvmCommand command(String evaluator, String task) {
        return command.forTask(task, List.of());
    }

    @Override
    protected Event.Lost explain(FailedEvaluator evaluator) {
        Optional<ContainerExit> exit = containers.exit(evaluator.getId());
        Container container = containers.get(evaluator.getId());
        String host = container.getNodeId().getHost();
        if (exit.map(ContainerExit::mayBeTheNodesFault).orElse(true) && hosts.failed(host)) {
            master.avoid(host);
            coordinator.join().warn("containers keep failing on " + host + ", so the job takes no more there.");
        }
        // YARN rounds --memory up, so a little more would change nothing.
        long grantedMb = container.getResource().getMemorySize();
        String reason = exit.map(known -> known.explain("; raise --memory above " + grantedMb))
                .orElse("its evaluator failed");
        return new Event.Lost(
                evaluator.getId(), reason, exit.isPresent() && exit.get().status() == 0);
    }

    /**
     * YARN kills a container that is given back, and REEF then passes on nothing about it. One that has just died is
     * therefore kept for a moment, until YARN has said why.
     */
    @Override
    protected void deallocate(AllocatedEvaluator evaluator) {
        CompletableFuture.delayedExecutor(EXIT_STATUS_WAIT.toMillis(), TimeUnit.MILLISECONDS, nodeChecks)
                .execute(() -> {
                    if (!ended && containers.exit(evaluator.getId()).isEmpty()) {
                        // YARN takes ten minutes to call a node lost, and the job has evicted its tasks long before.
                        if (!NodeProbe.answers(containers.get(evaluator.getId()).getNodeId()) && coordinator.isDone()) {
                            coordinator.join().evaluatorRevoked(evaluator.getId());
                        }
                        evaluator.close();
                    }
                });
    }

    @Override
    protected void finish(Outcome outcome) {
        ended = true;
        unregistered = master.unregister(FinalStatus.status(outcome), FinalStatus.diagnostics(outcome));
    }

    /** Leaves the job's last state with its logs, for a client that comes later, and does not return. */
    @Override
    protected void exit(Outcome outcome) {
        JobService last = service;
        try {
            if (last != null) {
                Files.writeString(new StatusFiles(LogFiles.folder()).status(), Json.write(last.status()));
                keepUndelivered(outcome, last);
            }
            // Otherwise YARN starts another driver, which needs them.
            if (unregistered) {
                staging.deleteAllButResults();
            }
        } catch (IOException | InterruptedException e) {
            LOG.log(Level.WARNING, "Could not clear up after the job", e);
        }
        Exit.halt(0);
    }

    private void keepUndelivered(Outcome outcome, JobService last) throws IOException, InterruptedException {
        if (last.isDelivered()) {
            return;
        }
        UnattendedRecord record = new UnattendedRecord(staging);
        Thread running = recorder;
        if (running == null) {
            record.writeEvents(attempt(), last);
        } else {
            running.join();
        }
        record.writeResults(outcome, last);
    }

    private static int attempt() {
        return YarnUtilities.getAppAttemptId().getAttemptId();
    }
}
