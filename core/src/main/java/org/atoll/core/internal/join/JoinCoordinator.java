package org.atoll.core.internal.join;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.atoll.core.internal.control.ControlLoop;
import org.atoll.core.internal.control.ResultStore;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.membership.Command;
import org.atoll.core.internal.membership.Event;
import org.atoll.core.internal.membership.ManagedMembership;
import org.atoll.core.internal.membership.Notification;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.membership.Snapshot;
import org.atoll.core.internal.membership.Timeouts;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.net.Daemon;
import org.atoll.core.internal.net.FrameLoop;
import org.atoll.core.internal.net.FramedConnection;
import org.atoll.core.internal.net.Listener;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.net.PortRange;
import org.atoll.core.internal.spec.TaskSpec;
import org.atoll.core.internal.view.TaskIds;
import org.jspecify.annotations.Nullable;

/**
 * The driver of a job whose processes something else starts. To the membership it is one more runtime, whose evaluators
 * come unasked, each for the task of its rank. The first to come sets the job's size, and its launch if that
 * is not given. Safe for many threads.
 */
public final class JoinCoordinator implements Closeable {
    static final String ENDED = "The job has ended";
    static final String REMOVED = "This process has been taken out of the group";

    private static final long PROBE_MILLIS = 1000;
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(60);

    private final Network network;
    private final Timeouts timeouts;
    private final @Nullable ScheduledJob scheduled;
    private final Consumer<Notification> events;
    private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
    private final FrameLoop frames;
    private final Listener listener;
    private final Thread prober;

    private final Set<Registrant> registrants = new LinkedHashSet<>();
    private final Map<Integer, Registrant> byRank = new HashMap<>();
    private @Nullable Job job;
    private @Nullable Launch launch;
    private long probes;
    private int evaluators;
    private boolean formed;
    private boolean stopping;

    private record Job(int size, ManagedMembership membership, ControlLoop loop) {}

    /** Listens at the network's address, on this port or, for 0, any. Events come on the membership's thread. */
    public JoinCoordinator(
            Network network, int port, @Nullable Launch launch, Timeouts timeouts, Consumer<Notification> events)
            throws IOException {
        this(network, port, launch, timeouts, events, null);
    }

    /** Listens on any port. It waits for its first member for as long as the scheduler does, until it is stopped. */
    public JoinCoordinator(Network network, ScheduledJob scheduled, Timeouts timeouts, Consumer<Notification> events)
            throws IOException {
        this(network, 0, null, timeouts, events, scheduled);
    }

    private JoinCoordinator(
            Network network,
            int port,
            @Nullable Launch launch,
            Timeouts timeouts,
            Consumer<Notification> events,
            @Nullable ScheduledJob scheduled)
            throws IOException {
        this.scheduled = scheduled;
        this.launch = launch;
        this.network = network;
        this.timeouts = timeouts;
        this.events = events;
        frames = new FrameLoop("atoll-registrations");
        try {
            listener = network.withPorts(new PortRange(port, port)).listen("atoll-coordinator-port", channel -> {
                String host = channel.socket().socket().getInetAddress().getHostAddress();
                frames.serve(channel, connection -> new Registrant(connection, host));
            });
        } catch (IOException e) {
            frames.close();
            throw e;
        }
        prober = Daemon.start("atoll-prober", this::probeForever);
    }

    public Address address() {
        return listener.address();
    }

    public CompletableFuture<Outcome> outcome() {
        return outcome;
    }

    public Snapshot snapshot() {
        Job running = job();
        return running == null
                ? Snapshot.unformed(System.currentTimeMillis(), "its first member")
                : running.loop.inspect(running.membership::snapshot);
    }

    /** Ends the job for a reason from outside. */
    public synchronized void stop(Outcome reason) {
        stopping = true;
        if (job == null) {
            finished(reason);
        } else {
            job.loop.post(new Event.Halt(reason));
        }
    }

    /** Returns whether the processes have been told of the job's end, or are about to be. */
    synchronized boolean isEnding() {
        return stopping || outcome.isDone();
    }

