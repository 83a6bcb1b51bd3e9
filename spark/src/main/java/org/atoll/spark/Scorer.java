package org.atoll.spark;

import java.io.Serializable;
import java.util.Arrays;
import org.apache.spark.ml.linalg.SparseVector;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.model.SparseRow;
import org.atoll.trainer.passes.Wire;
import org.jspecify.annotations.Nullable;

/** Scores vectors as {@code atoll predict} scores rows, in the driver or in an executor. */
final class Scorer implements Serializable {
    private static final long serialVersionUID = 1L;

    private final byte[] encoded;

    /** Those of the classes, in ascending order. */
    private final double[] labels;

    private transient volatile @Nullable FittedModel model;

    Scorer(FittedModel model) {
        this.model = model;
        encoded = Wire.encode(model);
        labels = model.classes().stream().mapToDouble(Double::parseDouble).toArray();
    }

    FittedModel model() {
        FittedModel known = model;
        if (known == null) {
            known = Wire.decode(encoded, FittedModel.class);
            model = known;
        }
        return known;
    }

    Vector rawPrediction(@Nullable Vector features, @Nullable Double offset) {
        double[] scores = scores(features, offset);
        return byLabel(scores.length == 1 ? new double[] {-scores[0], scores[0]} : scores, Double.NEGATIVE_INFINITY);
    }

    Vector probability(@Nullable Vector features, @Nullable Double offset) {
        return byLabel(model().probabilities(scores(features, offset)), 0);
    }

    Double prediction(@Nullable Vector features, @Nullable Double offset) {
        return Double.valueOf(model().label(scores(features, offset)));
    }

    double[] labels() {
        return labels.clone();
    }

    /** MLlib's evaluators take a label for an index, so where all labels can be indices, they are. */
    private Vector byLabel(double[] byClass, double ofOtherLabels) {
        double highest = labels[labels.length - 1];
        if (labels[0] < 0 || highest >= FittedModel.MAX_CLASSES) {
            return Vectors.dense(byClass);
        }
        double[] values = new double[(int) highest + 1];
        Arrays.fill(values, ofOtherLabels);
        for (int k = 0; k < labels.length; k++) {
            values[(int) labels[k]] = byClass[k];
        }
        return Vectors.dense(values);
    }

    private double[] scores(@Nullable Vector features, @Nullable Double offset) {
        FittedModel fitted = model();
        if (features == null || offset == null) {
            throw new IllegalArgumentException(
                    "A row's " + (features == null ? "features are" : "offset is") + " null");
        } else if (features.size() != fitted.features().count()) {
            throw new IllegalArgumentException("A row has " + features.size() + " features, and the model has "
                    + fitted.features().count());
        }
        int[] indices = features instanceof SparseVector sparse ? sparse.indices() : null;
        double[] values = features instanceof SparseVector sparse ? sparse.values() : features.toArray();
        SparseRow row = new SparseRow();
        for (int i = 0; i < values.length; i++) {
            row.add(indices == null ? i : indices[i], values[i]);
        }
        double[] scores = fitted.scores(row, offset);
        if (fitted.overflows(scores)) {
            throw new IllegalArgumentException(
                    "A row's prediction is not a finite number. Look for NaN in its features");
        }
        return scores;
    }
}
