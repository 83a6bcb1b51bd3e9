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
import org.atoll.core.internal.checkpoint.LocalFolder;
import org.atoll.core.internal.control.DriverConnection;
import org.atoll.core.internal.control.Replies;
import org.atoll.core.internal.elastic.CheckpointStore;
import org.atoll.core.internal.elastic.ElasticLoop;
import org.atoll.core.internal.elastic.JobHooks;
import org.atoll.core.internal.elastic.SavedState;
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
    private final ScheduledMember.@Nullable Hooks scheduled;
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

    private JoinedMember(JoinSettings settings, ScheduledMember.@Nullable Hooks scheduled) {
        this.settings = settings;
        this.scheduled = scheduled;
        timeouts = settings.timeouts();
        bootstrap = new Bootstrap(settings, scheduled == null ? "" : scheduled.host);
    }

    /**
     * Returns once the process is in its first view. A failure leaves no thread.
     *
     * @param exchange passes rank 0's address to all members; null if the settings have it
     */
    public static JoinedMember join(JoinSettings settings, @Nullable UnaryOperator<String> exchange) {
        return join(new JoinedMember(settings, null), exchange);
    }

    static JoinedMember joinScheduled(JoinSettings settings, ScheduledMember.Hooks scheduled) {
        return join(new JoinedMember(settings, scheduled), null);
    }

    private static JoinedMember join(JoinedMember member, @Nullable UnaryOperator<String> exchange) {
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
            elastic = agent().useElastic(scheduled == null ? this : scheduled);
        }
        return elastic;
    }

    /**
     * Leaves after the program's return, once the job has ended.
     *
     * @throws GroupException unless the job has succeeded
     */
    public void returned() {
        returned(null);
    }

    /** Does the same, and gives the coordinator a result. */
    void returned(byte @Nullable [] result) {
        endProgram();
        serveOthers(result).ifPresent(reason -> {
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

    /** Leaves with a failure, and tells whether the job has taken this member out and goes on. */
    boolean leave(ToDriver.Failed failure) {
        try {
            return reportFailure(failure, true).equals(Optional.of(JoinCoordinator.REMOVED));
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
        Optional<String> failure = serveOthers(null);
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
        return settings.checkpoint()
                .<CheckpointStore>map(
                        path -> new FolderCheckpoints(new LocalFolder(path), Map.of(), shapes, this::note, this::warn))
                .orElse(CheckpointStore.NONE);
    }

    @Override
    public void receive(ToTask message) {
        if (scheduled != null) {
            scheduled.receive(message);
        }
    }

    @Override
    public void stopped(ToTask.Stop stop, boolean first) {
        if (scheduled != null) {
            scheduled.stopped(stop.reason());
        }
    }

    /** Tells the user of something that is no fault, here and at the coordinator. */
    void note(String message) {
        LOG.info(message);
        link.relay(new ToDriver.Output(true, message));
    }

    DriverConnection link() {
        return link;
    }

    boolean isStopped() {
        return agent().stopped().isDone();
    }

    boolean usesElastic() {
        return elastic != null;
    }

    Optional<SavedState> savedState() {
        return elastic instanceof ElasticLoop loop ? loop.savedState() : Optional.empty();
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
    private Optional<String> serveOthers(byte @Nullable [] result) {
        try {
            ToTask.Stop stop = agent().serve(agent().sendResult(result, report()));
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

    private void reportFailure(Throwable thrown) {
        boolean hosts = bootstrap.hosted() != null;
        // The others can repeat a step without this member, and have done without a replacement before.
        boolean dispensable = !hosts && (admission().spec().attempt() > 1 || isInCallOfElastic());
        reportFailure(Faults.describe(thrown, dispensable, agent().group().hasViewEnded()), hosts);
    }

    /** To hang up before the coordinator has answered could lose the reason. Returns its last word, if awaited. */
    private Optional<String> reportFailure(ToDriver.Failed failure, boolean awaitsEnd) {
        boolean interrupted = Thread.interrupted();
        link.send(failure);
        Optional<String> last = Optional.empty();
        try {
            agent().stopped().get(END_LIMIT.toMillis(), TimeUnit.MILLISECONDS);
            last = awaitsEnd ? admission().registration().awaitEnd(END_LIMIT) : last;
        } catch (InterruptedException e) {
            interrupted = true;
        } catch (ExecutionException | TimeoutException e) {
            LOG.log(Level.FINE, "The coordinator did not confirm the failure", e);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return last;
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
