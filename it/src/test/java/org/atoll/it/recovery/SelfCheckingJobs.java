package org.atoll.it.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.reef.task.Task;
import org.atoll.driver.Job;
import org.atoll.driver.JobEvent.Iteration;
import org.atoll.driver.TestJob;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Jars;
import org.atoll.it.harness.Run;
import org.atoll.it.recovery.programs.SelfChecking;
import org.atoll.parameters.Workers;

/** Starts {@link SelfChecking} or its like in a test's folder, and knows the answers of undisturbed runs. */
final class SelfCheckingJobs {
    private final Atoll atoll;
    private final Class<? extends Task> program;
    private final Path input;
    private final Path jar;

    SelfCheckingJobs(Atoll atoll) throws IOException {
        this(atoll, SelfChecking.class);
    }

    SelfCheckingJobs(Atoll atoll, Class<? extends Task> program) throws IOException {
        this.atoll = atoll;
        this.program = program;
        input = SelfChecking.writeInput(file("rows"));
        jar = Jars.ofPackage(SelfChecking.class, file("program.jar"));
    }

    Path file(String name) {
        return atoll.folder().resolve(name);
    }

    Run start(Object... options) {
        Stream<Object> own = Stream.of(
                "--jar=" + jar,
                "--task=" + program.getName(),
                "--input=" + input,
                "--checkpoint=" + file("checkpoints"),
                "--set=" + SelfChecking.Folder.class.getName() + "=" + atoll.folder());
        return atoll.startJob("run", Stream.concat(own, Stream.of(options)).toArray());
    }

    /** Makes a step soon after the latest of that job the last. */
    void endSoonAfter(Run run) throws IOException {
        List<Iteration> steps = run.events(Iteration.class);
        Files.writeString(file("draft"), "" + (steps.get(steps.size() - 1).iteration() + 500));
        Files.move(file("draft"), file(SelfChecking.LAST_STEP));
    }

    /** Asserts that {@code once} has been done once, and that it and every step of the runs had the right bits. */
    void assertUndisturbedBits(int workers, Run... runs) throws Exception {
        Path calm = Files.createTempDirectory(atoll.folder(), "calm");
        Files.copy(file(SelfChecking.LAST_STEP), calm.resolve(SelfChecking.LAST_STEP));
        Job job = Job.of(program)
                .set(Workers.class, workers)
                .set(SelfChecking.Folder.class, calm.toString())
                .input(input.toString());
        try (TestJob reference = TestJob.start(job)) {
            assertThat(reference.await(Duration.ofMinutes(5)).exitStatus()).isZero();
            List<Iteration> truth = reference.events(Iteration.class);
            for (Run run : runs) {
                assertThat(run.events(Iteration.class))
                        .isNotEmpty()
                        .allMatch(step -> step.objective()
                                == truth.get((int) step.iteration()).objective());
            }
        }
        assertThat(file(SelfChecking.RESULT)).hasSameTextualContentAs(calm.resolve(SelfChecking.RESULT));
    }
}
