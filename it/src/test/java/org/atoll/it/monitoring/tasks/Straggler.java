package org.atoll.it.monitoring.tasks;

import javax.inject.Inject;
import org.apache.reef.task.Task;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.operators.ViewChangedException;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Reporter;

/** Meets the other tasks for ever. One worker is always late, and another's first attempt fails with a hostile text. */
public final class Straggler implements Task {
    public static final String SLOW = JobInfo.slave(1);
    public static final String COUNTER = "<script>";
    public static final String MARKUP = "<img src=x onerror=alert(1)>\033[2J";

    private final Group group;
    private final JobInfo job;
    private final Reporter reporter;

    @Inject
    Straggler(Group group, JobInfo job, Reporter reporter) {
        this.group = group;
        this.job = job;
        this.reporter = reporter;
    }

    @Override
    public byte[] call(byte[] memento) throws Exception {
        reporter.count(COUNTER, 1);
        reporter.out("printed by " + job.task());
        System.err.println("logged by " + job.task() + " in attempt " + job.attempt());
        if (job.task().equals(JobInfo.slave(0)) && job.attempt() == 1) {
            throw new IllegalStateException(MARKUP);
        }
        while (true) {
            if (job.task().equals(SLOW)) {
                Thread.sleep(400);
            }
            try {
                group.allReduce(new double[1], Op.SUM);
            } catch (ViewChangedException e) {
                group.rejoin();
            }
        }
    }
}
