package org.atoll.driver.internal.client;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.atoll.core.internal.elastic.CalmRecord;
import org.atoll.core.internal.elastic.Verification;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.runtime.StepFailure;
import org.atoll.driver.internal.runtime.local.LocalFiles;
import org.atoll.driver.internal.spec.JobSpec;
import org.atoll.parameters.CheckpointDirectory;
import org.atoll.parameters.MinWorkers;
import org.atoll.parameters.Workers;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.internal.agent.DiscardsParts;
import org.atoll.tasks.internal.agent.VerificationPlan;

/**
 * Runs a job twice, calm and then disturbed. The tasks disturb and compare themselves, through a {@link Verification}
 * and a folder that they share, so the second job fails where it parts from the first.
 */
public final class Verifier {
    private static final List<String> RUNTIMES = List.of("local", "threads");

    private enum Stage {
        CALM("Running the job calm"),
        CALM_ON_TWO("Running the job calm on two workers, since a loss has to leave a survivor"),
        DISTURBED("Running the job again, with a loss, a smaller group and a newcomer in its calls");

        final String announcement;

        Stage(String announcement) {
            this.announcement = announcement;
        }
    }

    private interface Runner<X extends Exception> {
        RunResult run(JobSpec spec, Stage stage) throws IOException, InterruptedException, X;
    }

    private Verifier() {}

    /** The listeners hear every job, but only what the first prints for the user. */
    public static RunResult verify(JobSpec spec, JobListeners listeners) {
        if (!RUNTIMES.contains(spec.placement().runtime())) {
            return refusal("A job is verified on this machine, with --runtime local or threads. A sample of the input"
                    + " is enough for that.");
        }
        Consumer<String> say = line ->
                listeners.events().accept(new LoggedEvent.Output(System.currentTimeMillis(), "client", true, line));
        JobListeners quieter = new JobListeners(listeners.submitted(), listeners.page(), event -> {
            if (!(event instanceof LoggedEvent.Output || event instanceof LoggedEvent.DriverRunning)) {
                listeners.events().accept(event);
            }
        });
        try {
            RunResult result = Verifier.<RuntimeException>runTwice(spec, (job, stage) -> {
                say.accept(stage.announcement);
                return JobLauncher.run(job, stage == Stage.CALM ? listeners : quieter);
            });
            if (result.exitStatus() == 0) {
                say.accept("Verified: the disturbed job did not part from the calm one.");
            }
            return result;
        } catch (IOException e) {
            return RunResult.of(StepFailure.of("verify", e), Optional.empty());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return RunResult.of(Interruption.INTERRUPTED, Optional.empty());
        }
    }

    /** The timeout is for each job. */
    public static RunResult verifyOnThreads(JobSpec spec, Duration timeout)
            throws IOException, InterruptedException, TimeoutException {
        return runTwice(spec, (job, stage) -> {
            try (ThreadedJob started = new ThreadedJob(job, event -> {})) {
                return started.await(started::result, timeout);
            }
        });
    }

    private static <X extends Exception> RunResult runTwice(JobSpec spec, Runner<X> runner)
            throws IOException, InterruptedException, X {
        String checkpoints = CheckpointDirectory.class.getName();
        if (spec.data().sharedFolders().containsKey(checkpoints)
                || spec.settings().parameters().containsKey(checkpoints)) {
            return refusal("A job is verified without --checkpoint, since its second run would only resume the first.");
        }
        Path folder = Files.createTempDirectory("atoll-verify-");
        try {
            Path record = Files.createDirectory(folder.resolve("as-given"));
            RunResult calm = runner.run(planned(spec, record, Stage.CALM, Map.of()), Stage.CALM);
            if (calm.exitStatus() != 0) {
                return calm;
            } else if (new CalmRecord(record).calls() == 0) {
                return refusal("There is nothing to verify: the program has called neither Elastic.run nor once.");
            }
            Map<String, String> size = Map.of();
            if (!calm.results().containsKey(JobInfo.slave(1))) {
                size = Map.of(Workers.class.getName(), "2");
                record = Files.createDirectory(folder.resolve("on-two"));
                RunResult wider = runner.run(planned(spec, record, Stage.CALM_ON_TWO, size), Stage.CALM_ON_TWO);
                if (wider.exitStatus() != 0) {
                    return failure(wider);
                }
            }
            RunResult disturbed = runner.run(planned(spec, record, Stage.DISTURBED, size), Stage.DISTURBED);
            return disturbed.exitStatus() == 0 ? calm : failure(disturbed);
        } finally {
            LocalFiles.delete(folder);
        }
    }

    /** Only the first job saves its files. */
    private static JobSpec planned(JobSpec spec, Path folder, Stage stage, Map<String, String> more) {
        Map<String, String> own = new LinkedHashMap<>(more);
        own.put(
                VerificationPlan.class.getName(),
                Json.write(new Verification.Plan(folder.toString(), stage == Stage.DISTURBED)));
        own.put(MinWorkers.class.getName(), "0");
        own.put(DiscardsParts.class.getName(), Boolean.toString(stage != Stage.CALM));
        // The last value of a parameter holds, under whichever of its names it is set.
        Map<String, String> parameters = new LinkedHashMap<>(spec.settings().parameters());
        parameters.keySet().removeAll(own.keySet());
        parameters.putAll(own);
        JobSpec.Data data = spec.data();
        return new JobSpec(
                spec.program(),
                new JobSpec.Bindings(
                        parameters,
                        spec.settings().configurations(),
                        spec.settings().files()),
                new JobSpec.Data(
                        data.inputs(),
                        data.inputFormat(),
                        data.wholeFiles(),
                        data.inputFiles(),
                        data.outputFiles(),
                        data.sharedFolders(),
                        stage == Stage.CALM ? data.outputFolder() : null,
                        data.showOutput()),
                spec.placement(),
                spec.processes());
    }

    private static RunResult failure(RunResult disturbed) {
        if (disturbed.state().equals(Optional.of(LoggedEvent.State.KILLED))) {
            return disturbed;
        }
        String message = "The job succeeded when it was calm, and not when it was disturbed. " + disturbed.message();
        return new RunResult(disturbed.state(), 1, message, Map.of(), disturbed.id(), disturbed.folder());
    }

    private static RunResult refusal(String message) {
        return RunResult.of(Outcome.of(Outcome.Kind.BAD_INPUT, message), Optional.empty());
    }
}
