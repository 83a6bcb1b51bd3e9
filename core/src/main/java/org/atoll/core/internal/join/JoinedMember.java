package org.atoll.core.internal.join;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.atoll.core.internal.control.DriverConnection;
import org.atoll.core.internal.control.Replies;
import org.atoll.core.internal.elastic.CheckpointStore;
import org.atoll.core.internal.elastic.ElasticLoop;
import org.atoll.core.internal.elastic.JobHooks;
import org.atoll.core.internal.member.MemberAgent;
import org.atoll.core.internal.membership.Timeouts;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.net.Daemon;
import org.atoll.core.internal.net.FrameLoop;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.net.Quietly;
import org.atoll.core.internal.protocol.Report;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.topology.Topology;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.operators.GroupException;
import org.jspecify.annotations.Nullable;

/** A process's membership of a group that it has joined itself. {@code Atoll} documents it. For one thread. */
public final class JoinedMember implements MemberAgent.Extension, JobHooks {
    private static final Logger LOG = Logger.getLogger(JoinedMember.class.getName());
    private static final Duration END_LIMIT = Duration.ofSeconds(5);

    private final JoinSettings settings;
    private final Timeouts timeouts;
    private final Bootstrap bootstrap;
    private final Daemon.Owner threads = new Daemon.Owner();
    private final DriverConnection link = new DriverConnection("the coordinator");
    private final long startNanos = System.nanoTime();
    private @Nullable FrameLoop frames;
    private Bootstrap.@Nullable Admission admission;
    private volatile @Nullable MemberAgent agent;
    private @Nullable Elastic elastic;
    private boolean closed;

    private JoinedMember(JoinSettings settings) {
        this.settings = settings;
        timeouts = settings.timeouts();
        bootstrap = new Bootstrap(settings);
    }

    /**
     * Returns once the process is in its first view. A failure leaves no thread.
     *
     * @param exchange passes rank 0's address to all members; null if the settings have it
     */
    public static JoinedMember join(JoinSettings settings, @Nullable UnaryOperator<String> exchange) {
        JoinedMember member = new JoinedMember(settings);
        try {
            return member.threads.own(() -> Replies.unchecked(() -> member.enter(exchange)));
        } catch (RuntimeException e) {
            member.release();
            throw e;
        }
    }

    public Group group() {
        return agent().group();
    }

    public Elastic elastic() {
        if (elastic == null) {
            elastic = agent().useElastic(this);
        }
        return elastic;
    }

    /**
     * Leaves after the program's return, once the job has ended.
     *
     * @throws GroupException unless the job has succeeded
     */
    public void returned() {
        endProgram();
        serveOthers().ifPresent(reason -> {
            throw new GroupException(reason);
        });
    }

    /** Leaves at once, and tells the job why. */
    public void threw(Throwable thrown) {
        try {
            reportFailure(thrown);
        } finally {
            release();
        }
    }

    /** Leaves as the way out of the program's block demands. It throws only for a fault of this member's own. */
    public void close(BlockExit exit) {
        if (closed) {
            return;
        } else if (agent().stopped().isDone()) {
            if (exit == BlockExit.NORMAL) {
                LOG.warning(agent().stopped().join().reason());
            }
            release();
            return;
        } else if (exit == BlockExit.EXCEPTION) {
            threw(new Faults.UnseenException());
            return;
        }
        try {
            endProgram();
        } catch (GroupException e) {
            if (exit == BlockExit.NORMAL) {
                throw e;
            }
            // From a finally block, this would hide the program's own exception.
            LOG.warning(e.getMessage());
            return;
        }
        if (exit == BlockExit.UNKNOWN) {
            link.send(new ToDriver.Unconfirmed());
        }
        Optional<String> failure = serveOthers();
        if (failure.isPresent() && exit == BlockExit.NORMAL) {
            LOG.warning(failure.get());
        }
    }

    @Override
    public Report report() {
        Runtime jvm = Runtime.getRuntime();
        return new Report(
                0,
                -1,
                Map.of(),
                Stream.ofNullable(agent().group().progress()).toList(),
                System.nanoTime() - startNanos,
                jvm.totalMemory() - jvm.freeMemory(),
                jvm.maxMemory());
    }

    @Override
    public void warn(String message) {
        LOG.warning(message);
        link.relay(new ToDriver.Warning(message));
    }

    /**
     * Once every rank is back in its place, each has the work that it had, and the next step can be checked instead.
     */
    @Override
    public boolean healsUnchecked() {
        return true;
    }

    @Override
    public Optional<Duration> waitForMissingRanks() {
        return Optional.of(Duration.ofMillis(timeouts.replacementMillis()))
                .filter(limit -> group().size() < settings.size());
    }

