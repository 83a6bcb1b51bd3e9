package org.atoll.trainer.input;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.RowSource;
import org.atoll.trainer.model.Cells;
import org.atoll.trainer.model.Evaluation;
import org.atoll.trainer.model.Examples;

/** Rows under an {@link Encoding}, whose indices are its features' numbers. */
final class EncodedRows implements RowSource {
    /** Odd, and far above any character. */
    private static final long GROUP_BASE = 0x100000001b3L;

    private final Examples examples;
    private final Encoding encoding;
    private final boolean scalesValues;
    private final Map<String, Integer> classNumbers = new HashMap<>();

    EncodedRows(Examples examples, Encoding encoding) {
        this.examples = examples;
        this.encoding = encoding;
        scalesValues = encoding.scalesValues();
        encoding.classes().forEach(name -> classNumbers.put(name, classNumbers.size()));
    }

    @Override
    public boolean next() throws IOException {
        boolean more = examples.next();
        if (more && scalesValues) {
            int[] indices = indices();
            double[] values = values();
            for (int i = size() - 1; i >= 0; i--) {
                values[i] = (values[i] - encoding.centres()[indices[i]]) / encoding.scales()[indices[i]] + 0.0;
            }
        }
        return more;
    }

    /** Only rows for validation can have a label that the first reading did not accept. */
    @Override
    public double label() {
        double label = classNumbers.isEmpty()
                ? Cells.number(examples.label())
                : classNumbers.getOrDefault(examples.label(), -1);
        if (classNumbers.isEmpty() ? Double.isNaN(label) : label < 0) {
            throw new BadInputException(examples.where() + ": "
                    + (classNumbers.isEmpty() ? "its label is not a number" : Evaluation.objection(encoding.classes()))
                    + ".");
        }
        return label;
    }

    @Override
    public int size() {
        return examples.row().size();
    }

    @Override
    public int[] indices() {
        return examples.row().features();
    }

    @Override
    public double[] values() {
        return examples.row().values();
    }

    @Override
    public double weight() {
        return examples.weight() * encoding.weightScale();
    }

    @Override
    public double offset() {
        return examples.offset();
    }

    /** It is a hash of 64 bits, since {@link String#hashCode} is the same for many short names. */
    @Override
    public OptionalLong group() {
        Optional<String> name = examples.group();
        return name.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(name.get().chars().asLongStream().reduce(1, (hash, c) -> hash * GROUP_BASE + c));
    }

    @Override
    public void close() throws IOException {
        examples.close();
    }
}
