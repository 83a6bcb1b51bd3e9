package org.atoll.examples.broadcast;

/** The model of each round. Every weight differs from its neighbours and from the round before, so any slip shows. */
final class Weights {
    private Weights() {}

    static void fill(double[] model, int round) {
        for (int i = 0; i < model.length; i++) {
            model[i] = weight(round, i);
        }
    }

    static boolean areIntact(double[] model, int dimensions, int round) {
        for (int i = 0; i < model.length; i++) {
            if (model[i] != weight(round, i)) {
                return false;
            }
        }
        return model.length == dimensions;
    }

    private static double weight(int round, int index) {
        return (index + 1.0) * Math.PI + round;
    }
}
