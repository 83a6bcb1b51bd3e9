package org.atoll.examples.mlp;

/** The Adam optimiser. It has running means of each weight's gradient and of that gradient's square. */
final class Adam {
    private static final double RATE = 0.01;
    private static final double MEAN_DECAY = 0.9;
    private static final double SQUARE_DECAY = 0.999;
    private static final double EPSILON = 1e-8;

    final double[] means;
    final double[] squares;

    Adam(int length) {
        means = new double[length];
        squares = new double[length];
    }

    void update(double[] weights, double[] gradient, long step) {
        // The running means start at 0, so they are too small by these factors.
        double meanBias = 1 - StrictMath.pow(MEAN_DECAY, step + 1.0);
        double squareBias = 1 - StrictMath.pow(SQUARE_DECAY, step + 1.0);
        for (int i = 0; i < weights.length; i++) {
            means[i] = MEAN_DECAY * means[i] + (1 - MEAN_DECAY) * gradient[i];
            squares[i] = SQUARE_DECAY * squares[i] + (1 - SQUARE_DECAY) * gradient[i] * gradient[i];
            weights[i] -= RATE * (means[i] / meanBias) / (Math.sqrt(squares[i] / squareBias) + EPSILON);
        }
    }
}
