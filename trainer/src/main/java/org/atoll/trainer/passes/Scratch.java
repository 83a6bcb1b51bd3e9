package org.atoll.trainer.passes;

/**
 * An array that a pass uses for one block after another. Most blocks are as long as the one before, and an array that
 * is used again is in the cache, where a new one is not. For one thread.
 */
final class Scratch {
    private double[] array = {};

    /** Returns an array of just this length, with any contents. */
    double[] of(int length) {
        if (array.length != length) {
            array = new double[length];
        }
        return array;
    }
}
