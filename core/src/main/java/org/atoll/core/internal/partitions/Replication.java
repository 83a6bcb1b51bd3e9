package org.atoll.core.internal.partitions;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Plans the transfers after which every copy is where it is needed, and would outlive the loss of any one host. */
public final class Replication {
    /** The ranks are those of the present view. */
    public record Transfer(CopyId id, int from, int to) {}

    private final Inventory inventory;
    private final List<String> hosts;
    private final List<Integer> staying;
    private final Map<Integer, List<Integer>> partners = new HashMap<>();
    private final Set<Transfer> planned = new HashSet<>();
    private final List<Transfer> transfers = new ArrayList<>();

    /** Takes the host of each rank, and says which are about to leave. If all are, none counts as leaving. */
    public Replication(Inventory inventory, List<String> hosts, IntPredicate isLeaving) {
        this.inventory = inventory;
        this.hosts = hosts;
        List<Integer> all = IntStream.range(0, hosts.size()).boxed().toList();
        List<Integer> rest = all.stream().filter(rank -> !isLeaving.test(rank)).toList();
        staying = rest.isEmpty() ? all : rest;
    }

    /** Has a copy held by its partition's owner, or by another if that one leaves, and by a partner of that member. */
    public void protect(CopyId id, int owner) {
        List<Integer> holders = inventory.holders(id);
        int first = staying.contains(owner) ? owner : choose(id, staying, holders);
        bring(id, first);
        List<Integer> candidates = partners.computeIfAbsent(first, this::partnersOf);
        if (!candidates.isEmpty()) {
            bring(id, choose(id, candidates, holders));
        }
    }

    public void bring(CopyId id, int member) {
        List<Integer> holders = inventory.holders(id);
        Transfer transfer = new Transfer(id, holders.get(id.number() % holders.size()), member);
        if (!holders.contains(member) && planned.add(transfer)) {
            transfers.add(transfer);
        }
    }

    public List<Transfer> transfers() {
        return transfers;
    }

    /** Returns those on other hosts, or the other members if there is no other host. */
    private List<Integer> partnersOf(int member) {
        List<Integer> others = staying.stream().filter(rank -> rank != member).toList();
        List<Integer> elsewhere = others.stream()
                .filter(rank -> !hosts.get(rank).equals(hosts.get(member)))
                .toList();
        return elsewhere.isEmpty() ? others : elsewhere;
    }

    /** One member's copies are spread over all candidates, so that they share its partitions evenly when it dies. */
    private static int choose(CopyId id, List<Integer> candidates, List<Integer> holders) {
        return holders.stream()
                .filter(candidates::contains)
                .findFirst()
                .orElse(candidates.get(id.number() % candidates.size()));
    }
}
