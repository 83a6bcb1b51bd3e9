package org.atoll.trainer.model;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * Writes LIBLINEAR's text format, or JSON for a model that this cannot hold. Atoll's own facts follow the weights,
 * where LIBLINEAR does not look.
 */
public final class ModelWriter {
    static final int FORMAT_VERSION = 1;

    private ModelWriter() {}

    public static void write(FittedModel model, OutputStream out) throws IOException {
        Writer text = new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8));
        if (model.features() instanceof Features.Range range) {
            writeText(model, range, text);
        } else {
            JsonModelWriter.write(model, text);
        }
        text.flush();
    }

    private static void writeText(FittedModel model, Features.Range range, Writer text) throws IOException {
        List<String> classes = model.classes();
        text.write("solver_type " + model.solver() + "\nnr_class " + Math.max(2, classes.size()) + "\n");
        if (!classes.isEmpty()) {
            List<String> labels = classes.size() == 2 ? List.of(classes.get(1), classes.get(0)) : classes;
            text.write("label " + String.join(" ", labels) + "\n");
        }
        text.write("nr_feature " + range.count() + "\n");
        text.write(model.intercepts().length > 0 ? "bias 1\nw\n" : "bias -1\nw\n");
        writeLines(model.weights(), model.outputs(), text);
        writeLines(model.intercepts(), model.outputs(), text);
        text.write("# atoll format " + FORMAT_VERSION + " index_base " + range.base());
        FittedModel.Origin origin = model.origin();
        if (!origin.loss().isEmpty()) {
            text.write(" loss " + origin.loss() + " lambda " + Numbers.text(origin.lambda()));
            text.write(" l1 " + Numbers.text(origin.l1()));
            text.write(origin.power() == 0 ? "" : " power " + Numbers.text(origin.power()));
        }
        text.write('\n');
    }

    private static void writeLines(double[] weights, int perLine, Writer text) throws IOException {
        for (int i = 0; i < weights.length; i++) {
            text.write(Numbers.text(weights[i]));
            text.write((i + 1) % perLine == 0 ? '\n' : ' ');
        }
    }
}
