package org.atoll.trainer.input;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.IndexRange;
import org.atoll.trainer.libsvm.IndexSet;
import org.atoll.trainer.libsvm.RowReader;
import org.atoll.trainer.libsvm.RowSource;
import org.atoll.trainer.model.Family;
import org.jspecify.annotations.Nullable;

/** LIBSVM rows as they are, less the pairs whose indices a block cannot hold. Only those indices are kept. */
final class NarrowRows implements RowSource {
    /** Stands for every index from here on. */
    static final int HIGHEST = Integer.MAX_VALUE - 1;

    final IndexSet wideIndices = new IndexSet();

    private final RowReader reader;
    private final String file;
    private final IndexRange range;
    private final @Nullable Family family;
    private int size;

    NarrowRows(InputStream lines, String file, IndexRange range, @Nullable Family family) {
        reader = new RowReader(lines, file, range).allowWideIndices();
        this.file = file;
        this.range = range;
        this.family = family;
    }

    @Override
    public boolean next() throws IOException {
        try {
            if (!advance(reader)) {
                return false;
            }
        } catch (BadInputException e) {
            // Only a reader that starts at the top knows the line's number in the file.
            try (RowReader fromTop = RowReader.open(file, range).allowWideIndices()) {
                boolean more = true;
                while (more) {
                    more = advance(fromTop);
                }
            }
            throw e;
        }
        for (size = reader.size(); size > 0 && reader.index(size - 1) >= HIGHEST; size--) {
            if (reader.values()[size - 1] != 0) {
                wideIndices.add(reader.index(size - 1));
            }
        }
        return true;
    }

    /** Moves to the next row, and refuses a label outside the family's range. */
    private boolean advance(RowReader rows) throws IOException {
        boolean more = rows.next();
        Optional<String> objection = more && family != null ? family.objectionToLabel(rows.label()) : Optional.empty();
        if (objection.isPresent()) {
            throw new BadInputException(rows.where() + ": " + objection.get() + ".");
        }
        return more;
    }

    @Override
    public double label() {
        return reader.label();
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public int[] indices() {
        return reader.indices();
    }

    @Override
    public double[] values() {
        return reader.values();
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
