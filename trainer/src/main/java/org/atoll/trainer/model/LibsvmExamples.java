package org.atoll.trainer.model;

import java.io.IOException;
import java.util.Optional;
import org.atoll.trainer.libsvm.RowReader;
import org.jspecify.annotations.Nullable;

/** The rows of LIBSVM text. */
public final class LibsvmExamples implements Examples {
    private final RowReader reader;
    private final Features features;
    private final SparseRow row = new SparseRow();
    private @Nullable String warning;

    public LibsvmExamples(RowReader reader, Features features) {
        this.reader = reader;
        this.features = features;
    }

    @Override
    public boolean next() throws IOException {
        if (!reader.next()) {
            return false;
        }
        row.clear();
        for (int i = 0; i < reader.size(); i++) {
            row.add(features.find(reader.index(i)), reader.values()[i]);
        }
        if (warning == null
                && features instanceof Features.Range range
                && reader.size() > 0
                && reader.index(0) < range.base()) {
            warning = where() + ": index 0 is not in the model, whose indices start at 1, so it counts as zero."
                    + " The predictions hold only if every other index means what it meant in training.";
        }
        return true;
    }

    @Override
    public SparseRow row() {
        return row;
    }

    @Override
    public String label() {
        return Double.isNaN(reader.label()) ? "" : Numbers.text(reader.label());
    }

    @Override
    public String where() {
        return reader.where();
    }

    @Override
    public Optional<String> warning() {
        return Optional.ofNullable(warning);
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
