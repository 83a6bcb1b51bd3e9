package org.atoll.trainer.training;

import java.io.DataInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.Checkpoints;
import org.atoll.trainer.input.Encoding;
import org.atoll.trainer.libsvm.Excerpt;
import org.atoll.trainer.model.Evaluation;
import org.atoll.trainer.model.Features;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.model.Numbers;
import org.atoll.trainer.model.SparseIndices;
import org.atoll.trainer.passes.Data;
import org.atoll.trainer.passes.DigestQuery;
import org.atoll.trainer.passes.Division;
import org.atoll.trainer.passes.Folds;
import org.atoll.trainer.passes.GroupFolds;
import org.atoll.trainer.passes.IndicesQuery;
import org.atoll.trainer.passes.LabelsQuery;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.passes.RowStatistics;
import org.atoll.trainer.passes.RowStatisticsQuery;
import org.atoll.trainer.passes.Subset;
import org.atoll.trainer.passes.WeightsQuery;
import org.atoll.trainer.table.TableOptions;
import org.atoll.trainer.table.TableSummary;
import org.jspecify.annotations.Nullable;

/** An input that has been surveyed, numbered and checked against a {@link Plan}, and so is ready to be trained on. */
public final class Preparation {
    /** A model of up to so many weights is cheap, whether or not its features occur. */
    private static final long ALWAYS_DENSE_WEIGHTS = 1 << 20;

    /** Past that, indices are numbered anew if at most one in so many occurs. */
    private static final int SPARSITY = 4;

    /** The most features of a model whose every index has a weight. */
    public static final int MAX_DENSE_FEATURES = 100_000_000;

    /** Refuses a model that would not fit, before anything is allocated for it. */
    @FunctionalInterface
    public interface SizeCheck {
        /** With {@code renumbered}, the indices in the statistics are not those of the files. */
        void check(RowStatistics statistics, int outputs, boolean renumbered) throws IOException;
    }

    private final Plan plan;

    /** The plan's own L2 penalties, or else a path that suits the rows. */
    private final List<Double> lambdas;

    private final Input input;
    private final Data training;
    private final Problem problem;
    private final ModelMapping mapping;
    private final Map<String, String> identity;
    private final long heldOutRows;
    private final @Nullable Division folds;
    private final List<String> warnings = new ArrayList<>();
    private double @Nullable [] initial;

    /**
     * Takes the passes that come before training.
     *
     * @param identifies whether {@link #identity} is needed, which takes a pass more
     * @param report hears how a table was read
     * @throws BadInputException if no model can be fitted
     */
    public Preparation(Input input, Plan plan, boolean identifies, SizeCheck sizes, Consumer<String> report)
            throws IOException, InterruptedException {
        this.plan = plan;
        this.input = input;
        training = plan.validates() ? Subset.TRAINING.of(input) : input;
        Settings given = plan.settings();
        TableOptions options = plan.table();
        TableSummary table = options == null ? null : TableSurvey.of(input, training);
        RowStatistics first = new RowStatisticsQuery().ask(training);
        int base = given.indexBase().orElse(first.hasIndexZero() ? 0 : 1);
        int width = Math.max(0, first.highestIndex() + 1 - base);
        Encoding encoding = options != null && table != null ? encode(table, options, report) : null;
        warnings.addAll(table == null ? List.of() : table.warnings());
        double[] labels = given.loss() == Loss.SOFTMAX && table == null ? new LabelsQuery().ask(training) : null;
        int outputs = given.loss() != Loss.SOFTMAX
                ? 1
                : labels != null
                        ? labels.length
                        : Objects.requireNonNull(encoding).classes().size();
        encoding = encoding == null ? renumber(width, outputs) : encoding;
        // Sparse indices were once trained on as they are, and the checkpoints of that time name them so.
        Map<String, String> original = identifies && encoding != null && table == null
                ? Problem.identity(given, first.rows(), width, base, training)
                : Map.of();
        if (encoding != null) {
            input.use(encoding);
        }
        RowStatistics statistics = encoding == null ? first : new RowStatisticsQuery().ask(training);
        sizes.check(statistics, Math.min(outputs, FittedModel.MAX_CLASSES), encoding != null);
        Problem surveyed = Problem.survey(
                training,
                encoding == null
                        ? given
                        : given.withFeatures(encoding.features().count()),
                statistics);
        boolean weighs = options != null && !options.weight().isEmpty();
        mapping = new ModelMapping(surveyed, encoding, options, new Features.Range(base, width));
        OptionalDouble leastWeight = weighs && table != null && encoding != null
                ? OptionalDouble.of(table.leastWeight() * encoding.weightScale())
                : input.leastWeight();
        problem = (leastWeight.isPresent() ? surveyed.weighed(training, leastWeight.getAsDouble()) : surveyed)
                .named(mapping.features());
        if (given.power() > 0 && options != null && !options.offset().isEmpty()) {
            OffsetCheck.warning(problem, training).ifPresent(warnings::add);
        }
        heldOutRows = plan.validates() ? checkValidation() : statistics.rows();
        double unitWeight = encoding == null ? 1 : encoding.weightScale();
        folds = plan.heldOutFolds() == 0 ? null : divide(unitWeight);
        if (folds != null && plan.holdout() > 0) {
            report.accept(describeHoldout(folds));
        }
        lambdas = plan.lambdas().isEmpty() ? path(unitWeight, report) : plan.lambdas();
        identity = identifies ? identify(original, encoding, width) : new HashMap<>();
    }

