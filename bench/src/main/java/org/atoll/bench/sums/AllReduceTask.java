package org.atoll.bench.sums;

import java.util.Objects;
import java.util.function.IntConsumer;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.bench.Case;
import org.atoll.bench.TurnSocket;
import org.atoll.core.internal.group.StrictGroup;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.operators.Sums;

/** Times allreduces of {@link Sums}, or of as many doubles. Making and filling them is not timed. */
public final class AllReduceTask implements Task {
    /** Begins the name of an operation on doubles. Any other is on sums. */
    static final String PLAIN = "plain-";

    /** Begins the name of an operation whose samples are the bytes that a call sends, and not its time. */
    static final String BYTES = "bytes-";

    static final String DENSE = "dense";
    static final String SPARSE = "sparse";
    static final String BOUNDED = "-bounded";
    static final int SPARSE_TERMS = 100;

    private final Group group;
    private final String socket;

    @Inject
    public AllReduceTask(Group group, @Parameter(TurnSocket.class) String socket) {
        this.group = group;
        this.socket = socket;
    }

    @Override
    public byte[] call(byte[] memento) throws Exception {
        TurnSocket.serve(socket, this::measure);
        return new byte[0];
    }

    private double[] measure(Case plan) {
        double[] samples = new double[plan.samples()];
        for (int sample = -plan.warmUps(); sample < plan.samples(); sample++) {
            samples[Math.max(sample, 0)] = plan.operation().startsWith(PLAIN) ? plain(plan) : sums(plan);
        }
        return samples;
    }

    private double plain(Case plan) {
        double[][] values = new double[plan.calls()][plan.bytes() / Double.BYTES];
        for (double[] each : values) {
            forEachTerm(plan, index -> each[index] = 1);
        }
        double result = measure(plan, call -> group.allReduce(values[call], Op.SUM));
        for (double[] each : values) {
            forEachTerm(plan, index -> check(plan, each[index]));
        }
        return result;
    }

    private double sums(Case plan) {
        int length = plan.bytes() / Double.BYTES;
        Sums[] sums = new Sums[plan.calls()];
        for (int call = 0; call < sums.length; call++) {
            Sums each = plan.operation().endsWith(BOUNDED) ? Sums.bounded(length, 1, 1000) : new Sums(length);
            forEachTerm(plan, index -> each.add(index, 1));
            sums[call] = each;
        }
        double result = measure(plan, call -> group.allReduce(sums[call]));
        for (Sums each : sums) {
            forEachTerm(plan, index -> check(plan, each.get(index)));
        }
        return result;
    }

    private double measure(Case plan, IntConsumer allReduce) {
        boolean bytes = plan.operation().startsWith(BYTES);
        group.barrier();
        long start = bytes ? bytesSent() : System.nanoTime();
        for (int call = 0; call < plan.calls(); call++) {
            allReduce.accept(call);
        }
        double all = bytes ? (double) (bytesSent() - start) : (System.nanoTime() - start) / 1e6;
        // Or one member's checking would take the core from another that is still being timed.
        group.barrier();
        return all / plan.calls();
    }

    /** No two members' sparse terms go to the same sum. */
    private void forEachTerm(Case plan, IntConsumer action) {
        int length = plan.bytes() / Double.BYTES;
        boolean sparse = plan.operation().contains(SPARSE);
        for (int term = 0; term < (sparse ? SPARSE_TERMS : length); term++) {
            action.accept(sparse ? term * (length / SPARSE_TERMS) + group.rank() : term);
        }
    }

    private void check(Case plan, double sum) {
        if (sum != (plan.operation().contains(SPARSE) ? 1 : group.size())) {
            throw new IllegalStateException("A sum of " + plan.operation() + " is wrong: " + sum);
        }
    }

    private long bytesSent() {
        return Objects.requireNonNull(((StrictGroup) group).progress()).bytesSent();
    }
}
