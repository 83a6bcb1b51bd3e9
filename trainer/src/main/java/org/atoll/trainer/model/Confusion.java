package org.atoll.trainer.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A confusion matrix.
 *
 * @param counts for each actual class, the weight of its rows that were predicted to be of each class
 */
public record Confusion(List<String> classes, List<List<Double>> counts) {
    /** A model of more classes has no matrix, whose size is their square. */
    static final int MAX_CLASSES = 100;

    /** Takes the rows of a matrix end to end, and puts the classes in sorted order. */
    static Confusion of(List<String> classes, double[] cells) {
        List<String> sorted = Cells.sorted(classes);
        int[] places = classes.stream().mapToInt(sorted::indexOf).toArray();
        return regroup(sorted, places, cells);
    }

    /** Returns a matrix of at most so many classes: the commonest, and one that stands for all the others. */
    public Confusion largest(int most) {
        if (classes.size() <= most) {
            return this;
        }
        List<Integer> kept = IntStream.range(0, classes.size())
                .boxed()
                .sorted(Comparator.comparingDouble(actual -> -weightOf(actual)))
                .limit(most - 1L)
                .sorted()
                .toList();
        List<String> names = new ArrayList<>(kept.stream().map(classes::get).toList());
        names.add("(" + (classes.size() - kept.size()) + " others)");
        int[] places = IntStream.range(0, classes.size())
                .map(each -> kept.contains(each) ? kept.indexOf(each) : kept.size())
                .toArray();
        return regroup(
                names,
                places,
                counts.stream().flatMap(List::stream).mapToDouble(each -> each).toArray());
    }

    private double weightOf(int actual) {
        return counts.get(actual).stream().mapToDouble(each -> each).sum();
    }

    private static Confusion regroup(List<String> names, int[] places, double[] cells) {
        double[][] counts = new double[names.size()][names.size()];
        for (int cell = 0; cell < cells.length; cell++) {
            counts[places[cell / places.length]][places[cell % places.length]] += cells[cell];
        }
        return new Confusion(
                List.copyOf(names),
                Arrays.stream(counts)
                        .map(row -> Arrays.stream(row).boxed().toList())
                        .toList());
    }
}
