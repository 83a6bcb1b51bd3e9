package org.atoll.core.internal.net;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.Socket;
import java.net.SocketException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;

/**
 * Chooses the address that a process binds and advertises. The host's own name is no guide, since Debian and Ubuntu
 * resolve it to 127.0.1.1; the routing table is.
 */
public final class Interfaces {
    private static final Logger LOG = Logger.getLogger(Interfaces.class.getName());

    /** Any port will do, because connecting a datagram socket sends nothing. */
    private static final int DISCARD_PORT = 9;

    private Interfaces() {}

    /**
     * Returns an address of the first interface that this host has, of some names with commas between them. It is IPv4
     * if there is one, and never a link-local one.
     */
    public static Optional<InetAddress> find(String names) throws SocketException {
        for (String name : names.split(",", -1)) {
            NetworkInterface chosen = NetworkInterface.getByName(name.strip());
            if (chosen != null && addressOf(chosen).isPresent()) {
                return addressOf(chosen);
            }
        }
        return Optional.empty();
    }

    /**
     * Returns the same, where the host must have one.
     *
     * @throws SocketException naming the interfaces that would do
     */
    public static InetAddress named(String name) throws SocketException {
        Optional<InetAddress> address = find(name);
        if (address.isPresent()) {
            return address.get();
        }
        throw new SocketException("This host has no interface '" + name + "' with an address; --interface can be "
                + NetworkInterface.networkInterfaces()
                        .filter(other -> addressOf(other).isPresent())
                        .map(NetworkInterface::getName)
                        .sorted()
                        .collect(Collectors.joining(", ")));
    }

    /**
     * Returns the address from which this host reaches the first of some hosts that is not on its loopback. If all
     * are, the cluster is, and so is the result.
     */
    public static InetAddress facing(List<String> hosts) {
        for (String host : hosts) {
            try (DatagramSocket socket = new DatagramSocket(null)) {
                InetAddress peer = InetAddress.getByName(host);
                if (!peer.isLoopbackAddress() && !peer.isAnyLocalAddress()) {
                    socket.connect(new InetSocketAddress(peer, DISCARD_PORT));
                    return socket.getLocalAddress();
                }
            } catch (IOException e) {
                LOG.log(Level.FINE, "No route to " + host, e);
            }
        }
        return InetAddress.getLoopbackAddress();
    }

    /**
     * Returns whether a connection's packets take the loopback interface. Network namespaces have different addresses,
     * and so count as different hosts.
     */
    public static boolean staysOnHost(Socket socket) {
        return socket.getInetAddress().isLoopbackAddress()
                || socket.getInetAddress().equals(socket.getLocalAddress());
    }

    /** Returns an address of the first interface that is up, other than loopback. */
    public static Optional<InetAddress> anyOutward() throws SocketException {
        for (NetworkInterface candidate : NetworkInterface.networkInterfaces()
                .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
                .toList()) {
            if (candidate.isUp()
                    && !candidate.isLoopback()
                    && addressOf(candidate).isPresent()) {
                return addressOf(candidate);
            }
        }
        return Optional.empty();
    }

    public static boolean isOwn(InetAddress address) throws SocketException {
        return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
    }

    private static Optional<InetAddress> addressOf(NetworkInterface candidate) {
        return candidate
                .inetAddresses()
                .filter(address -> !address.isLinkLocalAddress())
                .min(Comparator.comparing(address -> !(address instanceof Inet4Address)));
    }
}
