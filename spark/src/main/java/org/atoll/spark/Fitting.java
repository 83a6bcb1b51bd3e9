package org.atoll.spark;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.atoll.operators.Op;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.RowLoader;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.passes.Wire;
import org.atoll.trainer.passes.WorkerThreads;
import org.atoll.trainer.training.Fit;
import org.atoll.trainer.training.Method;
import org.atoll.trainer.training.Plan;
import org.atoll.trainer.training.Preparation;
import org.atoll.trainer.training.Settings;
import org.atoll.trainer.training.Training;
import org.jspecify.annotations.Nullable;

/**
 * One worker's part in a fit. A step of {@code Elastic} is an iteration of the trainer, and the kept state is what the
 * trainer would save in a checkpoint.
 */
final class Fitting {
    private static final long LOADING_BYTES = 32 << 20;

    /** The solver's vectors and those of a pass, as every worker holds them. */
    private static final int BYTES_PER_WEIGHT = 32 * Double.BYTES;

    /** The options on which the model depends. */
    record Options(Loss loss, double power, double lambda, double l1, boolean intercept, int iterations, double eps)
            implements Serializable {
        Settings settings(int features) {
            return new Settings(
                    loss,
                    lambda,
                    intercept,
                    Method.NEWTON,
                    iterations,
                    eps,
                    OptionalInt.of(features),
                    OptionalInt.of(1),
                    l1,
                    power);
        }
    }

    /** A fit that has ended. The warning is empty if it has converged. */
    record Result(
            FittedModel model,
            int iterations,
            double objective,
            Training.Ending ending,
            boolean failed,
            String warning) {}

    /** The trainer as it stands after the step that wrote a state, in one view. */
    private record Live(Preparation prepared, Fit fit, int view, byte[] state) {}

    private final Worker<InternalRow> worker;
    private final Options options;
    private final boolean usersLimit;
    private final WorkerThreads threads;
    private final Shards<GroupInput.Partition> shards;
    private final RowLoader loader = new RowLoader(LOADING_BYTES);

    /** Empty before the first step. After the last it is the {@link Result}. */
    private byte[] state = {};

    private @Nullable Live live;

    private Fitting(Worker<InternalRow> worker, Options options, boolean usersLimit, WorkerThreads threads) {
        this.worker = worker;
        this.options = options;
        this.usersLimit = usersLimit;
        this.threads = threads;
        shards = worker.shards(this::load);
    }

    /** Returns the program, whose result is a {@link Result} in its {@link Wire} form. */
    static SparkProgram<InternalRow, byte[]> program(Options options, boolean usersLimit) {
        return worker -> {
            try (WorkerThreads threads = new WorkerThreads(TaskContext.get().cpus())) {
                Fitting fitting = new Fitting(worker, options, usersLimit, threads);
                worker.elastic().keep(fitting::write, fitting::read);
                worker.elastic().run(step -> fitting.step());
                return fitting.state;
            }
        };
    }

    private boolean step() throws Exception {
        Live before = live;
        // A step that is cut short leaves the trainer in no state to go on from.
        live = null;
        int view = worker.group().view();
        int[] stale = {before != null && before.view == view && Arrays.equals(before.state, state) ? 0 : 1};
        worker.group().allReduce(stale, Op.MAX);
        Live current = before == null || stale[0] > 0 ? restore(view) : before;
        Fit fit = current.fit;
        if (state.length > 0 && !fit.step()) {
            state = Wire.encode(new Result(
                    current.prepared.model(fit),
                    fit.iteration(),
                    fit.objective(),
                    fit.ending().orElseThrow(),
                    fit.hasFailed(usersLimit),
                    fit.warning().orElse("")));
            return false;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream((int) fit.stateBytes());
        fit.writeTo(new DataOutputStream(bytes));
        state = bytes.toByteArray();
        live = new Live(current.prepared, fit, view, state);
        worker.iteration(fit.iteration(), fit.objective());
        return true;
    }

    /** Its passes are collective calls, so all workers restore if any must. */
    private Live restore(int view) throws Exception {
        GroupInput input = new GroupInput(worker.group(), shards.load().values(), threads);
        Plan plan = new Plan(
                options.settings(input.features()), null, List.of(options.lambda), List.of(options.l1), 0, false, 0);
        Preparation prepared = new Preparation(
                input,
                plan,
                false,
                (statistics, outputs, renumbered) -> checkSize(input.features(), outputs),
                line -> {});
        Fit fit = state.length == 0
                ? prepared.start()
                : prepared.resume(new DataInputStream(new ByteArrayInputStream(state)));
        return new Live(prepared, fit, view, state);
    }

    private GroupInput.Partition load(Iterator<InternalRow> rows) throws IOException {
        VectorRows source = new VectorRows(rows, options.loss.family(options.loss.power(options.power)));
        return new GroupInput.Partition(loader.read(source, "the dataset", bytes -> {}), source.extremes());
    }

    private static void checkSize(int features, int outputs) {
        long weights = (long) features * outputs;
        if (weights > Preparation.MAX_DENSE_FEATURES
                || weights * BYTES_PER_WEIGHT > Runtime.getRuntime().maxMemory()) {
            throw new BadInputException("A model of " + weights + " weights needs about "
                    + ((weights * BYTES_PER_WEIGHT) >> 20) + " MB for each worker, and may have at most "
                    + Preparation.MAX_DENSE_FEATURES + ". Raise spark.executor.memory, or use fewer features.");
        }
    }

    private void write(DataOutput out) throws IOException {
        out.writeInt(state.length);
        out.write(state);
    }

    private void read(DataInput in) throws IOException {
        state = new byte[in.readInt()];
        in.readFully(state);
    }
}
