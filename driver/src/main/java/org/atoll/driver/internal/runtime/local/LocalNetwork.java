package org.atoll.driver.internal.runtime.local;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import javax.inject.Inject;
import org.apache.reef.tang.ExternalConstructor;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.core.internal.net.Encryption;
import org.atoll.core.internal.net.Interfaces;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.net.PortRange;
import org.atoll.core.internal.net.Secret;
import org.atoll.driver.internal.reef.Binding;
import org.atoll.driver.internal.reef.JvmCommand;
import org.atoll.driver.internal.spec.JobSpec;
import org.atoll.tasks.BadInputException;

/** Makes the {@link Network} of a local job's process. Only the path of the secret's file is ever bound. */
public final class LocalNetwork implements ExternalConstructor<Network> {
    private static final int DRIVER_PORTS = 4;
    private static final int EVALUATOR_PORTS = 2;

    private final Network network;

    /**
     * The other hosts of a job; none for a local one.
     *
     * @param hosts a process that is given no interface listens where it faces these
     * @param mayLackInterface whether an evaluator whose host lacks the given interface does the same. The driver
     *     always does, since a login host and the nodes often name theirs differently
     */
    public record Peers(List<String> hosts, boolean mayLackInterface) {
        public static final Peers NONE = new Peers(List.of(), false);
    }

    /** The owner-only file that holds the job's secret. */
    @NamedParameter(doc = "The file that holds the job's secret.")
    static final class SecretFile implements Name<String> {
        private SecretFile() {}
    }

    /** The interface to listen on; empty for loopback. */
    @NamedParameter(doc = "The interface to listen on.")
    static final class Interface implements Name<String> {
        private Interface() {}
    }

    /** The hosts of the {@link Peers}, with commas between them. */
    @NamedParameter(doc = "Other hosts of the job.")
    static final class KnownHosts implements Name<String> {
        private KnownHosts() {}
    }

    /** As in {@link Peers}. */
    @NamedParameter(doc = "Whether an evaluator can do without the interface.")
    static final class MayLackInterface implements Name<Boolean> {
        private MayLackInterface() {}
    }

    /** The ports to listen on, as {@link PortRange} prints them. */
    @NamedParameter(doc = "The ports to listen on.")
    static final class Ports implements Name<String> {
        private Ports() {}
    }

    /** The job's {@link Encryption}. Its public parameter may be bound again in a task's configuration. */
    @NamedParameter(doc = "Which connections are encrypted.")
    static final class Encrypted implements Name<String> {
        private Encrypted() {}
    }

    @Inject
    LocalNetwork(
            @Parameter(SecretFile.class) String secretFile,
            @Parameter(Interface.class) String interfaceName,
            @Parameter(KnownHosts.class) String knownHosts,
            @Parameter(MayLackInterface.class) boolean mayLackInterface,
            @Parameter(Ports.class) String ports,
            @Parameter(Encrypted.class) String encryption)
            throws IOException {
        int dash = ports.indexOf('-');
        boolean optional = mayLackInterface || System.getProperty(JvmCommand.TASK_PROPERTY) == null;
        boolean faces = interfaceName.isEmpty()
                || (optional && Interfaces.find(interfaceName).isEmpty());
        network = new Network(
                Secret.of(Files.readAllBytes(Path.of(secretFile))),
                faces && !knownHosts.isEmpty()
                        ? Interfaces.facing(List.of(knownHosts.split(",")))
                        : addressOf(interfaceName),
                new PortRange(Integer.parseInt(ports.substring(0, dash)), Integer.parseInt(ports.substring(dash + 1))),
                Encryption.valueOf(encryption));
    }

    public static List<Binding> bindings(
            Path secretFile, String interfaceName, Peers peers, PortRange ports, Encryption encryption) {
        return List.of(
                Binding.of(KnownHosts.class, String.join(",", peers.hosts)),
                Binding.of(MayLackInterface.class, Boolean.toString(peers.mayLackInterface)),
                Binding.of(Network.class, LocalNetwork.class),
                Binding.of(SecretFile.class, secretFile.toString()),
                Binding.of(Interface.class, interfaceName),
                Binding.of(Ports.class, ports.toString()),
                Binding.of(Encrypted.class, encryption.name()));
    }

    /** Returns the address of an interface, or of loopback for an empty name. */
    public static InetAddress addressOf(String name) {
        try {
            return name.isEmpty() ? InetAddress.getLoopbackAddress() : Interfaces.named(name);
        } catch (SocketException e) {
            throw new BadInputException(String.valueOf(e.getMessage()), e);
        }
    }

    /** Refuses a range in which a driver and this many evaluators would not find their ports. */
    static void requirePorts(JobSpec.Processes processes, int evaluators) throws IOException {
        PortRange range = processes.ports();
        if (range.equals(PortRange.ANY)) {
            return;
        }
        InetAddress address = addressOf(Objects.requireNonNullElse(processes.networkInterface(), ""));
        long needed = DRIVER_PORTS + (long) EVALUATOR_PORTS * evaluators;
        int free = 0;
        for (int port = range.first(); port <= range.last() && free < needed; port++) {
            free += isFree(address, port) ? 1 : 0;
        }
        if (free < needed) {
            throw new BadInputException("The job needs " + needed + " ports, " + DRIVER_PORTS + " for its driver and "
                    + EVALUATOR_PORTS + " for each evaluator, but --port-range " + range + " has " + free + " free on "
                    + address.getHostAddress() + "; widen it, or choose another.");
        }
    }

    private static boolean isFree(InetAddress address, int port) throws IOException {
        try (ServerSocketChannel probe = ServerSocketChannel.open()) {
            probe.bind(new InetSocketAddress(address, port));
            return true;
        } catch (BindException e) {
            return false;
        }
    }

    @Override
    public Network newInstance() {
        return network;
    }
}
