package org.atoll.examples.bgd;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.atoll.examples.passes.Decoder;
import org.atoll.examples.passes.Encoder;
import org.atoll.examples.training.Problem;
import org.atoll.examples.training.Training;

/** What the master returns to the client. */
record Summary(long rows, int features, int iterations, double objective, Training.Ending ending) {
    static Summary of(Problem problem, Training training) {
        return new Summary(
                problem.columns().rows(),
                problem.features(),
                training.iteration(),
                training.objective(),
                training.ending().orElseThrow());
    }

    static Summary decode(byte[] bytes) {
        Decoder in = new Decoder(bytes);
        return new Summary(
                in.getLong(), in.getInt(), in.getInt(), in.getDouble(), Training.Ending.valueOf(in.getString()));
    }

    byte[] encode() {
        return new Encoder()
                .putLong(rows)
                .putInt(features)
                .putInt(iterations)
                .putDouble(objective)
                .putString(ending.name())
                .toBytes();
    }

    Optional<String> warning() {
        return switch (ending) {
            case CONVERGED -> Optional.empty();
            case OUT_OF_ITERATIONS ->
                Optional.of("training reached --iterations " + iterations
                        + " before it converged. Raise that for a better model.");
            case STALLED ->
                Optional.of("training has not converged, but none of gd's steps lowers the objective."
                        + " Use --optimizer lbfgs, which copes with features of very different sizes.");
        };
    }

    Map<String, Object> figures() {
        Map<String, Object> figures = new LinkedHashMap<>();
        figures.put("rows", rows);
        figures.put("features", features);
        figures.put("iterations", iterations);
        figures.put("objective", objective);
        figures.put("converged", ending == Training.Ending.CONVERGED);
        return figures;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%s after %d iterations: objective %.12g on %d rows of %d features",
                ending == Training.Ending.CONVERGED ? "Converged" : "Stopped",
                iterations,
                objective,
                rows,
                features);
    }
}
