package org.atoll.trainer.model;

import java.util.Arrays;

/** A row's values, by the numbers of their {@link Features}. A reader fills one again and again. */
public final class SparseRow {
    private int size;
    private int[] features = new int[16];
    private double[] values = new double[16];

    public void clear() {
        size = 0;
    }

    /** Adds a value, unless its feature is {@link Features#UNKNOWN}. */
    public void add(int feature, double value) {
        if (feature == Features.UNKNOWN) {
            return;
        }
        if (size == features.length) {
            features = Arrays.copyOf(features, 2 * size);
            values = Arrays.copyOf(values, 2 * size);
        }
        features[size] = feature;
        values[size++] = value;
    }

    public int size() {
        return size;
    }

    /** Returns an array that starts with the features. */
    public int[] features() {
        return features;
    }

    /** Returns an array that starts with the values. */
    public double[] values() {
        return values;
    }
}
