package org.atoll.trainer.solver;

import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.passes.Columns;
import org.atoll.trainer.passes.Data;
import org.atoll.trainer.passes.DenseFeatures;
import org.atoll.trainer.passes.Expansion;
import org.atoll.trainer.passes.GradientQuery;
import org.atoll.trainer.passes.RowLoss;
import org.atoll.trainer.passes.TermSizesQuery;
import org.jspecify.annotations.Nullable;

/** The mean loss plus a penalty, as a function of the weights and the intercepts, which come last. */
public final class Objective {
    /** Past two to this power, a row's loss or its derivatives are taken to overflow. */
    private static final int LARGEST_EXPONENT = 2 * Columns.EXPONENT_LIMIT + 100;

    private final Data data;
    private final Columns columns;
    private final RowLoss loss;
    private final boolean intercept;
    private final Penalty penalty;
    private @Nullable Point origin;

    /** Makes one with no penalty. */
    public Objective(Data data, Columns columns, RowLoss loss, boolean intercept) {
        this(data, columns, loss, intercept, Penalty.NONE);
    }

    private Objective(Data data, Columns columns, RowLoss loss, boolean intercept, Penalty penalty) {
        this.data = data;
        this.columns = columns;
        this.loss = loss;
        this.intercept = intercept;
        this.penalty = penalty;
    }

    /** Returns the same under another penalty. The two share their {@link #origin}, which no penalty affects. */
    public Objective with(Penalty other) throws IOException, InterruptedException {
        Objective penalised = new Objective(data, columns, loss, intercept, other);
        penalised.origin = origin();
        return penalised;
    }

    /** Returns the same on other rows, which the same columns describe. */
    Objective on(Data other) {
        return new Objective(other, columns, loss, intercept, penalty);
    }

    /** Returns the point at which all weights are zero. So is the intercept, unless it is the logarithm of a mean. */
    public Point origin() throws IOException, InterruptedException {
        if (origin == null) {
            Point zero = at(new double[length()])
                    .orElseThrow(() -> new BadInputException("The loss overflows before training has begun."
                            + " The --offset must be the logarithm of an exposure, and not the exposure itself."));
            origin = intercept && loss instanceof RowLoss.Tweedie tweedie ? withBestIntercept(zero, tweedie) : zero;
        }
        return origin;
    }

    /** Returns the curvatures at the {@link #origin}. */
    public Curvatures firstCurvatures() throws IOException, InterruptedException {
        return origin().curvatures(data);
    }

    /** Takes two passes. Returns nothing if the loss overflows. */
    public Optional<Point> at(double[] model) throws IOException, InterruptedException {
        return below(Double.POSITIVE_INFINITY, model);
    }

    /** Returns the same, but may stop after one pass if the objective is above a ceiling. */
    Optional<Point> below(double ceiling, double[] model) throws IOException, InterruptedException {
        Expansion expansion = Expansion.of(columns, loss, model);
        TermSizesQuery.Sizes sizes = new TermSizesQuery(expansion, DenseFeatures.INTERCEPT).ask(data);
        double lossBound = Math.scalb(1.0, sizes.loss());
        if (Math.max(sizes.loss(), Math.max(sizes.gradient(0), 2 * sizes.hessianRoot(0))) > LARGEST_EXPONENT
                || lossBound / 2 > ceiling * (double) columns.rows()) {
            return Optional.empty();
        }
        GradientQuery.Answer sums = new GradientQuery(
                        expansion, Math.nextDown(lossBound), Math.nextDown(Math.scalb(1.0, sizes.gradient(0))))
                .ask(data);
        double[] gradient = sums.gradient();
        for (int i = penalised() - 1; i >= 0; i--) {
            gradient[i] += penalty.lambda() * model[i];
        }
        if (!intercept) {
            Arrays.fill(gradient, penalised(), gradient.length, 0);
        }
        double objective = sums.loss() + penalty.of(model, penalised());
        return Double.isFinite(objective)
                ? Optional.of(new Point(expansion, objective, sums, Math.scalb(1.0, 2 * sizes.hessianRoot(0))))
                : Optional.empty();
    }

    /** Returns the norm of the downhill slopes, scaled so that it does not depend on the features' units. */
    double gradientNorm(Point point) throws IOException, InterruptedException {
        Curvatures first = firstCurvatures();
        double squares = 0;
        for (int i = 0; i < length(); i++) {
            Penalty own = penaltyOf(i);
            double slope = own.slope(point.gradient()[i], point.model()[i]);
            double curvature = first.diagonal(i) + own.lambda();
            squares += curvature < Double.MIN_NORMAL ? 0 : slope * (slope / curvature);
        }
        return Math.sqrt(squares);
    }

    /**
     * Under softmax, adding one number to a feature's weights for all classes leaves the loss as it is. This subtracts
     * their mean, which an L2 penalty prefers, from a model or a step. An L1 penalty has its own preference.
     */
    public void centre(double[] vector) {
        int outputs = outputs();
        for (int first = penalty.l1() > 0 ? penalised() : 0; first < vector.length && outputs > 1; first += outputs) {
            double sum = 0;
            for (int k = 0; k < outputs; k++) {
                sum += vector[first + k];
            }
            for (int k = 0; k < outputs; k++) {
                vector[first + k] -= sum / outputs;
            }
        }
    }

    /** Returns the length of a model. */
    public int length() {
        return penalised() + outputs();
    }

    /** Returns the number of weights before the intercepts. */
    int penalised() {
        return columns.width() * outputs();
    }

    int outputs() {
        return loss.outputs();
    }

    Penalty penalty() {
        return penalty;
    }

    /** Returns that of a place in a model. */
    Penalty penaltyOf(int weight) {
        return weight < penalised() ? penalty : Penalty.NONE;
    }

    boolean hasIntercept() {
        return intercept;
    }

    Columns columns() {
        return columns;
    }

    RowLoss loss() {
        return loss;
    }

    Data data() {
        return data;
    }

    /** From zero, Newton's method would take a step for each power of e in the labels' mean. */
    private Point withBestIntercept(Point zero, RowLoss.Tweedie tweedie) throws IOException, InterruptedException {
        int last = penalised();
        double[] model = new double[length()];
        model[last] = tweedie.bestIntercept(
                zero.gradient()[last], zero.curvatures(data).diagonal(last));
        return Double.isFinite(model[last])
                ? at(model)
                        .filter(point -> point.objective() < zero.objective())
                        .orElse(zero)
                : zero;
    }
}
