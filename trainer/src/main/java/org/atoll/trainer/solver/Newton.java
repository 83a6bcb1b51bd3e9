package org.atoll.trainer.solver;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;
import org.atoll.trainer.passes.DenseFeatures;
import org.atoll.trainer.passes.RowLoss;
import org.jspecify.annotations.Nullable;

/**
 * Takes Newton's steps from a point, and bounds that point's distance from the optimum.
 *
 * <p>It starts with as few dense features as it can, unless the problem is small. When conjugate gradients cost more
 * than the whole Hessian would, or get little further, it <em>widens</em> for good. As many features as fit are then
 * dense. Where rows are plenty, a {@link Sample} of them takes the first step, and preconditions the others.
 */
public final class Newton {
    /** The share of the predicted decrease that a step must achieve: Armijo's condition. */
    private static final double SUFFICIENT = 1e-4;

    /**
     * The gap of the rest needs a smaller gradient than the objective's rounding can show the way to. So a step that
     * promises less than this share of the objective is taken unless it loses as much.
     */
    private static final double NOISE = 1e-9;

    /** So many steps in a row that lower neither the objective nor the gap are only following the rounding. */
    private static final int MAX_IDLE_STEPS = 6;

    /** The largest share of the residual that conjugate gradients may leave. */
    private static final double LOOSEST_FORCING = 0.3;

    /** While the working set changes, a precise solution would be that of the wrong problem. */
    private static final double FORCING_UNDER_L1 = 0.1;

    private static final double FIRST_DAMPING = 0.125;

    /** How many times the goal for the gap a steep gradient promises. */
    private static final double STEEP = 100;

    private static final int MAX_PASSES_PER_STEP = 250;

    /** A fit that takes so many steps is crawling, as under an L1 penalty that barely decides between exact fits. */
    private static final int STEPS_TO_WIDEN = 60;

    /** A step with fewer passes is no reason to widen, however cheap the Hessian is. */
    private static final int LEAST_PASSES_TO_WIDEN = 10;

    /** The difference of two columns may span so many bits, however few each of them spans. */
    private static final int DOUBLE_BITS = 53;

    private final Objective objective;
    private final DenseChoice choice;
    private final @Nullable Sample sample;
    private final double tolerance;
    private final double firstNorm;
    private Point point;
    private boolean widened;
    private double damping;
    private int inexactSteps;
    private int idleSteps;
    private double leastObjective = Double.POSITIVE_INFINITY;
    private double leastEstimate = Double.POSITIVE_INFINITY;

    // These follow from the state above.
    private double gradientNorm;
    private @Nullable QuadraticModel model;
    private double estimate = Double.NaN;
    private boolean runaway;

    /** Takes the gap, as a share of the objective, beyond which steps need not be precise. */
    public Newton(Objective objective, Point start, double tolerance) throws IOException, InterruptedException {
        this(objective, start, tolerance, true);
    }

    Newton(Objective objective, Point start, double tolerance, boolean samples)
            throws IOException, InterruptedException {
        this.objective = objective;
        this.tolerance = tolerance;
        point = start;
        firstNorm = objective.gradientNorm(objective.origin());
        gradientNorm = start.equals(objective.origin()) ? firstNorm : objective.gradientNorm(start);
        choice = new DenseChoice(objective);
        sample = samples ? Sample.of(objective, choice).orElse(null) : null;
        widened = choice.isSmall();
        damping = objective.penalty().l1() > 0 ? FIRST_DAMPING : 0;
    }

    public Point point() {
        return point;
    }

    public void moveTo(Point next) throws IOException, InterruptedException {
        point = next;
        gradientNorm = objective.gradientNorm(next);
        forgetModel();
    }

    /** Returns the scaled norm of the point's gradient, relative to that at zero weights. */
    public double gradientRatio() {
        return firstNorm == 0 ? 0 : gradientNorm / firstNorm;
    }

    /** Tells whether every feature is dense. Steps are then exact, and each doubles the correct digits. */
    public boolean isExact() {
        return widened && choice.isNarrow();
    }

    /** Tells whether the last step found that there is no optimum: it would move rows far, and gain nothing. */
    public boolean hasRunAway() {
        return runaway;
    }

    /** Moves to a better point if it finds one, and tells whether it did. */
    public boolean step() throws IOException, InterruptedException {
        if (sample != null && Arrays.equals(point.model(), objective.origin().model()) && leap(sample)) {
            return true;
        }
        boolean stepped = isExact() ? take(model().start().toStep(), false) : stepInexactly();
        if (stepped || widened || runaway) {
            return stepped;
        }
        widen();
        return step();
    }

