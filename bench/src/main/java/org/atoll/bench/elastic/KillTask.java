package org.atoll.bench.elastic;

import java.nio.charset.StandardCharsets;
import java.util.Optional;
import javax.inject.Inject;
import org.apache.reef.task.Task;
import org.atoll.bench.JitCompiler;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.operators.GroupException;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;

/**
 * Times a recovery just as {@code ulfm.cc} does. Each step is an allreduce of 8 bytes. Rank 0 kills the last
 * rank, and returns the milliseconds until every survivor has finished a step without it.
 */
public final class KillTask implements Task {
    /** The steps before the kill. */
    static final int STEPS = 2000;

    /** The check's step and the repeated one have both counted by the time that this one begins. */
    private static final int FIRST_NEW_STEP = 3;

    private final Elastic elastic;
    private final Group group;
    private long killedNanos;
    private int stepsBegunAfterLoss;

    @Inject
    public KillTask(Elastic elastic, Group group) {
        this.elastic = elastic;
        this.group = group;
    }

    @Override
    public byte[] call(byte[] memento) throws Exception {
        int size = group.size();
        long[] victim = {ProcessHandle.current().pid()};
        long[] state = new long[3]; // A count of the steps, and the two times.
        elastic.keep(state);
        elastic.run(step -> {
            group.broadcast(victim, group.size() - 1);
            return false;
        });
        Optional<ProcessHandle> process = ProcessHandle.of(victim[0]);
        elastic.run(step -> {
            if (group.size() < size && ++stepsBegunAfterLoss == FIRST_NEW_STEP) {
                state[1] = killedNanos;
                state[2] = System.nanoTime();
                group.allReduce(state, Op.MAX);
                return false;
            } else if (group.size() == size && stepsBegunAfterLoss > 0) {
                throw new GroupException("The replacement came before the recovery was timed");
            }
            if (step == STEPS / 2) {
                JitCompiler.awaitIdle();
            } else if (step == STEPS && group.rank() == 0 && killedNanos == 0) {
                killedNanos = System.nanoTime();
                process.orElseThrow().destroyForcibly();
            }
            state[0]++;
            group.allReduce(Slice.of(state).range(0, 1), Op.MAX);
            return true;
        });
        return Double.toString((state[2] - state[1]) / 1e6).getBytes(StandardCharsets.UTF_8);
    }
}
