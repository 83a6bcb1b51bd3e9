package org.atoll.core.internal.group;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a stretch of a program has reduced over the whole group, as a {@link ReductionRecorder} saw it.
 *
 * @param sums the results of {@code allReduce(Sums)}, in the order of the calls
 * @param plain the results of the blocking {@code allReduce} calls that added floating-point numbers
 */
public record Reductions(Rounding rounding, List<Sample> sums, List<Sample> plain) {
    public static final Reductions NONE = new Reductions(Rounding.NONE, List.of(), List.of());

    /** The coarsest numbers that may have been added in an order that depends on the members. */
    public enum Rounding {
        NONE,
        DOUBLE,
        FLOAT;

        public Rounding or(Rounding other) {
            return compareTo(other) >= 0 ? this : other;
        }
    }

    /**
     * Evenly spaced elements of a result.
     *
     * @param scale the largest size among the same elements of the result, and of this member's part in it
     */
    @SuppressWarnings("ArrayRecordComponent") // Samples are never compared with equals.
    public record Sample(double[] values, double scale) {}

    public static Reductions read(DataInput in) throws IOException {
        return new Reductions(Rounding.valueOf(in.readUTF()), readSamples(in), readSamples(in));
    }

    public void write(DataOutput out) throws IOException {
        out.writeUTF(rounding.name());
        writeSamples(sums, out);
        writeSamples(plain, out);
    }

    public boolean isEmpty() {
        return sums.isEmpty() && plain.isEmpty();
    }

    /** Returns what a recorder would have seen of this stretch and the next together. */
    public Reductions followedBy(Reductions next) {
        return new Reductions(rounding.or(next.rounding), concat(sums, next.sums), concat(plain, next.plain));
    }

    private static List<Sample> concat(List<Sample> first, List<Sample> next) {
        return Stream.concat(first.stream(), next.stream())
                .limit(ReductionRecorder.MAX_SAMPLES)
                .toList();
    }

    private static List<Sample> readSamples(DataInput in) throws IOException {
        List<Sample> samples = new ArrayList<>();
        for (int left = in.readUnsignedByte(); left > 0; left--) {
            double[] values = new double[in.readUnsignedShort()];
            for (int i = 0; i < values.length; i++) {
                values[i] = in.readDouble();
            }
            samples.add(new Sample(values, in.readDouble()));
        }
        return samples;
    }

    private static void writeSamples(List<Sample> samples, DataOutput out) throws IOException {
        out.writeByte(samples.size());
        for (Sample sample : samples) {
            out.writeShort(sample.values.length);
            for (double value : sample.values) {
                out.writeDouble(value);
            }
            out.writeDouble(sample.scale);
        }
    }
}
