package org.atoll.trainer.model;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.Excerpt;
import org.atoll.trainer.libsvm.RowReader;
import org.jspecify.annotations.Nullable;

/** Reads the JSON format. Fields may come in any order, and unknown ones are skipped. */
final class JsonModelReader {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .build();

    private final JsonParser json;
    private final Map<String, String> texts = new HashMap<>();
    private final Map<String, Double> numbers = new HashMap<>();
    private final List<String> classes = new ArrayList<>();
    private final List<String> missingWords = new ArrayList<>();
    private final List<Feature> named = new ArrayList<>();
    private final LongStream.Builder indices = LongStream.builder();
    private final DoubleStream.Builder weights = DoubleStream.builder();
    private final DoubleStream.Builder means = DoubleStream.builder();
    private final DoubleStream.Builder deviations = DoubleStream.builder();
    private final Set<Integer> weightCounts = new HashSet<>();
    private double[] intercepts = {};
    private long lastIndex = -1;
    private boolean hasFeatures;

    private JsonModelReader(JsonParser json) {
        this.json = json;
    }

    /** Throws what {@code refusal} makes of the reason, if the text is no such model. */
    static FittedModel read(InputStream in, Function<String, BadInputException> refusal) throws IOException {
        try (JsonParser json = FACTORY.createParser(new InputStreamReader(in, StandardCharsets.UTF_8))) {
            return new JsonModelReader(json).model();
        } catch (JsonProcessingException e) {
            throw refusal.apply(
                    "its JSON is cut short or damaged: " + Excerpt.of(String.valueOf(e.getOriginalMessage())));
        } catch (IllegalArgumentException e) {
            throw refusal.apply(String.valueOf(e.getMessage()));
        }
    }

