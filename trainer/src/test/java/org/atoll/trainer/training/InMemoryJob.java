package org.atoll.trainer.training;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.atoll.tasks.DataFiles;
import org.atoll.trainer.input.Encoding;
import org.atoll.trainer.input.ShardLoader;
import org.atoll.trainer.input.TableLoader;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.model.ModelWriter;
import org.atoll.trainer.passes.Aggregate;
import org.atoll.trainer.passes.Columns;
import org.atoll.trainer.passes.FeatureSet;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.passes.Query;
import org.atoll.trainer.passes.QueryParts;
import org.atoll.trainer.passes.Wire;
import org.atoll.trainer.passes.WorkerThreads;
import org.atoll.trainer.table.BytesPart;
import org.atoll.trainer.table.Cuts;
import org.atoll.trainer.table.Dialect;
import org.atoll.trainer.table.TableOptions;
import org.atoll.trainer.table.TableShard;
import org.atoll.trainer.table.Texts;
import org.jspecify.annotations.Nullable;

/**
 * A whole job in this thread. A LIBSVM file is one shard, and a table's file has one for each worker. They are dealt
 * anew for every query.
 */
public final class InMemoryJob implements Input {
    public final List<String> report = new ArrayList<>();
    public final List<String> warnings = new ArrayList<>();

    /** That of the last training. */
    Map<String, String> identity = Map.of();

    private final Plan plan;
    private final List<Rows> shards = new ArrayList<>();
    private final Random random = new Random(1);
    private List<Path> files = List.of();
    private int workers;
    private @Nullable FittedModel initial;
    private boolean interrupted;
    private boolean packed;
    private boolean forgetful;
    private @Nullable TableLoader tables;
    private Cuts cuts = Cuts.UNKNOWN;
    private long bytesRead;
    private Map<String, String> savedIdentity = Map.of();
    private byte[] saved = {};

    /** A fit that has ended, and its model. */
    public record Outcome(Fit fit, FittedModel model, int features) {
        public String text() throws IOException {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            ModelWriter.write(model, out);
            return out.toString(StandardCharsets.UTF_8);
        }
    }

    /** If the plan validates, the last file is held out. */
    public InMemoryJob(Plan plan) {
        this.plan = plan;
    }

    public InMemoryJob(Settings settings, @Nullable TableOptions table) {
        this(new Plan(settings, table, List.of(settings.lambda()), List.of(settings.l1()), 0, false, 0));
    }

    /** With an intercept. */
    public static Settings settings(Loss loss, double lambda, double l1) {
        return InMemory.settings(loss, true, Method.NEWTON, 1000).withPenalties(lambda, l1);
    }

    public static TableOptions label(String label) {
        return new TableOptions(label, "", "", Dialect.DEFAULT);
    }

    InMemoryJob from(FittedModel model) {
        initial = model;
        return this;
    }

    /** Has the job resume from a checkpoint. */
    InMemoryJob resuming(Map<String, String> identity, byte[] state) {
        savedIdentity = identity;
        saved = state;
        return this;
    }

    /** Has the fit written out and read back after every third step. */
    InMemoryJob interrupted() {
        interrupted = true;
        return this;
    }

    /** Has each worker get only the weights of its own features, and return only their sums. */
    InMemoryJob packed() {
        packed = true;
        return this;
    }

    /** Has a table's shards read afresh each time, as if their workers had died. */
    public InMemoryJob forgetful() {
        forgetful = true;
        return this;
    }

    /** Returns those that have been read of a table. */
    public long bytesRead() {
        return bytesRead;
    }

