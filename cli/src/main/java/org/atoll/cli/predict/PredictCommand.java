package org.atoll.cli.predict;

import java.io.FilterInputStream;
import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.atoll.cli.options.DialectOptions;
import org.atoll.driver.Job;
import org.atoll.driver.command.JobOptions;
import org.atoll.driver.command.Subcommand;
import org.atoll.driver.command.Terminal;
import org.atoll.driver.command.Workload;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.DataFiles;
import org.atoll.tasks.ResultFolder;
import org.atoll.trainer.model.Evaluation;
import org.atoll.trainer.model.Features;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.model.ModelReader;
import org.atoll.trainer.passes.Wire;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code atoll predict}. */
@Command(
        name = "predict",
        description = {
            "Applies a model of Atoll or LIBLINEAR to a table or to LIBSVM rows, and says how well it does.",
            "It runs in this process, or with --workers or --runtime as a job that writes part files.",
            "A local job chooses its own --workers and --memory, unless you give them."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  atoll predict --model a9a.model --input a9a.t --output labels.txt",
            "  atoll predict --model churn.model --input new.csv --id customer --probabilities",
            "  atoll predict --model a9a.model --input 'parts/*.gz' --workers 8 --output scored"
        })
public final class PredictCommand implements Subcommand {
    @Option(names = "--model", paramLabel = "PATH", required = true, description = "The model, in either format.")
    private String modelPath;

    @Option(
            names = "--input",
            paramLabel = "PATH",
            required = true,
            description = "A file, folder or glob, or - for standard input. Repeatable.")
    private List<String> inputs = new ArrayList<>();

    @Option(
            names = "--output",
            paramLabel = "PATH",
            description =
                    "Gets a line for each row (default: standard output, unless --json). For a job, a new folder.")
    private @Nullable String output;

    @Option(
            names = "--probabilities",
            description = "Writes the probability of the larger label, or of each of many, in place of a label.")
    private boolean probabilities;

    @Option(
            names = "--threshold",
            paramLabel = "P",
            description = "Of two labels, predicts the larger if its probability is at least P. The figures follow.")
    private @Nullable Double threshold;

    @Option(names = "--header", description = "Writes the columns' names first. A job writes them in every part.")
    private boolean header;

    @Option(
            names = "--id",
            paramLabel = "COLUMN",
            description = "A table's column to write before each prediction (default: as in training, if it is there).")
    private String id = "";

    @Option(
            names = "--weight",
            paramLabel = "COLUMN",
            description = "A table's column that says how many times each row counts in the figures.")
    private String weight = "";

    @Option(names = "--ignore-labels", description = "Scores the rows whatever their labels are.")
    private boolean ignoreLabels;

    @Option(names = "--strict", description = "Refuses a table's row with a blank, or a level that training never saw.")
    private boolean strict;

    @Option(
            names = "--index-base",
            paramLabel = "0|1",
            description = "Shifts the weights to start at this index, for rows whose features were renumbered after"
                    + " training (default: as in training).")
    private @Nullable Integer indexBase;

    @Mixin
    private DialectOptions dialect;

    @Mixin
    private JobOptions options;

    @Override
    public void run(Terminal terminal) throws IOException {
        FittedModel model = model(terminal);
        Scorer.Options asked = new Scorer.Options(
                probabilities,
                threshold,
                header,
                ignoreLabels,
                strict,
                id.strip(),
                weight.strip(),
                Objects.requireNonNullElse(indexBase, -1),
                dialect.dialect());
        Scorer scorer = new Scorer(model, asked);
        List<String> paths = inputs.stream()
                .map(path -> path.equals("-") ? "/dev/stdin" : path)
                .toList();
        List<String> files = DataFiles.list(paths);
        Evaluation evaluation = scorer.newEvaluation();
        if (options.asksForJob()) {
            Optional<Map<String, byte @Nullable []>> results = runJob(scorer, asked, terminal);
            if (results.isEmpty()) {
                return;
            }
            // Every task returns the totals of all.
            byte[] totals = results.get().values().stream()
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow();
            evaluation.setTotals(Wire.decode(totals, Evaluation.Totals.class));
            requireRows(evaluation, files);
        } else if (output != null) {
            DataFiles.checkWritable(
                    output, Stream.concat(paths.stream(), Stream.of(modelPath)).toArray(String[]::new));
            DataFiles.replace(output, out -> score(scorer, files, evaluation, Scorer.linesOf(out), out));
            DataFiles.deleteDrafts(output);
        } else {
            Printer printer = new Printer(terminal);
            score(scorer, files, evaluation, options.json() ? line -> {} : printer, printer);
        }
        evaluation.warning().ifPresent(terminal::warn);
        if (options.json()) {
            terminal.json(evaluation.figures());
        } else if (output != null) {
            terminal.out(evaluation.summary());
        } else {
            terminal.err(evaluation.summary());
        }
    }