    /** Waits until every process has hung up. To close sooner could discard the last message to one. */
    public synchronized void awaitHangUps(Duration limit) throws InterruptedException {
        long deadlineNanos = System.nanoTime() + limit.toNanos();
        while (!registrants.isEmpty() && deadlineNanos - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadlineNanos - System.nanoTime());
        }
    }

    @Override
    public void close() {
        listener.close();
        prober.interrupt();
        frames.close();
        Job running = job();
        if (running != null) {
            running.loop.close();
        }
    }

    private synchronized @Nullable Job job() {
        return job;
    }

    private void probeForever() {
        long periodMillis = Math.max(1, Math.min(PROBE_MILLIS, timeouts.heartbeatMillis() / 3));
        try {
            // A sum of sleeps, so that a pause of this process does not count.
            for (long waitedMillis = periodMillis; ; waitedMillis += periodMillis) {
                Thread.sleep(periodMillis);
                probe();
                if (scheduled == null && waitedMillis >= timeouts.allocationMillis()) {
                    giveUpIfAlone();
                }
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void giveUpIfAlone() {
        if (job == null) {
            finished(Outcome.of(
                    Outcome.Kind.FAILED,
                    "No member came to " + address() + " within " + timeouts.allocationMillis() / 1000.0
                            + " s. Check that they have this address and secret; " + JoinSettings.JOIN_TIMEOUT
                            + " allows longer"));
        }
    }

    private synchronized void probe() {
        Registration probe = new Registration.Probe(++probes);
        registrants.forEach(each -> probe.sendOn(each.connection));
    }

    private synchronized void request(Registrant registrant, Registration.JoinRequest request) throws IOException {
        registrants.add(registrant);
        if (outcome.isDone()) {
            new Registration.Refused("its job had ended", true).sendOn(registrant.connection);
            return;
        }
        Launch own = launch != null ? launch : request.launch();
        launch = own;
        if (!(formed ? own.acceptsReplacement(request.launch()) : own.includes(request.launch()))) {
            String reason = "The coordinator at " + address() + " serves another launch, '" + own.id()
                    + "', and this process belongs to '" + request.launch().id() + "'. Give each launch a port of its"
                    + " own. If this process is meant for that job, set " + JoinSettings.LAUNCH_ID
                    + " to the first name";
            new Registration.Refused(reason, false).sendOn(registrant.connection);
            return;
        }
        Job running = job != null ? job : start(request.size());
        if (request.size() != running.size) {
            refuse(
                    registrant,
                    "The members disagree on the size of the group: rank " + request.rank() + " says " + request.size()
                            + ", and the first to join said " + running.size);
            return;
        }
        registrant.rank = request.rank();
        registrant.host = request.host().isEmpty() ? registrant.host : request.host();
        registrant.fixedSize = request.fixedSize();
        registrant.probesBefore = probes;
        if (byRank.containsKey(request.rank())) {
            // The holder may be dead, and not yet known to be.
            probe();
        } else {
            admit(registrant, running);
        }
    }

    private Job start(int size) throws IOException {
        ManagedMembership membership = scheduled == null
                ? ManagedMembership.joined(size, timeouts)
                : ManagedMembership.scheduled(size, scheduled.shards(), scheduled.checksums(), timeouts);
        // Other joined members return nothing, so the store stays empty and its folder is never made.
        ResultStore results = scheduled == null ? new ResultStore(Path.of("results")) : scheduled.results();
        ControlLoop loop = new ControlLoop(membership, network, timeouts, results);
        Job started = new Job(size, membership, loop);
        job = started;
        loop.start(command -> carryOut(command, loop));
        return started;
    }

    private void admit(Registrant registrant, Job running) {
        byRank.put(registrant.rank, registrant);
        registrant.evaluator = "process-" + ++evaluators;
        running.loop.post(new Event.Joined(
                registrant.evaluator, registrant.host, TaskIds.slave(registrant.rank), registrant.fixedSize));
    }

    /**
     * A holder that answers a probe which was sent after another process asked for its rank is alive beside it. A
     * scheduler starts such copies on purpose, and they stand by.
     */
    private synchronized void answered(Registrant holder, long probe) {
        for (Registrant rival : rivalsOf(holder)) {
            if (scheduled == null && holder.equals(byRank.get(holder.rank)) && probe > rival.probesBefore) {
                refuse(
                        rival,
                        "Two processes have rank " + holder.rank + ", on " + holder.host + " and on " + rival.host
                                + ". End any that an earlier launch has left, and give each launch its own "
                                + JoinSettings.LAUNCH_ID);
            }
        }
    }

    private List<Registrant> rivalsOf(Registrant holder) {
        return registrants.stream()
                .filter(each -> each.rank >= 0 && each.rank == holder.rank && each.evaluator.isEmpty())
                .toList();
    }

    /** Before the job has formed, the launch is at fault, and everyone is told. After that, only the latecomer is. */
    private void refuse(Registrant registrant, String reason) {
        registrant.rank = -1;
        new Registration.Refused(reason, false).sendOn(registrant.connection);
        if (!formed) {
            stop(Outcome.of(Outcome.Kind.BAD_INPUT, reason));
        }
    }

    private synchronized void left(Registrant registrant) {
        registrants.remove(registrant);
        notifyAll();
        if (job != null && byRank.remove(registrant.rank, registrant)) {
            job.loop.post(new Event.Lost(registrant.evaluator, "its process ended, or left the group"));
            Job running = job;
            rivalsOf(registrant).stream().findFirst().ifPresent(next -> admit(next, running));
        }
    }

    private synchronized void carryOut(Command command, ControlLoop loop) {
        if (command instanceof Command.Emit emit) {
            formed |= emit.notification() instanceof Notification.MembersChanged;
            events.accept(emit.notification());
        } else if (command instanceof Command.Launch start) {
            TaskSpec spec = new TaskSpec(
                    start.attempt().task(),
                    start.attempt().number(),
                    "",
                    loop.address(),
                    List.of(),
                    0,
                    timeouts.periodMillis(),
                    false);
            on(start.evaluator()).ifPresent(process -> {
                process.admitted = true;
                new Registration.Admitted(spec).sendOn(process.connection);
            });
        } else if (command instanceof Command.Release release) {
            on(release.evaluator()).ifPresent(process -> {
                new Registration.Refused(REMOVED, false).sendOn(process.connection);
                process.connection.close();
            });
        } else if (command instanceof Command.Finish finish) {
            finished(finish.outcome());
        }
    }

    private void finished(Outcome ended) {
        if (outcome.complete(ended)) {
            Registration refusal = new Registration.Refused(ended.message().isEmpty() ? ENDED : ended.message(), false);
            for (Registrant each : registrants) {
                boolean succeeded = each.admitted && ended.kind() == Outcome.Kind.SUCCEEDED;
                (succeeded ? new Registration.Succeeded() : refusal).sendOn(each.connection);
            }
        }
    }

    private Optional<Registrant> on(String evaluator) {
        return registrants.stream()
                .filter(each -> each.evaluator.equals(evaluator))
                .findFirst();
    }

    /** A process that has connected. Its fields are guarded by the coordinator's lock. */
    private final class Registrant implements FramedConnection.Receiver {
        final FramedConnection connection;
        String host;
        int rank = -1;
        boolean fixedSize;
        long probesBefore;

        /** Whether it has been given an attempt to run. */
        boolean admitted;

        /** Empty until it holds its rank. */
        String evaluator = "";

        Registrant(FramedConnection connection, String host) {
            this.connection = connection;
            this.host = host;
            connection.closeAfter(REQUEST_TIMEOUT);
        }

        @Override
        public void received(byte[] frame) throws IOException {
            Registration message = Json.parse(frame, Registration.class);
            if (message instanceof Registration.JoinRequest request) {
                connection.keepOpen();
                request(this, request);
            } else if (message instanceof Registration.Probe probe && probe.number() > 0) {
                answered(this, probe.number());
            }
        }

        @Override
        public void closed() {
            left(this);
        }
    }
}
