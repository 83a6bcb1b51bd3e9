package org.atoll.examples.mlp;

import java.util.Arrays;
import java.util.Comparator;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.atoll.operators.Sums;

/** A layer of rectified units with dropout, and a softmax. It uses StrictMath, whose bits are the same everywhere. */
final class Perceptron {
    private static final int UNITS = 32;
    private static final double DROPOUT = 0.1;

    /** Those of each unit, and then those of each class. Each run ends with a bias. */
    final double[] weights;

    private final int features;
    private final int classes;

    Perceptron(int features, int classes, RandomGenerator random) {
        this.features = features;
        this.classes = classes;
        weights = new double[firstOfClass(classes)];
        Arrays.setAll(weights, i -> random.nextGaussian(0, 0.1));
    }

    /** Adds a share of the example's gradient, with some units dropped at random, and returns its loss. */
    double addGradient(Example example, double share, RandomGenerator random, Sums gradient) {
        double[] units = units(example);
        for (int unit = 0; unit < UNITS; unit++) {
            units[unit] = random.nextDouble() < DROPOUT ? 0 : units[unit] / (1 - DROPOUT);
        }
        double[] scores = scores(units);
        double normaliser = logSumExp(scores);
        double[] unitSlopes = new double[UNITS];
        for (int label = 0; label < classes; label++) {
            double probability = StrictMath.exp(scores[label] - normaliser);
            double slope = share * (probability - (label == example.label() ? 1 : 0));
            gradient.add(firstOfClass(label), slope, units);
            for (int unit = 0; unit < UNITS; unit++) {
                unitSlopes[unit] += slope * weights[firstOfClass(label) + unit];
            }
        }
        for (int unit = 0; unit < UNITS; unit++) {
            if (units[unit] > 0) {
                gradient.add(firstOfUnit(unit), unitSlopes[unit] / (1 - DROPOUT), example.values());
            }
        }
        return normaliser - scores[example.label()];
    }

    /** Returns the likeliest class. */
    int predict(Example example) {
        double[] scores = scores(units(example));
        return IntStream.range(0, classes)
                .boxed()
                .max(Comparator.comparingDouble(label -> scores[label]))
                .orElseThrow();
    }

    private double[] units(Example example) {
        double[] units = new double[UNITS + 1];
        Arrays.setAll(units, unit -> unit == UNITS ? 1 : Math.max(0, dot(firstOfUnit(unit), example.values())));
        return units;
    }

    private double[] scores(double[] units) {
        double[] scores = new double[classes];
        Arrays.setAll(scores, label -> dot(firstOfClass(label), units));
        return scores;
    }

    private double dot(int firstWeight, double[] values) {
        double sum = 0;
        for (int i = 0; i < values.length; i++) {
            sum += weights[firstWeight + i] * values[i];
        }
        return sum;
    }

    private int firstOfUnit(int unit) {
        return unit * (features + 1);
    }

    private int firstOfClass(int label) {
        return firstOfUnit(UNITS) + label * (UNITS + 1);
    }

    private static double logSumExp(double[] scores) {
        double largest = Arrays.stream(scores).max().orElseThrow();
        double sum = 0;
        for (double score : scores) {
            sum += StrictMath.exp(score - largest);
        }
        return largest + StrictMath.log(sum);
    }
}
