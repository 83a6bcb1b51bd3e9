package org.atoll.trainer.training;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Optional;

/** A way to find a lower point. Given the same points and state, it takes the same steps. */
interface Optimizer {
    /** Returns a point with a lower objective, or nothing if it finds none. */
    Optional<Point> improve(Point from) throws IOException, InterruptedException;

    /** Returns the number of vectors that {@link #writeTo} writes. */
    default int stateVectors() {
        return 0;
    }

    /** Writes what it remembers from earlier steps. */
    default void writeTo(DataOutput out) throws IOException {}

    /** Takes on the state that {@link #writeTo} wrote. */
    default void readFrom(DataInput in, Vectors.Format format) throws IOException {}
}
