package org.atoll.bench.training;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Writes seeded LIBSVM files whose rows have unit length and whose labels are a hidden model's, with noise. */
public final class Generator {
    private Generator() {}

    /** Text-like rows: each draws its features from a Zipf distribution, scattered over all the indices. */
    public static void sparse(Path file, int rows, int features, int draws) throws IOException {
        List<Integer> columns =
                new ArrayList<>(IntStream.range(0, features).boxed().toList());
        Collections.shuffle(columns, new Random(1));
        write(
                file,
                rows,
                features,
                random -> random.doubles(draws)
                        .mapToInt(uniform -> columns.get((int) Math.pow(features, uniform) - 1))
                        .sorted()
                        .distinct()
                        .toArray());
    }

    /** Rows as {@link #sparse} has them, with values of 1, and a class that follows from a third of their features. */
    static void classes(Path file, int rows, int features, int classes) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        try (Writer out = Files.newBufferedWriter(file)) {
            for (int row = 0; row < rows; row++) {
                int label = random.nextInt(classes);
                out.write(random.doubles(30)
                        .mapToInt(uniform -> (int) Math.pow(features, uniform))
                        .map(index -> index > 100 && random.nextInt(3) == 0 ? index - index % classes + label : index)
                        .sorted()
                        .distinct()
                        .mapToObj(index -> " " + (index + 1) + ":0.2")
                        .collect(Collectors.joining("", Integer.toString(label), "\n")));
            }
        }
    }

    /** A table with a column of numbers and one of levels. */
    static void table(Path file, int rows, int levels) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write("y,x,place\n");
            for (int row = 0; row < rows; row++) {
                int level = random.nextInt(levels);
                int x = random.nextInt(100);
                out.write((x + 20 * (level % 3) > random.nextInt(150)) + "," + x / 100.0 + ",p" + level + "\n");
            }
        }
    }

    /**
     * A table with 20 columns of numbers, and 3 of 10, 100 and 1,000 levels. No deviation is below 1, so the default
     * penalty scales no column.
     */
    static void wideTable(Path file, int rows) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        double[] slopes = gaussians(random, 20, 0.3);
        List<double[]> effects = IntStream.of(10, 100, 1000)
                .mapToObj(levels -> gaussians(random, levels, 0.5))
                .toList();
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write(IntStream.range(0, slopes.length)
                    .mapToObj(column -> "x" + column)
                    .collect(Collectors.joining(",", "", ",kind,region,shop,y\n")));
            for (int row = 0; row < rows; row++) {
                StringBuilder cells = new StringBuilder();
                double score = 0;
                for (int column = 0; column < slopes.length; column++) {
                    double standard = random.nextGaussian();
                    score += slopes[column] * standard;
                    double value = column % 5 + (1.5 + column % 4) * standard;
                    cells.append(BigDecimal.valueOf(Math.round(1e6 * value), 6)).append(',');
                }
                for (double[] effect : effects) {
                    int level = random.nextInt(effect.length);
                    score += effect[level];
                    cells.append('v').append(level).append(',');
                }
                out.write(cells + (random.nextDouble() < 1 / (1 + Math.exp(-score)) ? "1\n" : "0\n"));
            }
        }
    }

    private static double[] gaussians(SplittableRandom random, int count, double deviation) {
        return DoubleStream.generate(() -> deviation * random.nextGaussian())
                .limit(count)
                .toArray();
    }

    static void dense(Path file, int rows, int features) throws IOException {
        write(file, rows, features, random -> IntStream.range(0, features).toArray());
    }

    private static void write(Path file, int rows, int features, Function<SplittableRandom, int[]> pattern)
            throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        double[] hidden = gaussians(random, features, 4);
        try (Writer out = Files.newBufferedWriter(file)) {
            for (int row = 0; row < rows; row++) {
                int[] indices = pattern.apply(random);
                double[] values = random.doubles(indices.length, 0.1, 1.1).toArray();
                double length = Math.sqrt(
                        Arrays.stream(values).map(value -> value * value).sum());
                StringBuilder pairs = new StringBuilder();
                double score = 0;
                for (int i = 0; i < indices.length; i++) {
                    score += hidden[indices[i]] * values[i] / length;
                    // Five decimals, without the cost of a formatter.
                    String digits = Long.toString(100_000 + Math.min(99_999, Math.round(1e5 * values[i] / length)));
                    pairs.append(' ').append(indices[i] + 1).append(":0.").append(digits, 1, digits.length());
                }
                out.write((random.nextDouble() < 1 / (1 + Math.exp(-score)) ? "+1" : "-1") + pairs + "\n");
            }
        }
    }
}
