package org.atoll.bench.stencil;

/** On the small plate the JVM itself is most of a worker's memory, and the halos are a larger share of a step. */
enum PlateSize {
    SMALL(4096, 2048, 150, 1200),
    LARGE(8192, 8192, 20, 400);

    /** A system property, so that the compiler takes the width for a constant. */
    static final String PROPERTY = "stencil.plate";

    final int width;
    final int height;
    final int warmUpSteps;
    final int timedSteps;

    PlateSize(int width, int height, int warmUpSteps, int timedSteps) {
        this.width = width;
        this.height = height;
        this.warmUpSteps = warmUpSteps;
        this.timedSteps = timedSteps;
    }

    long bytes() {
        return (long) width * height * Double.BYTES;
    }
}
