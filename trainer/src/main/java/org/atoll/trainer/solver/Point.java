package org.atoll.trainer.solver;

import java.io.IOException;
import org.atoll.trainer.passes.Data;
import org.atoll.trainer.passes.Expansion;
import org.atoll.trainer.passes.GradientQuery;
import org.atoll.trainer.passes.MomentsQuery;
import org.jspecify.annotations.Nullable;

/** A model, with the objective and its derivatives there. */
public final class Point {
    /** A few units in the last place: each row's loss is rounded, and so are the mean and the penalty. */
    private static final double ROUNDING = 0x1p-50;

    private final Expansion expansion;
    private final double objective;
    private final GradientQuery.Answer sums;
    private final double curvatureBound;
    private @Nullable Curvatures curvatures;

    Point(Expansion expansion, double objective, GradientQuery.Answer sums, double curvatureBound) {
        this.expansion = expansion;
        this.objective = objective;
        this.sums = sums;
        this.curvatureBound = curvatureBound;
    }

    public double[] model() {
        return expansion.model();
    }

    public double objective() {
        return objective;
    }

    Expansion expansion() {
        return expansion;
    }

    /** Returns the smallest change of the objective that its rounding does not hide. */
    double resolution() {
        return ROUNDING * objective + sums.lossError();
    }

    /** Returns that of the smooth part, which is all but the L1 penalty. */
    double[] gradient() {
        return sums.gradient();
    }

    /** Returns the most that is cut off a row's term of the gradient, as a share of its column's bound. */
    double termError() {
        return sums.termError();
    }

    /** Returns a bound on the curvature of any row's loss. */
    double curvatureBound() {
        return curvatureBound;
    }

    /** Takes one pass, the first time. */
    Curvatures curvatures(Data data) throws IOException, InterruptedException {
        if (curvatures == null) {
            curvatures = new Curvatures(
                    new MomentsQuery(expansion, curvatureBound).ask(data),
                    expansion.loss().outputs());
        }
        return curvatures;
    }
}
