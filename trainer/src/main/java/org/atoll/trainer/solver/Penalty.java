package org.atoll.trainer.solver;

/** What each weight but the intercepts costs: {@code (λ/2) w² + l1 |w|}. */
public record Penalty(double lambda, double l1) {
    public static final Penalty NONE = new Penalty(0, 0);

    public boolean isNone() {
        return lambda == 0 && l1 == 0;
    }

    /** Returns the cost of a model's first so many weights. */
    double of(double[] model, int count) {
        double squares = 0;
        double sizes = 0;
        for (int i = 0; i < count; i++) {
            squares += lambda / 2 * model[i] * model[i];
            sizes += Math.abs(model[i]);
        }
        return squares + (l1 == 0 ? 0 : l1 * sizes);
    }

    /** Returns a weight's slope on its downhill side, or 0 if the L1 penalty holds it at zero. */
    double slope(double gradient, double weight) {
        return gradient + (weight == 0 ? -Math.max(-l1, Math.min(l1, gradient)) : Math.copySign(l1, weight));
    }

    /** Returns how much a move changes the L1 penalty. It is exact even if the weight is far larger than the move. */
    double change(double weight, double move) {
        return l1
                * (weight * (weight + move) > 0
                        ? Math.signum(weight) * move
                        : Math.abs(weight + move) - Math.abs(weight));
    }

    /** Returns the most that moving a weight can gain, given the smooth part's gradient and least curvature. */
    double gain(double gradient, double weight, double curvature) {
        double pull = curvature * weight - gradient;
        if (l1 > 0 && Math.abs(pull) <= l1) {
            return Math.max(0, gradient * weight + l1 * Math.abs(weight) - curvature / 2 * weight * weight);
        }
        double slope = gradient + Math.copySign(l1, pull);
        return (slope == 0 ? 0 : slope * (slope / (2 * curvature)))
                + (weight * pull < 0 ? 2 * l1 * Math.abs(weight) : 0);
    }
}
