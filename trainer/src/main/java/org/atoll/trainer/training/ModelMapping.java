package org.atoll.trainer.training;

import java.io.DataInput;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.input.Encoding;
import org.atoll.trainer.model.Feature;
import org.atoll.trainer.model.Features;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.model.NamedFeatures;
import org.atoll.trainer.model.Numbers;
import org.atoll.trainer.model.Solver;
import org.atoll.trainer.model.SparseIndices;
import org.atoll.trainer.table.TableOptions;
import org.jspecify.annotations.Nullable;

/**
 * Turns a vector of training into a model, and back. A model's weights apply to values as the files have them, so what
 * scaling does is worked into them.
 */
final class ModelMapping {
    /** Below this, LIBLINEAR's format holds sparse indices in a file of a few megabytes. */
    private static final long MAX_TEXT_WEIGHTS = 1 << 22;

    private final Problem problem;
    private final @Nullable Encoding encoding;
    private final @Nullable TableOptions table;
    private final Features features;
    private final List<String> classes;
    private final int outputs;

    /** The indices that LIBSVM rows have, from the first to the highest. */
    private final Features.Range everyIndex;

    ModelMapping(
            Problem problem, @Nullable Encoding encoding, @Nullable TableOptions table, Features.Range everyIndex) {
        this.problem = problem;
        this.encoding = encoding;
        this.table = table;
        this.everyIndex = everyIndex;
        outputs = problem.outputs();
        features = encoding == null ? new Features.Range(everyIndex.base(), problem.features()) : encoding.features();
        classes = encoding != null && table != null
                ? encoding.classes()
                : Arrays.stream(problem.labels()).mapToObj(Numbers::text).toList();
    }

    Features features() {
        return features;
    }

    List<String> classes() {
        return classes;
    }

    /** Two classes under softmax need only the difference of their scores, which is a logistic model. */
    FittedModel model(double[] vector, Settings settings) {
        int kept = classes.size() > 2 ? outputs : 1;
        double[] scores = outputs == kept
                ? vector
                : IntStream.range(0, vector.length / 2)
                        .mapToDouble(i -> vector[2 * i + 1] - vector[2 * i])
                        .toArray();
        double[] weights = new double[features.count() * kept];
        System.arraycopy(scores, 0, weights, 0, scores.length - kept);
        boolean lasso = settings.lambda() == 0 && settings.l1() > 0;
        FittedModel model = new FittedModel(
                classes.isEmpty() ? Solver.ofRegression(settings.power()) : lasso ? Solver.L1R_LR : Solver.L2R_LR,
                classes,
                features,
                weights,
                Arrays.copyOfRange(scores, settings.intercept() ? scores.length - kept : scores.length, scores.length),
                new FittedModel.Origin(
                        settings.loss().toString(),
                        settings.lambda(),
                        settings.l1(),
                        settings.power(),
                        table == null ? "" : table.label(),
                        table == null ? "" : table.id(),
                        table == null ? "" : table.offset()));
        if (features instanceof SparseIndices && (long) everyIndex.count() * kept < MAX_TEXT_WEIGHTS) {
            return withWeightsFor(everyIndex, model, model.intercepts());
        }
        return encoding != null && table != null ? forRawCells(model, encoding) : model;
    }

    /**
     * Every column gets a weight for what scoring may meet: a missing number, or a new level. Each has the mean effect.
     */
    private static FittedModel forRawCells(FittedModel model, Encoding encoding) {
        NamedFeatures trained = (NamedFeatures) model.features();
        List<Feature> withFallbacks = trained.list().stream()
                .flatMap(each ->
                        each.kind().isValue() ? Stream.of(each, fallback(each)) : Stream.of(fallback(each), each))
                .distinct()
                .toList();
        int[] numbers = withFallbacks.stream().mapToInt(trained::find).toArray();
        NamedFeatures.Spreads known = trained.spreads().orElseThrow();
        NamedFeatures all = new NamedFeatures(
                withFallbacks,
                trained.missingWords(),
                new NamedFeatures.Spreads(select(known.means(), numbers), select(known.deviations(), numbers)));
        int scores = model.outputs();
        FittedModel plain = withWeightsFor(all, model, Arrays.copyOf(model.intercepts(), scores));
        for (int feature = 0; feature < trained.count(); feature++) {
            Feature each = trained.list().get(feature);
            int at = all.find(each) * scores;
            int fallback = all.find(fallback(each)) * scores;
            for (int k = 0; k < scores && each.kind() != Feature.Kind.MISSING; k++) {
                plain.weights()[at + k] = plain.weights()[at + k] / encoding.scales()[feature] + 0.0;
                plain.weights()[fallback + k] += plain.weights()[at + k] * encoding.means()[feature];
                plain.intercepts()[k] -= plain.weights()[at + k] * encoding.centres()[feature];
            }
        }
        return plain;
    }

    /** A feature that training did not have was 0 in every row. */
    private static double[] select(double[] values, int[] features) {
        return Arrays.stream(features)
                .mapToDouble(feature -> feature == Features.UNKNOWN ? 0 : values[feature])
                .toArray();
    }

