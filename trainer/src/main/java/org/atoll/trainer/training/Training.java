package org.atoll.trainer.training;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.passes.Data;
import org.atoll.trainer.passes.NewtonStep;
import org.atoll.trainer.passes.RowLoss;
import org.jspecify.annotations.Nullable;

/**
 * Trains a model of one score with no L1 penalty. Written out and read back at any iteration, it goes on exactly as it
 * would have.
 *
 * <p>A small gradient only prompts a {@link Newton.Check}, and that alone decides whether training has converged.
 */
public final class Training implements Fit {
    /** Part of a checkpoint's identity, so to be raised only by a release that cannot read the earlier states. */
    static final String IDENTITY_VERSION = "1";

    /** A state starts with its version, negated. Version 1 has none, and starts with the iteration. */
    private static final int STATE_VERSION = 3;

    /** From this version on, the vectors of sparse indices have only those that occur. */
    private static final int SPARSE_VERSION = 3;

    /** How far above the optimum, as a share of it, a converged objective can be. */
    static final double TOLERANCE = 1e-6;

    /** Errors below this share of the largest label are the rounding of an exact fit. */
    private static final double EXACT_FIT = 0x1p-50;

    /** Separable rows are trained until the objective is below this. */
    private static final double NEGLIGIBLE_LOSS = 0x1p-50;

    /** After a check that fails, the gradient must shrink by a factor between these before the next. */
    private static final double LEAST_SHRINKING = 2;

    private static final double MOST_SHRINKING = 100;

    /** Why training has stopped. */
    public enum Ending {
        /** The objective is within 1e-6 of the optimum, relatively. */
        CONVERGED,
        OUT_OF_ITERATIONS,
        /** No step lowers the objective, and yet it is not shown to be near the optimum. */
        STALLED,
        /** The objective is as near the optimum as a large {@code --eps} asks, but not shown to be within 1e-6. */
        WITHIN_EPS,
        /** There is no penalty and rows are separable, so larger weights are always better. */
        NO_OPTIMUM
    }

    private final Problem problem;
    private final Settings settings;
    private final Objective objective;
    private final Optimizer optimizer;
    private final Newton newton;
    private int iteration;
    private double startNorm;
    private Point point;

    /** Whether Newton's method has taken over, which is for good. */
    private boolean newtonSteps;

    /** The {@link #gradientRatio} at which a check is due. */
    private double checkRatio;

    /** That of the point, if there was a reason for one. It is not saved, since the state determines it. */
    private Newton.@Nullable Check check;

    private boolean stuck;

    private Training(Problem problem, Data data, Objective objective, Point point) {
        this.problem = problem;
        this.objective = objective;
        this.point = point;
        settings = problem.settings();
        optimizer = settings.method().start(objective);
        newton = new Newton(problem, data);
        checkRatio = settings.eps();
    }

    /** Starts from a model, or from zeros, as iteration 0. */
    static Training start(Problem problem, Data data, double @Nullable [] initial)
            throws IOException, InterruptedException {
        Objective objective = objective(problem, data);
        Training training = new Training(problem, data, objective, objective.at(new double[objective.length()]));
        training.startNorm = objective.preconditioner().norm(training.point.gradient());
        training.point = initial == null ? training.point : objective.startAt(initial);
        training.assess();
        return training;
    }

    /**
     * Reads what {@link #writeTo} wrote for the same problem, in this release or an earlier one.
     *
     * @param older the format of the vectors in a state before {@link #SPARSE_VERSION}
     */
    static Training read(DataInput in, Problem problem, Data data, Vectors.Format older)
            throws IOException, InterruptedException {
        int first = in.readInt();
        boolean versioned = first < 0;
        checkVersion(versioned ? -(long) first : 1, STATE_VERSION);
        int iteration = checkIteration(versioned ? in.readInt() : first, problem.settings());
        Vectors.Format format = -first >= SPARSE_VERSION ? Vectors::read : older;
        Objective objective = objective(problem, data);
        Training training = new Training(problem, data, objective, Point.readFrom(in, objective.length(), format));
        training.iteration = iteration;
        training.startNorm = in.readDouble();
        training.optimizer.readFrom(in, format);
        if (versioned) {
            training.newtonSteps = in.readBoolean() && training.mayUseNewton();
            training.checkRatio = in.readDouble();
        }
        training.assess();
        return training;
    }

