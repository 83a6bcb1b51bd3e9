package org.atoll.trainer.training;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.atoll.tasks.BadInputException;

/** What L-BFGS remembers of its latest steps, and the direction that follows from that. */
final class History {
    private static final int MIN_LENGTH = 5;
    private static final int MAX_LENGTH = 64;
    private static final int ELEMENTS = 1 << 22;

    /** A step, the change of the gradient over it, and their inner product. */
    private record Update(double[] step, double[] change, double curvature) {}

    private final List<Update> updates = new ArrayList<>();

    /** A long history halves the passes on correlated features, and costs next to nothing when the model is small. */
    static int length(long modelLength) {
        return (int) Math.max(MIN_LENGTH, Math.min(MAX_LENGTH, ELEMENTS / modelLength));
    }

    int vectors() {
        return 2 * updates.size();
    }

    /** Forgets everything, and returns whether that was anything. */
    boolean clear() {
        boolean any = !updates.isEmpty();
        updates.clear();
        return any;
    }

    void remember(Point from, Point to) {
        double curvature = Vectors.dotOfDifferences(to.model(), from.model(), to.gradient(), from.gradient());
        if (curvature > 0) {
            // Reusing the oldest update's arrays spares the collector from copying two vectors an iteration.
            int length = to.model().length;
            Update spare = updates.size() == length(length)
                    ? updates.remove(0)
                    : new Update(new double[length], new double[length], 0);
            updates.add(new Update(
                    Vectors.sumInto(spare.step, to.model(), -1, from.model()),
                    Vectors.sumInto(spare.change, to.gradient(), -1, from.gradient()),
                    curvature));
        }
    }

    /** Returns what it knows of some variables alone. A step that was mostly in others says little of them. */
    History restrictedTo(int[] variables) {
        History restricted = new History();
        for (Update update : updates) {
            double[] step = Vectors.gather(update.step, variables);
            double[] change = Vectors.gather(update.change, variables);
            double curvature = Vectors.dot(step, change);
            if (curvature > update.curvature / 8) {
                restricted.updates.add(new Update(step, change, curvature));
            }
        }
        return restricted;
    }

    /** The two-loop recursion. Each sweep that changes the direction also finds the next inner product. */
    double[] direction(double[] gradient, Preconditioner preconditioner) {
        double[] direction = Vectors.negated(gradient);
        if (updates.isEmpty()) {
            preconditioner.solve(direction, 1);
            return direction;
        }
        int newest = updates.size() - 1;
        Update last = updates.get(newest);
        double[] shares = new double[updates.size()];
        double product = Vectors.dot(last.step, direction);
        for (int i = newest; i >= 0; i--) {
            Update update = updates.get(i);
            shares[i] = product / update.curvature;
            if (i > 0) {
                product = Vectors.addAndDot(direction, -shares[i], update.change, updates.get(i - 1).step);
            } else {
                Vectors.add(direction, -shares[i], update.change);
            }
        }
        preconditioner.solve(direction, last.curvature / preconditioner.inverseForm(last.change));
        product = Vectors.dot(updates.get(0).change, direction);
        for (int i = 0; i <= newest; i++) {
            Update update = updates.get(i);
            double factor = shares[i] - product / update.curvature;
            if (i < newest) {
                product = Vectors.addAndDot(direction, factor, update.step, updates.get(i + 1).change);
            } else {
                Vectors.add(direction, factor, update.step);
            }
        }
        return direction;
    }

    void writeTo(DataOutput out) throws IOException {
        out.writeInt(updates.size());
        for (Update update : updates) {
            Vectors.write(update.step, out);
            Vectors.write(update.change, out);
            out.writeDouble(update.curvature);
        }
    }

    void readFrom(DataInput in, int length, Vectors.Format format) throws IOException {
        int count = in.readInt();
        if (count < 0 || count > length(length)) {
            throw new BadInputException("The checkpoint has a history of " + count
                    + " steps, which this Atoll would not keep. Give --checkpoint another folder.");
        }
        for (int i = 0; i < count; i++) {
            updates.add(new Update(format.read(in, length), format.read(in, length), in.readDouble()));
        }
    }
}
