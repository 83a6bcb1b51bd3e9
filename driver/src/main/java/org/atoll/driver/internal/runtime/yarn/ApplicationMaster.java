package org.atoll.driver.internal.runtime.yarn;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.inject.Inject;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.client.api.AMRMClient.ContainerRequest;
import org.apache.hadoop.yarn.client.api.async.AMRMClientAsync;
import org.apache.hadoop.yarn.client.api.async.NMClientAsync;
import org.apache.hadoop.yarn.client.api.async.impl.NMClientAsyncImpl;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.reef.runtime.yarn.driver.YARNRuntimeStartHandler;
import org.apache.reef.runtime.yarn.driver.parameters.YarnHeartbeatPeriod;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.wake.EventHandler;
import org.apache.reef.wake.time.runtime.event.RuntimeStart;
import org.atoll.core.internal.json.Json;
import org.atoll.driver.internal.reef.PrivateFields;
import org.atoll.tasks.BadInputException;

/**
 * What REEF's YARN runtime cannot say to YARN, or hear from it. YARN allows a driver one conversation with the
 * ResourceManager, so this replaces REEF's two clients before they start, and shares them with it.
 */
final class ApplicationMaster implements EventHandler<RuntimeStart> {
    private static final Logger LOG = Logger.getLogger(ApplicationMaster.class.getName());

    /** Hadoop's default is one for each node, up to 500. */
    private static final int LAUNCH_THREADS = 16;

    private final ResourceManagerClient requests;
    private final AMRMClientAsync<ContainerRequest> client;
    private final ContainerSetup setup;

    @Inject
    @SuppressWarnings("deprecation") // REEF implements the older callbacks.
    ApplicationMaster(
            YARNRuntimeStartHandler reef,
            @Parameter(YarnHeartbeatPeriod.class) int heartbeatMillis,
            @Parameter(ContainerSetup.Encoded.class) String setupJson) {
        setup = Json.read(setupJson, ContainerSetup.class);
        Object manager = PrivateFields.get(reef, "yarnContainerManager");
        requests = new ResourceManagerClient(setup.resources());
        client = AMRMClientAsync.createAMRMClientAsync(
                requests, heartbeatMillis, (AMRMClientAsync.CallbackHandler) manager);
        PrivateFields.set(manager, "resourceManager", client);
        PrivateFields.set(manager, "nodeManager", new NMClientAsyncImpl((NMClientAsync.CallbackHandler) manager) {
            @Override
            protected void serviceInit(Configuration settings) throws Exception {
                Configuration few = new Configuration(settings);
                few.setInt(YarnConfiguration.NM_CLIENT_ASYNC_THREAD_POOL_MAX_SIZE, LAUNCH_THREADS);
                super.serviceInit(few);
            }

            @Override
            public void startContainerAsync(Container container, ContainerLaunchContext launch) {
                setup.applyTo(launch);
                super.startContainerAsync(container, launch);
            }
        });
    }

    /** Does nothing. It is a handler so that REEF makes it before any handler of the start runs. */
    @Override
    public void onNext(RuntimeStart start) {}

    /** Hears the id of each container that YARN has taken away, or has given notice for. */
    void onRevoked(Consumer<String> listener) {
        requests.onRevoked(listener);
    }

    /** Hears why YARN is not granting the containers that were asked for, and nothing once it has granted all. */
    void onShortage(Consumer<Optional<Shortage.Report>> listener) {
        requests.onShortage(listener);
    }

    /** Refuses evaluators that are too large for the queue. Only a driver is told a queue's own limits. */
    void requireRoomFor(int memoryMb, int cores) {
        requests.largest().ifPresent(largest -> {
            require(memoryMb, largest.getMemorySize(), "MB", "--memory");
            require(cores, largest.getVirtualCores(), "cores", "--cores");
            for (ContainerSetup.Amount amount : setup.resources()) {
                require(amount.count(), largest.getResourceValue(amount.resource()), amount.resource(), "--resource");
            }
        });
    }

    void track(String page) {
        client.updateTrackingUrl(page);
    }

    void avoid(String host) {
        LOG.warning("Containers keep failing on " + host + ", so no more are taken there");
        // Hadoop removes from the lists that it is given.
        client.updateBlacklist(new ArrayList<>(List.of(host)), new ArrayList<>());
    }

    /**
     * Ends the application, and returns whether YARN has heard. REEF would report any end but success as a failure,
     * with a stack trace.
     */
    boolean unregister(FinalApplicationStatus status, String diagnostics) {
        try {
            // With no address, YARN sends visitors to its own page about the application.
            client.unregisterApplicationMaster(status, diagnostics, "");
            return true;
        } catch (IOException | YarnException e) {
            LOG.log(Level.WARNING, "Could not tell YARN how the job ended", e);
            return false;
        } finally {
            client.stop();
        }
    }

    private static void require(long amount, long most, String unit, String option) {
        if (amount > most) {
            throw new BadInputException("The job's queue gives a container at most " + most + " " + unit + ", not "
                    + amount + "; lower " + option + ", or choose another --queue.");
        }
    }
}
