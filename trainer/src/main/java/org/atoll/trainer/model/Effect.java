package org.atoll.trainer.model;

import java.util.AbstractList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import org.atoll.trainer.libsvm.Excerpt;
import org.atoll.trainer.model.NamedFeatures.Spreads;

/**
 * One of a model's weights, by name.
 *
 * @param name such as {@code months}, {@code plan = basic} or {@code feature 7}
 * @param column a table's column, or the index in LIBSVM rows
 * @param className whose score the weight adds to; empty if the model has only one score
 * @param effect how far one standard deviation of the feature moves the score, if the model {@link #isScaled}, and
 *     otherwise the weight
 */
public record Effect(String name, String column, String className, double weight, double effect) {
    /** Tells whether the model knows how much its features varied in training. */
    public static boolean isScaled(FittedModel model) {
        return model.features() instanceof NamedFeatures named
                && named.spreads().isPresent();
    }

    /** Says what the order of the effects is, and what their signs mean. */
    public static String explanation(FittedModel model) {
        String order = isScaled(model)
                ? "An effect is how far the score moves for one standard deviation of the feature in training."
                : "The order is by the size of the weight, which depends on the feature's units: this model does not"
                        + " record how much its features vary.";
        String offset = model.origin().offset().isEmpty()
                ? ""
                : " The column " + Excerpt.of(model.origin().offset()) + " is added to the score as it is.";
        if (model.family().hasLogLink()) {
            return order + offset + " The score is the logarithm of the predicted mean, so a weight w multiplies the"
                    + " mean by exp(w) for each unit.";
        } else if (model.classes().isEmpty()) {
            return order + offset + " The score is the predicted value.";
        }
        return order + offset + " A higher score favours "
                + (model.outputs() == 1
                        ? "the class " + Figures.name(model.classes().get(1))
                        : "its class") + ".";
    }

    /**
     * Returns the places of the weights that were fitted. The others only stand in for a blank or a new level, where
     * training met none.
     */
    public static IntStream fitted(FittedModel model) {
        IntStream all = IntStream.range(0, model.weights().length);
        if (!(model.features() instanceof NamedFeatures named)
                || named.spreads().isEmpty()) {
            return all;
        }
        double[] shares = named.spreads().orElseThrow().means();
        return all.filter(place -> {
            int number = place / model.outputs();
            Feature.Kind kind = named.list().get(number).kind();
            return shares[number] > 0 || (kind != Feature.Kind.MISSING && kind != Feature.Kind.OTHER);
        });
    }

    /**
     * Returns at most so many, the largest first, and equal ones in the model's order. Each is made when it is read,
     * since a model may have millions.
     */
    public static List<Effect> largest(FittedModel model, int limit) {
        double[] effects = isScaled(model)
                ? IntStream.range(0, model.weights().length)
                        .mapToDouble(place -> scaled(model, place))
                        .toArray()
                : model.weights();
        PriorityQueue<Integer> kept =
                new PriorityQueue<>(Comparator.<Integer>comparingDouble(place -> Math.abs(effects[place]))
                        .thenComparing(Comparator.reverseOrder()));
        fitted(model).forEach(place -> {
            kept.add(place);
            if (kept.size() > limit) {
                kept.remove();
            }
        });
        int[] places = new int[kept.size()];
        for (int rank = places.length - 1; rank >= 0; rank--) {
            places[rank] = kept.remove();
        }
        return new AbstractList<>() {
            @Override
            public Effect get(int rank) {
                return at(model, places[rank], effects[places[rank]]);
            }

            @Override
            public int size() {
                return places.length;
            }
        };
    }

    private static double scaled(FittedModel model, int place) {
        NamedFeatures named = (NamedFeatures) model.features();
        Spreads spreads = named.spreads().orElseThrow();
        int outputs = model.outputs();
        int number = place / outputs;
        if (spreads.deviations()[number] == 0) {
            return 0;
        }
        Feature feature = named.list().get(number);
        double change = model.weights()[place];
        if (feature.kind() == Feature.Kind.MISSING) {
            // The weight includes what the column's mean adds, which the other rows have too.
            int value = named.find(feature.sibling(Feature.Kind.VALUE));
            change -= value < 0 ? 0 : model.weights()[value * outputs + place % outputs] * spreads.means()[value];
        } else if (feature.kind() == Feature.Kind.LEVEL) {
            // Only differences between levels mean anything. A new level's weight is their mean, so this is the
            // difference between the rows with the level and the rest.
            int other = named.find(feature.sibling(Feature.Kind.OTHER));
            change -= other < 0 ? 0 : model.weights()[other * outputs + place % outputs];
            change /= 1 - spreads.means()[number];
        }
        return change * spreads.deviations()[number] + 0.0;
    }

    private static Effect at(FittedModel model, int place, double effect) {
        int number = place / model.outputs();
        Features features = model.features();
        Optional<Feature> feature = features instanceof NamedFeatures named
                ? Optional.of(named.list().get(number))
                : Optional.empty();
        return new Effect(
                feature.map(Effect::nameOf).orElseGet(() -> features.describe(number)),
                feature.map(Feature::column).orElseGet(() -> Long.toString(index(features, number))),
                model.outputs() == 1 ? "" : model.classes().get(place % model.outputs()),
                model.weights()[place] + 0.0,
                effect + 0.0);
    }

    private static long index(Features features, int number) {
        return features instanceof SparseIndices sparse
                ? sparse.index(number)
                : ((Features.Range) features).base() + (long) number;
    }

    private static String nameOf(Feature feature) {
        return feature.column()
                + switch (feature.kind()) {
                    case VALUE, BOOLEAN -> "";
                    case TIME, TIME_OF_DAY -> " (in days)";
                    case MISSING -> " is missing";
                    case OTHER -> " has a new level";
                    case LEVEL -> feature.level().isEmpty() ? " is missing" : " = " + feature.level();
                };
    }
}
