package org.atoll.cli.bgd;

import java.io.IOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;
import javax.inject.Inject;
import org.apache.reef.exception.evaluator.NetworkException;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.operators.GroupException;
import org.atoll.tasks.Checkpoints;
import org.atoll.tasks.DataFiles;
import org.atoll.tasks.Reporter;
import org.atoll.trainer.model.Features;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.model.ModelReader;
import org.atoll.trainer.model.ModelWriter;
import org.atoll.trainer.passes.Wire;
import org.atoll.trainer.training.Fit;
import org.atoll.trainer.training.Method;
import org.atoll.trainer.training.Plan;
import org.atoll.trainer.training.Preparation;
import org.atoll.trainer.training.Problem;
import org.atoll.trainer.training.Search;
import org.jspecify.annotations.Nullable;

/** Runs the optimiser and writes the model. It holds no rows. */
final class MasterTask implements Task {
    private final Plan plan;
    private final Slaves slaves;
    private final Footprint footprint;
    private final Checkpoints checkpoints;
    private final Reporter reporter;
    private final String modelPath;
    private final String initialPath;
    private final boolean usersLimit;
    private final boolean detached;
    private final TestCheck test;
    private final TrainingProgress progress;
    private @Nullable Stage stage;
    private boolean isDescribed;

    @Inject
    MasterTask(
            TaskSettings settings,
            Slaves slaves,
            Footprint footprint,
            Checkpoints checkpoints,
            Reporter reporter,
            @Parameter(BgdParameters.ModelPath.class) String modelPath,
            @Parameter(BgdParameters.InitialModel.class) String initialPath,
            @Parameter(BgdParameters.UsersLimit.class) boolean usersLimit,
            @Parameter(BgdParameters.Detached.class) boolean detached,
            TestCheck test) {
        plan = settings.plan();
        this.slaves = slaves;
        this.footprint = footprint;
        this.checkpoints = checkpoints;
        this.reporter = reporter;
        this.modelPath = modelPath;
        this.initialPath = initialPath;
        this.usersLimit = usersLimit;
        this.detached = detached;
        this.test = test;
        progress = new TrainingProgress(
                plan.settings().iterations(), plan.settings().eps());
    }

    @Override
    public byte[] call(byte @Nullable [] memento) throws IOException, InterruptedException, NetworkException {
        Preparation prepared = new Preparation(slaves, plan, checkpoints.enabled(), footprint::check, reporter::err);
        prepared.warnings().forEach(reporter::warn);
        Problem problem = prepared.problem();
        test.run(problem.names(), prepared.classes());
        reporter.err(String.format(
                Locale.ROOT,
                "Training on %d rows of %d features%s",
                problem.columns().rows(),
                problem.features(),
                problem.names() instanceof Features.Range range && range.base() == 0 ? ", indexed from 0" : ""));
        if (!initialPath.isEmpty()) {
            int shared = prepared.startFrom(ModelReader.read(initialPath));
            reporter.err("Starting from the initial model, which has " + shared + " of them");
        }
        Fit fit = train(prepared);
        boolean failed = fit.hasFailed(usersLimit);
        if (failed && detached) {
            // Only the job's state can tell of this, and a failed job must not replace an earlier model.
            throw new GroupException("Training has not converged, and the model may be far from the optimum, so it"
                    + " was not saved. Without --detach it would be. The cause: "
                    + fit.warning().orElseThrow());
        }
        FittedModel model = prepared.model(fit);
        Checksum written = new CRC32C();
        if (!modelPath.isEmpty()) {
            DataFiles.writeResult(modelPath, out -> {
                written.reset();
                ModelWriter.write(model, new CheckedOutputStream(out, written));
            });
        }
        OptionalDouble constantLoss = fit instanceof Search search ? search.constantLoss() : OptionalDouble.empty();
        slaves.stop();
        fit.warning().ifPresent(reporter::warn);
        return Wire.encode(Summary.of(plan, problem, fit, failed, constantLoss, model, written.getValue()));
    }

    private Fit train(Preparation prepared) throws IOException, InterruptedException {
        Map<String, String> identity = prepared.identity();
        Fit fit = begin(prepared);
        endIteration(fit);
        while (fit.step()) {
            // The last iteration that is allowed is where a run with a higher limit will go on.
            if (checkpoints.due(fit.stateBytes())
                    || fit.iteration() == plan.settings().iterations()) {
                checkpoints.save(identity, fit::writeTo);
            }
            endIteration(fit);
        }
        reporter.progress(1);
        return fit;
    }

    private Fit begin(Preparation prepared) throws IOException, InterruptedException {
        Optional<Fit> restarted =
                checkpoints.restoreOther(prepared.identity(), saved -> prepared.restarter(saved, reporter::err));
        if (restarted.isPresent()) {
            return restarted.get();
        }
        Optional<Fit> resumed = checkpoints.restore(prepared.identity(), prepared::resume);
        resumed.ifPresent(found -> reporter.err("Resuming from the checkpoint of iteration " + found.iteration()));
        return resumed.isPresent() ? resumed.get() : prepared.start();
    }

    private void endIteration(Fit fit) {
        Stage now = fit instanceof Search search
                ? new Stage(search.fitNumber(), search.fitCount(), search.fitName())
                : null;
        if (!isDescribed || !Objects.equals(now, stage)) {
            describe(now);
        }
        reporter.iteration(fit.iteration(), fit.objective());
        reporter.series(fit.iteration(), Map.of(IterationLine.GRADIENT, fit.gradientRatio()));
        progress.advance(fit.iteration(), fit.gradientRatio());
        reporter.progress(progress.fraction());
        reporter.err(new IterationLine(fit.iteration(), fit.objective(), fit.gradientRatio(), stage).toString());
        slaves.endIteration(fit.iteration());
    }

    /** Takes the stage that begins, which is null unless there is a search. */
    private void describe(@Nullable Stage next) {
        isDescribed = true;
        stage = next;
        Map<String, String> labels = new HashMap<>(Map.of(
                IterationLine.GRADIENT,
                "Gradient, relative to the first",
                SlaveTask.PASSES,
                "Passes of a worker through its rows"));
        if (next != null) {
            labels.putAll(next.labels());
            progress.enter(next);
        }
        double eps = plan.settings().eps();
        reporter.describe(
                // Each fit of a search has the limit to itself.
                next == null ? plan.settings().iterations() : 0,
                // Only steepest descent waits for a small gradient before it looks at the duality gap.
                eps > 0 && plan.settings().method() == Method.GD ? Map.of(IterationLine.GRADIENT, eps) : Map.of(),
                labels);
    }
}
