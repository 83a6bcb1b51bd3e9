package org.atoll.it.launch.programs;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.tasks.Reporter;

/** Sums a number over the group, round after round, until a file appears. Returns the sum, which never changed. */
public final class Rounds implements Task {
    /** The file that ends the job. */
    @NamedParameter
    public static final class StopFile implements Name<String> {}

    /** What each task adds. */
    @NamedParameter(default_value = "1")
    public static final class Term implements Name<Integer> {}

    private final Group group;
    private final Reporter reporter;
    private final Path stopFile;
    private final int term;

    @Inject
    Rounds(
            Group group,
            Reporter reporter,
            @Parameter(StopFile.class) String stopFile,
            @Parameter(Term.class) int term) {
        this.group = group;
        this.reporter = reporter;
        this.stopFile = Path.of(stopFile);
        this.term = term;
    }

    @Override
    public byte[] call(byte[] memento) throws IOException, InterruptedException {
        System.out.println("a line for the log");
        Files.createTempFile("rounds", ".tmp");
        for (long round = 0; ; round++) {
            double[] sums = {term, Files.exists(stopFile) ? 1 : 0};
            group.allReduce(sums, Op.SUM);
            if (sums[0] != (double) term * group.size()) {
                throw new IllegalStateException("The sum was " + sums[0]);
            }
            reporter.iteration(round, sums[0]);
            if (sums[1] > 0) {
                return Long.toString((long) sums[0]).getBytes(StandardCharsets.UTF_8);
            }
            Thread.sleep(100);
        }
    }
}
