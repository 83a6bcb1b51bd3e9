package org.atoll.trainer.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.trainer.libsvm.Excerpt;

/**
 * How well a model did on rows that all have a label, beside a baseline. That is the best that can be done on those
 * rows with no features: their mean, a constant beside a regression's offsets, or their classes' shares.
 */
record Figures(FittedModel model, Evaluation.Totals totals, OptionalDouble auc) {
    private static final int MAX_CLASSES_PRINTED = 10;

    /** A deviation of so many units in the mean's last place is the rounding of a constant. */
    private static final int NOISE_ULPS = 2;

    /** So is a distance of this much between logarithms. */
    private static final double LOG_NOISE = 1e-12;

    void addTo(Map<String, Object> figures) {
        Map<String, Object> baseline = new LinkedHashMap<>();
        if (model.classes().isEmpty()) {
            baseline.put("kind", hasOffset() ? "offset" : "mean");
            baseline.put("prediction", totals.mean());
            addLoss(baseline, baselineLoss());
            addLoss(figures, totals.loss());
            explained().ifPresent(value -> figures.put(hasLogLink() ? "deviance_explained" : "r2", value));
        } else {
            baseline.put("kind", "class_shares");
            baseline.put("prediction", model.classes().get(commonest()));
            baseline.put("accuracy", baselineAccuracy());
            addLoss(baseline, baselineLoss());
            figures.put("accuracy", totals.correct() / totals.weight());
            addLoss(figures, totals.loss());
            auc.ifPresent(value -> figures.put("auc", value));
        }
        figures.put("baseline", baseline);
        confusion().ifPresent(matrix -> {
            Map<String, Object> fields = new LinkedHashMap<>();
            fields.put("classes", matrix.classes());
            fields.put("counts", matrix.counts());
            figures.put("confusion", fields);
        });
    }

    private void addLoss(Map<String, Object> figures, double loss) {
        if (hasLogLink()) {
            figures.put("mean_deviance", loss / totals.weight());
            figures.put("deviance", loss);
        } else if (model.classes().isEmpty()) {
            figures.put("mse", loss / totals.weight());
            figures.put("rmse", Math.sqrt(loss / totals.weight()));
            figures.put("deviance", loss);
        } else if (model.solver().isLogistic()) {
            figures.put("log_loss", loss / totals.weight());
            figures.put("deviance", 2 * loss);
        }
    }

    Optional<Confusion> confusion() {
        return totals.confusion().length == 0
                ? Optional.empty()
                : Optional.of(Confusion.of(model.classes(), totals.confusion()));
    }

    /** Returns the figures for people. */
    List<String> lines() {
        double weight = totals.weight();
        String all = amount(weight) + (weight == (double) totals.counted() ? " rows" : " rows, by weight");
        if (hasLogLink()) {
            return devianceLines(all);
        }
        return model.classes().isEmpty() ? regressionLines(all) : classifierLines(all);
    }

    private boolean hasLogLink() {
        return model.family().hasLogLink();
    }

    private boolean hasOffset() {
        return !model.origin().offset().isEmpty();
    }

    private String regressionBaseline() {
        String withOffset = hasLogLink() ? "the exposure times these rows' rate" : "the offset plus a constant";
        return String.format(
                Locale.ROOT,
                "Baseline (%s, %.6g)",
                hasOffset() ? withOffset : "always these rows' mean",
                totals.mean());
    }

    private List<String> devianceLines(String all) {
        OptionalDouble share = explained();
        return List.of(
                String.format(Locale.ROOT, "mean deviance %.6g on %s", totals.loss() / totals.weight(), all)
                        + (share.isPresent()
                                ? String.format(Locale.ROOT, ", deviance explained %.4f%%", 100 * share.getAsDouble())
                                : ""),
                String.format(
                        Locale.ROOT, "%s: mean deviance %.6g", regressionBaseline(), baselineLoss() / totals.weight()));
    }

