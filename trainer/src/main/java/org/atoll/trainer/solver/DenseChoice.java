package org.atoll.trainer.solver;

import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.atoll.trainer.passes.Columns;
import org.atoll.trainer.passes.DenseFeatures;
import org.atoll.trainer.passes.HessianQuery;

/** Chooses the dense features. It goes by the data and by counts of operations, so every run chooses the same. */
final class DenseChoice {
    /** Those of 256 features and an intercept. Their Hessian is a message of 0.8 MB. */
    private static final int MAX_VARIABLES = 257;

    /** So many awkward features are dense from the start. */
    private static final int MAX_AWKWARD = 32;

    /** A column is awkward if its values reach this size, or its mean square is this many times its variance. */
    private static final double AWKWARD = 0x1p16;

    /** Ranks one kind of score below any of another. */
    private static final double LAST = 0x1p-500;

    // Costs, in multiplications of a product with the Hessian.
    private static final double COST_OF_ROUND = 5e5;
    private static final double COST_OF_PRECISE_TERM = 5;
    private static final double NEGLIGIBLE_COST = 1e8;

    private final Objective objective;
    private final Columns columns;

    /** How many features fit beside the intercept; -1 if not even that does. */
    private final int room;

    /** The features that occur; of wide data, only one too many. */
    private final int[] occurring;

    private final int[] awkward;

    DenseChoice(Objective objective) throws IOException, InterruptedException {
        this.objective = objective;
        columns = objective.columns();
        room = MAX_VARIABLES / objective.outputs() - 1;
        occurring = IntStream.range(0, columns.width())
                .filter(columns::occurs)
                .limit(room + 1L)
                .toArray();
        Curvatures first = objective.firstCurvatures();
        awkward = highest(Math.min(room, MAX_AWKWARD), feature -> {
            int weight = feature * objective.outputs();
            double awkwardness = Math.max(columns.bound(feature), first.diagonal(weight) / first.variance(weight));
            return awkwardness > AWKWARD ? awkwardness : 0;
        });
    }

    /** Tells whether all features can be dense. */
    boolean isNarrow() {
        return occurring.length <= room;
    }

    /** Tells whether all features are worth making dense from the start. */
    boolean isSmall() {
        return isNarrow() && (occurring.length == awkward.length || hessianCost() <= NEGLIGIBLE_COST);
    }

    /** Returns how many passes of conjugate gradients cost as much as a step with {@link #most}. */
    double passesPerHessian() {
        double rowLength = columns.longestRow() + 1.0;
        return hessianCost() / (COST_OF_ROUND + 2 * rowLength * objective.outputs() * (double) columns.rows());
    }

    /** Returns the features that conjugate gradients would be too imprecise for. */
    DenseFeatures fewest() {
        return awkward.length == 0 ? DenseFeatures.NONE : withIntercept();
    }

    /** Returns the same with the intercept, which a proof of convergence needs since no penalty holds it. */
    DenseFeatures withIntercept() {
        return new DenseFeatures(objective.hasIntercept() && room >= 0, awkward);
    }

    /** Returns every feature of narrow data. */
    DenseFeatures all() {
        return new DenseFeatures(withIntercept().intercept(), occurring);
    }

    /** Returns as many as fit. Of wide data those are the steepest, and then the zeros that are pulled hardest. */
    DenseFeatures most(Point point) throws IOException, InterruptedException {
        if (isNarrow()) {
            return all();
        }
        Curvatures curvatures = point.curvatures(objective.data());
        Penalty penalty = objective.penalty();
        return new DenseFeatures(withIntercept().intercept(), highest(room, feature -> {
            double steepness = Arrays.binarySearch(awkward, feature) >= 0 ? Double.POSITIVE_INFINITY : 0;
            for (int i = feature * objective.outputs(); i < (feature + 1) * objective.outputs(); i++) {
                if (penalty.l1() == 0 || point.model()[i] != 0) {
                    steepness += curvatures.diagonal(i);
                } else {
                    steepness += LAST * Math.abs(penalty.slope(point.gradient()[i], 0));
                }
            }
            return steepness;
        }));
    }

    private double hessianCost() {
        double features = Math.min(occurring.length, room) + 1.0;
        double rowLength = Math.min(columns.longestRow() + 1.0, features);
        double variables = features * objective.outputs();
        double ofRows =
                (double) columns.rows() * (double) HessianQuery.pairs(objective.outputs()) * rowLength * rowLength;
        return COST_OF_PRECISE_TERM * (ofRows / 2 + variables * variables * variables / 3);
    }

    /** Returns up to so many features of the highest scores above 0, in ascending order. */
    private int[] highest(int count, IntToDoubleFunction score) {
        record Scored(int feature, double score) {}
        PriorityQueue<Scored> highest = new PriorityQueue<>(
                Comparator.comparingDouble(Scored::score).thenComparingInt(scored -> -scored.feature));
        for (int feature = 0; feature < columns.width() && count > 0; feature++) {
            double own = columns.occurs(feature) ? score.applyAsDouble(feature) : 0;
            if (own > (highest.size() < count ? 0 : highest.element().score)) {
                highest.add(new Scored(feature, own));
                if (highest.size() > count) {
                    highest.remove();
                }
            }
        }
        return highest.stream().mapToInt(Scored::feature).sorted().toArray();
    }
}
