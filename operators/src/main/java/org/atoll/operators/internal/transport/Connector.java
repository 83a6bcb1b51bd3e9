package org.atoll.operators.internal.transport;

import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.logging.Level;
import java.util.logging.Logger;
import jdk.net.ExtendedSocketOptions;
import org.atoll.operators.internal.net.Network;
import org.atoll.operators.internal.net.Quietly;

/** Both ends of the making of a link. The methods block, and run on the transport's own threads. */
final class Connector {
    private static final Logger LOG = Logger.getLogger(Connector.class.getName());
    private static final long REDIAL_PAUSE_MILLIS = 100;
    private static final int KEEPALIVE_PROBES = 3;
    private static final int MAX_KEEPALIVE_SECONDS = 3600;

    private final Network network;
    private final Duration linkTimeout;
    private final Switchboard switchboard;

    Connector(Network network, Duration linkTimeout, Switchboard switchboard) {
        this.network = network;
        this.linkTimeout = linkTimeout;
        this.switchboard = switchboard;
    }

    void dial(SocketMesh mesh, int peer) {
        SocketChannel channel = null;
        try {
            channel = reach(mesh, peer);
            Hello hello = new Hello(mesh.view().group(), mesh.view().number(), mesh.rank());
            channel.write(ByteBuffer.wrap(hello.encode()));
            if (awaitAnswer(mesh, channel) == Hello.Answer.TCP && mesh.connect(peer, new TcpPipe(prepare(channel)))) {
                return;
            }
        } catch (IOException e) {
            mesh.report(peer, SocketMesh.describe(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        Quietly.close(channel);
    }

    void accept(SocketChannel channel) {
        try {
            // A peer that has proved itself may stall for as long as it likes; the keepalive notices if it is gone.
            keepAlive(channel);
            Hello hello = Hello.read(channel.socket().getInputStream());
            if (switchboard.route(hello, new TcpPipe(prepare(channel)), Hello.Answer.TCP)) {
                return;
            }
        } catch (IOException e) {
            LOG.log(Level.FINEST, "A connection ended without a hello, as a probe does", e);
        }
        Quietly.close(channel);
    }

    /** Tries until the peer answers or refuses. A peer that is merely silent is the {@link Prober}'s to report. */
    private SocketChannel reach(SocketMesh mesh, int peer) throws IOException, InterruptedException {
        while (true) {
            try {
                return network.connect(mesh.view().members().get(peer).address(), linkTimeout);
            } catch (IOException e) {
                if (e instanceof ConnectException || mesh.closed()) {
                    throw e;
                }
                Thread.sleep(REDIAL_PAUSE_MILLIS);
            }
        }
    }

    /** Never dials again, since the peer may already have taken this connection for the link. */
    private Hello.Answer awaitAnswer(SocketMesh mesh, SocketChannel channel) throws IOException {
        keepAlive(channel);
        channel.socket().setSoTimeout((int) Math.max(1, Math.min(linkTimeout.toMillis(), Integer.MAX_VALUE)));
        while (true) {
            try {
                return Hello.Answer.read(channel);
            } catch (SocketTimeoutException e) {
                if (mesh.closed()) {
                    throw e;
                }
            }
        }
    }

    private static SocketChannel prepare(SocketChannel channel) throws IOException {
        channel.configureBlocking(false);
        return channel;
    }

    /** Finds what a probe cannot: a firewall that has forgotten this one connection. */
    private void keepAlive(SocketChannel channel) throws IOException {
        channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
        if (channel.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) {
            int seconds = (int) Math.min(linkTimeout.toSeconds() / (KEEPALIVE_PROBES + 1) + 1, MAX_KEEPALIVE_SECONDS);
            channel.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, seconds);
            channel.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, seconds);
            channel.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, KEEPALIVE_PROBES);
        }
    }
}
