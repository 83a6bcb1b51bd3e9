package org.atoll.trainer.training;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.trainer.model.Numbers;
import org.atoll.trainer.passes.Data;
import org.atoll.trainer.passes.Division;
import org.atoll.trainer.passes.HeldOutQuery;
import org.atoll.trainer.passes.Subset;
import org.atoll.trainer.solver.Objective;
import org.jspecify.annotations.Nullable;

/**
 * Fits each pair of penalties in turn, from the last one's model, and keeps the one that does best on held-out rows.
 * With folds it does that for each, and then fits the best to all the rows. A held-out share is one fold.
 */
public final class Search implements Fit {
    private static final int STATE_VERSION = 2;

    /**
     * How one pair of penalties did, over all folds.
     *
     * @param loss the held-out rows' mean, with no penalty
     * @param accuracy 0 for a regression
     * @param nonZeros the weights that are not zero, in the last fold
     */
    public record Result(
            double lambda, double l1, double loss, double accuracy, int nonZeros, int iterations, boolean converged) {}

    /** How one fit did. */
    private record Trial(HeldOutQuery.Answer heldOut, int nonZeros, int iterations, boolean converged) {
        static Trial readFrom(DataInput in) throws IOException {
            HeldOutQuery.Answer heldOut = new HeldOutQuery.Answer(in.readDouble(), in.readDouble(), in.readDouble());
            return new Trial(heldOut, in.readInt(), in.readInt(), in.readBoolean());
        }

        /** If its own limit is not known, a fit that did not converge may have been cut short. */
        boolean holdsUnder(int limit, OptionalInt own) {
            boolean cutShort = own.isPresent() ? iterations == own.getAsInt() : !converged;
            return iterations == limit || (iterations < limit && !cutShort);
        }
    }

    private final Problem whole;
    private final Data input;
    private final List<Settings> candidates;
    private final int folds;
    private final @Nullable Division division;
    private final long heldOutRows;
    private final double @Nullable [] initial;
    private final List<Trial> trials = new ArrayList<>();

    // Of the current fold.
    private Problem problem;
    private Objective loss;
    private @Nullable Fit fit;

    /** Without folds, the model of the best trial so far. */
    private double[] best = {};

    private boolean ended;

    /** Takes all shards, their folds if the plan has any, and how many rows can be held out. */
    Search(
            Problem whole,
            Data input,
            Plan plan,
            @Nullable Division division,
            long heldOutRows,
            double @Nullable [] initial) {
        this.whole = whole;
        this.input = input;
        this.division = division;
        this.heldOutRows = heldOutRows;
        this.initial = initial;
        candidates = plan.candidates(whole.settings());
        folds = plan.heldOutFolds();
        problem = whole;
        loss = whole.objective(input);
    }

    /** Takes where the first fit starts. Those of later folds start from the initial model, or from zeros. */
    Search start(double @Nullable [] first) throws IOException, InterruptedException {
        enterFold();
        fit = Training.start(current(), loss, first);
        return this;
    }

    /** Starts from the beginning if the present limit on iterations would have given a finished fit another end. */
    Search read(DataInput in) throws IOException, InterruptedException {
        OptionalInt savedLimit = readLimit(in);
        for (int left = Math.min(in.readInt(), allTrials()); left > 0; left--) {
            trials.add(Trial.readFrom(in));
        }
        if (!trials.stream().allMatch(trial -> trial.holdsUnder(whole.settings().iterations(), savedLimit))) {
            trials.clear();
            return start(initial);
        }
        best = in.readBoolean() ? VectorFormat.read(in, (whole.columns().width() + 1) * whole.outputs()) : best;
        enterFold();
        fit = Training.read(in, current(), loss, VectorFormat::read);
        return this;
    }

    /** Reads a state up to that of the fit that was under way, given the length of its vectors. */
    static void skipToFit(DataInput in, int length) throws IOException {
        readLimit(in);
        for (int left = in.readInt(); left > 0; left--) {
            Trial.readFrom(in);
        }
        if (in.readBoolean()) {
            VectorFormat.read(in, length);
        }
    }

