package org.atoll.cli.bgd;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.inject.Inject;
import org.apache.reef.exception.evaluator.NetworkException;
import org.apache.reef.io.network.group.api.operators.Broadcast;
import org.apache.reef.io.network.group.api.operators.Reduce;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.parameters.Cores;
import org.atoll.tasks.ElasticGroup;
import org.atoll.tasks.ElasticGroups;
import org.atoll.tasks.InjectedFailure;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Reporter;
import org.atoll.tasks.Shard;
import org.atoll.tasks.Shards;
import org.atoll.trainer.input.Encoding;
import org.atoll.trainer.input.ShardLoader;
import org.atoll.trainer.input.TableLoader;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.passes.Aggregate;
import org.atoll.trainer.passes.Columns;
import org.atoll.trainer.passes.Query;
import org.atoll.trainer.passes.QueryParts;
import org.atoll.trainer.passes.WorkerThreads;
import org.atoll.trainer.table.Cuts;
import org.atoll.trainer.table.TableShard;
import org.jspecify.annotations.Nullable;

/**
 * Holds shards and answers queries about their rows. Between queries it keeps the rows, and facts about their features.
 */
final class SlaveTask implements Task {
    static final String PASSES = "passes";

    private final Broadcast.Receiver<RoundRequest> requests;
    private final Reduce.Sender<Contribution> answers;
    private final SlaveVectors vectors;
    private final Shards shards;
    private final Footprint footprint;
    private final TaskSettings settings;
    private final ShardLoader loader;
    private final @Nullable TableLoader tables;
    private final JobInfo job;
    private final Reporter reporter;
    private final int cores;
    private int features;
    private @Nullable Columns columns;
    private @Nullable Encoding encoding;
    private Cuts cuts = Cuts.UNKNOWN;
    private double[] model = {};

    @Inject
    SlaveTask(
            ElasticGroups groups,
            Shards shards,
            TaskSettings settings,
            Footprint footprint,
            JobInfo job,
            Reporter reporter,
            @Parameter(Cores.class) int cores) {
        ElasticGroup group = groups.getCommunicationGroup(BgdGroups.Everyone.class);
        requests = group.broadcastReceiver(BgdGroups.Requests.class);
        answers = group.reduceSender(BgdGroups.Answers.class);
        vectors = new SlaveVectors(group);
        this.shards = shards;
        this.footprint = footprint;
        this.job = job;
        this.reporter = reporter;
        this.cores = cores;
        this.settings = settings;
        loader = settings.plan().loader(footprint.loadingBytes() / cores);
        tables = settings.plan().tableLoader(footprint.loadingBytes() / cores);
    }

    @Override
    public byte @Nullable [] call(byte @Nullable [] memento)
            throws IOException, InterruptedException, NetworkException {
        // A newcomer's first operation asks to join, so the others need not wait while it loads.
        load();
        try (WorkerThreads threads = new WorkerThreads(cores)) {
            while (requests.receive() instanceof RoundRequest.Ask ask) {
                if (ask.victim().equals(job.task())) {
                    throw new InjectedFailure("--psuccess chose this task");
                }
                answer(ask, receiveQuery(ask), threads);
            }
        }
        return null;
    }

    private Query receiveQuery(RoundRequest.Ask ask) throws IOException, InterruptedException, NetworkException {
        if (!ask.encoded()) {
            encoding = null;
        } else if (ask.encoding().length > 0) {
            encoding = Encoding.fromBytes(ask.encoding());
        } else if (encoding == null) {
            throw new IllegalStateException("The query came without its encoding");
        }
        if (ask.cuts() != null) {
            cuts = ask.cuts();
        }
        if (ask.columns() != null) {
            columns = ask.columns();
        }
        if (ask.routing().renews()) {
            renew(ask.routing(), Objects.requireNonNull(columns, "The query came without its columns"));
        }
        List<double[]> received = new ArrayList<>();
        if (ask.sameModel()) {
            received.add(model);
        }
        for (int left = ask.vectors(); left > 0; left--) {
            received.add(vectors.receiveModel(ask.routing().route()));
        }
        model = received.isEmpty() ? model : received.get(0);
        return new QueryParts(ask.header(), columns, received).join();
    }

    private void renew(RoundRequest.Routing routing, Columns all)
            throws IOException, InterruptedException, NetworkException {
        if (routing.route() == Route.OWN) {
            vectors.sendFeatures(load(), all);
        } else {
            vectors.takeFeatures(routing, all);
        }
    }

    private void answer(RoundRequest.Ask ask, Query query, WorkerThreads threads)
            throws IOException, InterruptedException, NetworkException {
        features = Math.max(features, query.width());
        Route route = ask.routing().route();
        Map<Integer, Rows> share = vectors.answerable(route, load());
        Aggregate aggregate = query.answer(List.copyOf(share.values()), threads);
        reporter.count(PASSES, 1);
        long[] counted = share.keySet().stream().mapToLong(shard -> shard).toArray();
        answers.send(new Contribution(
                ask.round(), counted, aggregate instanceof Aggregate.Sums ? Contribution.NO_SUMS : aggregate));
        long[] sums = (aggregate instanceof Aggregate.Sums all ? all : Contribution.NO_SUMS).values();
        vectors.sendSums(route, sums, query.sumsPerFeature());
    }

    private Map<Integer, Rows> load() throws IOException, InterruptedException {
        shards.capacity(footprint.rowBytes(features));
        if (tables != null) {
            return loadTable(tables);
        }
        Encoding numbering = encoding;
        // Every master of a job arrives at the same encoding, so the keys need not tell one from another.
        return numbering == null
                ? shards.load(Rows.class, "as written", shard -> loader.read(part(shard)))
                : shards.load(Rows.class, "encoded", shard -> loader.read(part(shard), numbering));
    }

    private Map<Integer, Rows> loadTable(TableLoader table) throws IOException, InterruptedException {
        Encoding numbering = encoding;
        Cuts known = cuts;
        table.keepOnly(shards.current().stream().map(Shard::number).toList());
        if (numbering == null) {
            return shards.load(Rows.class, known, shard -> table.summarise(tablePart(shard), known));
        }
        Map<Integer, Rows> rows =
                shards.load(Rows.class, "encoded", shard -> table.read(tablePart(shard), known, numbering));
        // A new master has had the shards read again, though their rows may still be here.
        table.keepOnly(List.of());
        return rows;
    }

    private TableLoader.Part tablePart(Shard shard) {
        return new TableLoader.Part(TableShard.of(shard), settings.isForValidation(shard), shard::reserve);
    }

    private ShardLoader.Part part(Shard shard) throws IOException {
        return new ShardLoader.Part(shard.open(), shard.file(), settings.isForValidation(shard), shard::reserve);
    }
}
