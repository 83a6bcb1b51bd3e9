package org.atoll.core.internal.elastic;

import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.atoll.core.internal.group.Reductions.Rounding;
import org.atoll.core.internal.partitions.CopyId;
import org.atoll.core.internal.partitions.CopyStore;
import org.atoll.core.internal.partitions.PartitionMail;
import org.atoll.core.internal.partitions.Scratch;
import org.atoll.operators.Group;
import org.atoll.operators.GroupException;
import org.atoll.operators.Op;
import org.atoll.operators.Partitions;
import org.jspecify.annotations.Nullable;

/**
 * One set of partitions, and this member's part of it. As an item of the kept state it is only its manifest, which is
 * small and the same on all members. To restore the item is to name other copies, which {@link PartitionKeeper} has
 * the owners load before the next step.
 */
final class KeptPartitions<T> implements KeptItem, Partitions<T> {
    private static final String SHAPE = "partitions[";

    /**
     * What the program has asked for.
     *
     * @param shards null for partitions that go wherever the balance is best
     */
    record Spec<T>(
            int count,
            IntFunction<T> initial,
            PartitionForm<T> form,
            @Nullable ShardOwnership shards,
            String line) {}

    final int item;
    final Spec<T> spec;

    private final CopyStore store;
    private final Scratch scratch;
    private final Runnable requireStep;
    private final Supplier<Group> members;
    private final SortedMap<Integer, T> mine = new TreeMap<>();

    /** The ids that this member's values had when the last step ended. It is empty while a step changes them. */
    private final Map<Integer, CopyId> known = new HashMap<>();

    private List<CopyId> manifest;
    private int[] owners = {};
    private boolean isRestored = true;

    /** {@code requireStep} throws outside a step. */
    KeptPartitions(
            int item, Spec<T> spec, CopyStore store, Scratch scratch, Runnable requireStep, Supplier<Group> members) {
        if (spec.count < 1 || spec.count > MAX_COUNT) {
            throw new IllegalArgumentException("A set has 1 to " + MAX_COUNT + " partitions, not " + spec.count);
        }
        this.item = item;
        this.spec = spec;
        this.store = store;
        this.scratch = scratch;
        this.requireStep = requireStep;
        this.members = members;
        manifest = IntStream.range(0, spec.count)
                .mapToObj(number -> CopyId.initial(item, number))
                .toList();
    }

    static boolean isManifest(StateCopy.Part part) {
        return part.shape().startsWith(SHAPE);
    }

    @Override
    public int count() {
        return spec.count;
    }

    @Override
    public SortedMap<Integer, T> mine() {
        requireStep.run();
        return mine;
    }

    @Override
    public int owner(int number) {
        requireStep.run();
        if (number < 0 || number >= spec.count) {
            throw new GroupException(
                    "There is no partition " + number + ", as " + describe() + " are 0 to " + (spec.count - 1));
        }
        return placeOf(number);
    }

    @Override
    public <M> SortedMap<Integer, SortedMap<Integer, M>> exchange(Sender<T, M> sender) {
        requireStep.run();
        PartitionMail<M> mail = new PartitionMail<>(members.get(), owners, mine.keySet());
        mine.forEach((from, value) -> sender.messagesOf(from, value).forEach((to, sent) -> mail.send(from, to, sent)));
        return mail.exchange();
    }

    @Override
    public String shape() {
        String shape = SHAPE + spec.count + "]";
        // The refusal of a checkpoint quotes this.
        return spec.shards == null ? shape : shape + " of the shards " + spec.shards.cut() + " that --workers gave";
    }

    @Override
    public byte[] copy(byte @Nullable [] spare) {
        return CopyId.manifest(manifest);
    }

    @Override
    public void restore(byte[] bytes) {
        manifest = CopyId.readManifest(item, bytes);
        isRestored = true;
    }

    @Override
    public List<NumberSpan> numbers() {
        return List.of();
    }

    @Override
    public String describe() {
        return "the partitions made at " + spec.line;
    }

    List<CopyId> manifest() {
        return manifest;
    }

    int placeOf(int number) {
        return owners[number];
    }

    /** Returns whether the values must be loaded before the next step. That is the same on all members. */
    boolean isRestored() {
        return isRestored;
    }

    /** Returns the partitions that this member has been computing on, or must because it holds their shards. */
    Collection<Integer> claims() {
        return spec.shards == null ? mine.keySet() : spec.shards.held().get();
    }

    void assign(int[] newOwners) {
        owners = newOwners;
    }

