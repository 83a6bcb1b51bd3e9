package org.atoll.trainer.training;

import java.io.DataInput;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.atoll.trainer.passes.Data;
import org.atoll.trainer.solver.Objective;
import org.atoll.trainer.table.TableOptions;

/**
 * A checkpoint of the same job from before the present rules for tables and folds. Its problem was another, so its
 * optimiser cannot go on. But every problem is convex, so its model is a safe start.
 */
final class OutdatedCheckpoint {
    /** The entry of an identity that the rules bear on. Checkpoints from before them lack it. */
    static final Map<String, String> RULES = Map.of("the version of the rules for tables and folds", "2");

    private static final String DATA = "the data (--input)";
    private static final Pattern SIZE = Pattern.compile("(?<rows>\\d{1,18}) rows of (?<width>\\d{1,18}) features");

    private final Plan plan;
    private final boolean sameWidth;

    private OutdatedCheckpoint(Plan plan, boolean sameWidth) {
        this.plan = plan;
        this.sameWidth = sameWidth;
    }

    /** Returns nothing unless the rules alone can explain how the saved identity differs from the present one. */
    static Optional<OutdatedCheckpoint> of(Map<String, String> saved, Map<String, String> present, Plan plan) {
        Map<String, String> unmarked = new HashMap<>(present);
        boolean marked = unmarked.keySet().removeAll(RULES.keySet());
        TableOptions table = plan.table();
        boolean sameJob = table == null
                ? saved.equals(unmarked)
                : asGiven(saved).equals(asGiven(unmarked)) && hasSameRows(saved, present, table);
        return marked && sameJob
                ? Optional.of(new OutdatedCheckpoint(plan, size(saved, "width") == size(present, "width")))
                : Optional.empty();
    }

    /** Returns its model, if that is a better start than zeros, and reports which of them training starts from. */
    Optional<double[]> readStart(DataInput in, Problem problem, Data data, Consumer<String> report)
            throws IOException, InterruptedException {
        String lead = "The checkpoint is from an Atoll with other rules for "
                + (plan.table() == null ? "folds" : "tables") + ", so training starts again, ";
        if (!sameWidth) {
            report.accept(lead + "without its model, which has other features");
            return Optional.empty();
        }
        double[] vector = readVector(in, problem);
        // A weight may now belong to another feature, or to values of another size, at which the loss overflows.
        Objective loss = problem.objective(data);
        double ofZeros = loss.origin().objective();
        boolean better =
                loss.at(vector).filter(point -> point.objective() < ofZeros).isPresent();
        report.accept(lead + (better ? "from its model" : "without its model, which now does no better than zeros"));
        return better ? Optional.of(vector) : Optional.empty();
    }

    private double[] readVector(DataInput in, Problem problem) throws IOException {
        int outputs = problem.outputs();
        int width = problem.columns().width();
        if (plan.searches()) {
            Search.skipToFit(in, (width + 1) * outputs);
        }
        // The fit wrote its version, its iteration, and then its model.
        in.readInt();
        in.readInt();
        double[] vector = VectorFormat.read(in, (width + 1) * outputs);
        for (int feature = 0; feature <= width; feature++) {
            boolean trained = feature == width
                    ? problem.settings().intercept()
                    : problem.columns().occurs(feature);
            if (!trained) {
                Arrays.fill(vector, feature * outputs, (feature + 1) * outputs, 0);
            }
        }
        return vector;
    }

    /** Returns a table's identity without what depends on how its cells are read. */
    private static Map<String, String> asGiven(Map<String, String> identity) {
        Map<String, String> given = new HashMap<>(identity);
        given.remove(DATA);
        given.remove("--dim");
        given.remove("--intercept");
        given.replace("the features", "");
        given.replace("--validate", "");
        given.replace("--initial-model", "");
        return given;
    }

    /** The earlier rules also counted the rows that weigh nothing. */
    private static boolean hasSameRows(Map<String, String> saved, Map<String, String> present, TableOptions table) {
        long more = size(saved, "rows") - size(present, "rows");
        return table.weight().isEmpty() ? more == 0 : more >= 0;
    }

    private static long size(Map<String, String> identity, String group) {
        Matcher size = SIZE.matcher(identity.getOrDefault(DATA, ""));
        return size.lookingAt() ? Long.parseLong(size.group(group)) : -1;
    }
}
