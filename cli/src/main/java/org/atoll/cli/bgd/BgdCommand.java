package org.atoll.cli.bgd;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.atoll.driver.Job;
import org.atoll.driver.JobEvent;
import org.atoll.driver.command.CommandFailure;
import org.atoll.driver.command.JobOptions;
import org.atoll.driver.command.Subcommand;
import org.atoll.driver.command.Terminal;
import org.atoll.driver.command.Workload;
import org.atoll.parameters.CheckpointAnyFiles;
import org.atoll.parameters.CheckpointAnyInput;
import org.atoll.parameters.CheckpointDirectory;
import org.atoll.parameters.Dimensions;
import org.atoll.parameters.SuccessProbability;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.DataFiles;
import org.atoll.tasks.JobInfo;
import org.atoll.trainer.model.Evaluation;
import org.atoll.trainer.model.Family;
import org.atoll.trainer.model.ModelReader;
import org.atoll.trainer.model.Numbers;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.passes.Wire;
import org.atoll.trainer.table.TableOptions;
import org.atoll.trainer.training.Method;
import org.atoll.trainer.training.PenaltyPath;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code atoll bgd}. */
@Command(
        name = "bgd",
        aliases = "train",
        description = {
            "Trains a linear classifier or regression on a table or on LIBSVM rows.",
            "The model is the same, byte for byte, on any number of workers and after any failure.",
            "A local job chooses its own --workers, --cores and --memory, unless you give them."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  atoll bgd",
            "  atoll bgd --input penguins.csv --label species --loss softmax --lambda 1,0.1,0.01 --folds 5",
            "  atoll bgd --input orders.csv --label returned --lambda auto --fold-by customer",
            "  atoll bgd --input policies.csv --label claims --loss poisson --offset log_years",
            "  atoll bgd --input a9a --test a9a.t --model a9a.model --workers 4",
            "  atoll bgd --input 'parts/*.gz' --loss squaredError --intercept --checkpoint saved"
        })
public final class BgdCommand implements Subcommand {
    private static final int DEFAULT_FOLDS = 5;
    private static final int MAX_FOLDS = 100;
    private static final int MAX_PENALTIES = 1000;

    @Option(
            names = {"--input", "-input"},
            paramLabel = "PATH",
            description = "A file, folder or glob. Repeatable (default: a synthetic sample).")
    private List<String> inputs = new ArrayList<>();

    @Option(names = "--model", paramLabel = "PATH", description = "Where to write the model (default: nowhere).")
    private @Nullable String model;

    @Option(names = "--test", paramLabel = "PATH", description = "Rows to evaluate the model on. Repeatable.")
    private List<String> tests = new ArrayList<>();

    @Option(
            names = {"--loss", "-loss"},
            paramLabel = "LOSS",
            defaultValue = BgdParameters.DEFAULT_LOSS,
            description = "logLoss, weightedLogLoss, softmax, squaredError, poisson, gamma or tweedie"
                    + " (default: ${DEFAULT-VALUE}).")
    private String loss;

    @Option(
            names = "--power",
            paramLabel = "P",
            description = "The power of --loss tweedie, from 1 to 2 (default: " + BgdParameters.DEFAULT_POWER + ").")
    private @Nullable Double power;

    @Option(
            names = {"--lambda", "-lambda"},
            paramLabel = "L",
            split = ",",
            description = "The weight of the L2 penalty, several to choose from, or auto (default: "
                    + BgdParameters.DEFAULT_LAMBDA + ").")
    private List<String> lambdas = new ArrayList<>();

    @Option(
            names = "--l1",
            paramLabel = "A",
            split = ",",
            description = "The weight of the L1 penalty, which makes weights exactly zero, or several (default: 0).")
    private List<Double> l1s = new ArrayList<>();

    @Option(names = "--validate", paramLabel = "PATH", description = "Rows to choose the penalties by. Repeatable.")
    private List<String> validations = new ArrayList<>();

    @Option(
            names = "--folds",
            paramLabel = "K",
            description =
                    "Chooses the penalties by cross-validation (default with --lambda auto: " + DEFAULT_FOLDS + ").")
    private @Nullable Integer folds;

    @Option(
            names = "--holdout",
            paramLabel = "SHARE",
            description = "Holds out this share of the rows, such as 0.2, to choose the penalties by or to measure one."
                    + " The model is then fitted to all rows.")
    private @Nullable Double holdout;

    @Option(names = "--initial-model", paramLabel = "PATH", description = "A model to start from (default: zeros).")
    private @Nullable String initialModel;

    @Mixin
    private ColumnOptions columns;

    @Option(
            names = "--intercept",
            description = "Fits an intercept, which is not penalised. A table has one by default.")
    private boolean intercept;

    @Option(names = "--no-intercept", description = "Fits a table with no intercept, unless it is standardised.")
    private boolean noIntercept;

