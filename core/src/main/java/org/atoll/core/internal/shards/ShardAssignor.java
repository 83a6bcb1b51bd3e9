package org.atoll.core.internal.shards;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Makes one assignment of shards to holders. Shards stay where they are if they can; those without a holder go, largest
 * first, to a host that stores them or else to the holder with least work; then shards move only while that clearly
 * evens out the work.
 */
public final class ShardAssignor {
    private static final class Holder {
        final int order;
        final String task;
        final List<String> places;
        final NavigableSet<Integer> shards = new TreeSet<>();
        long work;
        long freeBytes;

        Holder(int order, String task, String host, long capacityBytes) {
            this.order = order;
            this.task = task;
            places = ShardPlacement.placesOf(host);
            freeBytes = capacityBytes;
        }
    }

    private static final Comparator<Holder> LIGHTEST_FIRST =
            Comparator.<Holder>comparingLong(holder -> holder.work).thenComparingInt(holder -> holder.order);

    private final List<ShardPlacement> placements;
    private final long[] heapBytes;
    private final Map<String, Holder> holders = new LinkedHashMap<>();
    private final Map<String, List<Holder>> byPlace = new HashMap<>();
    private final NavigableSet<Holder> byWork = new TreeSet<>(LIGHTEST_FIRST);

    public ShardAssignor(List<ShardPlacement> placements, long[] heapBytes) {
        this.placements = placements;
        this.heapBytes = heapBytes;
    }

    public void add(String task, String host, long capacityBytes) {
        Holder holder = new Holder(holders.size(), task, host, capacityBytes);
        holders.put(task, holder);
        for (String place : holder.places) {
            byPlace.computeIfAbsent(place, absent -> new ArrayList<>()).add(holder);
        }
        byWork.add(holder);
    }

    /**
     * Returns each holder's shards, ascending, or nothing if some shard fits in none.
     *
     * @param owners who holds each shard now
     * @param withheld shards that are not part of this assignment
     */
    public Optional<Map<String, List<Integer>>> assign(@Nullable String[] owners, Set<Integer> withheld) {
        List<Integer> unassigned = new ArrayList<>();
        long totalWork = 0;
        for (int shard = 0; shard < owners.length; shard++) {
            if (!withheld.contains(shard)) {
                totalWork += work(shard);
                Holder holder = holders.get(owners[shard]);
                if (holder == null) {
                    unassigned.add(shard);
                } else {
                    put(holder, shard);
                }
            }
        }
        unassigned.sort(Comparator.comparingLong(shard -> -work(shard)));
        long fairWork = totalWork / Math.max(1, holders.size());
        for (int shard : unassigned) {
            Optional<Holder> receiver = near(shard, fairWork).or(() -> lightestWithRoom(shard));
            if (receiver.isEmpty()) {
                return Optional.empty();
            }
            put(receiver.get(), shard);
        }
        evenOut();
        Map<String, List<Integer>> assignment = new LinkedHashMap<>();
        holders.forEach((task, holder) -> assignment.put(holder.task, List.copyOf(holder.shards)));
        return Optional.of(assignment);
    }

    private Optional<Holder> near(int shard, long fairWork) {
        return placements.get(shard).hosts().stream()
                .flatMap(place -> byPlace.getOrDefault(place, List.of()).stream())
                .filter(holder -> fits(holder, shard) && holder.work + work(shard) / 2 <= fairWork)
                .min(LIGHTEST_FIRST);
    }

    private Optional<Holder> lightestWithRoom(int shard) {
        return byWork.stream().filter(holder -> fits(holder, shard)).findFirst();
    }

    /** Ends, since each move lowers the sum of the squares of the holders' work. */
    private void evenOut() {
        while (byWork.size() > 1) {
            Holder light = byWork.first();
            Holder heavy = byWork.last();
            long gap = heavy.work - light.work;
            Optional<Integer> move = heavy.shards.descendingSet().stream()
                    .filter(shard -> 3 * work(shard) <= 2 * gap && fits(light, shard))
                    .max(Comparator.<Integer, Boolean>comparing(shard -> isNear(light, shard))
                            .thenComparing(shard -> !isNear(heavy, shard))
                            .thenComparingLong(this::work));
            if (move.isPresent()) {
                remove(heavy, move.get());
                put(light, move.get());
            } else {
                byWork.remove(heavy);
            }
        }
    }

    private boolean isNear(Holder holder, int shard) {
        return !Collections.disjoint(placements.get(shard).hosts(), holder.places);
    }

    private boolean fits(Holder holder, int shard) {
        return heapBytes[shard] <= holder.freeBytes;
    }

    private long work(int shard) {
        return Math.max(1, placements.get(shard).storedBytes());
    }

    private void put(Holder holder, int shard) {
        holder.shards.add(shard);
        adjust(holder, work(shard), heapBytes[shard]);
    }

    private void remove(Holder holder, int shard) {
        holder.shards.remove(shard);
        adjust(holder, -work(shard), -heapBytes[shard]);
    }

    private void adjust(Holder holder, long work, long bytes) {
        byWork.remove(holder);
        holder.work += work;
        holder.freeBytes -= bytes;
        byWork.add(holder);
    }
}
