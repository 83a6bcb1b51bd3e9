package org.atoll.driver.internal.runtime.joined;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.atoll.core.internal.join.JoinCoordinator;
import org.atoll.core.internal.join.JoinSettings;
import org.atoll.core.internal.join.Launch;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.membership.Snapshot;
import org.atoll.core.internal.membership.Timeouts;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.net.PortRange;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.monitoring.status.JobControl;
import org.atoll.driver.internal.runtime.NewFolder;
import org.atoll.driver.internal.runtime.local.LocalRuntime;
import org.atoll.driver.internal.runtime.threads.InProcessJob;
import org.atoll.tasks.BadInputException;
import org.jspecify.annotations.Nullable;

/** A {@link JoinCoordinator} in this process, with the ports and the page of any other job. */
public final class CoordinatedJob extends InProcessJob implements JobControl {
    private static final Duration HANG_UP_LIMIT = Duration.ofSeconds(5);
    private static final long RETRY_MILLIS = 100;

    private final JoinCoordinator coordinator;

    /** Takes the members' network and their coordinator's port. Clients use the folder's own secret. */
    @SuppressWarnings("FutureReturnValueIgnored") // The delivery has a thread of its own.
    private CoordinatedJob(JobFolder folder, Network members, int port, @Nullable Launch launch, Timeouts timeouts)
            throws IOException {
        super(folder, new Network(folder.secret(), members.address(), members.ports(), members.encryption()));
        try {
            coordinator = new JoinCoordinator(members, port, launch, timeouts, event -> record(LoggedEvent.of(event)));
        } catch (BindException e) {
            abandon();
            throw new BadInputException(
                    "Cannot listen at " + members.address().getHostAddress() + ":" + port
                            + ": it is in use, or is not this host's."
                            + " If rank 0 has started first, it is the coordinator.",
                    e);
        }
        coordinator.outcome().thenAccept(this::finished);
        attach(this);
    }

    /** Makes the job's folder, and starts to listen. */
    public static CoordinatedJob start(JoinSettings settings, NewFolder folder) throws IOException {
        Network members = new Network(settings.secret(), awaitAddress(settings), PortRange.ANY, settings.encryption());
        Timeouts timeouts = settings.timeouts();
        Launch launch = settings.namedLaunch().orElse(null);
        return new CoordinatedJob(
                folder.create(LocalRuntime.newId(JoinedRuntime.NAME), JoinedRuntime.NAME),
                members,
                settings.coordinator().port(),
                launch,
                timeouts);
    }

    /** A name server may learn of a host only after its processes have started, as that of Kubernetes does. */
    private static InetAddress awaitAddress(JoinSettings settings) throws IOException {
        long limitMillis = settings.timeouts().allocationMillis();
        long startNanos = System.nanoTime();
        while (true) {
            try {
                return settings.coordinatorAddress();
            } catch (UnknownHostException e) {
                if (System.nanoTime() - startNanos >= TimeUnit.MILLISECONDS.toNanos(limitMillis)) {
                    throw new BadInputException(
                            "The name '" + settings.coordinator().host() + "' did not resolve within "
                                    + limitMillis / 1000.0 + " s. Check that it is this host's; "
                                    + JoinSettings.JOIN_TIMEOUT + " allows longer.",
                            e);
                }
            }
            try {
                Thread.sleep(RETRY_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("Interrupted while the coordinator's name did not resolve");
            }
        }
    }

    /** Returns where the members are to come. */
    public Address address() {
        return coordinator.address();
    }

    @Override
    public Snapshot snapshot() {
        return coordinator.snapshot();
    }

    @Override
    public void scale(int workers) {
        throw new IllegalArgumentException("The members of a joined job start themselves, so it cannot be scaled");
    }

    @Override
    public void stop(Outcome outcome) {
        coordinator.stop(outcome);
    }

    @Override
    protected void closeDriver(boolean ended) {
        try {
            coordinator.awaitHangUps(ended ? HANG_UP_LIMIT : Duration.ZERO);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        coordinator.close();
    }
}
