package org.atoll.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;

/** The timings of one suite: for each piece of work, each contender's samples under each of its settings. */
public final class Results {
    /** The contender that the others are compared with. */
    public static final String ATOLL = "Atoll";

    private final Map<String, Map<String, Map<String, List<Double>>>> samples = new LinkedHashMap<>();
    private final Set<String> contenders = new LinkedHashSet<>(List.of(ATOLL));
    private final List<String> notes = new ArrayList<>();

    /**
     * Adds samples, in milliseconds.
     *
     * @param work a row of the table
     * @param contender a column of the table
     * @param settings tells apart ways to run a contender, of which the best counts for each row
     */
    public void add(String work, String contender, String settings, double... millis) {
        contenders.add(contender);
        samples.computeIfAbsent(work, key -> new HashMap<>())
                .computeIfAbsent(contender, key -> new LinkedHashMap<>())
                .computeIfAbsent(settings, key -> new ArrayList<>())
                .addAll(Arrays.stream(millis).boxed().toList());
    }

    /** Adds a line below the table. */
    public void note(String text) {
        notes.add(text);
    }

    List<String> rows() {
        return List.copyOf(samples.keySet());
    }

    List<String> peers() {
        return contenders.stream().skip(1).toList();
    }

    List<String> notes() {
        return notes;
    }

    /** Returns the median under each of a contender's settings. */
    Map<String, Double> medians(String work, String contender) {
        Map<String, Double> medians = new LinkedHashMap<>();
        samples.getOrDefault(work, Map.of())
                .getOrDefault(contender, Map.of())
                .forEach((settings, millis) -> medians.put(settings, median(millis)));
        return medians;
    }

    OptionalDouble best(String work, String contender) {
        return medians(work, contender).values().stream()
                .mapToDouble(Double::doubleValue)
                .min();
    }

    /** Returns Atoll's time over the peer's, so that less than 1 is a win. */
    OptionalDouble ratio(String work, String peer) {
        OptionalDouble ours = best(work, ATOLL);
        OptionalDouble theirs = best(work, peer);
        return ours.isPresent() && theirs.isPresent()
                ? OptionalDouble.of(ours.getAsDouble() / theirs.getAsDouble())
                : OptionalDouble.empty();
    }

    private static double median(List<Double> values) {
        double[] sorted =
                values.stream().mapToDouble(Double::doubleValue).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
