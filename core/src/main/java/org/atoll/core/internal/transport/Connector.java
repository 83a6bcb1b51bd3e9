package org.atoll.core.internal.transport;

import java.io.IOException;
import java.net.ConnectException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.net.PeerChannel;
import org.atoll.core.internal.net.Quietly;
import org.atoll.core.internal.view.Member;
import org.jspecify.annotations.Nullable;

/** Both ends of the making of a pipe. The methods block, and each runs on a thread of its own. */
final class Connector {
    private static final Logger LOG = Logger.getLogger(Connector.class.getName());
    private static final Duration REDIAL_PAUSE = Duration.ofMillis(100);

    private final Network network;
    private final Medium medium;
    private final Duration timeout;
    private final Member self;
    private final Multiplexer multiplexer;
    private final ProgressEngine engine;

    Connector(
            Network network,
            Medium medium,
            Duration timeout,
            Member self,
            Multiplexer multiplexer,
            ProgressEngine engine) {
        this.network = network;
        this.medium = medium;
        this.timeout = timeout;
        this.self = self;
        this.multiplexer = multiplexer;
        this.engine = engine;
    }

    void dial(Dial dial) {
        if (dial.followsClose()) {
            // The driver tells of a death anyway, and every survivor's dial and report would hold up the recovery.
            long tickNanos = timeout.toNanos() / Multiplexer.TICKS_PER_TIMEOUT;
            LockSupport.parkNanos(Math.min(REDIAL_PAUSE.toNanos(), tickNanos));
        }
        PeerChannel socket = null;
        try {
            socket = network.connect(dial.peer().address(), timeout);
            SocketPipe pipe = greet(dial, socket);
            handOver(pipe, selector -> {
                pipe.register(selector);
                multiplexer.dialled(dial, pipe);
            });
        } catch (IOException e) {
            Quietly.close(socket);
            reportFailure(dial, e);
        }
    }

    void accept(PeerChannel socket) {
        try {
            limitReads(socket);
            Hello hello = Hello.read(socket.input());
            socket.socket().configureBlocking(false);
            SocketPipe pipe = pipeFor(hello, socket);
            handOver(pipe, selector -> {
                if (hello.to().equals(self) && multiplexer.admits(hello.from(), hello.generation())) {
                    (pipe instanceof SharedPipe ? Hello.Answer.SHARED : Hello.Answer.TCP).write(socket);
                    pipe.register(selector);
                    multiplexer.accepted(hello.from(), hello.generation(), pipe);
                } else {
                    (hello.to().equals(self) ? Hello.Answer.CROSSED : Hello.Answer.GONE).write(socket);
                    pipe.close();
                }
            });
        } catch (IOException e) {
            LOG.log(Level.FINE, "A connection ended before it was in use", e);
            Quietly.close(socket);
        }
    }

    /** The work can fail only before the multiplexer has the pipe. */
    private void handOver(SocketPipe pipe, ProgressEngine.Handover work) throws IOException {
        try {
            engine.execute(work);
        } catch (IOException e) {
            pipe.close();
            throw e;
        }
    }

    /** A {@link ConnectException} means that no later dial would fare better. */
    private void reportFailure(Dial dial, IOException failure) {
        boolean refused = failure instanceof ConnectException;
        if (!refused) {
            LockSupport.parkNanos(REDIAL_PAUSE.toNanos());
        }
        try {
            engine.execute(selector -> multiplexer.dialFailed(dial, Multiplexer.describe(failure), refused));
        } catch (IOException e) {
            LOG.log(Level.FINEST, "The transport is closed", e);
        }
    }

    private SocketPipe greet(Dial dial, PeerChannel socket) throws IOException {
        try (Segment segment = offer(socket.socket().socket(), dial.neighbours())) {
            Segment.Handle handle = segment == null ? null : segment.handle();
            socket.write(ByteBuffer.wrap(new Hello(self, dial.peer(), dial.generation(), handle).encode()));
            limitReads(socket);
            Hello.Answer answer = Hello.Answer.read(socket);
            socket.socket().configureBlocking(false);
            if (answer == Hello.Answer.TCP && medium == Medium.SHM) {
                throw new ConnectException("--transport shm needs all tasks on one host, under one user; use auto");
            }
            return switch (answer) {
                case TCP -> new TcpPipe(socket);
                case SHARED ->
                    new SharedPipe(socket, Objects.requireNonNull(segment).map(), true);
                case CROSSED -> throw new IOException("the peer is dialling too");
                case GONE -> throw new ConnectException("another task has its port");
            };
        }
    }

    private @Nullable Segment offer(Socket socket, int neighbours) throws ConnectException {
        try {
            boolean near = medium.offersMemory(socket);
            return near ? Segment.create(SharedPipe.segmentBytes(neighbours)) : null;
        } catch (IOException e) {
            if (medium == Medium.SHM) {
                throw new ConnectException(
                        "--transport shm has no memory in " + Segment.FOLDER + " (" + e + "); use auto");
            }
            LOG.log(Level.FINE, "No shared memory; the connection uses TCP", e);
            return null;
        }
    }

    private SocketPipe pipeFor(Hello hello, PeerChannel socket) {
        Segment.Handle handle = hello.handle();
        if (handle != null && medium != Medium.TCP) {
            try {
                return new SharedPipe(socket, handle.open(), false);
            } catch (IOException e) {
                LOG.log(Level.FINE, "The peer's shared memory is out of reach; the connection uses TCP", e);
            }
        }
        return new TcpPipe(socket);
    }

    private void limitReads(PeerChannel socket) throws IOException {
        socket.socket().socket().setSoTimeout((int) Math.max(1, Math.min(timeout.toMillis(), Integer.MAX_VALUE)));
    }
}
