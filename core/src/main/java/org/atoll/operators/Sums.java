package org.atoll.operators;

import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.atoll.core.internal.sums.Accumulator;
import org.atoll.core.internal.sums.FixedPointAccumulator;
import org.atoll.core.internal.sums.Shape;
import org.atoll.core.internal.sums.Snapshot;
import org.atoll.core.internal.sums.SumsMessage;

/**
 * A vector of sums whose values depend only on which terms were added: not on their order, their threads or their
 * members.
 *
 * <pre>{@code
 * Sums gradient = new Sums(model.length);
 * for (Row row : rows) gradient.add(row.feature(), row.slope());
 * group.allReduce(gradient);
 * model[0] -= rate * gradient.get(0);
 * }</pre>
 *
 * <p>Any threads may call {@link #add} at once. Each but the one that made the sums gets a vector of its own, and is
 * slower, so long loops do best if each thread makes its own {@code Sums}, for {@link #addAll}. Read a sum only when
 * the threads that add to it have been joined, as at the end of a parallel stream. Merging and reducing read every sum.
 *
 * <p>A serialized copy holds the sums unrounded, so it can be merged or reduced in place of the original.
 */
public final class Sums implements Serializable {
    private static final long serialVersionUID = 1;

    /** Enough for the levels of any hierarchy of sub-groups. */
    private static final int REMEMBERED_REDUCTIONS = 8;

    private final transient Shape shape;

    private final transient Thread owner = Thread.currentThread();

    /** The owner's terms, and those that have been collected from the others. */
    private final transient Accumulator main;

    private final transient Map<Thread, Accumulator> others = new ConcurrentHashMap<>();

    /** Whether a reduction is under way, or one or a merge stopped half way. */
    private transient boolean incomplete;

    /** The latest reductions whose results are among the terms, each by a number that its members drew. */
    private transient long[] reductions = {};

    /**
     * Makes sums of no terms, which take 32 bytes each. A sum is that of its terms, each within 2⁻⁷⁹ of the largest,
     * rounded once. It is infinite if that overflows. Terms that are NaN or infinite count as in IEEE 754.
     */
    public Sums(int length) {
        this(Shape.unbounded(length));
    }

    private Sums(Shape shape) {
        this(shape, shape.accumulator(shape.length()));
    }

    private Sums(Shape shape, Accumulator main) {
        this.shape = shape;
        this.main = main;
    }

    /**
     * Returns sums in fixed point, which take 8 bytes each. A term is cut towards zero, to a multiple of {@link #unit}.
     *
     * @param bound the largest size of any term; {@link #add} throws {@link ArithmeticException} for a larger one or
     *     NaN
     * @param terms the most terms of any one sum, over all threads and members; a sum that grows past {@code bound *
     *     terms} ends in an {@link ArithmeticException}, at the latest when it is read
     */
    public static Sums bounded(int length, double bound, long terms) {
        return new Sums(Shape.bounded(length, bound, terms));
    }

    /** Returns the number of sums. */
    public int length() {
        return shape.length();
    }

    /** Adds a term to one sum. */
    public void add(int index, double term) {
        ofThisThread().add(index, term);
    }

    /** Adds {@code factor * values[i]} to sum {@code first + i}, for each value. Its cost is steadier than a loop's. */
    public void add(int first, double factor, double[] values) {
        Objects.checkFromIndexSize(first, values.length, shape.length());
        ofThisThread().add(first, factor, values);
    }

    /**
     * Adds {@code factor * values[i]} to sum {@code indices[i]}, for each value. Its cost is steadier than a loop's.
     */
    public void add(int[] indices, double factor, double[] values) {
        if (indices.length != values.length) {
            throw new IllegalArgumentException(indices.length + " indices do not match " + values.length + " values");
        }
        ofThisThread().add(indices, factor, values);
    }

    /** Adds every term of other sums, which must have the same length and bound, and do not change. */
    public void addAll(Sums other) {
        if (!shape.equals(other.shape)) {
            throw new IllegalArgumentException("Cannot add " + other + " to " + this);
        }
        other.checkComplete();
        Accumulator target = ofThisThread();
        List<Accumulator> sources = new ArrayList<>(other.others.values());
        sources.add(other.main);
        // Sums that are added to themselves must not read what they have just written.
        sources.sort(Comparator.comparing(source -> source != target));
        merge(target, sources);
        include(other.reductions);
    }

    /** Returns one sum. */
    public double get(int index) {
        Objects.checkIndex(index, shape.length());
        checkComplete();
        if (others.isEmpty()) {
            return main.get(index);
        }
        Accumulator total = main.empty(1);
        total.merge(0, main, index);
        others.values().forEach(other -> total.merge(0, other, index));
        return total.get(0);
    }

    /** Returns all the sums, in a new array. */
    public double[] toArray() {
        double[] values = new double[length()];
        Arrays.setAll(values, this::get);
        return values;
    }

