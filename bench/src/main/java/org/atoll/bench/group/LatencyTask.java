package org.atoll.bench.group;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.bench.Case;
import org.atoll.bench.TurnSocket;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.operators.Sums;

/** Times what {@link GroupTask} does, and the short calls that only Atoll has. Those carry one number. */
public final class LatencyTask implements Task {
    static final String FIRST = "first allreduce, with its connections";
    static final String SUMS = "allreduce of Sums";
    static final String EXCHANGE = "allToAllBytes";
    static final String STEP = "a step of Elastic with one allreduce";

    private final Group group;
    private final Elastic elastic;
    private final String socket;
    private final GroupTask collectives;
    private final double[] state = new double[1];

    @Inject
    public LatencyTask(Group group, Elastic elastic, @Parameter(TurnSocket.class) String socket) {
        this.group = group;
        this.elastic = elastic;
        this.socket = socket;
        collectives = new GroupTask(group, socket);
    }

    @Override
    public byte[] call(byte[] memento) throws Exception {
        elastic.keep(state);
        TurnSocket.serve(socket, plan -> switch (plan.operation()) {
            case FIRST -> time(plan, this::allReduce);
            case SUMS -> time(plan, this::allReduceSums);
            case EXCHANGE -> time(plan, this::exchange);
            case STEP -> timeSteps(plan);
            default -> collectives.time(plan);
        });
        return new byte[0];
    }

    /** Each of these calls waits for every member, so none needs a barrier. */
    private static double[] time(Case plan, Runnable call) {
        long[] starts = new long[calls(plan) + 1];
        starts[0] = System.nanoTime();
        for (int i = 1; i < starts.length; i++) {
            call.run();
            starts[i] = System.nanoTime();
        }
        return samples(plan, starts);
    }

    private double[] timeSteps(Case plan) throws Exception {
        long[] starts = new long[calls(plan) + 1];
        elastic.run(step -> {
            starts[(int) step] = System.nanoTime();
            allReduce();
            return step < starts.length - 1;
        });
        return samples(plan, starts);
    }

    private static int calls(Case plan) {
        return (plan.warmUps() + plan.samples()) * plan.calls();
    }

    private static double[] samples(Case plan, long[] starts) {
        double[] millis = new double[plan.samples()];
        for (int sample = 0; sample < millis.length; sample++) {
            int first = (plan.warmUps() + sample) * plan.calls();
            millis[sample] = (starts[first + plan.calls()] - starts[first]) / 1e6 / plan.calls();
        }
        return millis;
    }

    private void allReduce() {
        state[0] = group.rank();
        group.allReduce(state, Op.SUM);
        checkSumOfRanks(state[0]);
    }

    private void allReduceSums() {
        Sums sums = new Sums(1);
        sums.add(0, group.rank());
        group.allReduce(sums);
        checkSumOfRanks(sums.get(0));
    }

    private void exchange() {
        byte[] own = ByteBuffer.allocate(Double.BYTES).putDouble(group.rank()).array();
        List<byte[]> all = group.allToAllBytes(Collections.nCopies(group.size(), own));
        checkSumOfRanks(all.stream()
                .mapToDouble(each -> ByteBuffer.wrap(each).getDouble())
                .sum());
    }

    private void checkSumOfRanks(double sum) {
        if (sum != group.size() * (group.size() - 1) / 2.0) {
            throw new IllegalStateException("The sum of the ranks is wrong: " + sum);
        }
    }
}