    private static FittedModel withWeightsFor(Features more, FittedModel model, double[] intercepts) {
        int scores = model.outputs();
        double[] weights = new double[more.count() * scores];
        for (int feature = 0; feature < model.features().count(); feature++) {
            int to = model.features().numberIn(more, feature);
            System.arraycopy(model.weights(), feature * scores, weights, to * scores, scores);
        }
        return new FittedModel(model.solver(), model.classes(), more, weights, intercepts, model.origin());
    }

    /** Returns how many of these features a model has. */
    int featuresIn(FittedModel model) {
        return (int) IntStream.range(0, problem.columns().width())
                .filter(feature -> features.numberIn(model.features(), feature) != Features.UNKNOWN)
                .count();
    }

    /** Returns the vector that scores as a model does. Features and classes go by name, and new ones start at zero. */
    double[] vector(FittedModel model) {
        if (classes.isEmpty() != model.classes().isEmpty()
                || (!classes.isEmpty() && Collections.disjoint(classes, model.classes()))
                || featuresIn(model) == 0) {
            throw new BadInputException("The --initial-model has none of this input's features, or none of its classes."
                    + " Check that it is the right model, or leave that option out.");
        } else if (model.family().hasLogLink() != (problem.settings().power() != 0)) {
            throw new BadInputException("The --initial-model cannot start --loss "
                    + problem.settings().loss()
                    + ": the score of one is the mean, and that of the other is its logarithm. Leave that option out.");
        }
        int width = problem.columns().width();
        double[] vector = new double[(width + 1) * outputs];
        List<ToDoubleBiFunction<double[], Integer>> scores = IntStream.range(0, outputs)
                .mapToObj(k -> weightOfScore(model, k))
                .toList();
        for (int k = 0; k < outputs; k++) {
            for (int feature = 0; feature < width; feature++) {
                int theirs = features.numberIn(model.features(), feature);
                // The weight of a feature that has no value would never move.
                boolean occurs = problem.columns().occurs(feature);
                if (theirs != Features.UNKNOWN && occurs) {
                    vector[feature * outputs + k] = scores.get(k).applyAsDouble(model.weights(), theirs);
                }
            }
            if (model.intercepts().length > 0) {
                vector[width * outputs + k] = scores.get(k).applyAsDouble(model.intercepts(), 0);
            }
        }
        if (encoding != null && table != null) {
            scale(vector, encoding);
        }
        if (!problem.settings().intercept()) {
            Arrays.fill(vector, width * outputs, vector.length, 0);
        }
        return vector;
    }

    /** Returns what finds the weight for one of these scores, among a model's weights and given a feature. */
    private ToDoubleBiFunction<double[], Integer> weightOfScore(FittedModel model, int score) {
        if (classes.isEmpty()) {
            return (weights, feature) -> weights[feature];
        } else if (outputs > 1) {
            return weightOfClass(model, classes.get(score));
        }
        ToDoubleBiFunction<double[], Integer> positive = weightOfClass(model, classes.get(1));
        ToDoubleBiFunction<double[], Integer> negative = weightOfClass(model, classes.get(0));
        return (weights, feature) ->
                positive.applyAsDouble(weights, feature) - negative.applyAsDouble(weights, feature);
    }

    private static ToDoubleBiFunction<double[], Integer> weightOfClass(FittedModel model, String name) {
        int place = model.classes().indexOf(name);
        if (place < 0) {
            return (weights, feature) -> 0;
        }
        return model.outputs() > 1
                ? (weights, feature) -> weights[feature * model.outputs() + place]
                : (weights, feature) -> weights[feature] * (place - 0.5) + 0.0;
    }

    /** Undoes {@link #forRawCells}. */
    private void scale(double[] vector, Encoding scaling) {
        NamedFeatures named = (NamedFeatures) features;
        int width = problem.columns().width();
        for (int feature = 0; feature < width; feature++) {
            Feature each = named.list().get(feature);
            int missing = named.find(fallback(each));
            for (int k = 0; k < outputs && each.kind().isValue(); k++) {
                double weight = vector[feature * outputs + k];
                vector[feature * outputs + k] = weight == 0 ? 0 : weight * scaling.scales()[feature];
                vector[width * outputs + k] += weight * scaling.centres()[feature];
                if (missing != Features.UNKNOWN) {
                    vector[missing * outputs + k] -= weight * scaling.means()[feature];
                }
            }
        }
    }

    /** Reads a vector of a checkpoint that was made before sparse indices were numbered anew. */
    double[] readWithEveryIndex(DataInput in, int length) throws IOException {
        if (!(features instanceof SparseIndices)) {
            return VectorFormat.read(in, length);
        }
        double[] vector = new double[length];
        for (int place = 0; place < everyIndex.count(); place++) {
            double value = in.readDouble();
            int feature = everyIndex.numberIn(features, place);
            if (feature != Features.UNKNOWN) {
                vector[feature] = value;
            }
        }
        vector[length - 1] = in.readDouble();
        return vector;
    }

    private static Feature fallback(Feature feature) {
        return feature.sibling(feature.kind() == Feature.Kind.LEVEL ? Feature.Kind.OTHER : Feature.Kind.MISSING);
    }
}
