package org.atoll.driver.internal.runtime.slurm;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.atoll.core.internal.net.Interfaces;
import org.atoll.driver.internal.runtime.slurm.commands.Slurm;

/** Finds hosts of the cluster, so that each process can listen where it faces them. */
final class KnownHosts {
    /** One of these is not the host that asks, and the third is a spare. */
    private static final int NODES = 3;

    /** These marks after a state are those of a node that is powered down, on its way up or down, or silent. */
    private static final Pattern WITHOUT_ADDRESS = Pattern.compile(".*[~#%*]$|.* futr$");

    /** As in {@code SlurmctldHost[0] = name(address)}. */
    private static final Pattern CONTROLLER = Pattern.compile("(?m)^SlurmctldHost\\[\\d+] *= *(?:\\S+\\()?([^\\s()]+)");

    private KnownHosts() {}

    /** Returns some nodes that are up and the controllers, and last the address of this host that faces them. */
    static List<String> ask() throws IOException {
        List<String> hosts = new ArrayList<>(Slurm.run("sinfo", "--all", "--Node", "--noheader", "--format=%o %t")
                .lines()
                .filter(WITHOUT_ADDRESS.asMatchPredicate().negate())
                .map(line -> line.substring(0, line.indexOf(' ') + 1).strip())
                .distinct()
                .limit(NODES)
                .toList());
        boolean onLoopback = !hosts.isEmpty() && hosts.stream().allMatch(KnownHosts::isLoopback);
        CONTROLLER.matcher(Slurm.run("scontrol", "show", "config")).results().forEach(each -> hosts.add(each.group(1)));
        InetAddress own = Interfaces.facing(hosts);
        // With every node powered down, the controller may be this host, under a name that means loopback here.
        if (own.isLoopbackAddress() && !onLoopback) {
            own = Interfaces.anyOutward().orElse(own);
        }
        hosts.add(own.getHostAddress());
        return hosts;
    }

    private static boolean isLoopback(String host) {
        try {
            return InetAddress.getByName(host).isLoopbackAddress();
        } catch (UnknownHostException e) {
            return false;
        }
    }
}
