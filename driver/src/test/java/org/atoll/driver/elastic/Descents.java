package org.atoll.driver.elastic;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.atoll.operators.Op;
import org.atoll.operators.Sums;
import org.atoll.tasks.Shard;

/** Ways to find a mean by gradient descent. Each is right until its members change, and some are right then too. */
final class Descents {
    static final int STEPS = 12;

    /** What happens at the end of each step of a program's main run. */
    interface Fault {
        void after(long step, ElasticProgram task) throws Exception;
    }

    private interface Method {
        void run(Descents program) throws Exception;
    }

    /** A program that keeps all its state. */
    enum Correct {
        SUMS(Descents::descend),
        KEEPS_LATER(Descents::keepsLater),
        PLAIN_DOUBLES(Descents::plainDoubles),
        PLAIN_FLOATS_IN_AN_OBJECT(Descents::plainFloatsInAnObject),
        AT_THE_OPTIMUM(Descents::atTheOptimum),
        SUMS_OF_SUBTOTALS(Descents::sumsOfSubtotals),
        ASYNC_SUMS(Descents::asyncSums),
        DERIVES_BETWEEN_MANY_RUNS(program -> program.epochs(false)),
        RUNS_OF_ONE_STEP(Descents::runsOfOneStep);

        private final Method method;

        Correct(Method method) {
            this.method = method;
        }

        ElasticProgram.Body with(Fault fault) {
            return body(method, fault);
        }
    }

    /** A program with state that {@code Elastic} does not know of. */
    enum Mistake {
        MOMENTUM(Descents::momentum),
        RANDOM_GENERATOR(Descents::randomGenerator),
        RANK_READ_ONCE(Descents::rankReadOnce),
        ARRAY_REPLACED(program -> program.arrayReplaced(false)),
        ARRAY_REPLACED_WITH_PLAIN_SUMS(program -> program.arrayReplaced(true)),
        SHARDS_LOADED_ONCE(Descents::shardsLoadedOnce),
        SHARDS_CHANGED_IN_PLACE(Descents::shardsChangedInPlace),
        FIRST_PASS_IN_A_LOCAL(Descents::firstPassInALocal),
        DERIVES_FROM_FORGOTTEN_RESULTS(program -> program.epochs(true));

        private final Method method;

        Mistake(Method method) {
            this.method = method;
        }

        ElasticProgram.Body with(Fault fault) {
            return body(method, fault);
        }
    }

    private final ElasticProgram task;
    private final Fault fault;
    private final double[] model = {0};

    private Descents(ElasticProgram task, Fault fault) {
        this.task = task;
        this.fault = fault;
    }

    /** Writes numbers whose sum depends on the order in which doubles are added. */
    static String input(Path folder) throws IOException {
        List<String> lines = IntStream.range(0, ElasticProgram.ROWS)
                .mapToObj(row -> "" + (row + Math.sqrt(row)))
                .toList();
        return Files.write(folder.resolve("rows"), lines).toString();
    }

    private static ElasticProgram.Body body(Method method, Fault fault) {
        return task -> {
            Descents program = new Descents(task, fault);
            task.elastic.keep(program.model);
            method.run(program);
            return program.model[0];
        };
    }

    private interface Update {
        void run() throws Exception;
    }

    private void mainRun(Update update) throws Exception {
        task.elastic.run(step -> {
            update.run();
            fault.after(step, task);
            return step < STEPS - 1;
        });
    }

    private void onePass(Update update) throws Exception {
        task.elastic.run(step -> {
            update.run();
            return false;
        });
    }

    private void descend() throws Exception {
        mainRun(() -> model[0] -= 0.1 * mean(rows(), x -> model[0] - x));
    }

    private void keepsLater() throws Exception {
        onePass(() -> model[0] = mean(rows(), x -> 5));
        double[] wide = new double[(int) model[0]];
        task.elastic.keep(wide);
        mainRun(() -> {
            wide[4] -= 0.1 * mean(rows(), x -> wide[4] - x);
            model[0] = wide[4];
        });
    }

    private void plainDoubles() throws Exception {
        mainRun(() -> model[0] -= 0.1 * plainMean(x -> model[0] - x));
    }

    private void plainFloatsInAnObject() throws Exception {
        float[] weight = {0};
        task.elastic.keep(out -> out.writeFloat(weight[0]), in -> weight[0] = in.readFloat());
        mainRun(() -> {
            float[] sum = {0};
            rows().forEach(rows -> Arrays.stream(rows).forEach(x -> sum[0] += weight[0] - (float) x));
            task.group.allReduce(sum, Op.SUM);
            weight[0] -= 0.1f * sum[0] / ElasticProgram.ROWS;
        });
        model[0] = weight[0];
    }

    /** From the second step on, the kept gradient is nothing but rounding errors. */
    private void atTheOptimum() throws Exception {
        double[] gradient = {0};
        task.elastic.keep(gradient);
        mainRun(() -> {
            gradient[0] = plainMean(x -> model[0] - x);
            model[0] -= gradient[0];
        });
    }