    /** Returns the duality gap, or infinity if that is plainly above the given share of the objective. */
    public double gapIfWithin(double share) throws IOException, InterruptedException {
        double goal = share * point.objective();
        boolean near = isExact()
                ? model().start().rate() <= goal
                : !isSteep() && (DualityGap.ofPenalty(model()) <= goal / 2 || estimate() <= goal);
        return near ? gap(share) : Double.POSITIVE_INFINITY;
    }

    /** Returns the duality gap. It pays for a wider Hessian if that is likely to bring it within the given share. */
    public double gap(double share) throws IOException, InterruptedException {
        if (widened) {
            return DualityGap.of(model(), isExact(), true);
        }
        DenseFeatures needed = choice.withIntercept();
        QuadraticModel cheap = needed.count() == choice.fewest().count() ? model() : modelOf(needed);
        double gap = DualityGap.of(cheap, false, false);
        double goal = share * point.objective();
        return gap > goal && DualityGap.of(cheap, false, true) <= goal
                ? Math.min(gap, DualityGap.of(modelOf(choice.most(point)), choice.isNarrow(), true))
                : gap;
    }

    /** Makes as many features dense as fit, from now on. */
    public void widen() {
        if (!widened) {
            forgetModel();
        }
        widened = true;
        idleSteps = 0;
        leastEstimate = Double.POSITIVE_INFINITY;
    }

    /** Returns the dense feature that loses the most precision to an offset, a twin or an outlier, if any does. */
    public OptionalInt suspect() {
        return model == null ? OptionalInt.empty() : model.dense().suspect();
    }

    /** Writes what it remembers beside the point. */
    public void writeTo(DataOutput out) throws IOException {
        out.writeBoolean(widened);
        out.writeDouble(damping);
        out.writeInt(inexactSteps);
        out.writeInt(idleSteps);
        out.writeDouble(leastObjective);
        out.writeDouble(leastEstimate);
    }

    public void readFrom(DataInput in) throws IOException {
        widened = in.readBoolean();
        double saved = in.readDouble();
        damping = saved > 0 ? Math.min(saved, InexactSolver.MOST_DAMPING) : 0;
        inexactSteps = in.readInt();
        idleSteps = in.readInt();
        leastObjective = in.readDouble();
        leastEstimate = in.readDouble();
    }

    private QuadraticModel model() throws IOException, InterruptedException {
        if (model == null) {
            model = modelOf(widened ? choice.most(point) : choice.fewest());
        }
        return model;
    }

    private void forgetModel() {
        model = null;
        estimate = Double.NaN;
    }

    /** Tells whether the gradient is so large that the gap is not worth the sweeps of a long model that it takes. */
    private boolean isSteep() {
        return gradientNorm * gradientNorm > STEEP * Math.max(NOISE, tolerance) * point.objective();
    }

    private double estimate() throws IOException, InterruptedException {
        if (Double.isNaN(estimate)) {
            estimate = DualityGap.estimate(model());
        }
        return estimate;
    }

    private QuadraticModel modelOf(DenseFeatures features) throws IOException, InterruptedException {
        return new QuadraticModel(objective, point, features);
    }

    /** Moves to the sample's optimum if that is better, and tells whether it did. */
    private boolean leap(Sample rows) throws IOException, InterruptedException {
        Optional<double[]> fitted = rows.fit(point.model());
        double ceiling = point.objective() * (1 - NOISE);
        Optional<Point> next = fitted.isEmpty() ? Optional.empty() : objective.below(ceiling, fitted.get());
        if (next.isEmpty() || next.get().objective() >= ceiling) {
            return false;
        }
        moveTo(next.get());
        return true;
    }

    private boolean stepInexactly() throws IOException, InterruptedException {
        QuadraticModel from = model();
        if (isIdle()) {
            return false;
        }
        WorkingSet working = new WorkingSet(from);
        double worthAHessian =
                choice.isNarrow() ? Math.max(LEAST_PASSES_TO_WIDEN, choice.passesPerHessian()) : MAX_PASSES_PER_STEP;
        Preconditioner ofSample =
                sample == null ? null : sample.preconditioner(from).orElse(null);
        int maxPasses = (int) Math.min(MAX_PASSES_PER_STEP, worthAHessian);
        InexactSolver solver =
                new InexactSolver(from, working, ofSample, damping, forcing(working, ofSample != null), maxPasses);
        Optional<Step> step = solver.solve();
        damping = solver.nextDamping();
        boolean stepped = (step.isPresent() && take(step.get(), true))
                || (!runaway && from.dense().size() > 0 && take(from.start().toStep(), false));
        inexactSteps++;
        if (stepped && ((choice.isNarrow() && solver.isOutOfPasses()) || inexactSteps == STEPS_TO_WIDEN)) {
            widen();
        }
        return stepped;
    }

