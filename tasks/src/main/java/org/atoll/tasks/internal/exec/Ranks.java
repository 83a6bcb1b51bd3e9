package org.atoll.tasks.internal.exec;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.net.Network;
import org.atoll.operators.Group;
import org.atoll.operators.Slice;

/**
 * Where the ranks of one start of a program may listen.
 *
 * @param workers a port for each rank, in rank order
 * @param master one more port on the host of rank 0, for a rendezvous
 */
record Ranks(List<Address> workers, Address master) {
    /** Room for an IPv6 address with its scope, and a port. */
    private static final int ADDRESS_BYTES = 80;

    /**
     * Every rank binds its ports and holds them until all have, so no two get the same. They are free on return, since
     * a program can bind a port that is held only by sharing it, which few do.
     */
    static Ranks reserve(Group group, Network network) throws IOException {
        try (ServerSocketChannel own = network.bind();
                ServerSocketChannel extra = group.rank() == 0 ? network.bind() : null) {
            byte[] workers = new byte[group.size() * ADDRESS_BYTES];
            write(own, workers, group.rank());
            Slice<byte[]> slots = Slice.of(workers);
            group.allGather(slots.block(group.rank(), group.size()), slots);
            byte[] master = new byte[ADDRESS_BYTES];
            if (extra != null) {
                write(extra, master, 0);
            }
            group.broadcast(master, 0);
            return new Ranks(
                    IntStream.range(0, group.size())
                            .mapToObj(rank -> read(workers, rank))
                            .toList(),
                    read(master, 0));
        }
    }

    /**
     * Returns the variables that tell a rank its place: torchrun's, TensorFlow's and the cluster spec.
     *
     * @param ownGpus programs choose their device by {@code LOCAL_RANK}, so a rank that sees only its own counts as a
     *     host by itself
     */
    Map<String, String> environment(int rank, boolean ownGpus) {
        List<String> addresses = workers.stream().map(Address::toString).toList();
        Map<String, Object> spec = new LinkedHashMap<>();
        spec.put("master", List.of());
        spec.put("worker", addresses);
        Map<String, Object> tensorFlow = new LinkedHashMap<>();
        tensorFlow.put("cluster", Map.of("worker", addresses));
        tensorFlow.put("task", Map.of("type", "worker", "index", rank));
        // To torchrun a group is the ranks of one host, and a job has one role unless it is told otherwise.
        List<String> hosts =
                ownGpus ? addresses : workers.stream().map(Address::host).toList();
        String host = hosts.get(rank);
        List<String> groups = hosts.stream().distinct().toList();
        return Map.ofEntries(
                Map.entry("RANK", Integer.toString(rank)),
                Map.entry("WORLD_SIZE", Integer.toString(workers.size())),
                Map.entry("LOCAL_RANK", Integer.toString(Collections.frequency(hosts.subList(0, rank), host))),
                Map.entry("LOCAL_WORLD_SIZE", Integer.toString(Collections.frequency(hosts, host))),
                Map.entry("GROUP_RANK", Integer.toString(groups.indexOf(host))),
                Map.entry("GROUP_WORLD_SIZE", Integer.toString(groups.size())),
                Map.entry("ROLE_NAME", "default"),
                Map.entry("ROLE_RANK", Integer.toString(rank)),
                Map.entry("ROLE_WORLD_SIZE", Integer.toString(workers.size())),
                Map.entry("MASTER_ADDR", master.host()),
                Map.entry("MASTER_PORT", Integer.toString(master.port())),
                Map.entry("TF_CONFIG", Json.write(tensorFlow)),
                Map.entry("ATOLL_CLUSTER_SPEC", Json.write(spec)));
    }

    private static void write(ServerSocketChannel reservation, byte[] slots, int slot) throws IOException {
        InetSocketAddress bound = (InetSocketAddress) reservation.getLocalAddress();
        byte[] text = new Address(bound.getAddress().getHostAddress(), bound.getPort())
                .toString()
                .getBytes(StandardCharsets.US_ASCII);
        System.arraycopy(text, 0, slots, slot * ADDRESS_BYTES, text.length);
    }

    private static Address read(byte[] slots, int slot) {
        return Address.parse(new String(slots, slot * ADDRESS_BYTES, ADDRESS_BYTES, StandardCharsets.US_ASCII).trim());
    }
}