    @Option(
            names = {"--dim", "-dim"},
            paramLabel = "N",
            description = "The number of features (default: as many as the data has).")
    private @Nullable Integer dimensions;

    @Option(
            names = "--index-base",
            paramLabel = "0|1",
            description = "The first feature's index (default: 0 if any row has it, else 1).")
    private @Nullable Integer indexBase;

    @Option(
            names = "--optimizer",
            paramLabel = "newton|gd",
            defaultValue = BgdParameters.DEFAULT_OPTIMIZER,
            description = "gd is the steepest descent of REEF's example (default: ${DEFAULT-VALUE}).")
    private String optimizer;

    @Option(
            names = {"--iterations", "-iterations"},
            paramLabel = "N",
            description = "The most updates of the model (default: " + BgdParameters.DEFAULT_ITERATIONS + ").")
    private @Nullable Integer iterations;

    @Option(
            names = {"--eps", "-eps"},
            paramLabel = "E",
            defaultValue = BgdParameters.DEFAULT_EPS,
            description = "Stops once the objective is shown to be within this share of the optimum;"
                    + " 0 is off (default: ${DEFAULT-VALUE}).")
    private double eps;

    @Option(names = "--checkpoint", paramLabel = "DIR", description = "Saves progress there, and resumes from it.")
    private @Nullable String checkpoint;

    @Option(
            names = {"--psuccess", "-psuccess"},
            paramLabel = "P",
            defaultValue = "1",
            description = "The chance that an iteration passes without an injected failure (default: 1).")
    private double successProbability;

    @Option(names = "-eta", hidden = true)
    private @Nullable Double eta;

    @Mixin
    private JobOptions options;

    @Override
    public void run(Terminal terminal) throws IOException {
        TableOptions table = columns.table(inputs, !lambdas.isEmpty() || !l1s.isEmpty());
        lambdas = lambdas.isEmpty() ? List.of(BgdParameters.DEFAULT_LAMBDA) : lambdas;
        l1s = l1s.isEmpty() ? List.of(0.0) : l1s;
        if (isAuto() && folds == null && holdout == null && validations.isEmpty()) {
            folds = DEFAULT_FOLDS;
        }
        checkOptions();
        checkLoss(table);
        checkPenalties();
        require(
                table == null || table.foldBy().isEmpty() || folds != null || holdout != null,
                "--fold-by needs --folds K or --holdout SHARE"
                        + (validations.isEmpty() ? ", or --lambda auto" : ", in place of --validate"));
        require(table == null || !inputs.isEmpty(), "--label needs --input");
        require(
                table == null || (dimensions == null && indexBase == null),
                "--dim and --index-base are for LIBSVM rows: a table's features go by name");
        if (eta != null) {
            terminal.warn("-eta is ignored, as it is by REEF: a line search chooses each step.");
        }
        checkValidationIsHeldOut();
        Job job = job(table);
        TestFiles testFiles = tests.isEmpty()
                ? null
                : TestFiles.scan(DataFiles.list(tests), table, Loss.named(loss).family(power()));
        if (testFiles != null) {
            job.set(BgdParameters.TestNeeds.class, Wire.toText(testFiles.needs()));
            if (table != null) {
                job.inputFile(BgdParameters.TestTables.class, testFiles.copies().toString());
            }
        }
        if (inputs.isEmpty()) {
            terminal.err(
                    "There is no --input, so this trains on a synthetic sample of " + SyntheticSample.ROWS + " rows.");
            Path sample = temporaryFile("-synthetic.svm");
            SyntheticSample.write(
                    sample,
                    Math.min(SyntheticSample.FEATURES, Objects.requireNonNullElse(dimensions, Integer.MAX_VALUE)));
            job.input(sample.toString(), name -> "a synthetic sample");
        }
        String modelPath =
                model == null && !tests.isEmpty() ? temporaryFile(".model").toString() : model;
        if (modelPath != null) {
            DataFiles.checkWritable(
                    modelPath,
                    Stream.of(inputs, validations, tests).flatMap(List::stream).toArray(String[]::new));
            job.outputFile(BgdParameters.ModelPath.class, modelPath);
        }
        if (checkpoint != null) {
            job.sharedFolder(CheckpointDirectory.class, checkpoint);
            // The master's identity has a digest of the rows, which holds in any order and in any files.
            job.set(CheckpointAnyInput.class, true);
            job.set(CheckpointAnyFiles.class, BgdParameters.TestTables.class.getName());
        }
        TrainingProgress progress = new TrainingProgress(iterations(), eps);
        Workload workload = new Workload(
                Workload.Kind.TRAINING,
                Stream.concat(inputs.stream(), validations.stream()).toList());
        Optional<Summary> summary = options.run(
                        job, workload, terminal, event -> showProgress(event, progress, terminal))
                .map(results -> Wire.decode(Objects.requireNonNull(results.get(JobInfo.MASTER)), Summary.class));
        if (summary.isPresent()) {
            Evaluation test = modelPath == null || testFiles == null ? null : test(summary.get(), modelPath, testFiles);
            report(summary.get(), test, terminal);
        }
    }