    /** Makes this member's values those of the manifest. The old ones go first, so that the new ones have room. */
    void load(int rank) throws IOException {
        for (Map.Entry<Integer, CopyId> last : known.entrySet()) {
            if (!idOf(last.getKey()).equals(last.getValue())) {
                throw new GroupException("Partition " + last.getKey() + " of " + describe() + " was changed outside a"
                        + " step, where a loss would undo that. Change it in a step, if need be in a run of one step");
            }
        }
        known.entrySet()
                .removeIf(last -> owners[last.getKey()] != rank
                        || !manifest.get(last.getKey()).equals(last.getValue()));
        mine.keySet().retainAll(known.keySet());
        for (CopyId id : manifest) {
            if (owners[id.number()] == rank && !mine.containsKey(id.number())) {
                T value = id.isInitial() ? spec.initial.apply(id.number()) : spec.form.read(store.get(id));
                mine.put(id.number(), Objects.requireNonNull(value, () -> "One of " + describe() + " is null"));
            }
        }
        isRestored = false;
    }

    void stepBegins() {
        known.clear();
    }

    /** Throws if the step has added a partition to the map, or has taken one out. */
    void stepEnds(int rank) {
        long owned = IntStream.of(owners).filter(owner -> owner == rank).count();
        boolean isWhole = mine.size() == owned
                && mine.entrySet().stream()
                        .allMatch(each -> each.getKey() >= 0
                                && each.getKey() < owners.length
                                && owners[each.getKey()] == rank
                                && Objects.nonNull(each.getValue()));
        if (!isWhole) {
            throw new GroupException("The map of " + describe() + " has lost a partition, has gained one, or holds"
                    + " null. A step may only change or replace the values that mine() gives it");
        }
    }

    /** Throws if an array is among those seen. It would be one on this member, and two if the partitions were apart. */
    void checkOwnArrays(Set<Object> seen) {
        mine.forEach((number, value) -> {
            if (value.getClass().isArray() && Array.getLength(value) > 0 && !seen.add(value)) {
                throw new GroupException("Partition " + number + " of " + describe() + " is the same array as another"
                        + " partition. Give each a new array, as with clone()");
            }
        });
    }

    /** Stores a copy of each of this member's values, and learns the ids of the others' copies. A collective. */
    void save(Group group) throws IOException {
        long[] words = new long[2 * spec.count];
        for (Map.Entry<Integer, T> each : mine.entrySet()) {
            ByteBuffer contents = spec.form.write(each.getValue(), scratch);
            CopyId id = CopyId.of(item, each.getKey(), contents);
            store.put(id, contents);
            known.put(id.number(), id);
            words[2 * id.number()] = id.bytes();
            words[2 * id.number() + 1] = id.digest();
        }
        group.allReduce(words, Op.SUM);
        manifest = IntStream.range(0, spec.count)
                .mapToObj(number -> new CopyId(item, number, (int) words[2 * number], words[2 * number + 1]))
                .toList();
    }

    /** Returns how this member's values differ from those of a manifest, which were computed from an earlier one's. */
    Optional<String> difference(byte[] before, byte[] after, Rounding rounding) throws IOException {
        List<CopyId> starts = CopyId.readManifest(item, before);
        List<CopyId> ends = CopyId.readManifest(item, after);
        for (Map.Entry<Integer, T> each : mine.entrySet()) {
            int number = each.getKey();
            CopyId actual = idOf(number);
            known.put(number, actual);
            if (!actual.equals(ends.get(number))
                    && (rounding == Rounding.NONE
                            || differsBeyondRounding(each.getValue(), starts, ends.get(number), rounding))) {
                return Optional.of("partition " + number + " of " + describe() + " differs");
            }
        }
        return Optional.empty();
    }

    /** Only {@code --verify} compares with a copy that this job never had, and then the digest is all that there is. */
    private boolean differsBeyondRounding(T value, List<CopyId> starts, CopyId end, Rounding rounding)
            throws IOException {
        if (!store.holds(end)) {
            return false;
        }
        KeptItem alone = spec.form.asItem(value);
        boolean hasStart = !starts.isEmpty() && store.holds(starts.get(end.number()));
        StateCopy before =
                stateOf(alone, hasStart ? spec.form.itemBytes(store.get(starts.get(end.number()))) : new byte[0]);
        StateCopy after = stateOf(alone, spec.form.itemBytes(store.get(end)));
        return new StateComparison(KeptState.of(alone), before, after)
                .difference(rounding)
                .isPresent();
    }

    private static StateCopy stateOf(KeptItem alone, byte[] bytes) {
        return new StateCopy(List.of(new StateCopy.Part(alone.shape(), bytes)));
    }

    private CopyId idOf(int number) throws IOException {
        return CopyId.of(item, number, spec.form.write(Objects.requireNonNull(mine.get(number)), scratch));
    }
}
