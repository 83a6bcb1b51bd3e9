package org.atoll.trainer.training;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import org.atoll.trainer.passes.Data;
import org.jspecify.annotations.Nullable;

/**
 * Trains with softmax or an L1 penalty, for which there are no Newton steps. Its {@link DualityGap} takes no pass, so
 * it is checked after every update.
 */
final class QuasiNewtonTraining implements Fit {
    private static final int STATE_VERSION = 1;

    /** So many updates in a row that lower neither the objective nor the gap are only following the rounding. */
    private static final int MAX_IDLE_UPDATES = 50;

    private final Settings settings;
    private final Objective objective;
    private final Optimizer optimizer;
    private final DualityGap gaps;
    private final double startNorm;
    private Point point;
    private double gap;
    private double leastGap = Double.POSITIVE_INFINITY;
    private int idleUpdates;
    private int iteration;
    private boolean stuck;

    private QuasiNewtonTraining(Problem problem, Data data) throws IOException, InterruptedException {
        settings = problem.settings();
        objective = new Objective(problem, data);
        optimizer = new OrthantLbfgs(objective);
        point = objective.at(new double[objective.length()]);
        gaps = new DualityGap(problem, objective, point);
        startNorm = objective.preconditioner().norm(objective.slopes(point));
    }

    static QuasiNewtonTraining start(Problem problem, Data data, double @Nullable [] initial)
            throws IOException, InterruptedException {
        QuasiNewtonTraining training = new QuasiNewtonTraining(problem, data);
        training.moveTo(initial == null ? training.point : training.objective.startAt(initial));
        return training;
    }

    static QuasiNewtonTraining read(DataInput in, Problem problem, Data data) throws IOException, InterruptedException {
        Training.checkVersion(in.readInt(), STATE_VERSION);
        QuasiNewtonTraining training = new QuasiNewtonTraining(problem, data);
        training.iteration = Training.checkIteration(in.readInt(), problem.settings());
        training.moveTo(Point.readFrom(in, training.objective.length(), Vectors::read));
        training.optimizer.readFrom(in, Vectors::read);
        training.leastGap = in.readDouble();
        training.idleUpdates = in.readInt();
        return training;
    }

    @Override
    public void writeTo(DataOutput out) throws IOException {
        out.writeInt(STATE_VERSION);
        out.writeInt(iteration);
        point.writeTo(out);
        optimizer.writeTo(out);
        out.writeDouble(leastGap);
        out.writeInt(idleUpdates);
    }

    @Override
    public long stateBytes() {
        return (2L + optimizer.stateVectors()) * objective.length() * Double.BYTES;
    }

    @Override
    public boolean step() throws IOException, InterruptedException {
        if (ending().isPresent()) {
            return false;
        }
        Optional<Point> next = optimizer.improve(point);
        stuck = next.isEmpty();
        if (next.isPresent()) {
            boolean lower = next.get().objective() < point.objective() * (1 - 1e-12);
            moveTo(next.get());
            idleUpdates = lower || gap < leastGap ? 0 : idleUpdates + 1;
            leastGap = Math.min(leastGap, gap);
            iteration++;
        }
        return !stuck;
    }

    @Override
    public Optional<Training.Ending> ending() {
        boolean nearEnough = isPenalised() ? isWithin(settings.eps()) : gradientRatio() <= settings.eps();
        boolean stalled = stuck || idleUpdates >= MAX_IDLE_UPDATES;
        if (!nearEnough && !stalled && iteration < settings.iterations()) {
            return Optional.empty();
        } else if (isWithin(Training.TOLERANCE)) {
            return Optional.of(Training.Ending.CONVERGED);
        } else if (isWithin(settings.eps())) {
            return Optional.of(Training.Ending.WITHIN_EPS);
        }
        return Optional.of(nearEnough || stalled ? Training.Ending.STALLED : Training.Ending.OUT_OF_ITERATIONS);
    }

    @Override
    public Optional<String> warning() {
        String known = Double.isFinite(gap)
                ? String.format(Locale.ROOT, " The objective is at most %.1e above the optimum.", gap)
                : "";
        String remedy = isPenalised()
                ? " Columns with large offsets or extreme values slow it; for a table, try --standardize."
                : " Under softmax, only a --lambda or --l1 above 0 lets convergence be shown.";
        return ending().flatMap(ending -> switch (ending) {
            case CONVERGED -> Optional.empty();
            case WITHIN_EPS -> Optional.of("training stopped at --eps. Leave that option out to converge." + known);
            case OUT_OF_ITERATIONS ->
                Optional.of("training reached --iterations " + iteration + " before it converged." + known + remedy);
            case STALLED, NO_OPTIMUM ->
                Optional.of(
                        "training has stopped, but is not shown to be within 1e-6 of the optimum." + known + remedy);
        });
    }

    @Override
    public int iteration() {
        return iteration;
    }

    @Override
    public double objective() {
        return point.objective();
    }

    @Override
    public double gradientRatio() {
        return startNorm == 0 ? 0 : objective.preconditioner().norm(objective.slopes(point)) / startNorm;
    }

    @Override
    public double[] vector() {
        return point.model();
    }

    private void moveTo(Point next) {
        point = next;
        gap = gaps.at(next);
    }

    private boolean isPenalised() {
        return settings.lambda() > 0 || settings.l1() > 0;
    }

    private boolean isWithin(double tolerance) {
        return Double.isFinite(gap) && (point.objective() == 0 || gap <= tolerance * (point.objective() - gap));
    }
}