    static void checkVersion(long version, int latest) {
        if (version < 1 || version > latest) {
            throw new BadInputException("The checkpoint has state version " + version + ", and this Atoll reads"
                    + " versions up to " + latest + ". Use the Atoll that wrote it, or another folder.");
        }
    }

    static int checkIteration(int iteration, Settings settings) {
        if (iteration < 0 || iteration > settings.iterations()) {
            throw new BadInputException("The checkpoint is from iteration " + iteration + ", past --iterations "
                    + settings.iterations() + ". Raise that, or give --checkpoint another folder.");
        }
        return iteration;
    }

    /** Only a state that no training wrote can have such a model. */
    static BadInputException overflowingState() {
        return new BadInputException("The loss overflows at the checkpoint's model. Give --checkpoint another folder.");
    }

    @Override
    public void writeTo(DataOutput out) throws IOException {
        out.writeInt(-STATE_VERSION);
        out.writeInt(iteration);
        point.writeTo(out);
        out.writeDouble(startNorm);
        optimizer.writeTo(out);
        out.writeBoolean(newtonSteps);
        out.writeDouble(checkRatio);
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
        if (check != null && !newtonSteps) {
            reactToFailedCheck(check);
        }
        stuck = !(newtonSteps ? stepByNewton() : stepByOptimizer());
        if (!stuck) {
            iteration++;
            assess();
        }
        return !stuck;
    }

    @Override
    public Optional<Ending> ending() {
        if (check == null) {
            return Optional.empty();
        }
        boolean last = stuck || iteration >= settings.iterations();
        boolean mayStop = last || gradientRatio() <= checkRatio;
        if (hasNoOptimum(check, mayStop)) {
            return Optional.of(Ending.NO_OPTIMUM);
        }
        if ((mayStop && check.isWithin(TOLERANCE)) || (stuck && isExactFit())) {
            return Optional.of(Ending.CONVERGED);
        }
        if (mayStop && check.isWithin(settings.eps())) {
            return Optional.of(Ending.WITHIN_EPS);
        }
        return last ? Optional.of(stuck ? Ending.STALLED : Ending.OUT_OF_ITERATIONS) : Optional.empty();
    }

    @Override
    public Optional<String> warning() {
        return ending().filter(ending -> ending != Ending.CONVERGED).map(this::explain);
    }

    @Override
    public int iteration() {
        return iteration;
    }

    @Override
    public double objective() {
        return check == null ? point.objective() : check.step().objective();
    }

    @Override
    public double gradientRatio() {
        return startNorm == 0 ? 0 : objective.preconditioner().norm(point.gradient()) / startNorm;
    }

    @Override
    public double[] vector() {
        return point.model();
    }

    /** Checks a new point, if there is a reason to. */
    private void assess() throws IOException, InterruptedException {
        if (newtonSteps || (mayUseNewton() && newton.isCheaperAfter(iteration))) {
            switchToNewton();
        } else if (gradientRatio() <= checkRatio) {
            check = checkClosely();
        } else if (iteration >= settings.iterations()) {
            check = newton.checkCheaply(point.model());
        }
    }

    /** Pays for the whole Hessian only if the cheap check fails. */
    private Newton.Check checkClosely() throws IOException, InterruptedException {
        Newton.Check cheap = newton.checkCheaply(point.model());
        boolean enough = cheap.isWithin(tolerance()) || !newton.isNarrow();
        return enough ? cheap : newton.checkFully(point.model());
    }

    private boolean mayUseNewton() {
        return settings.method() == Method.LBFGS && newton.isNarrow();
    }

    /** A check that training outlives is a full one, if the data is narrow. */
    private Newton.Check switchToNewton() throws IOException, InterruptedException {
        Newton.Check full = check == null ? newton.checkFully(point.model()) : check;
        newtonSteps = true;
        check = full;
        point = full.point();
        return full;
    }

    private void reactToFailedCheck(Newton.Check failed) {
        if (mayUseNewton()) {
            newtonSteps = true;
            return;
        }
        // The gap falls with the gradient's square.
        double excess = failed.gap().bound() / (tolerance() * objective());
        checkRatio = gradientRatio() / Math.min(MOST_SHRINKING, LEAST_SHRINKING * Math.sqrt(Math.max(1, excess)));
    }

    private boolean stepByNewton() throws IOException, InterruptedException {
        Optional<NewtonStep> next = newton.search(switchToNewton());
        if (next.isPresent()) {
            check = newton.check(next.get());
        }
        return next.isPresent();
    }

