package org.atoll.examples.bgd;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the master prints after an iteration. The client reads it back, to draw a progress bar. */
record IterationLine(int iteration, double objective, double gradientRatio) {
    private static final Pattern FORM = Pattern.compile("iteration +(\\d+) +objective (\\S+) +gradient (\\S+)");
    private static final int BAR_WIDTH = 30;

    static Optional<IterationLine> parse(String line) {
        return Optional.of(FORM.matcher(line))
                .filter(Matcher::matches)
                .map(found -> new IterationLine(
                        Integer.parseInt(found.group(1)),
                        Double.parseDouble(found.group(2)),
                        Double.parseDouble(found.group(3))));
    }

    /**
     * Returns how far training has come, from 0 to 1: by iterations or by the gradient's digits, whichever is further.
     */
    double progress(int iterations, double eps) {
        double byGradient = Math.log(gradientRatio) / Math.log(eps);
        double byCount = (double) iteration / Math.max(1, iterations);
        return Math.min(1, byGradient > byCount ? byGradient : byCount);
    }

    String bar(int iterations, double eps) {
        double progress = progress(iterations, eps);
        int done = (int) (BAR_WIDTH * progress);
        return "[" + "#".repeat(done) + "-".repeat(BAR_WIDTH - done) + "] " + (int) (100 * progress) + "%";
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT, "iteration %4d  objective %.12g  gradient %.1e", iteration, objective, gradientRatio);
    }
}
