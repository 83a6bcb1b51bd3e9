package org.atoll.examples.mlp;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.atoll.tasks.Shard;

/** A class, which counts from 0, and the values of the features. A last value of 1 is for the bias. */
record Example(int label, double[] values) {
    static List<Example> read(Shard shard, int features, int classes) throws IOException, InterruptedException {
        List<Example> examples = new ArrayList<>();
        shard.read((offset, line) -> examples.add(parse(line.toString(), features, classes)));
        return examples;
    }

    /** Reads a line in LIBSVM's format, such as "2 1:0.5 7:1", whose features count from 1. */
    private static Example parse(String line, int features, int classes) {
        String[] words = line.strip().split("[\\s:]+", -1);
        int label = Integer.parseInt(words[0]);
        if (label < 0 || label >= classes) {
            throw new IllegalArgumentException("A label must be from 0 to " + (classes - 1) + "; check classes");
        }
        double[] values = new double[features + 1];
        values[features] = 1;
        for (int word = 1; word < words.length; word += 2) {
            int feature = Integer.parseInt(words[word]);
            double value = Double.parseDouble(words[word + 1]);
            if (feature < 1 || feature > features || !Double.isFinite(value)) {
                throw new IllegalArgumentException(
                        "A feature must be from 1 to " + features + " and have a finite value; check features");
            }
            values[feature - 1] = value;
        }
        return new Example(label, values);
    }
}