    private boolean stepByOptimizer() throws IOException, InterruptedException {
        Optional<Point> next = optimizer.improve(point);
        if (next.isPresent()) {
            point = next.get();
            check = null;
            return true;
        }
        if (check == null) {
            check = checkClosely();
        }
        if (settings.method() == Method.GD || check.isWithin(tolerance())) {
            return false;
        }
        return newton.isNarrow() ? stepByNewton() : stepInLargeFeatures(check);
    }

    /** L-BFGS most often stalls on columns of large values, for which the check has found a Newton step. */
    private boolean stepInLargeFeatures(Newton.Check failed) throws IOException, InterruptedException {
        boolean promising = failed.gap().farRows() || failed.step().decrement() > TOLERANCE * objective() / 2;
        Optional<NewtonStep> next = promising ? newton.search(failed) : Optional.empty();
        if (next.isPresent()) {
            point = objective.at(next.get().model());
            check = null;
        }
        return next.isPresent();
    }

    /** Returns the relative gap at which training may stop. */
    private double tolerance() {
        return Math.max(TOLERANCE, settings.eps());
    }

    private boolean hasNoOptimum(Newton.Check checked, boolean mayStop) {
        if (settings.lambda() > 0 || !(problem.loss() instanceof RowLoss.Classifying loss)) {
            return false;
        }
        // One row on the wrong side would cost this much, so a model that costs less separates them all.
        double oneMistake =
                Math.log(2) * Math.min(loss.positiveWeight(), loss.negativeWeight()) * problem.leastWeight();
        if (objective() * (double) problem.columns().rows() < oneMistake * (1 - TOLERANCE)) {
            return mayStop || objective() < NEGLIGIBLE_LOSS;
        }
        // Some rows are separable if the steps still move them far, and gain nothing.
        return checked.gap().farRows()
                && checked.step().decrement() <= checked.resolution()
                && !checked.step().hasExtremeValues();
    }

    /** Nothing is relatively near an optimum of zero. */
    private boolean isExactFit() {
        return settings.lambda() == 0
                && problem.loss() instanceof RowLoss.Squared loss
                && Math.sqrt(objective()) <= EXACT_FIT * loss.largestLabel();
    }

    private String explain(Ending ending) {
        Newton.Check last = Objects.requireNonNull(check);
        String unproven = !newton.isNarrow() && settings.lambda() == 0
                ? " With more than " + Newton.MAX_FEATURES
                        + " features, only a --lambda above 0 lets convergence be shown."
                : "";
        return switch (ending) {
            case CONVERGED -> throw new IllegalArgumentException("Convergence needs no explanation");
            case NO_OPTIMUM ->
                "there is no optimum: some or all of the rows are separable, so at --lambda 0 the weights grow"
                        + " without limit. Give --lambda a value above 0.";
            case WITHIN_EPS ->
                String.format(
                        Locale.ROOT,
                        "training stopped at --eps, at most %.1e above the optimum. Leave that option out to converge.",
                        last.gap().bound());
            case OUT_OF_ITERATIONS ->
                "training reached --iterations " + iteration + " before it converged. Raise that for a better model."
                        + likeliestCause(last.step().suspect()) + unproven;
            case STALLED ->
                settings.method() == Method.GD
                        ? "training has not converged, but none of gd's steps lowers the objective. Use --optimizer"
                                + " lbfgs, which copes with features of very different sizes."
                                + likeliestCause(last.trouble())
                        : "no step lowers the objective, but it is not shown to be within 1e-6 of the optimum."
                                + (unproven.isEmpty()
                                        ? likeliestCause(last.trouble())
                                        : likeliestCause(last.step().suspect()) + unproven);
        };
    }

    private String likeliestCause(OptionalInt feature) {
        return feature.isEmpty()
                ? ""
                : " The likeliest cause is " + problem.names().describe(feature.getAsInt())
                        + ": subtract its offset, scale it down, replace its extreme values, or drop it if other"
                        + " features nearly determine it.";
    }

    private static Objective objective(Problem problem, Data data) throws IOException, InterruptedException {
        if (!problem.settings().hasNewtonSteps()) {
            throw new IllegalArgumentException("Softmax and an L1 penalty are trained through a Preparation");
        }
        return new Objective(problem, data);
    }
}