    private List<String> regressionLines(String all) {
        double mse = totals.loss() / totals.weight();
        double variance = baselineLoss() / totals.weight();
        return List.of(
                String.format(Locale.ROOT, "mean squared error %.6g on %s, RMSE %.6g", mse, all, Math.sqrt(mse))
                        + (explained().isPresent()
                                ? String.format(
                                        Locale.ROOT,
                                        ", R-squared %.6f",
                                        explained().getAsDouble())
                                : ""),
                String.format(
                        Locale.ROOT,
                        "%s: mean squared error %.6g, RMSE %.6g",
                        regressionBaseline(),
                        variance,
                        Math.sqrt(variance)));
    }

    private List<String> classifierLines(String all) {
        double accuracy = totals.correct() / totals.weight();
        List<String> lines = new ArrayList<>();
        lines.add(
                String.format(Locale.ROOT, "accuracy %.4f%% (%s of %s)", 100 * accuracy, amount(totals.correct()), all)
                        + logLoss(totals.loss())
                        + (auc.isPresent() ? String.format(Locale.ROOT, ", AUC %.6f", auc.getAsDouble()) : "")
                        + deviance(totals.loss()));
        lines.add(String.format(
                        Locale.ROOT,
                        "Baseline (these rows' class shares, so always %s): accuracy %.4f%%",
                        name(model.classes().get(commonest())),
                        100 * baselineAccuracy())
                + logLoss(baselineLoss())
                + deviance(baselineLoss()));
        confusion().ifPresent(matrix -> lines.addAll(table(matrix.largest(MAX_CLASSES_PRINTED))));
        return lines;
    }

    private String logLoss(double loss) {
        return model.solver().isLogistic() ? String.format(Locale.ROOT, ", log loss %.6f", loss / totals.weight()) : "";
    }

    private String deviance(double loss) {
        return model.solver().isLogistic() ? String.format(Locale.ROOT, ", deviance %.6g", 2 * loss) : "";
    }

    private List<String> table(Confusion matrix) {
        List<String> names = matrix.classes().stream()
                .map(each -> model.classes().contains(each) ? name(each) : each)
                .toList();
        List<List<String>> rows = new ArrayList<>();
        rows.add(Stream.concat(Stream.of("actual \\ predicted"), names.stream()).toList());
        for (int actual = 0; actual < names.size(); actual++) {
            Stream<String> counts = matrix.counts().get(actual).stream().map(Figures::amount);
            rows.add(Stream.concat(Stream.of(names.get(actual)), counts).toList());
        }
        String layout = String.join(
                "  ",
                IntStream.rangeClosed(0, names.size())
                        .mapToObj(column -> "%" + width(rows, column) + "s")
                        .toList());
        return rows.stream()
                .map(row -> String.format(Locale.ROOT, layout, row.toArray()))
                .toList();
    }

    private static int width(List<List<String>> rows, int column) {
        return rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
    }

    /** Returns the share of the baseline's deviance that the model removes. */
    private OptionalDouble explained() {
        return baselineLoss() == 0 ? OptionalDouble.empty() : OptionalDouble.of(1 - totals.loss() / baselineLoss());
    }

    /** Returns a weighted sum, like the model's loss. */
    private double baselineLoss() {
        if (model.classes().isEmpty()) {
            Family family = model.family();
            double noise = hasLogLink() ? LOG_NOISE : NOISE_ULPS * Math.ulp(totals.mean());
            double ofConstant = totals.exposure() * family.deviance(totals.mean(), family.score(totals.mean()) + noise);
            return totals.nullDeviance() <= ofConstant ? 0 : totals.nullDeviance();
        }
        return Arrays.stream(totals.classWeights())
                .filter(own -> own > 0)
                .map(own -> own * (Math.log(totals.weight()) - Math.log(own)))
                .sum();
    }

    private double baselineAccuracy() {
        return totals.classWeights()[commonest()] / totals.weight();
    }

    private int commonest() {
        return Softmax.largest(totals.classWeights(), 0, totals.classWeights().length);
    }

    /** Shows a class in a message. */
    static String name(String label) {
        return Double.isNaN(Cells.number(label)) ? Excerpt.of(label) : label;
    }

    private static String amount(double weight) {
        return weight == (double) (long) weight
                ? Long.toString((long) weight)
                : String.format(Locale.ROOT, "%.6g", weight);
    }
}
