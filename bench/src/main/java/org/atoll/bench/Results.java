package org.atoll.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;

/** The timings of one suite: for each piece of work, each implementation's samples under each of its settings. */
public final class Results {
    /** The implementation that the others are compared with. */
    public static final String ATOLL = "Atoll";

    private final Map<String, Map<String, Map<String, List<double[]>>>> samples = new LinkedHashMap<>();
    private final Set<String> implementations = new LinkedHashSet<>(List.of(ATOLL));
    private final Map<String, Double> limits = new HashMap<>();
    private final Map<String, Double> roundTrips = new HashMap<>();
    private final List<String> notes = new ArrayList<>();
    private final Map<String, Integer> rowNotes = new TreeMap<>();
    private final Set<List<String>> dropped = new HashSet<>();
    private final Set<String> namingWinners = new HashSet<>();

    /**
     * Adds one run's samples, in milliseconds.
     *
     * @param work a row of the table
     * @param implementation a column of the table
     * @param settings tells apart ways to run a implementation, of which the best counts for each row
     */
    public void add(String work, String implementation, String settings, double... millis) {
        implementations.add(implementation);
        samples.computeIfAbsent(work, key -> new HashMap<>())
                .computeIfAbsent(implementation, key -> new LinkedHashMap<>())
                .computeIfAbsent(settings, key -> new ArrayList<>())
                .add(millis);
    }

    /** Adds one run's samples of some cases, to the rows whose names are a prefix and a case's label. */
    public void addAll(String prefix, String implementation, String settings, Map<Case, double[]> millis) {
        millis.forEach((each, values) -> add(prefix + each.label(), implementation, settings, values));
    }

    /** Sets the least milliseconds that measured work can take. A shorter one shows that the test is set up wrongly. */
    public void limit(String work, double millis) {
        limits.put(work, millis);
        for (String implementation : implementations) {
            if (best(work, implementation).orElse(millis) < millis) {
                throw new IllegalStateException(implementation + " took less than the limit of " + millis + " ms for "
                        + work + ": " + medians(work, implementation));
            }
        }
    }

    /** Has a row's times also given as multiples of its network's round trip. A suite has these or limits. */
    public void roundTrip(String work, double millis) {
        roundTrips.put(work, millis);
    }

    /** Adds a line below the table. */
    public void note(String text) {
        notes.add(text);
    }

    /** Has the table say which of an implementation's settings was the best in each row. */
    public void nameWinners(String implementation) {
        namingWinners.add(implementation);
    }

    /** Adds a line below the table, which counts the rows that it is true of. */
    void noteRows(String text, int rows) {
        rowNotes.merge(text, rows, Integer::sum);
    }

    /** Keeps a setting that did not take all its turns from being a row's best. */
    void drop(String work, String implementation, String settings) {
        dropped.add(List.of(work, implementation, settings));
    }

    boolean namesWinners(String implementation) {
        return namingWinners.contains(implementation);
    }

    List<String> rows() {
        return List.copyOf(samples.keySet());
    }

    List<String> peers() {
        return implementations.stream().skip(1).toList();
    }

    Map<String, Double> limits() {
        return limits;
    }

    Map<String, Double> roundTrips() {
        return roundTrips;
    }

    List<String> notes() {
        List<String> all = new ArrayList<>(notes);
        rowNotes.forEach((text, rows) -> all.add("In " + rows + (rows == 1 ? " row, " : " rows, ") + text));
        return all;
    }

    /** Returns the median under each of a implementation's settings. */
    Map<String, Double> medians(String work, String implementation) {
        Map<String, Double> medians = new LinkedHashMap<>();
        runs(work, implementation).forEach((settings, runs) -> medians.put(settings, median(runs)));
        return medians;
    }

    /** Returns the settings with the lowest median. */
    public Optional<String> winner(String work, String implementation) {
        return medians(work, implementation).entrySet().stream()
                .filter(each -> !dropped.contains(List.of(work, implementation, each.getKey())))
                .min(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey);
    }

    OptionalDouble best(String work, String implementation) {
        return bestRuns(work, implementation).stream()
                .mapToDouble(Results::median)
                .findAny();
    }

    /** Compares Atoll with the peer's best settings. */
    Optional<Ratio> ratio(String work, String peer) {
        return bestRuns(work, ATOLL).flatMap(ours -> bestRuns(work, peer).map(theirs -> Ratio.of(ours, theirs)));
    }

    private Optional<List<double[]>> bestRuns(String work, String implementation) {
        return winner(work, implementation).map(runs(work, implementation)::get);
    }

    /** Returns the runs under each of an implementation's settings. */
    Map<String, List<double[]>> runs(String work, String implementation) {
        return samples.getOrDefault(work, Map.of()).getOrDefault(implementation, Map.of());
    }

    /** Returns the median of the runs' medians, so that a run counts the same however many samples it has. */
    public static double median(List<double[]> runs) {
        return median(runs.stream().mapToDouble(Results::median).toArray());
    }

    static double median(double[] samples) {
        double[] sorted = Arrays.stream(samples).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
