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

    /** The first with a log link and an offset. A model gets the earliest version that holds it. */
    static final int VERSION = 3;

    private static final int VERSION_OF_TABLES = 2;

    private static final int VERSION_OF_INDICES = 1;

    private JsonModelWriter() {}

    /** Each feature has a line of its own, so that the file can be read, searched and compared. */
    static void write(FittedModel model, Writer out) throws IOException {
        FittedModel.Origin origin = model.origin();
        out.write("{\"format\": " + quoted(FORMAT) + ", \"version\": " + version(model) + ",\n");
        out.write(" \"loss\": " + quoted(origin.loss()) + ", \"lambda\": " + Numbers.text(origin.lambda()));
        out.write(", \"l1\": " + Numbers.text(origin.l1()));
        out.write(origin.power() == 0 ? ",\n" : ", \"power\": " + Numbers.text(origin.power()) + ",\n");
        out.write(" \"label\": " + quoted(origin.label()) + ", \"id\": " + quoted(origin.id()));
        out.write(origin.offset().isEmpty() ? ",\n" : ", \"offset\": " + quoted(origin.offset()) + ",\n");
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

    private static int version(FittedModel model) {
        if (model.family().hasLogLink() || !model.origin().offset().isEmpty()) {
            return VERSION;
        }
        return model.features() instanceof NamedFeatures ? VERSION_OF_TABLES : VERSION_OF_INDICES;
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
