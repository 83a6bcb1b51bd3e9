package org.atoll.driver.internal.local;

import java.io.IOException;
import java.net.InetAddress;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.inject.Inject;
import org.apache.reef.tang.ExternalConstructor;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.driver.internal.reef.Binding;
import org.atoll.operators.internal.net.Interfaces;
import org.atoll.operators.internal.net.Network;
import org.atoll.operators.internal.net.PortRange;
import org.atoll.operators.internal.net.Secret;
import org.atoll.tasks.BadInputException;

/** Makes the {@link Network} of a local job's process. Only the path of the secret's file is ever bound. */
public final class LocalNetwork implements ExternalConstructor<Network> {
    private final Network network;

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

    /** The ports to listen on, as {@link PortRange} prints them. */
    @NamedParameter(doc = "The ports to listen on.")
    static final class Ports implements Name<String> {
        private Ports() {}
    }

    @Inject
    LocalNetwork(
            @Parameter(SecretFile.class) String secretFile,
            @Parameter(Interface.class) String interfaceName,
            @Parameter(Ports.class) String ports)
            throws IOException {
        int dash = ports.indexOf('-');
        network = new Network(
                Secret.of(Files.readAllBytes(Path.of(secretFile))),
                addressOf(interfaceName),
                new PortRange(Integer.parseInt(ports.substring(0, dash)), Integer.parseInt(ports.substring(dash + 1))));
    }

    static List<Binding> bindings(Path secretFile, String interfaceName, PortRange ports) {
        return List.of(
                Binding.of(Network.class, LocalNetwork.class),
                Binding.of(SecretFile.class, secretFile.toString()),
                Binding.of(Interface.class, interfaceName),
                Binding.of(Ports.class, ports.toString()));
    }

    /** Returns the address of an interface, or of loopback for an empty name. */
    static InetAddress addressOf(String name) {
        try {
            return name.isEmpty() ? InetAddress.getLoopbackAddress() : Interfaces.named(name);
        } catch (SocketException e) {
            throw new BadInputException(String.valueOf(e.getMessage()), e);
        }
    }

    @Override
    public Network newInstance() {
        return network;
    }
}
