package org.atoll.driver.internal.runtime.yarn;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterResponse;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.PreemptionContainer;
import org.apache.hadoop.yarn.api.records.PreemptionMessage;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceInformation;
import org.apache.hadoop.yarn.api.records.ResourceTypeInfo;
import org.apache.hadoop.yarn.api.resource.PlacementConstraint;
import org.apache.hadoop.yarn.client.api.AMRMClient.ContainerRequest;
import org.apache.hadoop.yarn.client.api.impl.AMRMClientImpl;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.SchedulerResourceTypes;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop's client for an application master, as REEF is given it. It adds the resources that REEF cannot name, and
 * hears of preemption, which REEF ignores.
 *
 * <p>It also withdraws the requests that have been met. REEF leaves the last ones standing, so each replacement would
 * bring more containers than the one before. YARN takes a count as the whole of what is still wanted, and may have
 * granted more while it was on its way. So the requests of one heartbeat have an id of their own, and their count is
 * sent again only as zero.
 */
final class ResourceManagerClient extends AMRMClientImpl<ContainerRequest> {
    private final List<ContainerSetup.Amount> resources;
    private final Map<Long, Batch> outstanding = new HashMap<>();
    private long heartbeats;

    /** YARN gives these the same exit status as those of a lost node. */
    private final Set<ContainerId> givenBack = ConcurrentHashMap.newKeySet();

    private volatile Consumer<String> onRevoked = container -> {};
    private volatile Consumer<Optional<Shortage.Report>> onShortage = report -> {};
    private volatile @Nullable Resource largest;
    private volatile Shortage shortage = new Shortage(false);

    /** Requests of one kind, since REEF sends another kind only when all have been met. */
    private static final class Batch {
        final List<ContainerRequest> requests = new ArrayList<>();
        int granted;
    }

    ResourceManagerClient(List<ContainerSetup.Amount> resources) {
        this.resources = resources;
        if (!resources.isEmpty()) {
            // Hadoop drops a resource that no file of this process lists, and only the ResourceManager need have one.
            List<ResourceTypeInfo> types = new ArrayList<>(List.of(
                    ResourceTypeInfo.newInstance(ResourceInformation.MEMORY_URI, "Mi"),
                    ResourceTypeInfo.newInstance(ResourceInformation.VCORES_URI)));
            resources.forEach(amount -> types.add(ResourceTypeInfo.newInstance(amount.resource(), amount.unit())));
            ResourceUtils.reinitializeResources(types);
        }
    }

    void onRevoked(Consumer<String> listener) {
        onRevoked = listener;
    }

    void onShortage(Consumer<Optional<Shortage.Report>> listener) {
        onShortage = listener;
    }

    /** Returns the largest container of the job's queue, once the driver has registered. */
    Optional<Resource> largest() {
        return Optional.ofNullable(largest);
    }

    @Override
    protected void serviceInit(Configuration settings) throws Exception {
        super.serviceInit(RetrySettings.prompt(settings));
    }

    @Override
    public RegisterApplicationMasterResponse registerApplicationMaster(
            String host, int port, String page, Map<Set<String>, PlacementConstraint> constraints)
            throws YarnException, IOException {
        RegisterApplicationMasterResponse response = super.registerApplicationMaster(host, port, page, constraints);
        largest = response.getMaximumResourceCapability();
        shortage = new Shortage(response.getSchedulerResourceTypes().contains(SchedulerResourceTypes.CPU));
        return response;
    }

    @Override
    public synchronized void addContainerRequest(ContainerRequest given) {
        Resource size = Resource.newInstance(given.getCapability());
        resources.forEach(amount -> size.setResourceValue(amount.resource(), amount.count()));
        ContainerRequest request = new ContainerRequest(
                size,
                array(given.getNodes()),
                array(given.getRacks()),
                given.getPriority(),
                heartbeats,
                given.getRelaxLocality(),
                given.getNodeLabelExpression());
        outstanding.computeIfAbsent(heartbeats, id -> new Batch()).requests.add(request);
        super.addContainerRequest(request);
    }

    /** Does nothing: {@link #allocate} has withdrawn it. */
    @Override
    public synchronized void removeContainerRequest(ContainerRequest met) {}

    @Override
    public synchronized void releaseAssignedContainer(ContainerId container) {
        givenBack.add(container);
        super.releaseAssignedContainer(container);
    }

    @Override
    public AllocateResponse allocate(float progress) throws YarnException, IOException {
        synchronized (this) {
            heartbeats++;
        }
        AllocateResponse response = super.allocate(progress);
        response.getAllocatedContainers().forEach(this::granted);
        Optional.ofNullable(response.getAvailableResources())
                .flatMap(this::shortageReport)
                .ifPresent(report -> onShortage.accept(Optional.of(report)));
        // Before REEF hears of their ends.
        for (ContainerStatus ended : response.getCompletedContainersStatuses()) {
            if (!givenBack.remove(ended.getContainerId()) && ContainerExit.isRevocation(ended.getExitStatus())) {
                onRevoked.accept(ended.getContainerId().toString());
            }
        }
        wantedBack(response.getPreemptionMessage())
                .forEach(container -> onRevoked.accept(container.getId().toString()));
        return response;
    }

    private synchronized void granted(Container container) {
        Batch batch = outstanding.get(container.getAllocationRequestId());
        if (batch != null && ++batch.granted == batch.requests.size()) {
            outstanding.remove(container.getAllocationRequestId());
            batch.requests.forEach(super::removeContainerRequest);
        }
        shortage.granted(outstanding.isEmpty());
        if (outstanding.isEmpty()) {
            onShortage.accept(Optional.empty());
        }
    }

    private synchronized Optional<Shortage.Report> shortageReport(Resource headroom) {
        int missing = outstanding.values().stream()
                .mapToInt(batch -> batch.requests.size() - batch.granted)
                .sum();
        return outstanding.values().stream()
                .findAny()
                .flatMap(batch ->
                        shortage.missing(missing, batch.requests.get(0).getCapability(), headroom, System.nanoTime()));
    }

    private static List<PreemptionContainer> wantedBack(@Nullable PreemptionMessage notice) {
        List<PreemptionContainer> containers = new ArrayList<>();
        if (notice != null && notice.getStrictContract() != null) {
            containers.addAll(notice.getStrictContract().getContainers());
        }
        if (notice != null && notice.getContract() != null) {
            containers.addAll(notice.getContract().getContainers());
        }
        return containers;
    }

    private static String @Nullable [] array(@Nullable List<String> names) {
        return names == null ? null : names.toArray(String[]::new);
    }
}
