package org.atoll.driver.internal.runtime.yarn;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.apache.reef.tang.ExternalConstructor;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.net.Encryption;
import org.atoll.core.internal.net.Interfaces;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.net.PortRange;
import org.atoll.driver.internal.reef.Binding;
import org.jspecify.annotations.Nullable;

/** Makes the {@link Network} of a container. Each chooses its own address, since the client cannot know it. */
final class ContainerNetwork implements ExternalConstructor<Network> {
    private final Network network;

    /** The {@link Choice}, as JSON. */
    @NamedParameter(doc = "How a container chooses its address and ports.")
    static final class Encoded implements Name<String> {
        private Encoded() {}
    }

    /** {@code knownHosts} are other hosts of the job, for a node whose own name resolves to its loopback. */
    record Choice(@Nullable String networkInterface, List<String> knownHosts, PortRange ports, Encryption encryption) {}

    @Inject
    ContainerNetwork(@Parameter(Encoded.class) String encoded) throws IOException {
        Choice choice = Json.read(encoded, Choice.class);
        List<String> hosts = new ArrayList<>(List.of(System.getenv("NM_HOST")));
        hosts.addAll(choice.knownHosts());
        String name = choice.networkInterface();
        network = new Network(
                JobCredentials.secret(),
                name == null ? Interfaces.facing(hosts) : Interfaces.named(name),
                choice.ports(),
                choice.encryption());
    }

    static List<Binding> bindings(
            @Nullable String networkInterface, List<String> knownHosts, PortRange ports, Encryption encryption) {
        return List.of(
                Binding.of(Network.class, ContainerNetwork.class),
                Binding.of(Encoded.class, Json.write(new Choice(networkInterface, knownHosts, ports, encryption))));
    }

    @Override
    public Network newInstance() {
        return network;
    }
}
