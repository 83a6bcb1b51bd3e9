package org.atoll.driver.internal.membership;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.atoll.tasks.internal.shards.ShardPlacement;
import org.jspecify.annotations.Nullable;

/**
 * Makes one deal. Shards stay where they are if they can; those without a holder go, largest first, to a host that
 * stores them or else to the lightest hand; then shards move only while that clearly evens out the work.
 */
final class Dealer {
    private static final class Hand {
        final int order;
        final String task;
        final String host;
        final NavigableSet<Integer> shards = new TreeSet<>();
        long work;
        long freeBytes;

        Hand(int order, String task, String host, long capacityBytes) {
            this.order = order;
            this.task = task;
            this.host = host;
            freeBytes = capacityBytes;
        }
    }

    private static final Comparator<Hand> LIGHTEST_FIRST =
            Comparator.<Hand>comparingLong(hand -> hand.work).thenComparingInt(hand -> hand.order);

    private final List<ShardPlacement> placements;
    private final long[] heapBytes;
    private final Map<String, Hand> hands = new LinkedHashMap<>();
    private final Map<String, List<Hand>> byHost = new HashMap<>();
    private final NavigableSet<Hand> byWork = new TreeSet<>(LIGHTEST_FIRST);

    Dealer(List<ShardPlacement> placements, long[] heapBytes) {
        this.placements = placements;
        this.heapBytes = heapBytes;
    }

    void add(String task, String host, long capacityBytes) {
        Hand hand = new Hand(hands.size(), task, host, capacityBytes);
        hands.put(task, hand);
        byHost.computeIfAbsent(host, absent -> new ArrayList<>()).add(hand);
        byWork.add(hand);
    }

    /**
     * Returns each hand's shards, ascending, or nothing if some shard fits in none.
     *
     * @param owners who holds each shard now
     * @param withheld shards that are not part of this deal
     */
    Optional<Map<String, List<Integer>>> deal(@Nullable String[] owners, Set<Integer> withheld) {
        List<Integer> loose = new ArrayList<>();
        long totalWork = 0;
        for (int shard = 0; shard < owners.length; shard++) {
            if (!withheld.contains(shard)) {
                totalWork += work(shard);
                Hand hand = hands.get(owners[shard]);
                if (hand == null) {
                    loose.add(shard);
                } else {
                    put(hand, shard);
                }
            }
        }
        loose.sort(Comparator.comparingLong(shard -> -work(shard)));
        long fairWork = totalWork / Math.max(1, hands.size());
        for (int shard : loose) {
            Optional<Hand> taker = near(shard, fairWork).or(() -> lightestWithRoom(shard));
            if (taker.isEmpty()) {
                return Optional.empty();
            }
            put(taker.get(), shard);
        }
        evenOut();
        Map<String, List<Integer>> deal = new LinkedHashMap<>();
        hands.forEach((task, hand) -> deal.put(hand.task, List.copyOf(hand.shards)));
        return Optional.of(deal);
    }

    private Optional<Hand> near(int shard, long fairWork) {
        return placements.get(shard).hosts().stream()
                .flatMap(host -> byHost.getOrDefault(host, List.of()).stream())
                .filter(hand -> fits(hand, shard) && hand.work + work(shard) / 2 <= fairWork)
                .min(LIGHTEST_FIRST);
    }

    private Optional<Hand> lightestWithRoom(int shard) {
        return byWork.stream().filter(hand -> fits(hand, shard)).findFirst();
    }

    /** Ends, since each move lowers the sum of the squares of the hands' work. */
    private void evenOut() {
        while (byWork.size() > 1) {
            Hand light = byWork.first();
            Hand heavy = byWork.last();
            long gap = heavy.work - light.work;
            Optional<Integer> move = heavy.shards.descendingSet().stream()
                    .filter(shard -> 3 * work(shard) <= 2 * gap && fits(light, shard))
                    .max(Comparator.<Integer, Boolean>comparing(shard -> isNear(light, shard))
                            .thenComparing(shard -> !isNear(heavy, shard))
                            .thenComparingLong(this::work));
            if (move.isPresent()) {
                take(heavy, move.get());
                put(light, move.get());
            } else {
                byWork.remove(heavy);
            }
        }
    }

    private boolean isNear(Hand hand, int shard) {
        return placements.get(shard).hosts().contains(hand.host);
    }

    private boolean fits(Hand hand, int shard) {
        return heapBytes[shard] <= hand.freeBytes;
    }

    private long work(int shard) {
        return Math.max(1, placements.get(shard).storedBytes());
    }

    private void put(Hand hand, int shard) {
        hand.shards.add(shard);
        adjust(hand, work(shard), heapBytes[shard]);
    }

    private void take(Hand hand, int shard) {
        hand.shards.remove(shard);
        adjust(hand, -work(shard), -heapBytes[shard]);
    }

    private void adjust(Hand hand, long work, long bytes) {
        byWork.remove(hand);
        hand.work += work;
        hand.freeBytes -= bytes;
        byWork.add(hand);
    }
}
