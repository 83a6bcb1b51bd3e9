package org.atoll.it.launch.programs;

import java.nio.file.Files;
import java.nio.file.Path;
import javax.inject.Inject;
import org.apache.reef.task.Task;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Reporter;

/** Makes collective calls until the file that its argument names exists, and survives no change of view. */
public final class UntilFile implements Task {
    private final Group group;
    private final Reporter reporter;
    private final Path file;

    @Inject
    UntilFile(Group group, Reporter reporter, JobInfo job) {
        this.group = group;
        this.reporter = reporter;
        file = Path.of(job.arguments().get(0));
    }

    @Override
    public byte[] call(byte[] memento) throws InterruptedException {
        long[] found = {0};
        for (int round = 0; found[0] == 0; round++) {
            found[0] = Files.exists(file) ? 1 : 0;
            group.allReduce(found, Op.MAX);
            reporter.iteration(round, 0);
            Thread.sleep(20);
        }
        return new byte[0];
    }
}