    /** Returns what is doubtful about the input. */
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    private Encoding encode(TableSummary table, TableOptions options, Consumer<String> report) {
        if (table.rows() == 0) {
            throw Problem.noRows();
        } else if (table.largestWeight() == 0) {
            throw new BadInputException("Every row's --weight is 0, so there is nothing to train on.");
        }
        Encoding encoding = Encoding.of(table, options, plan.settings().intercept());
        table.report().forEach(report);
        Problem.checkClasses(
                plan.settings().loss(),
                encoding.classes().stream().map(Excerpt::of).toList(),
                true);
        if (!encoding.classes().isEmpty()) {
            report.accept("Label " + Excerpt.of(options.label()) + ": "
                    + encoding.classes().size() + " classes"
                    + (encoding.classes().size() == 2
                            ? ", of which " + Excerpt.of(encoding.classes().get(1)) + " is positive"
                            : ""));
        }
        return encoding;
    }

    /** Returns an encoding for sparse indices, or null to take them as they are, as {@code --dim} asks. */
    private @Nullable Encoding renumber(int width, int outputs) throws IOException, InterruptedException {
        if (plan.settings().dimensions().isPresent() || (long) width * outputs <= ALWAYS_DENSE_WEIGHTS) {
            return null;
        }
        long[] indices = new IndicesQuery().ask(training);
        boolean sparse = indices.length <= width / SPARSITY || width > MAX_DENSE_FEATURES;
        return sparse ? Encoding.of(new SparseIndices(indices)) : null;
    }

    private List<Double> path(double unitWeight, Consumer<String> report) throws IOException, InterruptedException {
        // However light a row is, it is one observation.
        double observations = Math.max((double) problem.columns().rows(), weight(training) / unitWeight);
        List<Double> path = PenaltyPath.of(problem, training, observations);
        report.accept(
                "--lambda auto tries " + path.stream().map(Numbers::penalty).collect(Collectors.joining(", ")));
        return path;
    }

    private String describeHoldout(Division division) throws IOException, InterruptedException {
        return String.format(
                Locale.ROOT,
                "Holding out %.3g%% of the rows. The model is then fitted to all of them",
                100 * weight(new Subset(division, 0, true).of(input)) / weight(training));
    }

    private double weight(Data data) throws IOException, InterruptedException {
        WeightsQuery.Answer totals = new WeightsQuery(problem.columns().rows(), 0).ask(data);
        return totals.withLabel() + totals.rest();
    }

    private String foldBy() {
        return plan.table() == null ? "" : plan.table().foldBy();
    }

    private Division divide(double unitWeight) throws IOException, InterruptedException {
        int count = plan.holdout() > 0 ? 2 : plan.folds();
        long rows = problem.columns().rows();
        if (!foldBy().isEmpty()) {
            return GroupFolds.of(training, count, plan.holdout(), rows, unitWeight);
        }
        Folds found = Folds.of(training, count, plan.holdout(), rows, unitWeight);
        if (found.repeated() == Folds.MAX_REPEATED) {
            warnings.add((plan.holdout() > 0 ? "--holdout" : "--folds") + " spreads the " + Folds.MAX_REPEATED
                    + " rows that are repeated most, and keeps the"
                    + " copies of any other in one fold, which favours strong penalties. Use --validate instead.");
        }
        return found;
    }