    private FittedModel model(Terminal terminal) {
        if (indexBase != null && indexBase != 0 && indexBase != 1) {
            throw new BadInputException("--index-base must be 0 or 1, not " + indexBase + ".");
        }
        FittedModel model = ModelReader.read(modelPath);
        if (indexBase != null && model.features() instanceof Features.Range range && indexBase != range.base()) {
            terminal.warn("--index-base " + indexBase + " shifts every weight: index " + indexBase
                    + " gets that of index " + range.base()
                    + " in training, and so on. That is right only if the features were renumbered.");
        }
        return model;
    }

    /** Returns the tasks' results, unless the job is detached. */
    private Optional<Map<String, byte @Nullable []>> runJob(Scorer scorer, Scorer.Options asked, Terminal terminal)
            throws IOException {
        if (output == null || output.isEmpty()) {
            throw new BadInputException("A job needs --output with a folder that is new or empty.");
        }
        DataFiles.checkOutsideInputs(output + "/" + ScoreTask.partName(0), inputs);
        ResultFolder folder = ResultFolder.claim(output);
        Job job = Job.of(ScoreTask.class)
                .inputFile(ScoreTask.ModelPath.class, modelPath)
                .sharedFolder(ScoreTask.Folder.class, output)
                .set(ScoreTask.FolderKey.class, folder.key())
                .set(ScoreTask.Asked.class, Wire.toText(asked));
        inputs.forEach(job::input);
        if (scorer.readsTables()) {
            job.byteRanges();
        }
        try {
            return options.run(job, new Workload(Workload.Kind.SCORING, inputs), terminal, event -> {});
        } catch (IOException | RuntimeException failure) {
            try {
                folder.release();
            } catch (IOException e) {
                failure.addSuppressed(e);
            }
            throw failure;
        }
    }

    /**
     * What has been scored is flushed before each read, so a program on a pipe has its answer before it must ask again.
     */
    private static void score(
            Scorer scorer, List<String> files, Evaluation evaluation, Scorer.Lines lines, Flushable written)
            throws IOException {
        Scorer.Lines headers = new FirstHeader(lines);
        for (String file : files) {
            InputStream content = new FilterInputStream(DataFiles.open(file)) {
                @Override
                public int read(byte[] bytes, int offset, int length) throws IOException {
                    written.flush();
                    return in.read(bytes, offset, length);
                }
            };
            scorer.score(content, file, evaluation, headers, lines);
        }
        written.flush();
        requireRows(evaluation, files);
    }

    private static void requireRows(Evaluation evaluation, List<String> files) {
        if (evaluation.totals().rows() == 0) {
            throw Evaluation.noRows(files);
        }
    }

    /** Writes the header of the first file's predictions, which must suit those of every other. */
    private static final class FirstHeader implements Scorer.Lines {
        private final Scorer.Lines lines;
        private @Nullable String first;

        FirstHeader(Scorer.Lines lines) {
            this.lines = lines;
        }

        @Override
        public void accept(String header) throws IOException {
            if (first == null) {
                first = header;
                lines.accept(header);
            } else if (!first.equals(header)) {
                throw new BadInputException("Only some of the files have the model's --id column, so no --header suits"
                        + " them all. Score them apart, or give an --id that they all have.");
            }
        }
    }

    /** The terminal flushes at every call, so it gets many lines at once. */
    private static final class Printer implements Scorer.Lines, Flushable {
        private static final int MAX_LINES = 1 << 12;

        private final Terminal terminal;
        private final List<String> lines = new ArrayList<>();

        Printer(Terminal terminal) {
            this.terminal = terminal;
        }

        @Override
        public void accept(String line) {
            lines.add(line);
            if (lines.size() == MAX_LINES) {
                flush();
            }
        }

        @Override
        public void flush() {
            if (!lines.isEmpty()) {
                terminal.out(String.join("\n", lines));
                lines.clear();
            }
        }
    }
}
