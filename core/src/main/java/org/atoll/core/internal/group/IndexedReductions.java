package org.atoll.core.internal.group;

import java.util.Arrays;
import java.util.function.Consumer;
import org.atoll.core.internal.group.Signature.Kind;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;

/** The minimum or maximum with its index: one allreduce finds the value, and a second the lowest index that has it. */
final class IndexedReductions {
    /** Makes a blocking call. */
    private final Consumer<CallSpec<?>> run;

    IndexedReductions(Consumer<CallSpec<?>> run) {
        this.run = run;
    }

    /** Doubles travel as integers in the same order, so that not even the bits of a NaN depend on the members. */
    void allReduce(Scope scope, double[] values, long[] indices, Op op) {
        Signature signature = checked(scope, Slice.of(values), indices, op);
        long nan = op == Op.MIN ? Long.MIN_VALUE : Long.MAX_VALUE;
        long[] keys = new long[values.length];
        Arrays.setAll(keys, i -> Double.isNaN(values[i]) ? nan : flipNegative(Double.doubleToLongBits(values[i])));
        reduce(scope, signature, keys, indices, op);
        Arrays.setAll(values, i -> keys[i] == nan ? Double.NaN : Double.longBitsToDouble(flipNegative(keys[i])));
    }

    void allReduce(Scope scope, long[] values, long[] indices, Op op) {
        reduce(scope, checked(scope, Slice.of(values), indices, op), values, indices, op);
    }

    private void reduce(Scope scope, Signature signature, long[] keys, long[] indices, Op op) {
        long[] own = keys.clone();
        run.accept(Collectives.allReduce(scope, Slice.of(keys), op).signed(signature));
        Arrays.setAll(indices, i -> own[i] == keys[i] ? indices[i] : Long.MAX_VALUE);
        run.accept(Collectives.allReduce(scope, Slice.of(indices), Op.MIN).signed(signature));
    }

    /** Returns the signature of the program's call, which both allreduces bear. */
    private static Signature checked(Scope scope, Slice<?> values, long[] indices, Op op) {
        if (op != Op.MIN && op != Op.MAX) {
            throw new IllegalArgumentException("allReduceWithIndex takes Op.MIN or Op.MAX, not " + op);
        } else if (values.length() != indices.length) {
            throw new IllegalArgumentException(indices.length + " indices do not match " + values.length() + " values");
        } else if (Blocks.overlap(values, Slice.of(indices))) {
            throw new IllegalArgumentException("The values and their indices must be two different arrays");
        }
        CallSpec<?> asked = Collectives.allReduce(scope, Kind.ALL_REDUCE_WITH_INDEX, values, op);
        scope.router.open.checkApart(asked);
        scope.router.open.checkApart(
                Collectives.allReduce(scope, Slice.of(indices), op).signed(asked.signature()));
        return asked.signature();
    }

    /** Turns a double's bits into an integer that sorts as the double does, and back. */
    private static long flipNegative(long bits) {
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }
}
