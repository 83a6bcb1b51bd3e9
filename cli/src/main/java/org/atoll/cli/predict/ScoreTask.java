package org.atoll.cli.predict;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.operators.Sums;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.DataFiles;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Reporter;
import org.atoll.tasks.ResultFolder;
import org.atoll.tasks.Shard;
import org.atoll.tasks.Shards;
import org.atoll.trainer.model.CellCounts;
import org.atoll.trainer.model.Evaluation;
import org.atoll.trainer.model.Examples;
import org.atoll.trainer.model.ModelReader;
import org.atoll.trainer.passes.Wire;
import org.atoll.trainer.table.Cuts;
import org.atoll.trainer.table.TableShard;
import org.jspecify.annotations.Nullable;

/**
 * Scores its shards into a part file each. After a loss the shards are dealt again, and whoever gets one that is not
 * its own writes the same bytes once more.
 */
final class ScoreTask implements Task {
    @NamedParameter(doc = "The model's file.")
    static final class ModelPath implements Name<String> {}

    @NamedParameter(doc = "The folder for the part files.")
    static final class Folder implements Name<String> {}

    @NamedParameter(doc = "The key of the job's claim on that folder.")
    static final class FolderKey implements Name<String> {}

    @NamedParameter(doc = "What predict was asked for.")
    static final class Asked implements Name<String> {}

    private final Elastic elastic;
    private final Group group;
    private final Shards shards;
    private final Reporter reporter;
    private final JobInfo job;
    private final Scorer scorer;
    private final CutFinder cutFinder;
    private final ResultFolder folder;
    private final Map<Integer, Evaluation.Totals> scored = new HashMap<>();
    private final Map<Integer, CellCounts> cellCounts = new HashMap<>();

    @Inject
    ScoreTask(
            Elastic elastic,
            Group group,
            Shards shards,
            Reporter reporter,
            JobInfo job,
            @Parameter(ModelPath.class) String model,
            @Parameter(Folder.class) String folder,
            @Parameter(FolderKey.class) String key,
            @Parameter(Asked.class) String asked)
            throws IOException {
        this.elastic = elastic;
        this.group = group;
        this.shards = shards;
        this.reporter = reporter;
        this.folder = new ResultFolder(folder, key);
        this.job = job;
        scorer = new Scorer(ModelReader.read(model), Wire.fromText(asked, Scorer.Options.class));
        cutFinder = new CutFinder(group, scorer);
    }

    static String partName(int shard) {
        return String.format(Locale.ROOT, "part-%06d", shard);
    }

    @Override
    public byte[] call(byte @Nullable [] memento) throws Exception {
        Evaluation.Totals none = scorer.newEvaluation().totals();
        double[] totals = new double[none.terms().length];
        int classes = none.classWeights().length;
        double[] meanAndDeviance = new double[2];
        // A step only writes the parts that are missing, so a loss in the first one need not start the job again.
        elastic.declareNondeterministic();
        elastic.keep(totals);
        elastic.keep(meanAndDeviance);
        elastic.run(step -> {
            if (group.rank() == 0 && job.jobId().isPresent()) {
                folder.recordJob(job.jobId().get());
            }
            List<Shard> share = shards.current();
            Optional<Cuts> cuts =
                    scorer.readsTables() ? cutFinder.find(share, job.shardCount()) : Optional.of(Cuts.UNKNOWN);
            if (cuts.isEmpty()) {
                return true;
            }
            Sums sums = new Sums(totals.length + 1);
            List<Evaluation.Totals> own = new ArrayList<>();
            for (Shard shard : share) {
                Evaluation.Totals part = score(shard, cuts.get());
                own.add(part);
                double[] terms = part.terms();
                IntStream.range(0, terms.length).forEach(i -> sums.add(i, terms[i]));
                sums.add(totals.length, 1);
            }
            group.allReduce(sums);
            Arrays.setAll(totals, sums::get);
            double exposure = Evaluation.Totals.of(totals, classes, 0, 0).exposure();
            double mean = sumOverAll(own, part -> part.exposure() == 0 ? 0 : part.exposure() / exposure * part.mean());
            meanAndDeviance[0] = mean;
            meanAndDeviance[1] = sumOverAll(own, part -> part.devianceAbout(mean, scorer.family()));
            if (scorer.readsTables()) {
                warnOfCells(share);
            }
            return sums.get(totals.length) < job.shardCount();
        });
        elastic.once(folder::markWhole);
        // Apart from the mark, which needs the claim if a loss has it made again.
        elastic.once(folder::release);
        return Wire.encode(Evaluation.Totals.of(totals, classes, meanAndDeviance[0], meanAndDeviance[1]));
    }

    private double sumOverAll(List<Evaluation.Totals> own, ToDoubleFunction<Evaluation.Totals> term) {
        Sums sum = new Sums(1);
        own.forEach(part -> sum.add(0, term.applyAsDouble(part)));
        group.allReduce(sum);
        return sum.get(0);
    }

    /** The first member speaks for all. */
    private void warnOfCells(List<Shard> share) {
        CellCounts own = new CellCounts();
        share.forEach(shard -> own.addAll(Objects.requireNonNull(cellCounts.get(shard.number()))));
        CellCounts all = new CellCounts();
        group.allGatherObjects(own).forEach(all::addAll);
        if (group.rank() == 0) {
            all.warning().ifPresent(reporter::warn);
        }
    }

    private Evaluation.Totals score(Shard shard, Cuts cuts) throws IOException {
        if (!scored.containsKey(shard.number())) {
            folder.write(partName(shard.number()), out -> {
                Evaluation evaluation = scorer.newEvaluation();
                Scorer.Lines lines = Scorer.linesOf(out);
                if (scorer.readsTables()) {
                    Examples rows = scorer.open(TableShard.of(shard), cuts.of(shard.number()));
                    scorer.score(rows, evaluation, lines, lines);
                    cellCounts.put(shard.number(), rows.counts());
                } else {
                    scoreLibsvm(shard, evaluation, lines);
                }
                scored.put(shard.number(), evaluation.totals());
            });
        }
        return Objects.requireNonNull(scored.get(shard.number()));
    }

    private void scoreLibsvm(Shard shard, Evaluation evaluation, Scorer.Lines lines) throws IOException {
        try {
            scorer.score(shard.open(), shard.file(), evaluation, lines, lines);
        } catch (BadInputException e) {
            // Only a reader that starts at the top knows the line's number in the file.
            scorer.score(DataFiles.open(shard.file()), shard.file(), scorer.newEvaluation(), line -> {}, line -> {});
            throw e;
        }
        evaluation.warning().ifPresent(warning -> reporter.warn("in a part of " + shard.file() + ": " + warning));
    }
}