    /**
     * Returns the power of two of which {@link #bounded} sums are multiples. It is at most {@code bound * terms} / 2⁶¹,
     * for a bound above 2⁻⁹⁰⁰.
     *
     * @throws IllegalStateException if these sums have no bound
     */
    public double unit() {
        return fixedPoint().unit();
    }

    /**
     * Returns {@link #bounded} sums in {@link #unit}s, for adding up by other means than a group. It is not a copy.
     *
     * @throws IllegalStateException if these sums have no bound
     */
    public long[] units() {
        collect();
        return fixedPoint().words();
    }

    @Override
    public String toString() {
        return shape.toString();
    }

    /** The collectives that a group lends to {@link #reduceWith}. Programs have no use for it. */
    public interface Reducer {
        /** Merges all members' messages, and passes the result to what follows, on this thread or later on another. */
        void merge(long[] own, BinaryOperator<long[]> function, Consumer<long[]> then);

        /** Reduces the values for every member, and then runs what follows, on this thread or later on another. */
        void allReduce(Slice<?> values, Op op, Runnable then);
    }

    /**
     * Is how a group does {@link Group#allReduce(Sums)}, which is what programs call. The first collective shows all
     * members alike whether they can go on.
     */
    public void reduceWith(int rank, int members, Reducer reducer, Runnable then) {
        collect();
        long[] own = SumsMessage.of(shape, reductions, main, members).words();
        incomplete = true;
        reducer.merge(own, SumsMessage::merge, merged -> {
            SumsMessage all = new SumsMessage(merged);
            Optional<String> refusal = all.refusal(rank, shape);
            if (refusal.isPresent()) {
                // No sum has changed.
                incomplete = false;
                throw new GroupException(refusal.get());
            }
            all.complete(main, members, new Rounds(reducer), () -> {
                incomplete = false;
                // Streams would take longer than a short allreduce.
                reductions = reductions.length == 0 ? new long[] {all.reduction()} : including(all.reduction());
                then.run();
            });
        });
    }

    private Object writeReplace() {
        checkComplete();
        return new Serialized(this);
    }

    private void readObject(@SuppressWarnings("unused") ObjectInputStream in) throws InvalidObjectException {
        throw new InvalidObjectException("The stream holds Sums that were not written by Sums");
    }

    private synchronized void include(long... latest) {
        if (latest.length > 0) {
            reductions = including(latest);
        }
    }

    private long[] including(long... latest) {
        return LongStream.concat(LongStream.of(latest), LongStream.of(reductions))
                .distinct()
                .limit(REMEMBERED_REDUCTIONS)
                .toArray();
    }

    private void collect() {
        checkComplete();
        if (!others.isEmpty()) {
            merge(main, others.values());
            others.clear();
        }
    }

    private void merge(Accumulator target, Collection<Accumulator> sources) {
        try {
            for (Accumulator source : sources) {
                for (int i = 0; i < shape.length(); i++) {
                    target.merge(i, source, i);
                }
            }
        } catch (ArithmeticException e) {
            incomplete = true;
            throw e;
        }
    }

    private Accumulator ofThisThread() {
        Thread thread = Thread.currentThread();
        if (thread == owner) {
            return main;
        }
        Accumulator known = others.get(thread);
        return known != null ? known : others.computeIfAbsent(thread, unused -> main.empty(shape.length()));
    }

    private FixedPointAccumulator fixedPoint() {
        if (main instanceof FixedPointAccumulator fixed) {
            return fixed;
        }
        throw new IllegalStateException("Only Sums.bounded have a unit");
    }

    private void checkComplete() {
        if (incomplete) {
            throw new IllegalStateException("These Sums are in an async allReduce that has not ended, or were lost in"
                    + " an allReduce or addAll that failed. Call join() on the future first,"
                    + " or add the terms to new Sums");
        }
    }

    /** What stands for sums in a stream. Stored streams name this class. */
    private static final class Serialized implements Serializable {
        private static final long serialVersionUID = 1;

        private transient Sums sums;

        Serialized(Sums sums) {
            this.sums = sums;
        }

        private void writeObject(ObjectOutputStream stream) throws IOException {
            stream.defaultWriteObject();
            // Writing only reads, so the other threads' terms are collected in a copy.
            Accumulator all = sums.others.isEmpty() ? sums.main : sums.main.grown(sums.length(), sums.length());
            sums.merge(all, sums.others.values());
            new Snapshot(sums.shape, sums.reductions, all).write(stream);
        }

        private void readObject(ObjectInputStream stream) throws IOException, ClassNotFoundException {
            stream.defaultReadObject();
            Snapshot snapshot = Snapshot.read(stream);
            sums = new Sums(snapshot.shape(), snapshot.sums());
            sums.include(snapshot.reductions());
        }

        private Object readResolve() {
            return sums;
        }
    }

    private record Rounds(Reducer reducer) implements Accumulator.Collectives {
        @Override
        public void max(byte[] values, Runnable then) {
            reducer.allReduce(Slice.of(values), Op.MAX, then);
        }

        @Override
        public void sum(long[] values, int count, Runnable then) {
            reducer.allReduce(Slice.of(values).range(0, count), Op.SUM, then);
        }
    }
}
