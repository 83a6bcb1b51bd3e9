package org.atoll.trainer.model;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import org.atoll.trainer.libsvm.Excerpt;
import org.jspecify.annotations.Nullable;

/** The features of a table's columns. */
public final class NamedFeatures implements Features {
    /** The weighted mean and standard deviation of each feature in training. A level's mean is its share. */
    public record Spreads(double[] means, double[] deviations) {}

    private final @Nullable Spreads spreads;
    private final List<Feature> features;
    private final List<String> missingWords;
    private final Map<String, FeatureColumn> columns = new LinkedHashMap<>();

    /**
     * Numbers a model's features in the order given.
     *
     * @param missingWords those that the user has added to the usual ones
     * @throws IllegalArgumentException if one is repeated, or a column has both numbers and levels
     */
    public NamedFeatures(List<Feature> features, List<String> missingWords) {
        this(features, missingWords, null);
    }

    /** Does the same for a model that may know how its features varied. */
    public NamedFeatures(List<Feature> features, List<String> missingWords, @Nullable Spreads spreads) {
        this(features, missingWords, spreads, feature -> Double.NaN);
    }

    /** Numbers the features of training, where a missing number counts as the mean of its feature. */
    public NamedFeatures(
            List<Feature> features, List<String> missingWords, @Nullable Spreads spreads, IntToDoubleFunction means) {
        this.spreads = spreads;
        this.features = List.copyOf(features);
        this.missingWords = List.copyOf(missingWords);
        for (int number = 0; number < features.size(); number++) {
            Feature feature = features.get(number);
            columns.computeIfAbsent(feature.column(), FeatureColumn::new)
                    .add(feature, number, means.applyAsDouble(number));
        }
    }

    public Optional<Spreads> spreads() {
        return Optional.ofNullable(spreads);
    }

    public List<String> missingWords() {
        return missingWords;
    }

    public List<Feature> list() {
        return features;
    }

    public Collection<FeatureColumn> columns() {
        return Collections.unmodifiableCollection(columns.values());
    }

    public int find(Feature feature) {
        FeatureColumn column = columns.get(feature.column());
        return column == null ? UNKNOWN : column.find(feature);
    }

    @Override
    public int find(long index) {
        return UNKNOWN;
    }

    @Override
    public int count() {
        return features.size();
    }

    @Override
    public int numberIn(Features others, int feature) {
        return others instanceof NamedFeatures named ? named.find(features.get(feature)) : UNKNOWN;
    }

    @Override
    public String describe(int feature) {
        return "the column " + Excerpt.of(features.get(feature).column());
    }
}