    private void sumsOfSubtotals() throws Exception {
        mainRun(() -> {
            Sums sums = new Sums(1);
            sums.add(0, subtotal(x -> model[0] - x));
            task.group.allReduce(sums);
            model[0] -= 0.1 * sums.get(0) / ElasticProgram.ROWS;
        });
    }

    private void asyncSums() throws Exception {
        mainRun(() -> {
            Sums sums = new Sums(1);
            rows().forEach(rows -> Arrays.stream(rows).forEach(x -> sums.add(0, model[0] - x)));
            task.group.async().allReduce(sums).get();
            model[0] -= 0.1 * sums.get(0) / ElasticProgram.ROWS;
        });
    }

    private void runsOfOneStep() throws Exception {
        for (int run = 0; run < STEPS; run++) {
            long step = run;
            onePass(() -> {
                model[0] -= 0.1 / (1 + step) * mean(rows(), x -> model[0] - x);
                fault.after(step, task);
            });
        }
    }

    /** Derives a value between its runs. A newcomer learns every result of a small item, but few of a large one. */
    private void epochs(boolean fromLargeItem) throws Exception {
        double[] large = new double[600_000];
        task.elastic.keep(large);
        double smooth = 0;
        for (int epoch = 0; epoch < STEPS; epoch++) {
            double anchor = smooth;
            long number = epoch;
            task.elastic.run(step -> {
                model[0] -= 0.01 * mean(rows(), x -> model[0] - x + anchor);
                large[0] = model[0];
                if (step == 0) {
                    fault.after(number, task);
                }
                return step < 1;
            });
            smooth += (fromLargeItem ? large[0] : model[0]) / STEPS;
        }
    }

    private void momentum() throws Exception {
        double[] velocity = {0};
        mainRun(() -> {
            velocity[0] = 0.9 * velocity[0] + mean(rows(), x -> model[0] - x);
            model[0] -= 0.01 * velocity[0];
        });
    }

    private void randomGenerator() throws Exception {
        Random random = new Random(1);
        mainRun(() -> {
            int batch = random.nextInt(100);
            model[0] -= mean(rows(), x -> (int) x % 100 == batch ? model[0] - x : 0);
        });
    }

    private void rankReadOnce() throws Exception {
        int rank = task.group.rank();
        int size = task.group.size();
        mainRun(() -> {
            Sums count = new Sums(1);
            for (int row = rank; row < 300; row += size) {
                count.add(0, 1);
            }
            task.group.allReduce(count);
            model[0] += count.get(0);
        });
    }

    private void arrayReplaced(boolean plain) throws Exception {
        double[][] latest = {{0}};
        task.elastic.keep(latest[0]);
        mainRun(() -> {
            DoubleUnaryOperator slope = x -> latest[0][0] - x;
            latest[0] = new double[] {latest[0][0] - 0.1 * (plain ? plainMean(slope) : mean(rows(), slope))};
        });
        task.elastic.once(() -> model[0] = latest[0][0]);
    }

    private void shardsLoadedOnce() throws Exception {
        List<double[]> data = new ArrayList<>();
        mainRun(() -> {
            if (data.isEmpty()) {
                data.addAll(rows());
            }
            model[0] -= 0.1 * mean(data, x -> model[0] - x);
        });
    }

    private void shardsChangedInPlace() throws Exception {
        onePass(() -> rows().forEach(rows -> Arrays.setAll(rows, i -> rows[i] / 1000)));
        descend();
    }

    private void firstPassInALocal() throws Exception {
        double[] scale = {1};
        onePass(() -> scale[0] = mean(rows(), x -> x));
        mainRun(() -> model[0] -= 0.1 * mean(rows(), x -> model[0] - x / scale[0]));
    }

    private double mean(Collection<double[]> data, DoubleUnaryOperator term) {
        Sums sums = new Sums(2);
        data.stream().flatMapToDouble(Arrays::stream).forEach(x -> {
            sums.add(0, term.applyAsDouble(x));
            sums.add(1, 1);
        });
        task.group.allReduce(sums);
        return sums.get(0) / sums.get(1);
    }

    private double plainMean(DoubleUnaryOperator term) throws Exception {
        double[] sum = {subtotal(term)};
        task.group.allReduce(sum, Op.SUM);
        return sum[0] / ElasticProgram.ROWS;
    }

    private double subtotal(DoubleUnaryOperator term) throws Exception {
        return rows().stream().flatMapToDouble(Arrays::stream).map(term).reduce(0, Double::sum);
    }

    private Collection<double[]> rows() throws IOException, InterruptedException {
        return task.shards.load(double[].class, Descents::read).values();
    }

    private static double[] read(Shard shard) throws IOException, InterruptedException {
        DoubleStream.Builder rows = DoubleStream.builder();
        shard.read((offset, line) -> rows.add(Double.parseDouble(line.toString())));
        return rows.build().toArray();
    }
}
