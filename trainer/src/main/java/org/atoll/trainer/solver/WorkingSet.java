package org.atoll.trainer.solver;

import java.io.IOException;
import java.util.BitSet;

/**
 * Those of the rest that conjugate gradients solve for. Under an L1 penalty each stays on one side of zero, where the
 * objective is smooth. The zeros that the penalty holds are left out.
 */
final class WorkingSet {
    /** The balance is piecewise linear, so Newton's method finds it in a few steps. */
    private static final int BALANCING_STEPS = 8;

    private static final double SETTLED = 1e-3;

    private final QuadraticModel model;
    private final Objective objective;
    private final Curvatures curvatures;
    private final double[] weights;
    private final BitSet members = new BitSet();
    private final BitSet negative = new BitSet();

    WorkingSet(QuadraticModel model) throws IOException, InterruptedException {
        this.model = model;
        objective = model.objective();
        curvatures = model.curvatures();
        weights = model.point().model();
        members.or(model.rest());
        Penalty penalty = objective.penalty();
        double[] gradient = model.start().gradient().values();
        for (int i = penalty.l1() > 0 ? objective.penalised() - 1 : -1; i >= 0; i--) {
            if (weights[i] == 0 && Math.abs(gradient[i]) <= penalty.l1()) {
                members.clear(i);
            } else if (weights[i] == 0 ? gradient[i] > 0 : weights[i] < 0) {
                negative.set(i);
            }
        }
    }

    private WorkingSet(WorkingSet other) {
        model = other.model;
        objective = other.objective;
        curvatures = other.curvatures;
        weights = other.weights;
        members.or(other.members);
        negative.or(other.negative);
    }

    boolean contains(int place) {
        return members.get(place);
    }

    /** Tells whether hardly any member is a zero that the L1 penalty has only now let go. */
    boolean hasSettled() {
        return members.stream().filter(i -> weights[i] == 0).count() <= SETTLED * members.cardinality();
    }

    /** Returns the set without the members that a trial has stopped at zero. */
    WorkingSet after(Trial trial) {
        WorkingSet smaller = new WorkingSet(this);
        double[] move = trial.rest();
        members.stream()
                .filter(i -> objective.penaltyOf(i).l1() > 0 && weights[i] + move[i] == 0)
                .forEach(smaller.members::clear);
        return smaller;
    }

    /** Returns the members' downhill slopes after a trial, and zeros for all others. */
    double[] descent(Trial trial) throws IOException, InterruptedException {
        double[] gradient = trial.gradient().values();
        double[] descent = new double[weights.length];
        for (int i = 0; i < descent.length; i++) {
            if (members.get(i)) {
                double l1 = objective.penaltyOf(i).l1();
                descent[i] = 0 - gradient[i] - (negative.get(i) ? -l1 : l1);
            }
        }
        return descent;
    }

    /** Tells whether a solution for the first trial takes any member to the wrong side of zero. */
    boolean crossesZero(double[] solution) {
        return objective.penalty().l1() > 0
                && members.stream().anyMatch(i -> i < objective.penalised() && stopped(i, solution[i]) != solution[i]);
    }

    /** Returns the move of the rest that goes on from a trial by a share of a solution. No weight crosses zero. */
    double[] project(Trial from, double[] solution, double share) {
        double[] move = from.rest();
        members.stream().forEach(i -> move[i] += share * solution[i]);
        for (int k = 0; k < objective.outputs() && objective.penalty().l1() > 0; k++) {
            stopAtZero(move, k);
        }
        return move;
    }

    /**
     * Stopping a weight shifts the mean score, which is the steepest direction of all. So the intercept makes up for
     * that, or else the other members do, each as far as the {@link MomentPreconditioner} would have it.
     */
    private void stopAtZero(double[] move, int score) {
        int outputs = objective.outputs();
        int[] own = members.stream()
                .filter(i -> i % outputs == score && i < objective.penalised())
                .toArray();
        double pull = 0;
        for (int step = 0; step < BALANCING_STEPS && !objective.hasIntercept(); step++) {
            double shift = 0;
            double response = 1 / curvatures.mass(score);
            for (int i : own) {
                double stopped = stopped(i, move[i] - pull * compliance(i));
                shift += curvatures.mean(i) * (stopped - move[i]);
                response += weights[i] + stopped == 0 ? 0 : curvatures.mean(i) * compliance(i);
            }
            pull += (shift - pull / curvatures.mass(score)) / response;
        }
        double shift = 0;
        for (int i : own) {
            double stopped = stopped(i, move[i] - pull * compliance(i));
            shift += curvatures.mean(i) * (stopped - move[i]);
            move[i] = stopped;
        }
        if (model.isRest(objective.penalised() + score)) {
            move[objective.penalised() + score] -= shift;
        }
    }

    /** Returns how far a weight gives way to a pull on the mean score. */
    private double compliance(int place) {
        double mean = curvatures.mean(place);
        return mean == 0
                ? 0
                : mean / (curvatures.variance(place) + objective.penalty().lambda());
    }

    private double stopped(int place, double move) {
        return (weights[place] + move < 0) == negative.get(place) ? move : 0 - weights[place];
    }
}