    public Outcome train(int workerCount, Path... inputs) throws IOException, InterruptedException {
        workers = workerCount;
        files = List.of(inputs);
        cuts = Cuts.UNKNOWN;
        tables = plan.tableLoader(4_000_000 / workers);
        load(null);
        Preparation prepared = new Preparation(this, plan, true, (statistics, outputs, renumbered) -> {}, report::add);
        warnings.addAll(prepared.warnings());
        if (initial != null) {
            prepared.startFrom(initial);
        }
        identity = prepared.identity();
        if (saved.length > 0) {
            assertThat(identity).isEqualTo(savedIdentity);
        }
        Fit fit = saved.length > 0 ? prepared.resume(Texts.input(saved)) : prepared.start();
        while (fit.step()) {
            if (interrupted && fit.iteration() % 3 == 0) {
                fit = prepared.resume(Texts.input(Texts.bytes(fit::writeTo)));
            }
        }
        return new Outcome(fit, prepared.model(fit), prepared.problem().features());
    }

    @Override
    public void use(Encoding encoding) {
        try {
            load(Encoding.fromBytes(encoding.toBytes()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void use(Cuts next) {
        cuts = Wire.decode(Wire.encode(next), Cuts.class);
        try {
            load(null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Aggregate ask(Query query) throws InterruptedException {
        QueryParts parts = QueryParts.of(query);
        Query received = parts.join();
        Map<Integer, List<Rows>> shares =
                shards.stream().collect(Collectors.groupingBy(shard -> random.nextInt(workers)));
        List<Aggregate> answers = new ArrayList<>();
        try (WorkerThreads threads = new WorkerThreads(1)) {
            for (int worker = 0; worker < workers; worker++) {
                List<Rows> share = shares.getOrDefault(worker, List.of());
                Aggregate answer = packed && parts.columns() != null
                        ? answerPacked(parts, share, threads)
                        : received.answer(share, threads);
                answers.add(Wire.decode(Wire.encode(answer), Aggregate.class));
            }
        }
        return answers.stream().reduce(Aggregate::merge).orElseThrow();
    }

    private static Aggregate answerPacked(QueryParts parts, List<Rows> share, WorkerThreads threads)
            throws InterruptedException {
        Columns columns = parts.columns();
        FeatureSet own = FeatureSet.of(columns.width(), FeatureSet.usedBy(share, columns.indexBase(), columns.width()));
        List<double[]> models = parts.vectors().stream()
                .map(own::packModel)
                .map(own::unpackModel)
                .toList();
        Query query = new QueryParts(parts.header(), columns, models).join();
        Aggregate answer = query.answer(share, threads);
        int stride = query.sumsPerFeature();
        return answer instanceof Aggregate.Sums sums
                ? new Aggregate.Sums(own.unpackSums(own.packSums(sums.values(), stride), stride))
                : answer;
    }

    private void loadTable(TableLoader loader, @Nullable Encoding encoding) throws IOException {
        if (forgetful) {
            loader.keepOnly(List.of());
        }
        for (int i = 0; i < files.size(); i++) {
            byte[] bytes;
            try (InputStream in = DataFiles.open(files.get(i).toString())) {
                bytes = in.readAllBytes();
            }
            IntStream offsets = IntStream.range(1, workers).map(part -> (int) ((long) part * bytes.length / workers));
            String name = files.get(i).getFileName().toString();
            for (TableShard shard : BytesPart.cut(name, bytes, shards.size(), offsets, read -> bytesRead += read)) {
                TableLoader.Part part =
                        new TableLoader.Part(shard, plan.validates() && i == files.size() - 1, any -> {});
                shards.add(encoding == null ? loader.summarise(part, cuts) : loader.read(part, cuts, encoding));
            }
        }
    }

    private void load(@Nullable Encoding encoding) throws IOException {
        shards.clear();
        if (tables != null) {
            loadTable(tables, encoding);
            return;
        }
        ShardLoader loader = plan.loader(4_000_000 / workers);
        for (Path file : files) {
            boolean heldOut = plan.validates() && shards.size() == files.size() - 1;
            ShardLoader.Part part = new ShardLoader.Part(
                    DataFiles.open(file.toString()), file.getFileName().toString(), heldOut, bytes -> {});
            shards.add(encoding == null ? loader.read(part) : loader.read(part, encoding));
        }
    }
}
