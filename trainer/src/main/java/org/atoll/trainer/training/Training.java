package org.atoll.trainer.training;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.solver.Newton;
import org.atoll.trainer.solver.Objective;
import org.atoll.trainer.solver.Penalty;
import org.atoll.trainer.solver.Point;
import org.atoll.trainer.solver.SteepestDescent;
import org.jspecify.annotations.Nullable;

/** Fits one model, and decides when to stop. The duality gap alone decides whether it has converged. */
public final class Training implements Fit {
    /** Part of a checkpoint's identity, so to be raised only by a release that cannot read the earlier states. */
    static final String IDENTITY_VERSION = "1";

    /**
     * A state starts with its version, negated, and goes on with the iteration and the model. That is all that is used
     * of an earlier version. Version 1 has no number, but a positive 1 under softmax or an L1 penalty.
     */
    private static final int STATE_VERSION = 4;

    /** How far above the optimum, as a share of it, a converged objective can be. */
    private static final double TOLERANCE = 1e-6;

    /** A model that is not shown to be this near the optimum may be of no use. */
    private static final double FAR = 1e-3;

    /** Separable rows are trained until the objective is below this. */
    private static final double NEGLIGIBLE_LOSS = 0x1p-50;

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

    /** It also checks the points of steepest descent. */
    private final Newton newton;

    private int iteration;
    private boolean stuck;

    /** The present point's duality gap. It is infinite unless there was a reason to find it. */
    private double gap;

    private Training(Problem problem, Objective objective, Point start) throws IOException, InterruptedException {
        this.problem = problem;
        this.objective = objective;
        settings = problem.settings();
        newton = new Newton(objective, start, settings.eps());
    }

    /**
     * Starts from a model, or from zeros, as iteration 0.
     *
     * @param loss the problem's objective, under any penalty
     */
    static Training start(Problem problem, Objective loss, double @Nullable [] initial)
            throws IOException, InterruptedException {
        Objective objective = loss.with(penalty(problem));
        Point start = objective.origin();
        if (initial != null) {
            double[] model = initial.clone();
            objective.centre(model);
            start = objective
                    .at(model)
                    .orElseThrow(() ->
                            new BadInputException("The loss overflows at the --initial-model. Leave that option out."));
        }
        return new Training(problem, objective, start).assess();
    }

    /**
     * Reads what {@link #writeTo} wrote for the same problem, in this release or an earlier one.
     *
     * @param first the format of the model in a state that has no version
     */
    static Training read(DataInput in, Problem problem, Objective loss, VectorFormat first)
            throws IOException, InterruptedException {
        Objective objective = loss.with(penalty(problem));
        int head = in.readInt();
        boolean versioned =
                head < 0 || problem.outputs() > 1 || problem.settings().l1() > 0;
        checkVersion(versioned ? Math.abs((long) head) : 1, STATE_VERSION);
        int iteration = checkIteration(versioned ? in.readInt() : head, problem.settings());
        double[] model =
                versioned ? VectorFormat.read(in, objective.length()) : first.readVector(in, objective.length());
        // Only a state that no training wrote can have such a model.
        Point point = objective
                .at(model)
                .orElseThrow(() -> new BadInputException(
                        "The loss overflows at the checkpoint's model. Give --checkpoint another folder."));
        Training training = new Training(problem, objective, point);
        training.iteration = iteration;
        if (head == -STATE_VERSION) {
            training.newton.readFrom(in);
        }
        return training.assess();
    }

    static void checkVersion(long version, int latest) {
        if (version < 1 || version > latest) {
            throw new BadInputException("The checkpoint has state version " + version + ", and this Atoll reads"
                    + " versions up to " + latest + ". Use the Atoll that wrote it, or another folder.");
        }
    }

    private static int checkIteration(int iteration, Settings settings) {
        if (iteration < 0 || iteration > settings.iterations()) {
            throw new BadInputException("The checkpoint is from iteration " + iteration + ", past --iterations "
                    + settings.iterations() + ". Raise that, or give --checkpoint another folder.");
        }
        return iteration;
    }

    @Override
    public void writeTo(DataOutput out) throws IOException {
        out.writeInt(-STATE_VERSION);
        out.writeInt(iteration);
        VectorFormat.write(vector(), out);
        newton.writeTo(out);
    }

    @Override
    public long stateBytes() {
        return (objective.length() + 6L) * Double.BYTES;
    }

