package org.atoll.operators;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.atoll.core.internal.sums.Accumulator;
import org.atoll.core.internal.sums.BinnedAccumulator;

/**
 * Terms under keys, for {@link Group#sumByKey}. A key's total has the bits that {@link Sums} would give it, so it
 * depends only on which terms were added.
 *
 * <pre>{@code
 * KeyedSums<String> counts = KeyedSums.ofStrings();
 * for (String word : words) counts.add(word, 1);
 * SortedMap<String, Double> mine = group.sumByKey(counts);
 * }</pre>
 *
 * <p>Keys are strings or integers, since those have the same hash code in every process. Any threads may call {@link
 * #add}, and they take turns.
 */
public final class KeyedSums<K extends Comparable<K>> {
    private static final int FIRST_CAPACITY = 64;
    private static final int FINGERPRINT_LENGTH = 16;

    private final Class<K> keyType;

    /** Each key's place among the sums. */
    private final Map<K, Integer> places = new HashMap<>();

    private int capacity = FIRST_CAPACITY;
    private Accumulator sums = new BinnedAccumulator(FIRST_CAPACITY);

    private KeyedSums(Class<K> keyType) {
        this.keyType = keyType;
    }

    /** Returns sums with no terms, whose keys are strings. */
    public static KeyedSums<String> ofStrings() {
        return new KeyedSums<>(String.class);
    }

    /** Returns sums with no terms, whose keys are {@code long}s. */
    public static KeyedSums<Long> ofLongs() {
        return new KeyedSums<>(Long.class);
    }

    /** Returns sums with no terms, whose keys are {@code int}s. */
    public static KeyedSums<Integer> ofInts() {
        return new KeyedSums<>(Integer.class);
    }

    /** Adds a term to a key's sum. The memory grows with the number of keys, and not with that of terms. */
    public synchronized void add(K key, double term) {
        int place = placeOf(keyType.cast(Objects.requireNonNull(key, "A key must not be null")));
        sums.add(place, term);
    }

    /**
     * Is how a group does {@link Group#sumByKey}, which is what programs call.
     *
     * @param allToAll the group's exchange of bytes, under the name of this call
     */
    public SortedMap<K, Double> reduceWith(Group group, UnaryOperator<List<byte[]>> allToAll) {
        KeyedSums<K> owned = new KeyedSums<>(keyType);
        try {
            for (byte[] message : allToAll.apply(messages(group.size()))) {
                owned.merge(new DataInputStream(new ByteArrayInputStream(message)));
            }
        } catch (IOException e) {
            throw new GroupException("Cannot read the sums that a member sent: " + e, e);
        }
        SortedMap<K, Double> totals = new TreeMap<>();
        owned.places.forEach((key, place) -> totals.put(key, owned.sums.get(place)));
        group.allReduce(fingerprint(totals));
        return totals;
    }

    /**
     * Returns a few weighted sums of the totals. No member has all totals, so these are what {@link Elastic} compares
     * when it repeats a step. Unlike a hash, they change only a little if the totals do.
     */
    private Sums fingerprint(Map<K, Double> totals) {
        Sums fingerprint = new Sums(FINGERPRINT_LENGTH);
        totals.forEach((key, total) -> {
            SplittableRandom ofKey = new SplittableRandom(key.hashCode());
            fingerprint.add(ofKey.nextInt(FINGERPRINT_LENGTH), ofKey.nextDouble(0.5, 1) * total);
        });
        return fingerprint;
    }

    /** Returns for each rank the name of the keys' type, and then the keys that it owns with their sums. */
    private synchronized List<byte[]> messages(int members) throws IOException {
        List<List<K>> keysOfRank =
                Stream.<List<K>>generate(ArrayList::new).limit(members).toList();
        for (K key : places.keySet()) {
            // Ids are often multiples of some number, so their hash codes are mixed.
            int owner = Math.floorMod(new SplittableRandom(key.hashCode()).nextLong(), members);
            keysOfRank.get(owner).add(key);
        }
        List<byte[]> messages = new ArrayList<>();
        for (List<K> keys : keysOfRank) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            DataOutputStream out = new DataOutputStream(bytes);
            out.writeUTF(keyType.getSimpleName());
            for (K key : keys) {
                writeKey(key, out);
                sums.write(placeOf(key), out);
                if (out.size() > Group.MAX_BYTES) {
                    throw new IllegalArgumentException("The keys and sums for one member are past the limit of "
                            + Group.MAX_BYTES + " bytes. Use more workers, or divide the keys among several calls");
                }
            }
            messages.add(bytes.toByteArray());
        }
        return messages;
    }

    private void merge(DataInputStream message) throws IOException {
        String theirType = message.readUTF();
        if (!theirType.equals(keyType.getSimpleName())) {
            throw new GroupException("The members' KeyedSums differ in the type of their keys: "
                    + keyType.getSimpleName() + " here, and " + theirType + " on another member");
        }
        while (message.available() > 0) {
            int place = placeOf(keyType.cast(readKey(message)));
            sums.merge(place, message);
        }
    }

    /** A string goes as its chars, because UTF-8 would make one key of those that differ in a lone surrogate. */
    private static void writeKey(Object key, DataOutputStream out) throws IOException {
        if (key instanceof String text) {
            out.writeInt(text.length());
            out.writeChars(text);
        } else {
            out.writeLong(((Number) key).longValue());
        }
    }

    private Object readKey(DataInputStream in) throws IOException {
        if (keyType == Long.class) {
            return in.readLong();
        } else if (keyType == Integer.class) {
            return (int) in.readLong();
        }
        StringBuilder text = new StringBuilder();
        for (int left = in.readInt(); left > 0; left--) {
            text.append(in.readChar());
        }
        return text.toString();
    }

    /** May replace {@link #sums}, so call it before that field is read. */
    private int placeOf(K key) {
        Integer known = places.get(key);
        if (known != null) {
            return known;
        }
        int place = places.size();
        if (place == BinnedAccumulator.MAX_LENGTH) {
            throw new IllegalStateException("KeyedSums hold at most " + place + " keys. Use more workers");
        } else if (place == capacity) {
            capacity = Math.min(BinnedAccumulator.MAX_LENGTH, 2 * capacity);
            sums = sums.grown(place, capacity);
        }
        places.put(key, place);
        return place;
    }
}
