package org.atoll.trainer.input;

import java.io.IOException;
import java.io.InputStream;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.IndexRange;
import org.atoll.trainer.libsvm.IndexSet;
import org.atoll.trainer.libsvm.RowReader;
import org.atoll.trainer.libsvm.RowSource;

/** LIBSVM rows as they are, less the pairs whose indices a block cannot hold. Only those indices are kept. */
final class NarrowRows implements RowSource {
    /** Stands for every index from here on. */
    static final int HIGHEST = Integer.MAX_VALUE - 1;

    final IndexSet wideIndices = new IndexSet();

    private final RowReader reader;
    private final String file;
    private final IndexRange range;
    private int size;

    NarrowRows(InputStream lines, String file, IndexRange range) {
        reader = new RowReader(lines, file, range).allowWideIndices();
        this.file = file;
        this.range = range;
    }

    @Override
    public boolean next() throws IOException {
        try {
            if (!reader.next()) {
                return false;
            }
        } catch (BadInputException e) {
            // Only a reader that starts at the top knows the line's number in the file.
            RowReader.open(file, range).allowWideIndices().readAll();
            throw e;
        }
        for (size = reader.size(); size > 0 && reader.index(size - 1) >= HIGHEST; size--) {
            if (reader.values()[size - 1] != 0) {
                wideIndices.add(reader.index(size - 1));
            }
        }
        return true;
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
