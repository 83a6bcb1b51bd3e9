package org.atoll.trainer.table;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/** The weighted mean and deviation of some numbers. They are exact, so a weight of k is the same as k copies. */
record Moments(ExactSum weight, ExactSum sum, ExactSum squares) {
    Moments() {
        this(new ExactSum(), new ExactSum(), new ExactSum());
    }

    void add(double value, double copies) {
        double square = value * value;
        weight.add(copies);
        sum.addProduct(copies, value);
        squares.addProduct(copies, square);
        squares.addProduct(copies, Math.fma(value, value, -square));
    }

    void merge(Moments other) {
        weight.merge(other.weight);
        sum.merge(other.sum);
        squares.merge(other.squares);
    }

    double mean() {
        return ratio(sum.value(), weight.value()).doubleValue();
    }

    double deviation() {
        BigDecimal all = weight.value();
        BigDecimal spread = squares.value().multiply(all).subtract(sum.value().pow(2));
        return ratio(spread.max(BigDecimal.ZERO), all.pow(2))
                .sqrt(MathContext.DECIMAL128)
                .doubleValue();
    }

    static BigDecimal ratio(BigDecimal part, BigDecimal whole) {
        return whole.signum() == 0 ? BigDecimal.ZERO : part.divide(whole, MathContext.DECIMAL128);
    }

    void writeTo(DataOutput out) throws IOException {
        for (ExactSum each : List.of(weight, sum, squares)) {
            out.writeUTF(each.value().toString());
        }
    }

    static Moments readFrom(DataInput in) throws IOException {
        return new Moments(readSum(in), readSum(in), readSum(in));
    }

    static ExactSum readSum(DataInput in) throws IOException {
        return new ExactSum(new BigDecimal(in.readUTF()));
    }
}
