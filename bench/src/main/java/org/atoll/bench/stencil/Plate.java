package org.atoll.bench.stencil;

import java.util.Arrays;

/**
 * The arithmetic of the stencil, which stencil.cc repeats. A strip is some whole rows of the plate, in one array. The
 * first and last columns never change, and the last row is next to the first.
 */
final class Plate {
    private static final PlateSize SIZE = PlateSize.valueOf(System.getProperty(PlateSize.PROPERTY));

    static final int WIDTH = SIZE.width;
    static final int HEIGHT = SIZE.height;
    static final int WARM_UP_STEPS = SIZE.warmUpSteps;
    static final int TIMED_STEPS = SIZE.timedSteps;

    private final double[][] oldRows = new double[2][WIDTH];

    /** No cell starts at zero, because a front of heat would then make subnormal numbers, which are slow. */
    static double[] strip(int number, int strips) {
        double[] strip = new double[HEIGHT / strips * WIDTH];
        Arrays.setAll(strip, i -> 1 + ((long) number * strip.length + i) % 1009);
        return strip;
    }

    /** Returns a number that depends on each cell's bits and place. Its sum is the same however the plate is cut. */
    static long checksum(int number, double[] strip) {
        long sum = 0;
        for (int i = 0; i < strip.length; i++) {
            sum += Double.doubleToRawLongBits(strip[i]) * (2 * ((long) number * strip.length + i) + 1);
        }
        return sum;
    }

    /** Gives each cell the mean of its four neighbours' old values, in place. */
    void relax(double[] strip, double[] haloAbove, double[] haloBelow) {
        double[] above = haloAbove;
        int rows = strip.length / WIDTH;
        for (int y = 0; y < rows; y++) {
            double[] old = oldRows[y % 2];
            int start = y * WIDTH;
            System.arraycopy(strip, start, old, 0, WIDTH);
            boolean isLast = y == rows - 1;
            relaxRow(strip, start, above, old, isLast ? haloBelow : strip, isLast ? 0 : start + WIDTH);
            above = old;
        }
    }

    private static void relaxRow(
            double[] strip, int start, double[] above, double[] old, double[] below, int belowStart) {
        for (int x = 1; x < WIDTH - 1; x++) {
            strip[start + x] = (above[x] + below[belowStart + x] + old[x - 1] + old[x + 1]) * 0.25;
        }
    }
}
