package org.atoll.trainer.training;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.IndexRange;
import org.atoll.trainer.libsvm.RowReader;
import org.atoll.trainer.model.Features;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.model.Numbers;
import org.atoll.trainer.passes.Columns;
import org.atoll.trainer.passes.Data;
import org.atoll.trainer.passes.DigestQuery;
import org.atoll.trainer.passes.ExponentsQuery;
import org.atoll.trainer.passes.LabelsQuery;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.passes.RowLoss;
import org.atoll.trainer.passes.RowStatistics;
import org.atoll.trainer.passes.WeightsQuery;
import org.atoll.trainer.solver.Objective;

/**
 * What the data turns out to be, checked against the options.
 *
 * @param labels of the classes, in ascending order; none for a regression
 * @param leastWeight the least that a row has of its own, other than 0
 * @param names what the features stand for
 */
public record Problem(
        Settings settings, Columns columns, RowLoss loss, double[] labels, double leastWeight, Features names) {
    private static final double LARGEST = Math.scalb(1.0, Columns.EXPONENT_LIMIT);

    /**
     * Takes one pass over the data, or two under softmax.
     *
     * @throws BadInputException if no model can be fitted to it
     */
    static Problem survey(Data data, Settings settings, RowStatistics statistics)
            throws IOException, InterruptedException {
        if (statistics.rows() == 0) {
            throw noRows();
        }
        double[] labels = switch (settings.loss()) {
            case SQUARED_ERROR, POISSON, GAMMA, TWEEDIE -> new double[0];
            case SOFTMAX -> new LabelsQuery().ask(data);
            case LOGISTIC, WEIGHTED_LOGISTIC ->
                statistics.labels().keySet().stream()
                        .mapToDouble(label -> label)
                        .toArray();
        };
        checkClasses(
                settings.loss(),
                Arrays.stream(labels).mapToObj(Numbers::text).toList(),
                Arrays.stream(labels).allMatch(label -> label == (int) label));
        if (settings.power() > 0 && statistics.largestLabel() == 0) {
            throw new BadInputException("--loss " + settings.loss() + " needs a label above 0, and every label is 0.");
        }
        Columns columns = columns(data, settings, statistics);
        RowLoss loss = switch (settings.loss()) {
            case SQUARED_ERROR -> new RowLoss.Squared(statistics.largestLabel(), 1);
            case POISSON, GAMMA, TWEEDIE -> new RowLoss.Tweedie(settings.power(), statistics.largestLabel(), 1);
            case SOFTMAX -> new RowLoss.Multinomial(labels, 1);
            case LOGISTIC, WEIGHTED_LOGISTIC -> {
                double positives = (double) statistics.labels().lastEntry().getValue();
                double negatives = (double) statistics.rows() - positives;
                yield classifying(settings.loss(), labels[1], statistics.rows(), positives, negatives);
            }
        };
        return new Problem(
                settings, columns, loss, labels, 1, new Features.Range(columns.indexBase(), columns.width()));
    }

    private static Columns columns(Data data, Settings settings, RowStatistics statistics)
            throws IOException, InterruptedException {
        int base = settings.indexBase().orElse(statistics.hasIndexZero() ? 0 : 1);
        IndexRange indices = settings.indices(base);
        if (statistics.highestIndex() > indices.highest()) {
            // No worker could object alone: the index 0 that lowers the limit may be in another shard.
            RowReader.check(statistics.widestFile(), indices);
            throw new BadInputException(statistics.widestFile() + " changed while it was read.");
        }
        short[] exponents = new ExponentsQuery(base, Math.max(0, statistics.highestIndex() + 1 - base)).ask(data);
        for (int feature = 0; feature < exponents.length; feature++) {
            if (exponents[feature] > Columns.EXPONENT_LIMIT) {
                throw tooLarge("A value of feature " + (feature + base));
            }
        }
        if (statistics.largestLabel() >= LARGEST) {
            throw tooLarge("A label");
        }
        return new Columns(statistics.rows(), statistics.longestRow(), base, exponents);
    }

    /** Returns the model's number of features. Those that {@code --dim} adds to the data's weigh nothing. */
    public int features() {
        return settings.dimensions().orElse(columns.width());
    }

    /** Returns how many scores a row gets. */
    public int outputs() {
        return loss.outputs();
    }

    /** Returns the mean loss on some rows, with no penalty. */
    Objective objective(Data data) {
        return new Objective(data, columns, loss, settings.intercept());
    }

    /**
     * Names all that a checkpoint of its training depends on, which takes one pass. The limit on iterations is not
     * among them, so that a run can be continued with a higher one.
     */
    public Map<String, String> identity(Data data) throws IOException, InterruptedException {
        return identity(settings, columns.rows(), columns.width(), columns.indexBase(), data);
    }

    static Map<String, String> identity(Settings settings, long rows, int width, int base, Data data)
            throws IOException, InterruptedException {
        String digest = HexFormat.of().toHexDigits(new DigestQuery().ask(data));
        OptionalInt dimensions = settings.dimensions();
        Map<String, String> identity = new HashMap<>(Map.of(
                "the data (--input)", rows + " rows of " + width + " features with digest " + digest,
                "--index-base", Integer.toString(base),
                "--loss", settings.loss().toString(),
                "--lambda", Numbers.text(settings.lambda()),
                "--intercept", settings.intercept() ? "on" : "off",
                "--optimizer", settings.method().storedName(),
                "--eps", Numbers.text(settings.eps()),
                "--dim", dimensions.isPresent() ? Integer.toString(dimensions.getAsInt()) : "not set",
                "bgd's state version", Training.IDENTITY_VERSION));
        if (settings.l1() > 0) {
            identity.put("--l1", Numbers.text(settings.l1()));
        }
        if (settings.loss() == Loss.TWEEDIE) {
            identity.put("--power", Numbers.text(settings.power()));
        }
        return Map.copyOf(identity);
    }

    Problem with(Settings others) {
        return new Problem(others, columns, loss, labels, leastWeight, names);
    }

    Problem named(Features others) {
        return new Problem(settings, columns, loss, labels, leastWeight, others);
    }

    /** Takes one pass, and scales the loss so that its mean over all rows is the mean under the rows' own weights. */
    Problem weighed(Data data, double least) throws IOException, InterruptedException {
        double positive = labels.length == 0 ? 0 : labels[labels.length - 1];
        WeightsQuery.Answer totals = new WeightsQuery(columns.rows(), positive).ask(data);
        if (settings.loss().isLogistic()
                ? Math.min(totals.withLabel(), totals.rest()) == 0
                : totals.withLabel() + totals.rest() == 0) {
            throw new BadInputException("The rows to train on have no weight, or those of one class have none."
                    + " Check --weight and --fold-by, or give fewer --folds or a smaller --holdout.");
        }
        double weight = (double) columns.rows() / (totals.withLabel() + totals.rest());
        RowLoss scaled = switch (settings.loss()) {
            case SQUARED_ERROR -> new RowLoss.Squared(((RowLoss.Squared) loss).largestLabel(), weight);
            case POISSON, GAMMA, TWEEDIE ->
                new RowLoss.Tweedie(settings.power(), ((RowLoss.Tweedie) loss).largestLabel(), weight);
            case SOFTMAX -> new RowLoss.Multinomial(labels, weight);
            case LOGISTIC, WEIGHTED_LOGISTIC ->
                classifying(settings.loss(), positive, columns.rows(), totals.withLabel(), totals.rest());
        };
        return new Problem(settings, columns, scaled, labels, least, names);
    }

    static BadInputException noRows() {
        return new BadInputException("There are no rows in the input. Check that --input names the right files.");
    }

    /** Refuses labels that do not suit a loss. Each must be {@code usable}: a table's text, or a whole number. */
    static void checkClasses(Loss loss, List<String> labels, boolean usable) {
        int most = loss == Loss.SOFTMAX ? FittedModel.MAX_CLASSES : 2;
        if (loss.isRegression() || (usable && labels.size() >= 2 && labels.size() <= most)) {
            return;
        }
        String found = labels.stream().limit(RowStatistics.MAX_LABELS - 1).collect(Collectors.joining(", "));
        throw new BadInputException("--loss " + loss + " needs " + (most == 2 ? "two" : "2 to " + most) + " classes"
                + (usable ? "" : ", labelled with whole numbers") + ", and the input has "
                + (labels.size() == 1
                        ? "only the label " + found + ". Add rows of the other class."
                        : "the labels " + found + (labels.size() >= RowStatistics.MAX_LABELS ? " and more" : "")
                                + ". Relabel the rows, or use "
                                + (most == 2 ? "--loss softmax for more classes or " : "")
                                + "--loss squaredError for a regression."));
    }

    private static RowLoss classifying(Loss loss, double positive, long rows, double positives, double negatives) {
        double all = (double) rows / (positives + negatives);
        return loss == Loss.WEIGHTED_LOGISTIC
                ? new RowLoss.Binomial(positive, rows / 2.0 / positives, rows / 2.0 / negatives)
                : new RowLoss.Binomial(positive, all, all);
    }

    private static BadInputException tooLarge(String what) {
        return new BadInputException(String.format(
                Locale.ROOT,
                "%s is larger than the limit of %.1e, past which sums overflow. Scale it down.",
                what,
                LARGEST));
    }
}
