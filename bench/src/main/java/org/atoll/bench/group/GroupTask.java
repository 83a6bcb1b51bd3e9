package org.atoll.bench.group;

import java.nio.DoubleBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.bench.Case;
import org.atoll.bench.TurnSocket;
import org.atoll.operators.Group;
import org.atoll.operators.Op;

/** Times {@link Group} just as {@code harness.h} times the peers. */
public final class GroupTask implements Task {
    /** Ends the name of an operation on an allocated vector, in place of a heap array. */
    static final String ALLOCATED = "-allocated";

    private final Group group;
    private final String socket;
    private final Map<Integer, Payload> arrays = new HashMap<>();
    private final Map<Integer, Payload> allocated = new HashMap<>();

    /** Some values, and the calls that work on them in place. */
    private record Payload(DoubleBuffer values, Runnable allReduce, Runnable broadcast, Runnable reduce) {}

    @Inject
    public GroupTask(Group group, @Parameter(TurnSocket.class) String socket) {
        this.group = group;
        this.socket = socket;
    }

    @Override
    public byte[] call(byte[] memento) throws Exception {
        TurnSocket.serve(socket, this::time);
        return new byte[0];
    }

    double[] time(Case plan) {
        int length = plan.bytes() / Double.BYTES;
        Payload payload = plan.operation().endsWith(ALLOCATED)
                ? allocated.computeIfAbsent(length, this::allocate)
                : arrays.computeIfAbsent(length, this::array);
        String operation = plan.operation().replace(ALLOCATED, "");
        boolean all = operation.equals("allreduce");
        boolean broadcasts = Set.of("broadcast", "broadcast+reduce").contains(operation);
        boolean reduces = Set.of("reduce", "broadcast+reduce").contains(operation);
        double[] millis = new double[plan.samples()];
        for (int sample = -plan.warmUps(); sample < plan.samples(); sample++) {
            fill(payload.values(), group.rank());
            group.barrier();
            long start = System.nanoTime();
            repeat(plan.calls(), payload, all, broadcasts, reduces);
            millis[Math.max(sample, 0)] = (System.nanoTime() - start) / 1e6 / plan.calls();
            // Or one member's checking would take the core from another that is still being timed.
            group.barrier();
            if (!reduces || group.rank() == 0) {
                check(
                        payload.values(),
                        broadcasts ? 0 : (group.size() - 1) / 2.0,
                        all || reduces ? Math.pow(group.size(), plan.calls()) : 1);
            }
        }
        return millis;
    }

    private Payload array(int length) {
        double[] values = new double[length];
        return new Payload(
                DoubleBuffer.wrap(values),
                () -> group.allReduce(values, Op.SUM),
                () -> group.broadcast(values, 0),
                () -> group.reduce(values, Op.SUM, 0));
    }

    private Payload allocate(int length) {
        DoubleBuffer values = group.allocateDoubles(length);
        return new Payload(
                values,
                () -> group.allReduce(values, Op.SUM),
                () -> group.broadcast(values, 0),
                () -> group.reduce(values, Op.SUM, 0));
    }

    private static void repeat(int calls, Payload payload, boolean all, boolean broadcasts, boolean reduces) {
        for (int call = 0; call < calls; call++) {
            if (all) {
                payload.allReduce().run();
            }
            if (broadcasts) {
                payload.broadcast().run();
            }
            if (reduces) {
                payload.reduce().run();
            }
        }
    }

    private static void fill(DoubleBuffer values, int rank) {
        for (int i = 0; i < values.limit(); i++) {
            values.put(i, (i & 1023) + 1 + rank);
        }
    }

    /** Each sum multiplies by the size, which is exact for a power of two. A lone reduce is called only once. */
    private static void check(DoubleBuffer values, double meanRank, double growth) {
        for (int i = 0; i < values.limit(); i++) {
            if (values.get(i) != ((i & 1023) + 1 + meanRank) * growth) {
                throw new IllegalStateException("Element " + i + " is wrong: " + values.get(i));
            }
        }
    }
}