    /** Returns the number of rows. */
    private long checkValidation() throws IOException, InterruptedException {
        Data heldOut = Subset.TRAINING.rest().of(input);
        long rows = new RowStatisticsQuery().ask(heldOut).rows();
        if (rows == 0) {
            throw new BadInputException("There are no rows in --validate"
                    + (plan.table() == null || plan.table().weight().isEmpty() ? "" : " with a --weight above 0")
                    + ". Check that it names the right files.");
        }
        for (double label : classes().isEmpty() ? new double[0] : new LabelsQuery().ask(heldOut)) {
            if (Arrays.binarySearch(problem.labels(), label) < 0) {
                throw new BadInputException("A row of --validate has the label " + Numbers.text(label) + ", but "
                        + Evaluation.objection(classes()) + ".");
            }
        }
        return rows;
    }

    /** What a release did not have is named only when it is used, so that its checkpoints still match. */
    private Map<String, String> identify(Map<String, String> original, @Nullable Encoding encoding, int width)
            throws IOException, InterruptedException {
        Map<String, String> all = new HashMap<>(original.isEmpty() ? problem.identity(training) : original);
        if (encoding != null && (plan.table() != null || width > MAX_DENSE_FEATURES)) {
            all.put("the features", digest(Arrays.hashCode(encoding.toBytes()) + new DigestQuery().ask(training)));
        }
        if (plan.table() != null || (folds instanceof Folds byRow && byRow.repeated() > 0)) {
            all.putAll(OutdatedCheckpoint.RULES);
        }
        if (plan.searches()) {
            all.put("the penalties", "--lambda " + lambdas + " --l1 " + plan.l1s() + " --folds " + plan.folds());
        }
        if (plan.lambdas().isEmpty()) {
            all.put("--lambda", "auto");
        }
        if (plan.holdout() > 0) {
            all.put("--holdout", Numbers.text(plan.holdout()));
        }
        if (!foldBy().isEmpty()) {
            all.put("--fold-by", foldBy());
        }
        if (plan.table() != null && !plan.table().offset().isEmpty()) {
            all.put("--offset", plan.table().offset());
        }
        if (plan.validates()) {
            all.put(
                    "--validate",
                    digest(new DigestQuery().ask(Subset.TRAINING.rest().of(input))));
        }
        return all;
    }

    /**
     * Has training start from a model, which may have other features and classes. Returns how many features it shares.
     */
    public int startFrom(FittedModel model) {
        initial = mapping.vector(model);
        identity.put("--initial-model", digest(Arrays.hashCode(initial)));
        return mapping.featuresIn(model);
    }

    public Problem problem() {
        return problem;
    }

    /** Returns the classes, in order; none for a regression. */
    public List<String> classes() {
        return mapping.classes();
    }

    /** Names all that a checkpoint depends on. */
    public Map<String, String> identity() {
        return Map.copyOf(identity);
    }

    public Fit start() throws IOException, InterruptedException {
        return startAt(initial);
    }

    /**
     * Returns what starts a fit from a checkpoint with another identity, if that is of this job under earlier rules for
     * tables and folds.
     *
     * @param report hears whether the checkpoint's model is used
     */
    public Optional<Checkpoints.Reader<Fit>> restarter(Map<String, String> saved, Consumer<String> report) {
        return OutdatedCheckpoint.of(saved, identity, plan)
                .map(outdated -> in -> startAt(
                        outdated.readStart(in, problem, training, report).orElse(initial)));
    }

    private Fit startAt(double @Nullable [] vector) throws IOException, InterruptedException {
        return plan.searches() ? search().start(vector) : Training.start(problem, problem.objective(training), vector);
    }

    /** Reads what a fit to the same input has written, in this release or an earlier one. */
    public Fit resume(DataInput in) throws IOException, InterruptedException {
        return plan.searches()
                ? search().read(in)
                : Training.read(in, problem, problem.objective(training), mapping::readWithEveryIndex);
    }

    /** Returns the model of a fit that has ended. */
    public FittedModel model(Fit fit) {
        Settings settings = problem.settings();
        return mapping.model(
                fit.vector(),
                fit instanceof Search search
                        ? settings.withPenalties(
                                search.chosen().lambda(), search.chosen().l1())
                        : settings);
    }

    private Search search() {
        return new Search(problem, input, plan.withLambdas(lambdas), folds, heldOutRows, initial);
    }

    private static String digest(long hash) {
        return "#" + HexFormat.of().toHexDigits(hash);
    }
}
