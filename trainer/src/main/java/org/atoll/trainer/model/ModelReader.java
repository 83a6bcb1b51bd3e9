package org.atoll.trainer.model;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.DataFiles;
import org.atoll.trainer.libsvm.Excerpt;

/** Reads the models of Atoll and of LIBLINEAR. Anything else is a {@link BadInputException}. */
public final class ModelReader {
    private static final int MAX_WORD_BYTES = 100;
    private static final String CUT_SHORT = "it is cut short. Copy it again, or train again";

    private final InputStream in;
    private final String file;
    private final byte[] buffer = new byte[1 << 16];
    private int position;
    private int limit;

    private ModelReader(InputStream in, String file) {
        this.in = in;
        this.file = file;
    }

    /** Reads a model of any kind, in either format. */
    public static FittedModel read(String file) {
        try (InputStream in = DataFiles.open(file)) {
            return new ModelReader(in, file).model();
        } catch (NoSuchFileException | FileNotFoundException e) {
            throw new BadInputException("The model " + file + " does not exist. Check the path.", e);
        } catch (IOException e) {
            throw new BadInputException("Cannot read the model " + file + ": " + e, e);
        }
    }

    public static FittedModel read(InputStream in, String file) throws IOException {
        return new ModelReader(in, file).model();
    }

    private FittedModel model() throws IOException {
        limit = in.readNBytes(buffer, 0, buffer.length);
        // An editor may have put a byte-order mark first.
        position = new String(buffer, 0, limit, StandardCharsets.ISO_8859_1).startsWith("\u00ef\u00bb\u00bf") ? 3 : 0;
        while (position < limit && Character.isWhitespace(buffer[position])) {
            position++;
        }
        if (position < limit && buffer[position] == '{') {
            InputStream read = new ByteArrayInputStream(buffer, position, limit - position);
            return JsonModelReader.read(new SequenceInputStream(read, in), this::refusal);
        } else if (!word().equals("solver_type")) {
            throw notAModel();
        }
        Solver solver = solver(word());
        int classCount = wholeNumber(valueOf("nr_class"));
        if (classCount < 2 || classCount > (solver.isRegression() ? 2 : FittedModel.MAX_CLASSES)) {
            throw refusal("it has " + classCount + " classes, which is too few or too many");
        }
        List<String> classes = solver.isRegression() ? List.of() : classes(classCount);
        int features = wholeNumber(valueOf("nr_feature"));
        if (features < 0 || Set.copyOf(classes).size() < classes.size()) {
            throw refusal("its header is damaged");
        }
        double bias = number(valueOf("bias"));
        expect("w");
        int outputs = classCount > 2 ? classCount : 1;
        double[] weights = weights(solver, (long) features * outputs, outputs);
        double[] intercepts = weights(solver, bias < 0 ? 0 : outputs, outputs);
        Arrays.setAll(intercepts, k -> intercepts[k] * bias);
        Features.Range range = new Features.Range(indexBase(), features);
        FittedModel.Origin origin = origin(solver);
        if (solver == Solver.TWEEDIE_LOG_LINK && !origin.isOfLogLink()) {
            throw refusal("its last line lacks the loss or the power, or they do not suit each other");
        }
        return new FittedModel(solver, classes, range, weights, intercepts, origin);
    }

    /** Of two, the file has the positive one first. */
    private List<String> classes(int count) throws IOException {
        expect("label");
        List<String> labels = new ArrayList<>();
        while (labels.size() < count) {
            labels.add(Integer.toString(wholeNumber(word())));
        }
        return count == 2 ? List.of(labels.get(1), labels.get(0)) : List.copyOf(labels);
    }

    /** Memory grows with the weights that arrive, not with the count that was declared. */
    private double[] weights(Solver solver, long count, int outputs) throws IOException {
        double[] weights = new double[0];
        for (int i = 0; i < count; i++) {
            if (i == weights.length) {
                weights = Arrays.copyOf(weights, Math.toIntExact(Math.min(count, 2L * i + 1024)));
            }
            weights[i] = number(word());
            for (int unused = 1; outputs == 1 && unused < solver.weightsPerFeature(); unused++) {
                number(word());
            }
        }
        return weights;
    }

