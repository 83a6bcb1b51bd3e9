package org.atoll.core.internal.join;

import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.nio.channels.ClosedByInterruptException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.logging.Logger;
import org.atoll.core.internal.membership.Notification;
import org.atoll.core.internal.membership.Timeouts;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.net.FrameLoop;
import org.atoll.core.internal.net.Interfaces;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.net.PeerChannel;
import org.atoll.core.internal.spec.TaskSpec;
import org.atoll.operators.GroupException;
import org.jspecify.annotations.Nullable;

/** Finds a joining process's coordinator, or starts one in it, and registers there. For one thread. */
final class Bootstrap {
    private static final Logger LOG = Logger.getLogger(Bootstrap.class.getName());
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(20);
    private static final long RETRY_MILLIS = 100;

    /** A coordinator that is closing hangs up too, but only once. */
    private static final int MAX_HANG_UPS = 5;

    record Admission(TaskSpec spec, InetAddress ownAddress, Registrant registration) {}

    private final Timeouts timeouts;
    private final String scheduledHost;
    private JoinSettings settings;
    private @Nullable JoinCoordinator hosted;

    /** Takes the host's name if a scheduler has started this member, whose coordinator is then there or gone. */
    Bootstrap(JoinSettings settings, String scheduledHost) {
        this.scheduledHost = scheduledHost;
        this.settings = settings;
        timeouts = settings.timeouts();
    }

    /** Returns the coordinator, if it is in this process. The caller closes it. */
    @Nullable
    JoinCoordinator hosted() {
        return hosted;
    }

    /** Has rank 0 listen at once, and takes its address from the exchange. */
    void shareAddress(Network network, UnaryOperator<String> exchange) throws IOException {
        String own = settings.rank() == 0
                ? host(network, settings.coordinatorAddress()).address().toString()
                : "";
        settings = settings.withCoordinator(exchange.apply(own));
    }

    /** Members start in any order, so it tries until the coordinator answers. Rank 0 becomes that if there is none. */
    Admission register(FrameLoop loop, Network network) throws IOException, InterruptedException {
        Address coordinator = settings.coordinator();
        if (coordinator.port() == 0) {
            throw new GroupException(JoinSettings.COORDINATOR + " has port 0, so the members cannot find each other."
                    + " Give them the address that 'atoll coordinate' prints, or use Atoll.Builder.shareAddress");
        }
        Registration.JoinRequest request = new Registration.JoinRequest(
                settings.rank(), settings.size(), settings.launch(), settings.isFixedSize(), scheduledHost);
        long startNanos = System.nanoTime();
        String lastAnswer = "";
        for (int hangUps = 0;
                System.nanoTime() - startNanos < TimeUnit.MILLISECONDS.toNanos(timeouts.allocationMillis()); ) {
            try {
                InetAddress address = settings.coordinatorAddress();
                PeerChannel channel = connectOrHost(network, address, request.rank());
                InetAddress own = channel.socket().socket().getLocalAddress();
                Registrant registration = new Registrant(coordinator, Duration.ofMillis(timeouts.heartbeatMillis()));
                Registration answer = registration.ask(loop, channel, request);
                if (answer instanceof Registration.Admitted admitted) {
                    return new Admission(admitted.spec(), own, registration);
                }
                Registration.Refused refused = (Registration.Refused) answer;
                if (!refused.retry() || !scheduledHost.isEmpty()) {
                    throw new GroupException(refused.reason());
                }
                if (hosted != null && hosted.outcome().isDone()) {
                    // The others have ended the job before this member came, and no new coordinator will follow.
                    throw new GroupException(hosted.outcome().join().message());
                }
                lastAnswer = refused.reason();
            } catch (EOFException | ProtocolException e) {
                if (++hangUps == MAX_HANG_UPS) {
                    throw new GroupException(
                            "The coordinator at " + coordinator + " does not have this member's secret."
                                    + " Check that " + JoinSettings.SECRET_FILE
                                    + " holds the same line for all, and that no"
                                    + " other job uses the port",
                            e);
                }
            } catch (ClosedByInterruptException e) {
                throw new InterruptedException();
            } catch (IOException e) {
                lastAnswer = e.toString();
            }
            Thread.sleep(RETRY_MILLIS);
        }
        throw new GroupException("No coordinator took this member at " + coordinator + " within "
                + timeouts.allocationMillis() / 1000.0 + " s (" + lastAnswer
                + "). Rank 0 or 'atoll coordinate' must run on"
                + " that host; " + JoinSettings.JOIN_TIMEOUT + " allows longer");
    }

    private PeerChannel connectOrHost(Network network, InetAddress address, int rank) throws IOException {
        Address target =
                new Address(address.getHostAddress(), settings.coordinator().port());
        Duration limit = Collections.min(List.of(CONNECT_TIMEOUT, Duration.ofMillis(timeouts.allocationMillis())));
        try {
            return network.connect(target, limit);
        } catch (ConnectException e) {
            if (!scheduledHost.isEmpty()) {
                throw new GroupException("Cannot reach the coordinator at " + target + ": " + e, e);
            }
            if (rank != 0 || hosted != null || !Interfaces.isOwn(address)) {
                throw e;
            }
            host(network, address);
            return network.connect(target, limit);
        }
    }

    private JoinCoordinator host(Network network, InetAddress address) throws IOException {
        hosted = new JoinCoordinator(
                network.at(address), settings.coordinator().port(), settings.launch(), timeouts, Bootstrap::log);
        return hosted;
    }

    /** This coordinator has no status, and the survivors of a loss may go on without a word. */
    private static void log(Notification event) {
        if (event instanceof Notification.TaskFailed failed) {
            LOG.warning(failed.task() + " failed: " + failed.reason());
        }
    }
}