    @Override
    public String advice() {
        return " Atoll cannot start a joined job again. If each process has rows of its own, set "
                + JoinSettings.FIXED_SIZE + "=true, so that the group waits for a lost rank.";
    }

    @Override
    public CheckpointStore checkpoints(List<String> shapes) {
        return CheckpointStore.NONE;
    }

    private MemberAgent agent() {
        return Objects.requireNonNull(agent);
    }

    private Bootstrap.Admission admission() {
        return Objects.requireNonNull(admission);
    }

    /** Leaves and throws if the program may not end here. */
    private void endProgram() {
        try {
            agent().endProgram();
        } catch (IOException | InterruptedException | RuntimeException e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            threw(e);
            throw e instanceof GroupException own ? own : new GroupException(e.toString(), e);
        }
    }

    /** Reports a return, serves the others until the job ends, and leaves. Returns why, unless it has succeeded. */
    private Optional<String> serveOthers() {
        try {
            link.send(new ToDriver.Returned(null, report()));
            ToTask.Stop stop = agent().serve(null);
            Registrant registration = admission().registration();
            String reason = registration
                    .awaitEnd(END_LIMIT.plusMillis(timeouts.heartbeatMillis()))
                    .orElse(stop.reason());
            return registration.hasSucceeded() ? Optional.empty() : Optional.of(reason);
        } catch (Exception e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            reportFailure(e);
            return Optional.of(Objects.requireNonNullElse(e.getMessage(), e.toString()));
        } finally {
            release();
        }
    }

    /** To hang up before the coordinator has answered could lose the reason. */
    private void reportFailure(Throwable thrown) {
        boolean interrupted = Thread.interrupted();
        boolean hosts = bootstrap.hosted() != null;
        // The others can repeat a step without this member, and have done without a replacement before.
        boolean dispensable = !hosts && (admission().spec().attempt() > 1 || isInCallOfElastic());
        link.send(Faults.describe(thrown, dispensable, agent().group().hasViewEnded()));
        try {
            agent().stopped().get(END_LIMIT.toMillis(), TimeUnit.MILLISECONDS);
            if (hosts) {
                admission().registration().awaitEnd(END_LIMIT);
            }
        } catch (InterruptedException e) {
            interrupted = true;
        } catch (ExecutionException | TimeoutException e) {
            LOG.log(Level.FINE, "The coordinator did not confirm the failure", e);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** A program may end anywhere but in such a call. */
    private boolean isInCallOfElastic() {
        try {
            if (elastic instanceof ElasticLoop loop) {
                loop.end();
            }
            return false;
        } catch (Exception e) {
            return true;
        }
    }

    private JoinedMember enter(@Nullable UnaryOperator<String> exchange) throws InterruptedException {
        Address coordinator = settings.coordinator();
        Network anywhere = Network.loopback(settings.secret()).withEncryption(settings.encryption());
        try {
            FrameLoop loop = new FrameLoop("atoll-registration");
            frames = loop;
            if (exchange != null) {
                bootstrap.shareAddress(anywhere, exchange);
            }
            Bootstrap.Admission admitted = bootstrap.register(loop, anywhere);
            admission = admitted;
            Network network = anywhere.at(settings.ownAddress(admitted.ownAddress()));
            MemberAgent made = new MemberAgent(
                    admitted.spec(),
                    network,
                    link,
                    "auto",
                    Topology.of("auto", 0),
                    Duration.ofMillis(timeouts.heartbeatMillis()),
                    this);
            agent = made;
            admitted.registration().onEnd(reason -> made.stop(new ToTask.Stop(reason, true)));
            awaitFirstView(made, admitted.registration());
            return this;
        } catch (IOException e) {
            throw new GroupException("Cannot join the group at " + coordinator + ": " + e, e);
        }
    }

    /** A job that has just failed turns the attempt away, and says why only on the registration's connection. */
    private static void awaitFirstView(MemberAgent agent, Registrant registration)
            throws IOException, InterruptedException {
        try {
            agent.connect(0);
            agent.group().rank();
        } catch (IOException | GroupException e) {
            Optional<String> reason = registration.awaitEnd(END_LIMIT);
            if (reason.isPresent()) {
                throw new GroupException(reason.get(), e);
            }
            throw e;
        }
    }

    private void release() {
        closed = true;
        JoinCoordinator hosted = bootstrap.hosted();
        boolean interrupted = Thread.interrupted();
        try {
            Stream.of(agent, frames).forEach(Quietly::close);
            if (hosted != null && hosted.isEnding()) {
                hosted.awaitHangUps(END_LIMIT);
            }
        } catch (InterruptedException e) {
            interrupted = true;
        }
        Quietly.close(hosted);
        try {
            threads.end(END_LIMIT);
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