    private FittedModel model() throws IOException {
        json.nextToken();
        for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
            json.nextToken();
            switch (field) {
                case "format", "loss", "label", "id", "offset" -> texts.put(field, text());
                case "lambda", "l1", "power" -> numbers.put(field, number());
                case "version" -> numbers.put(field, version());
                case "intercept" -> intercepts = numbers();
                case "classes" -> readTexts(classes, "classes");
                case "missing" -> readTexts(missingWords, "words for a missing cell");
                case "features" -> readFeatures();
                default -> json.skipChildren();
            }
        }
        require(json.nextToken() == null, "more follows its end");
        require(
                JsonModelWriter.FORMAT.equals(texts.get("format")) && numbers.containsKey("version") && hasFeatures,
                "it is JSON, but lacks the format, the version or the features of Atoll's models");
        return assemble();
    }

    private FittedModel assemble() {
        String loss = texts.getOrDefault("loss", "");
        boolean suits = switch (loss) {
            case "squaredError", "poisson", "gamma", FittedModel.TWEEDIE -> classes.isEmpty();
            case "logLoss", "weightedLogLoss" -> classes.size() == 2;
            case FittedModel.SOFTMAX -> classes.size() >= 2;
            default -> false;
        };
        require(suits, "its loss " + Excerpt.of(loss) + " is unknown, or does not suit " + classes.size() + " classes");
        require(Set.copyOf(classes).size() == classes.size(), "a class is repeated");
        require(named.isEmpty() || lastIndex < 0, "it has both columns and indices");
        String label = texts.getOrDefault("label", "");
        FittedModel.Origin origin = new FittedModel.Origin(
                loss,
                numbers.getOrDefault("lambda", 0.0),
                numbers.getOrDefault("l1", 0.0),
                numbers.getOrDefault("power", 0.0),
                label,
                texts.getOrDefault("id", ""),
                texts.getOrDefault("offset", ""));
        require(
                (classes.isEmpty() && !loss.equals("squaredError")) ? origin.isOfLogLink() : origin.power() == 0,
                "its power is missing, or does not suit its loss");
        FittedModel model = new FittedModel(
                classes.isEmpty() ? Solver.ofRegression(origin.power()) : Solver.L2R_LR,
                List.copyOf(classes),
                named.isEmpty() && (label.isEmpty() || lastIndex >= 0)
                        ? new SparseIndices(indices.build().toArray())
                        : new NamedFeatures(named, missingWords, spreads()),
                weights.build().toArray(),
                intercepts,
                origin);
        require(
                origin.offset().isEmpty() || (model.features() instanceof NamedFeatures && model.outputs() == 1),
                "it has an offset, which needs columns and one score");
        weightCounts.add(intercepts.length);
        require(
                weightCounts.equals(Set.of(model.outputs())),
                "the intercept and each feature must have " + model.outputs() + " weights");
        return model;
    }

    /** They count only if every feature has both. */
    private NamedFeatures.@Nullable Spreads spreads() {
        double[] allMeans = means.build().toArray();
        return allMeans.length == named.size()
                ? new NamedFeatures.Spreads(allMeans, deviations.build().toArray())
                : null;
    }

    private double version() throws IOException {
        double version = number();
        require(
                version == (int) version && version >= 1 && version <= JsonModelWriter.VERSION,
                "it has format version " + Numbers.text(version) + ", and this Atoll reads up to version "
                        + JsonModelWriter.VERSION + ". Use the Atoll that wrote it");
        return version;
    }

    private void readTexts(List<String> list, String what) throws IOException {
        for (expect(JsonToken.START_ARRAY); json.nextToken() != JsonToken.END_ARRAY; ) {
            require(list.size() < FittedModel.MAX_CLASSES, "it has too many " + what);
            list.add(text());
        }
    }

    private void readFeatures() throws IOException {
        hasFeatures = true;
        for (expect(JsonToken.START_ARRAY); json.nextToken() != JsonToken.END_ARRAY; ) {
            expect(JsonToken.START_OBJECT);
            readFeature();
        }
    }

    private void readFeature() throws IOException {
        String column = null;
        Feature.Kind kind = Feature.Kind.VALUE;
        String level = "";
        double index = Double.NaN;
        double mean = Double.NaN;
        double deviation = Double.NaN;
        double[] own = {};
        for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
            json.nextToken();
            switch (field) {
                case "column" -> column = text();
                case "missing" -> kind = json.getBooleanValue() ? Feature.Kind.MISSING : kind;
                case "other" -> kind = json.getBooleanValue() ? Feature.Kind.OTHER : kind;
                case "type" -> kind = type();
                case "level" -> {
                    kind = Feature.Kind.LEVEL;
                    level = text();
                }
                case "index" -> index = number();
                case "mean" -> mean = number();
                case "deviation" -> deviation = number();
                case "weights" -> own = numbers();
                default -> json.skipChildren();
            }
        }
        if (column != null) {
            named.add(new Feature(column, kind, level));
            if (!Double.isNaN(mean) && deviation >= 0) {
                means.add(mean);
                deviations.add(deviation);
            }
        } else {
            require(
                    index == Math.rint(index) && (long) index > lastIndex && (long) index <= RowReader.MAX_WIDE_INDEX,
                    "a feature has neither a column nor an index above the last");
            lastIndex = (long) index;
            indices.add(lastIndex);
        }
        weightCounts.add(own.length);
        Arrays.stream(own).forEach(weights);
    }

    private Feature.Kind type() throws IOException {
        String type = text();
        return switch (type) {
            case "boolean" -> Feature.Kind.BOOLEAN;
            case "time" -> Feature.Kind.TIME;
            case "time_of_day" -> Feature.Kind.TIME_OF_DAY;
            default -> throw new IllegalArgumentException("a feature has the unknown type " + Excerpt.of(type));
        };
    }

    private double[] numbers() throws IOException {
        DoubleStream.Builder values = DoubleStream.builder();
        for (expect(JsonToken.START_ARRAY); json.nextToken() != JsonToken.END_ARRAY; ) {
            values.add(number());
        }
        return values.build().toArray();
    }

    private double number() throws IOException {
        double value = json.getDoubleValue();
        require(Double.isFinite(value), "it has a number that is not finite");
        return value;
    }

    private String text() throws IOException {
        expect(JsonToken.VALUE_STRING);
        return json.getText();
    }

    private void expect(JsonToken token) {
        if (json.currentToken() != token) {
            throw new IllegalArgumentException(
                    "line " + json.currentLocation().getLineNr() + " has a value of the wrong kind");
        }
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
