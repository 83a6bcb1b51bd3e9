package org.atoll.trainer.model;

import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;

/** A cursor over the rows of a file, in terms of a model's {@link Features}. */
public interface Examples extends Closeable {
    /** Moves to the next row, and tells whether there is one. */
    boolean next() throws IOException;

    /** Returns the row's values. The next row reuses them. */
    SparseRow row();

    /** Returns the row's {@linkplain Cells#label label}; empty if it has none. */
    String label();

    /** Names the row for a message. */
    String where();

    /** Returns the row's id, if rows have one. */
    default Optional<String> id() {
        return Optional.empty();
    }

    /** Returns the row's value in the column of {@code --fold-by}, if there is one. */
    default Optional<String> group() {
        return Optional.empty();
    }

    default double weight() {
        return 1;
    }

    /** Returns what is added to the row's score, and refuses a row that should have an offset and has none. */
    default double offset() {
        return 0;
    }

    /** Returns the blanks and new levels of a table's rows so far. */
    default CellCounts counts() {
        return new CellCounts();
    }

    /** Returns what was odd about the rows so far. */
    default Optional<String> warning() {
        return Optional.empty();
    }
}