    private int iterations() {
        return Objects.requireNonNullElse(iterations, Integer.valueOf(BgdParameters.DEFAULT_ITERATIONS));
    }

    private Evaluation test(Summary summary, String modelPath, TestFiles files) {
        try {
            return files.evaluate(new TestFiles.Scanned(modelPath, summary.modelChecksum()));
        } catch (BadInputException e) {
            options.recordFigures(summary.figures());
            options.recordReport(new TrainingReport(summary).sections(null));
            throw new BadInputException(
                    "The model could not be tested: " + e.getMessage() + "\nTraining had finished, and "
                            + (model == null
                                    ? "the model was not saved; --model PATH saves it."
                                    : "the model was saved to " + model + ". atoll predict can test it."),
                    e);
        }
    }

    private void checkOptions() {
        Method.named(optimizer);
        require(iterations() >= 0, "--iterations must be 0 or more, not " + iterations);
        require(eps >= 0, "--eps must be 0 or more, not " + eps);
        require(dimensions == null || dimensions > 0, "--dim must be 1 or more, not " + dimensions);
        require(
                dimensions == null || dimensions <= Footprint.MAX_FEATURES,
                "--dim is too large: " + Footprint.PAST_LIMIT);
        require(indexBase == null || indexBase == 0 || indexBase == 1, "--index-base must be 0 or 1, not " + indexBase);

        require(
                tests.isEmpty() || model == null || !TestFiles.isStream(model),
                "--test reads the model back, so --model cannot be a pipe or a device. Name a file");
        require(
                !options.detached() || tests.isEmpty(),
                "--test is evaluated by this command, which --detach ends. Use atoll predict");
        require(
                !options.detached() || !inputs.isEmpty(),
                "--detach needs --input: the synthetic sample ends with this command");
    }

    private void checkLoss(@Nullable TableOptions table) {
        Loss named = Loss.named(loss);
        require(power == null || named == Loss.TWEEDIE, "--power is only for --loss tweedie. Leave that option out");
        require(
                Family.isLogLinkPower(power()),
                "--power must be from 1 (Poisson) to 2 (gamma), not " + Numbers.text(power())
                        + ". With any other the loss is not convex, so its optimum cannot be known");
        require(
                named != Loss.SOFTMAX || table == null || table.offset().isEmpty(),
                "--offset is added to a row's one score, and --loss softmax has one for each class."
                        + " Leave that option out");
    }

    private double power() {
        return Objects.requireNonNullElse(power, Double.valueOf(BgdParameters.DEFAULT_POWER));
    }

    private boolean isAuto() {
        return lambdas.equals(List.of(BgdParameters.AUTO));
    }

    /** Returns none for {@code --lambda auto}. */
    private List<Double> givenLambdas() {
        try {
            return isAuto() ? List.of() : lambdas.stream().map(Double::valueOf).toList();
        } catch (NumberFormatException e) {
            throw new BadInputException(
                    "--lambda must be numbers with commas, or auto alone, not " + String.join(",", lambdas) + ".", e);
        }
    }

    /** Rows that a model was trained on would always choose the weakest penalty. */
    private void checkValidationIsHeldOut() {
        if (validations.isEmpty()) {
            return;
        }
        Set<String> trainedOn = files(inputs).collect(Collectors.toSet());
        files(validations)
                .forEach(file -> require(
                        !trainedOn.contains(file),
                        file + " is in both --input and --validate. Keep it out of --input, or use --holdout SHARE"));
    }

    /** A file's path marks the root of its partition folders, which depends on how the file was named. */
    private static Stream<String> files(List<String> paths) {
        return DataFiles.list(paths).stream().map(file -> file.replace("/./", "/"));
    }

