package org.atoll.driver.internal.monitoring.rpc;

import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.core.internal.control.ResultStore;
import org.atoll.core.internal.json.JsonChannel;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.net.Daemon;
import org.atoll.core.internal.net.Listener;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.net.PeerChannel;
import org.atoll.core.internal.net.Quietly;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.driver.internal.monitoring.analysis.StatusTracker;
import org.atoll.driver.internal.monitoring.status.JobControl;
import org.atoll.tasks.MemberInfo;

/** The driver's authenticated port for clients. A thread serves each connection. */
final class ClientPort implements Closeable {
    /** How often a follower is sent the status, which also shows it that the driver lives. */
    private static final Duration STATUS_INTERVAL = Duration.ofSeconds(1);

    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(30);
    private static final int MAX_CONNECTIONS = 64;
    private static final Logger LOG = Logger.getLogger(ClientPort.class.getName());

    private final Journal journal;
    private final ResultStore results;
    private final StatusTracker tracker;
    private final OutcomeDelivery delivery;
    private final Set<PeerChannel> connections = ConcurrentHashMap.newKeySet();
    private final Listener listener;

    ClientPort(Network network, Journal journal, ResultStore results, StatusTracker tracker, OutcomeDelivery delivery)
            throws IOException {
        this.journal = journal;
        this.results = results;
        this.tracker = tracker;
        this.delivery = delivery;
        listener = network.listen("atoll-client-port", this::accept);
    }

    Address address() {
        return listener.address();
    }

    @Override
    public void close() {
        listener.close();
        connections.forEach(Quietly::close);
    }

    private void accept(PeerChannel connection) {
        if (connections.size() >= MAX_CONNECTIONS) {
            Quietly.close(connection);
            return;
        }
        connections.add(connection);
        Daemon.start("atoll-client", () -> serve(connection));
    }

    private void serve(PeerChannel connection) {
        try (connection) {
            JsonChannel<ClientRequest, Reply> client = new JsonChannel<>(connection, ClientRequest.class);
            client.receiveTimeout(REQUEST_TIMEOUT);
            answer(client.receive(), client);
        } catch (IOException | InterruptedException e) {
            LOG.log(Level.FINE, "A client's connection ended early", e);
        } finally {
            connections.remove(connection);
        }
    }

    private void answer(ClientRequest request, JsonChannel<ClientRequest, Reply> client)
            throws IOException, InterruptedException {
        if (request instanceof ClientRequest.Follow follow) {
            delivery.followerJoined();
            try {
                stream(follow.journal() == journal.id() ? follow.position() : 0, client);
            } finally {
                delivery.followerLeft();
            }
        } else if (request instanceof ClientRequest.Status) {
            client.send(new Reply.Status(tracker.status()));
        } else if (request instanceof ClientRequest.Members) {
            client.send(new Reply.Members(tracker.snapshot().members().stream()
                    .map(each -> new MemberInfo(each.task(), each.attempt(), each.address(), each.shards()))
                    .toList()));
        } else if (request instanceof ClientRequest.Scale scale) {
            client.send(scale(scale.workers()));
        } else if (request instanceof ClientRequest.ShowWarnings warnings) {
            tracker.timeline().addWarnings(warnings.messages());
            client.send(new Reply.Done(0));
        } else if (request instanceof ClientRequest.Kill) {
            Optional<JobControl> controls = tracker.awaitControls();
            try {
                // The answer goes first, because the driver may be gone soon after the stop.
                client.send(new Reply.Done(
                        controls.map(job -> job.grace().toMillis()).orElse(0L)));
            } finally {
                controls.ifPresent(job -> job.stop(Outcome.of(Outcome.Kind.KILLED, "The job was killed.")));
            }
        }
    }

    private Reply scale(int workers) throws InterruptedException {
        Optional<JobControl> controls = tracker.awaitControls();
        if (controls.isEmpty()) {
            return new Reply.Refused("The job has ended.");
        }
        try {
            controls.get().scale(workers);
            return new Reply.Done(0);
        } catch (IllegalArgumentException e) {
            return new Reply.Refused(String.valueOf(e.getMessage()));
        }
    }

    private void stream(long from, JsonChannel<ClientRequest, Reply> client) throws IOException, InterruptedException {
        long statusDueNanos = System.nanoTime() + STATUS_INTERVAL.toNanos();
        for (long position = from; !journal.endsAt(position); ) {
            Reply.Events events = journal.read(position, Duration.ofNanos(statusDueNanos - System.nanoTime()));
            if (events.next() > position) {
                client.send(events);
                position = events.next();
                delivery.advanced();
            }
            if (System.nanoTime() - statusDueNanos >= 0) {
                client.send(new Reply.Status(tracker.status()));
                statusDueNanos = System.nanoTime() + STATUS_INTERVAL.toNanos();
            }
        }
        Optional<Outcome> outcome = tracker.outcome();
        if (outcome.isPresent()) {
            client.send(new Reply.Ended(outcome.get(), tracker.status()));
            for (Outcome.Result result : outcome.get().results().values()) {
                if (result != null && result.bytes() > 0) {
                    send(result, client);
                }
            }
            // The follower may be far behind in the socket's buffers; OutcomeDelivery bounds this wait.
            client.receiveTimeout(Duration.ZERO);
            if (client.receive() instanceof ClientRequest.Received) {
                delivery.delivered();
            }
        }
    }

    private void send(Outcome.Result result, JsonChannel<ClientRequest, Reply> client) throws IOException {
        try (DataInputStream file = new DataInputStream(Files.newInputStream(results.file(result.attempt())))) {
            for (int left = result.bytes(); left > 0; left -= ToDriver.ResultPart.MAX_BYTES) {
                byte[] part = new byte[Math.min(left, ToDriver.ResultPart.MAX_BYTES)];
                file.readFully(part);
                client.send(new Reply.ResultPart(ByteBuffer.wrap(part)));
                delivery.advanced();
            }
        }
    }
}
