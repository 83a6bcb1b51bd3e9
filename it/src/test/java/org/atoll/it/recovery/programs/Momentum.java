package org.atoll.it.recovery.programs;

import javax.inject.Inject;
import org.apache.reef.task.Task;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Reporter;

/**
 * Descends with a momentum that is static, so only a new process is rid of it. With the argument {@code keep} it keeps
 * that too, and with {@code die} one process dies half-way.
 */
public record Momentum(Elastic elastic, Group group, JobInfo job, Reporter reporter) implements Task {
    private static final double[] VELOCITY = {0};

    @Inject
    public Momentum {}

    @Override
    public byte[] call(byte[] memento) throws Exception {
        double[] position = {0};
        elastic.keep(position);
        if (job.arguments().contains("keep")) {
            elastic.keep(VELOCITY);
        }
        boolean dies = job.arguments().contains("die") && job.task().equals(JobInfo.slave(1)) && job.attempt() == 1;
        elastic.run(step -> {
            // All are in one step when a member is lost, so it is known which step is checked.
            group.barrier();
            VELOCITY[0] = 0.9 * VELOCITY[0] + position[0] - 100;
            position[0] -= 0.01 * VELOCITY[0];
            if (dies && step == 10) {
                Runtime.getRuntime().halt(1);
            }
            return step < 19;
        });
        elastic.once(() -> reporter.out("position " + position[0]));
        return new byte[0];
    }
}
