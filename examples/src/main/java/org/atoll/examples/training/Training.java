package org.atoll.examples.training;

import java.io.DataOutput;
import java.io.IOException;
import java.util.Optional;
import org.atoll.examples.model.LinearModel;
import org.atoll.examples.passes.Data;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.Checkpoints;

/** One run of an optimiser. Written out and read back at any iteration, it goes on exactly as it would have. */
public final class Training {
    /** To be raised whenever a release would take other steps from the same state. */
    static final int STATE_VERSION = 1;

    /** Why training has stopped. */
    public enum Ending {
        CONVERGED,
        OUT_OF_ITERATIONS,
        STALLED
    }

    private final Problem problem;
    private final Objective objective;
    private final Optimizer optimizer;
    private int iteration;
    private double startNorm;
    private Point point;
    private boolean stuck;

    private Training(Problem problem, Objective objective, Point point) {
        this.problem = problem;
        this.objective = objective;
        this.point = point;
        optimizer = problem.settings().method().start(objective);
    }

    /** Starts from the zero model, which is iteration 0. */
    public static Training start(Problem problem, Data data) throws IOException, InterruptedException {
        Objective objective = objective(problem, data);
        Training training = new Training(problem, objective, objective.at(new double[objective.length()]));
        training.startNorm = objective.scaling().norm(training.point.gradient());
        return training;
    }

    /** Returns a reader of what {@link #writeTo} wrote for the same problem. */
    public static Checkpoints.Reader<Training> resume(Problem problem, Data data) {
        return in -> {
            int iteration = in.readInt();
            if (iteration < 0 || iteration > problem.settings().iterations()) {
                throw new BadInputException("The checkpoint is from iteration " + iteration + ", past --iterations "
                        + problem.settings().iterations() + ". Raise that, or give --checkpoint another folder.");
            }
            Objective objective = objective(problem, data);
            Training training = new Training(problem, objective, Point.readFrom(in, objective.length()));
            training.iteration = iteration;
            training.startNorm = in.readDouble();
            training.optimizer.readFrom(in);
            return training;
        };
    }

    public void writeTo(DataOutput out) throws IOException {
        out.writeInt(iteration);
        point.writeTo(out);
        out.writeDouble(startNorm);
        optimizer.writeTo(out);
    }

    /** Returns about how much {@link #writeTo} would write. */
    public long stateBytes() {
        return (2L + optimizer.stateVectors()) * objective.length() * Double.BYTES;
    }

    /** Makes one update if it can, and tells whether it did. */
    public boolean step() throws IOException, InterruptedException {
        if (ending().isPresent()) {
            return false;
        }
        Optional<Point> next = optimizer.improve(point);
        stuck = next.isEmpty();
        if (!stuck) {
            point = next.get();
            iteration++;
        }
        return !stuck;
    }

    /** Returns why {@link #step} makes no more updates; nothing while it may. */
    public Optional<Ending> ending() {
        if (stuck) {
            return Optional.of(optimizer.isOptimal(point) ? Ending.CONVERGED : Ending.STALLED);
        }
        if (gradientRatio() <= problem.settings().eps()) {
            return Optional.of(Ending.CONVERGED);
        }
        return iteration < problem.settings().iterations() ? Optional.empty() : Optional.of(Ending.OUT_OF_ITERATIONS);
    }

    public int iteration() {
        return iteration;
    }

    public double objective() {
        return point.objective();
    }

    /** Returns the scaled norm of the gradient, relative to its start: what {@code --eps} bounds. */
    public double gradientRatio() {
        return startNorm == 0 ? 0 : objective.scaling().norm(point.gradient()) / startNorm;
    }

    public LinearModel model() {
        return problem.model(point.model());
    }

    private static Objective objective(Problem problem, Data data) throws IOException, InterruptedException {
        Settings settings = problem.settings();
        return new Objective(data, problem.columns(), problem.loss(), settings.lambda(), settings.intercept());
    }
}
