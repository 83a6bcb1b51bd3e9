package org.atoll.trainer.model;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the JSON format, for models that LIBLINEAR's cannot hold. docs/formats.md describes it. */
final class JsonModelWriter {
    static final String FORMAT = "atoll-model";
    static final int VERSION = 2;

    /** A model of hashed indices needs nothing of later versions, so earlier releases can read it. */
    private static final int VERSION_OF_INDICES = 1;

    private JsonModelWriter() {}

    /** Each feature has a line of its own, so that the file can be read, searched and compared. */
    static void write(FittedModel model, Writer out) throws IOException {
        FittedModel.Origin origin = model.origin();
        out.write("{\"format\": " + quoted(FORMAT) + ", \"version\": "
                + (model.features() instanceof NamedFeatures ? VERSION : VERSION_OF_INDICES) + ",\n");
        out.write(" \"loss\": " + quoted(origin.loss()) + ", \"lambda\": " + Numbers.text(origin.lambda()));
        out.write(", \"l1\": " + Numbers.text(origin.l1()) + ",\n");
        out.write(" \"label\": " + quoted(origin.label()) + ", \"id\": " + quoted(origin.id()) + ",\n");
        out.write(" \"classes\": " + array(model.classes().stream().map(JsonModelWriter::quoted)) + ",\n");
        if (model.features() instanceof NamedFeatures named
                && !named.missingWords().isEmpty()) {
            out.write(" \"missing\": " + array(named.missingWords().stream().map(JsonModelWriter::quoted)) + ",\n");
        }
        double[] intercepts = Arrays.copyOf(model.intercepts(), model.outputs());
        out.write(" \"intercept\": " + numbers(intercepts, 0, intercepts.length) + ",\n \"features\": [");
        for (int feature = 0; feature < model.features().count(); feature++) {
            out.write((feature == 0 ? "\n  {" : ",\n  {") + name(model.features(), feature));
            out.write(", \"weights\": " + numbers(model.weights(), feature * model.outputs(), model.outputs()));
            out.write(spread(model.features(), feature) + "}");
        }
        out.write("\n ]}\n");
    }

    private static String name(Features features, int number) {
        if (features instanceof SparseIndices sparse) {
            return "\"index\": " + sparse.index(number);
        }
        Feature feature = ((NamedFeatures) features).list().get(number);
        return "\"column\": " + quoted(feature.column())
                + switch (feature.kind()) {
                    case VALUE -> "";
                    case BOOLEAN -> ", \"type\": \"boolean\"";
                    case TIME -> ", \"type\": \"time\"";
                    case TIME_OF_DAY -> ", \"type\": \"time_of_day\"";
                    case OTHER -> ", \"other\": true";
                    case MISSING -> ", \"missing\": true";
                    case LEVEL -> ", \"level\": " + quoted(feature.level());
                };
    }

    private static String spread(Features features, int number) {
        if (!(features instanceof NamedFeatures named)) {
            return "";
        }
        return named.spreads()
                .map(known -> ", \"mean\": " + Numbers.text(known.means()[number]) + ", \"deviation\": "
                        + Numbers.text(known.deviations()[number]))
                .orElse("");
    }

    private static String numbers(double[] values, int from, int count) {
        return array(Arrays.stream(values, from, from + count).mapToObj(Numbers::text));
    }

    private static String array(Stream<String> items) {
        return items.collect(Collectors.joining(", ", "[", "]"));
    }

    private static String quoted(String text) {
        return '"' + String.valueOf(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
