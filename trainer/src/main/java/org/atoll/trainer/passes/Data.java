package org.atoll.trainer.passes;

import java.io.IOException;

/** All the rows of the input, wherever they are. */
@FunctionalInterface
public interface Data {
    /** Returns the merged answer in which every row counts exactly once. */
    Aggregate ask(Query query) throws IOException, InterruptedException;
}