    @Override
    public boolean step() throws IOException, InterruptedException {
        if (ending().isPresent()) {
            return false;
        }
        stuck = !(settings.method() == Method.GD ? descend() : newton.step());
        if (stuck) {
            newton.widen();
        } else {
            iteration++;
        }
        assess();
        return !stuck;
    }

    @Override
    public Optional<Ending> ending() {
        if (newton.hasRunAway() || separatesAllRows()) {
            return Optional.of(Ending.NO_OPTIMUM);
        } else if (!isLast() && !isWithin(goal())) {
            return Optional.empty();
        } else if (isWithin(TOLERANCE)) {
            return Optional.of(Ending.CONVERGED);
        } else if (isWithin(settings.eps())) {
            return Optional.of(Ending.WITHIN_EPS);
        }
        return Optional.of(stuck ? Ending.STALLED : Ending.OUT_OF_ITERATIONS);
    }

    @Override
    public boolean mayBeFar() {
        Ending ending = ending().orElseThrow();
        return (ending == Ending.STALLED || ending == Ending.OUT_OF_ITERATIONS) && !isWithin(FAR);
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
        return newton.point().objective();
    }

    @Override
    public double gradientRatio() {
        return newton.gradientRatio();
    }

    @Override
    public double[] vector() {
        return newton.point().model();
    }

    private static Penalty penalty(Problem problem) {
        return new Penalty(problem.settings().lambda(), problem.settings().l1());
    }

    private boolean descend() throws IOException, InterruptedException {
        Optional<Point> next = SteepestDescent.improve(objective, newton.point());
        if (next.isPresent()) {
            newton.moveTo(next.get());
        }
        return next.isPresent();
    }

    private Training assess() throws IOException, InterruptedException {
        if (isLast()) {
            gap = newton.gap(Math.max(TOLERANCE, settings.eps()));
        } else if (settings.method() == Method.GD && gradientRatio() > settings.eps()) {
            // Unlike Newton's method, it has no other use for what a check costs.
            gap = Double.POSITIVE_INFINITY;
        } else {
            gap = newton.gapIfWithin(goal());
        }
        return this;
    }

    private boolean isLast() {
        return stuck || iteration >= settings.iterations();
    }

    /** Returns the relative gap at which to stop. Exact steps square it in one more, and so settle the weights too. */
    private double goal() {
        return settings.method() == Method.NEWTON && newton.isExact()
                ? settings.eps() * settings.eps()
                : settings.eps();
    }

    private boolean isWithin(double share) {
        return isExactFit() || gap <= share * (objective() - gap);
    }

    /** Nothing is relatively near an optimum of zero. */
    private boolean isExactFit() {
        return objective() <= problem.loss().ofExactFit();
    }

    private boolean separatesAllRows() {
        if (!penalty(problem).isNone() || problem.labels().length == 0) {
            return false;
        }
        // One row on the wrong side would cost this much, so a model that costs less separates them all.
        double lightest = Math.min(
                problem.loss().weightOf(problem.labels()[0]), problem.loss().weightOf(problem.labels()[1]));
        double oneMistake = Math.log(2) * lightest * problem.leastWeight();
        return objective() * (double) problem.columns().rows() < oneMistake * (1 - TOLERANCE)
                && (isLast() || gradientRatio() <= settings.eps() || objective() < NEGLIGIBLE_LOSS);
    }

    private String explain(Ending ending) {
        String known = gap < objective()
                ? String.format(Locale.ROOT, " The objective is at most %.1e above the optimum.", gap)
                : "";
        return switch (ending) {
            case CONVERGED -> throw new IllegalArgumentException("Convergence needs no explanation");
            case NO_OPTIMUM ->
                "there is no optimum: some or all of the rows are separable, so at --lambda 0 the weights grow"
                        + " without limit. Give --lambda a value above 0.";
            case WITHIN_EPS -> "training stopped at --eps. Leave that option out to converge." + known;
            case OUT_OF_ITERATIONS ->
                "training reached --iterations " + iteration + " before it converged. Raise that for a better model.";
            case STALLED ->
                settings.method() == Method.GD
                        ? "training has not converged, but none of gd's steps lowers the objective. Leave --optimizer"
                                + " out: the default copes with features of very different sizes."
                        : "no step lowers the objective, but it is not shown to be within 1e-6 of the optimum." + known
                                + likeliestCause(newton.suspect());
        };
    }

    private String likeliestCause(OptionalInt feature) {
        return feature.isEmpty()
                ? ""
                : " The likeliest cause is " + problem.names().describe(feature.getAsInt())
                        + ": subtract its offset, scale it down, replace its extreme values, or drop it if other"
                        + " features nearly determine it.";
    }
}