    private static OptionalInt readLimit(DataInput in) throws IOException {
        int version = in.readInt();
        Training.checkVersion(version, STATE_VERSION);
        return version == 1 ? OptionalInt.empty() : OptionalInt.of(in.readInt());
    }

    @Override
    public void writeTo(DataOutput out) throws IOException {
        out.writeInt(STATE_VERSION);
        out.writeInt(whole.settings().iterations());
        out.writeInt(trials.size());
        for (Trial trial : trials) {
            out.writeDouble(trial.heldOut.weight());
            out.writeDouble(trial.heldOut.correct());
            out.writeDouble(trial.heldOut.loss());
            out.writeInt(trial.nonZeros);
            out.writeInt(trial.iterations);
            out.writeBoolean(trial.converged);
        }
        out.writeBoolean(best.length > 0);
        VectorFormat.write(best, out);
        fit().writeTo(out);
    }

    @Override
    public long stateBytes() {
        return fit().stateBytes() + (long) best.length * Double.BYTES;
    }

    /** The start of a fit counts as an update. */
    @Override
    public boolean step() throws IOException, InterruptedException {
        if (ended || fit().step()) {
            return !ended;
        } else if (trials.size() == allTrials()) {
            ended = true;
            return false;
        }
        addTrial();
        boolean sameFold = trials.size() % candidates.size() != 0;
        double[] from = sameFold ? fit().vector() : trials.size() == allTrials() && folds == 0 ? best : initial;
        fit = null;
        if (!sameFold && folds > 0) {
            enterFold();
        }
        fit = Training.start(current(), loss, from);
        return true;
    }

    /** Returns the number of the fit that is under way, or that was the last, from 1. */
    public int fitNumber() {
        return trials.size() + 1;
    }

    /** Returns how many fits it makes: one for each pair of penalties and each fold, and then that of the model. */
    public int fitCount() {
        return allTrials() + 1;
    }

    /** Returns the penalties and the rows of the fit that is under way, such as "lambda 0.1, fold 2". */
    public String fitName() {
        Settings settings = current().settings();
        String rows = trials.size() == allTrials()
                ? ", all rows"
                : folds > 1 ? ", fold " + (trials.size() / candidates.size() + 1) : "";
        return "lambda " + rounded(settings.lambda()) + (settings.l1() > 0 ? ", l1 " + rounded(settings.l1()) : "")
                + rows;
    }

    private static String rounded(double penalty) {
        return Numbers.penalty(new BigDecimal(penalty, new MathContext(3)).doubleValue());
    }

    /** Returns the results of the pairs that have been tried on every fold. */
    public List<Result> results() {
        int done = Math.max(0, trials.size() - (allTrials() - candidates.size()));
        return IntStream.range(0, done).mapToObj(this::result).toList();
    }

    /** Returns the best of those. Of equals it is the strongest penalty. */
    public Result chosen() {
        return PenaltyPath.best(results());
    }

    /**
     * Returns the held-out loss of the best constant prediction, which is fitted to each fold as the models were. It
     * takes passes over the rows. It is empty if a fold has no best constant.
     */
    public OptionalDouble constantLoss() throws IOException, InterruptedException {
        double sum = 0;
        double weight = 0;
        for (int fold = 0; fold < Math.max(1, folds); fold++) {
            Subset subset = subset(fold);
            Problem constant = problemOf(subset).with(whole.settings().constant());
            Fit intercepts = Training.start(constant, constant.objective(subset.of(input)), null);
            while (intercepts.ending().isEmpty()) {
                intercepts.step();
            }
            if (intercepts.ending().orElseThrow() != Training.Ending.CONVERGED || nonZeros(intercepts.vector()) > 0) {
                return OptionalDouble.empty();
            }
            HeldOutQuery.Answer heldOut = score(subset.rest(), intercepts.vector());
            sum += heldOut.loss();
            weight += heldOut.weight();
        }
        return OptionalDouble.of(sum / weight);
    }

