package org.atoll.examples.bgd;

/** A label of 1 or -1, and a value for each of the model's weights. */
record Row(double label, double[] values) {
    /** Reads the label and the values, with spaces between them. */
    static Row parse(String line, int dimensions) {
        String[] words = line.strip().split("\\s+", -1);
        if (words.length != 1 + dimensions) {
            throw new IllegalArgumentException("A row needs a label and " + dimensions + " values; check Dimensions");
        }
        double label = Double.parseDouble(words[0]);
        if (Math.abs(label) != 1) {
            throw new IllegalArgumentException("A label must be 1 or -1");
        }
        double[] values = new double[dimensions];
        for (int i = 0; i < dimensions; i++) {
            values[i] = Double.parseDouble(words[1 + i]);
        }
        return new Row(label, values);
    }

    /** Adds this row's part of the gradient of the logistic loss, and returns its loss. */
    double addGradient(double[] model, double[] gradient) {
        double score = 0;
        for (int i = 0; i < values.length; i++) {
            score += model[i] * values[i];
        }
        double margin = label * score;
        double slope = -label / (1 + Math.exp(margin));
        for (int i = 0; i < values.length; i++) {
            gradient[i] += slope * values[i];
        }
        // This is log(1 + exp(-margin)), in a form that cannot overflow.
        return Math.max(0, -margin) + Math.log1p(Math.exp(-Math.abs(margin)));
    }
}
