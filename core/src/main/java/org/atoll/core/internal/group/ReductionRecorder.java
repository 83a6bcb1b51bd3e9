package org.atoll.core.internal.group;

import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntToDoubleFunction;
import org.atoll.core.internal.collective.ArrayType;
import org.atoll.core.internal.collective.ElementType;
import org.atoll.core.internal.group.Reductions.Rounding;
import org.atoll.core.internal.group.Reductions.Sample;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.atoll.operators.Sums;
import org.jspecify.annotations.Nullable;

/**
 * Notes what a step of {@code Elastic} reduces, so that the step can be compared with its repetition. It takes samples,
 * so its cost does not grow with a payload. Safe for many threads.
 */
public final class ReductionRecorder {
    static final int MAX_SAMPLES = 32;

    private static final int VALUES_OF_SUMS = 256;
    private static final int VALUES_OF_PLAIN = 16;
    private static final Sample UNFINISHED = new Sample(new double[0], 0);
    private static final ElementType<?> DOUBLES = ElementType.of(Slice.of(new double[0]));
    private static final ElementType<?> FLOATS = ElementType.of(Slice.of(new float[0]));
    private static final ElementType<?> BYTES = ElementType.of(Slice.of(new byte[0]));

    private volatile boolean recording;
    private Rounding rounding = Rounding.NONE;
    private List<Sample> sums = new ArrayList<>();
    private List<Sample> plain = new ArrayList<>();

    public synchronized void start() {
        rounding = Rounding.NONE;
        sums = new ArrayList<>();
        plain = new ArrayList<>();
        recording = true;
    }

    /** Returns what has been reduced since {@link #start}. No call may be open. */
    public synchronized Reductions stop() {
        recording = false;
        return new Reductions(rounding, sums, plain);
    }

    /** Hears of every call. A program may add up any numbers that it has received, in the order of their ranks. */
    void called(Signature signature) {
        // Messages between partitions arrive in the same order on any members.
        if (recording && signature.purpose() != Purpose.PARTITIONS) {
            mayRound(roundingOf(signature));
        }
    }

    /** Keeps a place among the step's sums, and returns what takes them once they have been reduced. */
    synchronized Consumer<Sums> expectSums(Scope scope) {
        if (!recording || !scope.isWhole() || sums.size() == MAX_SAMPLES) {
            return reduced -> {};
        }
        List<Sample> list = sums;
        int place = list.size();
        list.add(UNFINISHED);
        return reduced -> {
            Sample sample = sample(reduced.length(), reduced::get, VALUES_OF_SUMS, 0);
            synchronized (this) {
                list.set(place, sample);
            }
        };
    }

    /** Samples this member's part in an allreduce that is about to begin. Returns null if it is of no interest. */
    @Nullable
    Sample beforeAllReduce(Scope scope, Slice<?> values, Op op) {
        return recording && op == Op.SUM && scope.isWhole() ? sample(values, 0) : null;
    }

    synchronized void afterAllReduce(Sample part, Slice<?> values) {
        Sample result = plain.size() < MAX_SAMPLES ? sample(values, part.scale()) : null;
        if (result != null) {
            plain.add(result);
        }
    }

    private synchronized void mayRound(Rounding more) {
        rounding = rounding.or(more);
    }

    private static Rounding roundingOf(Signature signature) {
        ElementType<?> type = ArrayType.ALL.get(signature.type());
        if (type == FLOATS) {
            return Rounding.FLOAT;
        }
        return switch (signature.kind()) {
            case BARRIER, ALL_REDUCE_WITH_INDEX, SUM_BY_KEY -> Rounding.NONE;
            // What a sub-group adds up depends on who is in it.
            case SPLIT -> Rounding.DOUBLE;
            case REDUCE, ALL_REDUCE, REDUCE_SCATTER, SCAN -> type == DOUBLES ? Rounding.DOUBLE : Rounding.NONE;
            // Bytes may be objects with numbers in them.
            default -> type == DOUBLES || type == BYTES ? Rounding.DOUBLE : Rounding.NONE;
        };
    }

    private static @Nullable Sample sample(Slice<?> values, double scale) {
        int offset = values.offset();
        IntToDoubleFunction element;
        if (values.array() instanceof double[] array) {
            element = i -> array[offset + i];
        } else if (values.array() instanceof float[] array) {
            element = i -> array[offset + i];
        } else if (values.array() instanceof DoubleBuffer buffer) {
            element = i -> buffer.get(offset + i);
        } else if (values.array() instanceof FloatBuffer buffer) {
            element = i -> buffer.get(offset + i);
        } else {
            return null;
        }
        return sample(values.length(), element, VALUES_OF_PLAIN, scale);
    }

    /** The first and the last element are among those taken, since programs put counts and losses there. */
    private static Sample sample(int length, IntToDoubleFunction element, int most, double leastScale) {
        double[] values = new double[Math.min(length, most)];
        double scale = leastScale;
        for (int i = 0; i < values.length; i++) {
            values[i] = element.applyAsDouble(i == 0 ? 0 : (int) ((long) i * (length - 1) / (values.length - 1)));
            scale = Double.isFinite(values[i]) ? Math.max(scale, Math.abs(values[i])) : scale;
        }
        return new Sample(values, scale);
    }
}