    @Override
    public Optional<Training.Ending> ending() {
        return ended ? fit().ending() : Optional.empty();
    }

    @Override
    public boolean mayBeFar() {
        return fit().mayBeFar();
    }

    /** Also says if the best penalty is at an edge. */
    @Override
    public Optional<String> warning() {
        Optional<String> edge = ended ? PenaltyPath.edge(results()) : Optional.empty();
        return Stream.concat(convergenceWarning().stream(), edge.stream()).reduce((one, other) -> one + " " + other);
    }

    private Optional<String> convergenceWarning() {
        long unconverged = trials.stream().filter(trial -> !trial.converged).count();
        return fit().warning()
                .or(() -> unconverged == 0
                        ? Optional.empty()
                        : Optional.of(unconverged + " of the fits that were compared did not converge."));
    }

    @Override
    public int iteration() {
        return trials.stream().mapToInt(trial -> trial.iterations + 1).sum() + fit().iteration();
    }

    @Override
    public double objective() {
        return fit().objective();
    }

    @Override
    public double gradientRatio() {
        return fit().gradientRatio();
    }

    @Override
    public double[] vector() {
        return fit().vector();
    }

    private Fit fit() {
        return Objects.requireNonNull(fit);
    }

    private int allTrials() {
        return Math.max(1, folds) * candidates.size();
    }

    private Subset subset() {
        return trials.size() == allTrials() ? Subset.TRAINING : subset(trials.size() / candidates.size());
    }

    private Subset subset(int fold) {
        return folds == 0 ? Subset.TRAINING : new Subset(division, fold, false);
    }

    private void enterFold() throws IOException, InterruptedException {
        problem = problemOf(subset());
        loss = problem.objective(subset().of(input));
    }

    private Problem problemOf(Subset subset) throws IOException, InterruptedException {
        Division parts = subset.folds();
        return parts == null ? whole : whole.weighed(subset.of(input), whole.leastWeight() * parts.leastPart());
    }

    private Problem current() {
        return problem.with(
                trials.size() < allTrials()
                        ? candidates.get(trials.size() % candidates.size())
                        : whole.settings().withPenalties(chosen().lambda, chosen().l1));
    }

    private void addTrial() throws IOException, InterruptedException {
        double[] vector = fit().vector();
        HeldOutQuery.Answer heldOut = score(subset().rest(), vector);
        boolean converged = fit().ending().equals(Optional.of(Training.Ending.CONVERGED));
        trials.add(new Trial(heldOut, nonZeros(vector), fit().iteration(), converged));
        if (folds == 0 && chosen().equals(result(trials.size() - 1))) {
            best = vector;
        }
    }

    private HeldOutQuery.Answer score(Subset rows, double[] vector) throws IOException, InterruptedException {
        return HeldOutQuery.ask(rows.of(input), whole.columns(), whole.loss(), whole.labels(), vector, heldOutRows);
    }

    private int nonZeros(double[] vector) {
        return (int) Arrays.stream(vector, 0, vector.length - whole.outputs())
                .filter(weight -> weight != 0)
                .count();
    }

    private Result result(int candidate) {
        List<Trial> own = IntStream.iterate(candidate, i -> i < trials.size(), i -> i + candidates.size())
                .mapToObj(trials::get)
                .toList();
        double weight =
                own.stream().mapToDouble(trial -> trial.heldOut.weight()).sum();
        return new Result(
                candidates.get(candidate).lambda(),
                candidates.get(candidate).l1(),
                own.stream().mapToDouble(trial -> trial.heldOut.loss()).sum() / weight,
                own.stream().mapToDouble(trial -> trial.heldOut.correct()).sum() / weight,
                own.get(own.size() - 1).nonZeros,
                own.stream().mapToInt(Trial::iterations).sum(),
                own.stream().allMatch(Trial::converged));
    }
}
