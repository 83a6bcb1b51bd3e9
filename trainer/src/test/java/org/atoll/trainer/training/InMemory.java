package org.atoll.trainer.training;

import java.io.DataInput;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.reef.tang.Injector;
import org.apache.reef.tang.Tang;
import org.apache.reef.tang.exceptions.InjectionException;
import org.atoll.core.internal.shards.ShardPlacement;
import org.atoll.tasks.internal.input.InputPlan;
import org.atoll.tasks.internal.input.SplitReader;
import org.atoll.tasks.internal.shards.ShardDirectory;
import org.atoll.trainer.input.ShardLoader;
import org.atoll.trainer.libsvm.IndexRange;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.passes.Aggregate;
import org.atoll.trainer.passes.Data;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.passes.Query;
import org.atoll.trainer.passes.QueryParts;
import org.atoll.trainer.passes.RowStatisticsQuery;
import org.atoll.trainer.passes.Wire;
import org.atoll.trainer.passes.WorkerThreads;

/**
 * The slaves of a job, in this thread. For every query the shards are reassigned, and it passes through an encoded
 * form.
 */
public final class InMemory implements Data, AutoCloseable {
    private final List<Rows> shards;
    private final int workers;
    private final WorkerThreads threads;
    private final Random random = new Random(1);

    public InMemory(Path input, Settings settings, int workers, int cores) throws IOException, InjectionException {
        shards = shards(input, workers, settings.indices(settings.indexBase().orElse(1)));
        this.workers = workers;
        threads = new WorkerThreads(cores);
    }

    /** Returns a job's model as its file has it. */
    public static String jobModel(Path input, Settings settings) throws Exception {
        return new InMemoryJob(settings, null).train(1, input).text();
    }

    /** Returns the default options, but for those given. */
    public static Settings settings(Loss loss, boolean intercept, Method method, int iterations) {
        return new Settings(
                loss,
                1e-4,
                intercept,
                method,
                iterations,
                Settings.DEFAULT_EPS,
                OptionalInt.empty(),
                OptionalInt.empty(),
                0,
                0);
    }

    /** Cuts and reads an input as a job does. */
    public static List<Rows> shards(Path input, int workers, IndexRange indices)
            throws IOException, InjectionException {
        InputPlan plan = InputPlan.of(List.of(input.toString()), null, false, workers, InMemory.class.getClassLoader());
        Injector injector = Tang.Factory.getTang().newInjector(plan.configuration());
        ShardDirectory directory = (first, most) -> plan.shards().stream()
                .skip(first)
                .limit(most)
                .map(ShardPlacement::description)
                .toList();
        injector.bindVolatileInstance(ShardDirectory.class, directory);
        SplitReader reader = injector.getInstance(SplitReader.class);
        // The size of a block must not matter either.
        ShardLoader loader = new ShardLoader(null, indices, 1_000_000 / (workers * workers));
        List<Rows> shards = new ArrayList<>();
        for (int shard = 0; shard < plan.shards().size(); shard++) {
            shards.add(loader.read(new ShardLoader.Part(reader.open(shard), reader.file(shard), false, bytes -> {})));
        }
        return shards;
    }

    /** Trains to the end. */
    public static Trained train(Path input, Settings settings, int workers, int cores) throws Exception {
        try (InMemory data = new InMemory(input, settings, workers, cores)) {
            return train(data, settings);
        }
    }

    public static Trained train(Data data, Settings settings) throws IOException, InterruptedException {
        Problem problem = survey(data, settings);
        return Trained.finish(problem, start(problem, data));
    }

    public static Problem survey(Data data, Settings settings) throws IOException, InterruptedException {
        return Problem.survey(data, settings, new RowStatisticsQuery().ask(data));
    }

    public static Fit start(Problem problem, Data data) throws IOException, InterruptedException {
        return Training.start(problem, problem.objective(data), null);
    }

    public static Fit resume(DataInput state, Problem problem, Data data) throws IOException, InterruptedException {
        return Training.read(state, problem, problem.objective(data), VectorFormat::read);
    }

    @Override
    public Aggregate ask(Query query) throws InterruptedException {
        // Both of a query's encoded forms must give the same model.
        Query received =
                random.nextBoolean() ? QueryParts.of(query).join() : Wire.decode(Wire.encode(query), Query.class);
        Map<Integer, List<Rows>> shares =
                shards.stream().collect(Collectors.groupingBy(shard -> random.nextInt(workers)));
        List<Aggregate> answers = new ArrayList<>();
        for (int worker = 0; worker < workers; worker++) {
            Aggregate answer = received.answer(shares.getOrDefault(worker, List.of()), threads);
            answers.add(Wire.decode(Wire.encode(answer), Aggregate.class));
        }
        return answers.stream().reduce(Aggregate::merge).orElseThrow();
    }

    @Override
    public void close() {
        threads.close();
    }
}