    private void checkPenalties() {
        givenLambdas()
                .forEach(
                        each -> require(each >= 0 && Double.isFinite(each), "--lambda must be 0 or more, not " + each));
        l1s.forEach(each -> require(each >= 0 && Double.isFinite(each), "--l1 must be 0 or more, not " + each));
        long pairs = (long) (isAuto() ? PenaltyPath.MAX_LENGTH : lambdas.size()) * l1s.size();
        require(
                pairs >= 1 && pairs <= MAX_PENALTIES,
                "There must be 1 to " + MAX_PENALTIES + " pairs of penalties"
                        + (isAuto() ? ", and --lambda auto counts as " + PenaltyPath.MAX_LENGTH : ""));
        require(
                pairs == 1 || folds != null || holdout != null || !validations.isEmpty(),
                "Several penalties need --validate PATH, --folds K or --holdout SHARE, to choose among them");
        require(folds == null || validations.isEmpty(), "Give either --validate or --folds");
        require(
                holdout == null || (folds == null && validations.isEmpty()),
                "Give only one of --holdout, --folds and --validate");
        require(
                holdout == null || (holdout > 0 && holdout < 1),
                "--holdout must be above 0 and below 1, such as 0.2, not " + holdout);
        require(
                folds == null || (folds >= 2 && folds <= MAX_FOLDS),
                "--folds must be 2 to " + MAX_FOLDS + ", not " + folds);
        require(validations.isEmpty() || !inputs.isEmpty(), "--validate needs --input");
        require(
                Method.named(optimizer) == Method.NEWTON
                        || (Loss.named(loss) != Loss.SOFTMAX && Collections.max(l1s) == 0),
                "--loss softmax and --l1 cannot use --optimizer gd. Leave that option out");
    }

    /** Standardised columns have lost their means, which only an intercept can give back. */
    private boolean hasIntercept(@Nullable TableOptions table) {
        if (table == null) {
            return intercept && !noIntercept;
        }
        return !noIntercept || table.scaling() == TableOptions.Scaling.STANDARD;
    }

    private Job job(@Nullable TableOptions table) {
        Job job = Job.of(SlaveTask.class)
                .master(MasterTask.class)
                .groups(BgdGroups.class)
                .set(BgdParameters.LossName.class, loss)
                .set(BgdParameters.Power.class, power())
                .set(BgdParameters.Lambda.class, isAuto() ? BgdParameters.AUTO : TaskSettings.text(givenLambdas()))
                .set(BgdParameters.L1.class, TaskSettings.text(l1s))
                .set(BgdParameters.Folds.class, Objects.requireNonNullElse(folds, 0))
                .set(BgdParameters.Holdout.class, Objects.requireNonNullElse(holdout, 0.0))
                .set(BgdParameters.FirstValidationInput.class, validations.isEmpty() ? 0 : inputs.size())
                .set(BgdParameters.Intercept.class, hasIntercept(table))
                .set(BgdParameters.OptimizerName.class, optimizer)
                .set(BgdParameters.Iterations.class, iterations())
                .set(BgdParameters.UsersLimit.class, iterations != null)
                .set(BgdParameters.Detached.class, options.detached())
                .set(BgdParameters.Eps.class, eps)
                .set(BgdParameters.IndexBase.class, Objects.requireNonNullElse(indexBase, -1))
                .set(Dimensions.class, Objects.requireNonNullElse(dimensions, 0))
                .set(SuccessProbability.class, successProbability);
        inputs.forEach(job::input);
        validations.forEach(path -> job.input(path, name -> name + " (for validation)"));
        if (table != null) {
            job.byteRanges();
            job.set(BgdParameters.TableSpec.class, Wire.toText(table));
        }
        if (initialModel != null) {
            // A file that is no model is refused before any process starts.
            ModelReader.read(initialModel);
            job.inputFile(BgdParameters.InitialModel.class, initialModel);
        }
        return job;
    }

    private static void showProgress(JobEvent event, TrainingProgress progress, Terminal terminal) {
        if (event instanceof JobEvent.Described described) {
            Stage.of(described.labels()).ifPresent(progress::enter);
        } else if (terminal.isInteractive() && event instanceof JobEvent.Series series) {
            progress.advance(series.iteration(), series.values().getOrDefault(IterationLine.GRADIENT, 1.0));
            terminal.progress(progress.bar());
        }
    }

    private void report(Summary summary, @Nullable Evaluation test, Terminal terminal) {
        Map<String, Object> figures = summary.figures();
        if (test != null) {
            test.warning().ifPresent(terminal::warn);
            figures.put("test", test.figures());
        }
        options.recordFigures(figures);
        options.recordReport(new TrainingReport(summary).sections(test));
        if (!options.json()) {
            print(summary, test, terminal);
        } else if (!summary.failed()) {
            terminal.json(figures);
        }
        if (summary.failed()) {
            throw new CommandFailure(
                    CommandFailure.FAILED,
                    "Training has not converged, and the model may be far from the optimum. The warning says why.",
                    figures);
        }
    }

    private void print(Summary summary, @Nullable Evaluation test, Terminal terminal) {
        summary.pathLines().forEach(terminal::out);
        terminal.out(summary.toString());
        if (test != null) {
            terminal.out("Test: " + test.summary());
        }
        terminal.err(model == null ? "The model was not saved; --model PATH saves it." : "The model is in " + model);
    }

    private static Path temporaryFile(String suffix) throws IOException {
        Path file = Files.createTempFile("atoll-", suffix);
        file.toFile().deleteOnExit();
        return file;
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new BadInputException(message + ".");
        }
    }
}