    /** Reads Atoll's last line. LIBLINEAR's models have none, and are one-based. */
    private int indexBase() throws IOException {
        String next = wordOrEnd();
        if (next.isEmpty()) {
            return 1;
        }
        if (!next.equals("#")) {
            throw refusal(Excerpt.of(next) + " follows the last weight that its header declares");
        }
        expect("atoll");
        int version = wholeNumber(valueOf("format"));
        if (version != ModelWriter.FORMAT_VERSION) {
            throw refusal("it has format version " + version + ", and this Atoll reads version "
                    + ModelWriter.FORMAT_VERSION + ". Use the Atoll that wrote it");
        }
        int base = wholeNumber(valueOf("index_base"));
        if (base != 0 && base != 1) {
            throw refusal("its index base is " + base + ", not 0 or 1");
        }
        return base;
    }

    /** Reads the rest of that line, which older models lack. */
    private FittedModel.Origin origin(Solver solver) throws IOException {
        if (!wordOrEnd().equals("loss")) {
            return FittedModel.Origin.UNKNOWN;
        }
        return new FittedModel.Origin(
                word(),
                number(valueOf("lambda")),
                number(valueOf("l1")),
                solver == Solver.TWEEDIE_LOG_LINK ? number(valueOf("power")) : 0,
                "",
                "",
                "");
    }

    private Solver solver(String name) {
        return Arrays.stream(Solver.values())
                .filter(solver -> solver.name().equals(name))
                .findFirst()
                .orElseThrow(() -> refusal("its solver " + Excerpt.of(name) + " is not a classifier or a regression"));
    }

    private String valueOf(String key) throws IOException {
        expect(key);
        return word();
    }

    private void expect(String expected) throws IOException {
        String found = word();
        if (!found.equals(expected)) {
            throw refusal("it has " + Excerpt.of(found) + " where \"" + expected + "\" belongs");
        }
    }

    private int wholeNumber(String word) {
        double value = number(word);
        if (value != (int) value) {
            throw refusal("it has " + Excerpt.of(word) + " where a whole number belongs");
        }
        return (int) value;
    }

    private double number(String word) {
        double value;
        try {
            value = JavaDoubleParser.parseDouble(word);
        } catch (NumberFormatException e) {
            value = Double.NaN;
        }
        if (!Double.isFinite(value)) {
            throw refusal(
                    word.equals("#")
                            ? "it has fewer weights than its header declares"
                            : "it has " + Excerpt.of(word) + " where a finite number belongs");
        }
        return value;
    }

    private String word() throws IOException {
        String word = wordOrEnd();
        if (word.isEmpty()) {
            throw refusal(CUT_SHORT);
        }
        return word;
    }

    /** A word that runs into the end of the file may have lost digits, so white space must follow each. */
    private String wordOrEnd() throws IOException {
        StringBuilder word = new StringBuilder();
        for (int next = nextByte(); next >= 0; next = nextByte()) {
            if (!Character.isWhitespace(next)) {
                word.append((char) next);
            } else if (!word.isEmpty()) {
                return word.toString();
            }
            if (word.length() > MAX_WORD_BYTES) {
                throw notAModel();
            }
        }
        if (!word.isEmpty()) {
            throw refusal(CUT_SHORT);
        }
        return "";
    }

    private int nextByte() throws IOException {
        if (position == limit) {
            position = 0;
            limit = in.readNBytes(buffer, 0, buffer.length);
        }
        return limit == 0 ? -1 : buffer[position++] & 0xff;
    }

    private BadInputException notAModel() {
        return refusal(
                "it is not in the text format that atoll bgd and LIBLINEAR write, which starts with solver_type");
    }

    private BadInputException refusal(String reason) {
        return new BadInputException("Cannot use the model " + file + ": " + reason + ".");
    }
}