    /** Counts the step that led to the point, and tells whether it is one idle step too many. */
    private boolean isIdle() throws IOException, InterruptedException {
        boolean lower = point.objective() < leastObjective * (1 - NOISE);
        double gap = lower ? Double.POSITIVE_INFINITY : estimate();
        boolean progress =
                lower || gap < leastEstimate * 0.9 || model().start().gradient().farRows();
        idleSteps = progress ? 0 : idleSteps + 1;
        leastObjective = Math.min(leastObjective, point.objective());
        leastEstimate = Math.min(leastEstimate, gap);
        return idleSteps >= MAX_IDLE_STEPS;
    }

    /** Returns the share of the residual that conjugate gradients may leave. */
    private double forcing(WorkingSet working, boolean sampled) throws IOException, InterruptedException {
        Penalty penalty = objective.penalty();
        if (penalty.l1() > 0 && (isSteep() || !working.hasSettled())) {
            return FORCING_UNDER_L1;
        }
        // It follows the gradient, as the model's error does. A parabola's model has none.
        boolean parabola = objective.loss() instanceof RowLoss.Squared && penalty.l1() == 0;
        double forcing = Math.sqrt(parabola ? Math.ulp(1.0) : gradientRatio());
        // With a sample's Hessian, one more pass gains a digit for much less than one more step does.
        forcing *= sampled ? forcing : 1;
        if (parabola || !isSteep()) {
            // No more is needed than closes the gap, which falls with the residual's square, or under a pure
            // L1 penalty with the residual itself.
            double needed = tolerance * point.objective() / estimate();
            forcing = Math.max(forcing, (penalty.lambda() == 0 && penalty.l1() > 0 ? needed : Math.sqrt(needed)) / 2);
        }
        return forcing < LOOSEST_FORCING ? forcing : LOOSEST_FORCING;
    }

    /** Searches along a step, and tells whether it has moved. */
    private boolean take(Step step, boolean inexact) throws IOException, InterruptedException {
        // A row with a huge value holds its column still until its loss is far below the objective's rounding. Whole
        // steps get there, though none of them gains anything that shows.
        boolean far = step.rate() <= NOISE * point.objective()
                && model().start().gradient().farRows();
        if (isExact()) {
            idleSteps = far ? idleSteps + 1 : 0;
        }
        runaway = objective.penalty().isNone() && leadsNowhere(step, far, inexact);
        double noise = NOISE * point.objective();
        double allowance = 0;
        if (inexact && step.rate() <= noise) {
            allowance = noise;
        } else if (far) {
            allowance = point.resolution() + Math.min(noise, model().dense().costOfRounding());
        }
        double length = 1;
        while (!runaway
                && Double.isFinite(step.rate())
                && (allowance > 0 || length * step.rate() > point.resolution())) {
            double[] next = Vectors.sum(point.model(), length, step.move());
            if (Arrays.equals(next, point.model())) {
                break;
            }
            double ceiling = point.objective() - SUFFICIENT * length * step.rate() + allowance;
            Optional<Point> trial = objective.below(ceiling, next);
            double reached = trial.map(Point::objective).orElse(Double.POSITIVE_INFINITY);
            // A decrease that rounding can explain would have it step in place for ever.
            if (trial.isPresent()
                    && reached <= ceiling
                    && (allowance > 0 || reached < point.objective() - point.resolution() / 4)) {
                moveTo(trial.get());
                return true;
            }
            length *= shrinking(length * step.rate(), point.objective() - reached);
            allowance = 0;
        }
        return false;
    }

    /**
     * Tells whether a step moves rows far with no end in sight. Each such step divides their loss by e, so a huge value
     * lets go of its column after fewer than two for each of its bits. If none is moved, a hidden gain is enough.
     */
    private boolean leadsNowhere(Step step, boolean far, boolean inexact) throws IOException, InterruptedException {
        DenseHessian dense = model().dense();
        if (isExact() && idleSteps > 2 * Math.max(DOUBLE_BITS, dense.widestSpanBits())) {
            return true;
        }
        return step.rate() <= point.resolution()
                && (far || (inexact && model().multiply(step.move()).farRows()))
                && !dense.movesExtremeValues(step.move());
    }

    /** Returns the share of a failed step at which the parabola through it is lowest, but neither too near nor far. */
    private static double shrinking(double predicted, double decrease) {
        double share = predicted / (2 * (predicted - decrease));
        return share > 0.2 ? Math.min(share, 0.5) : 0.2;
    }
}
