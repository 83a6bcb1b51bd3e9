import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.ml.classification.LogisticRegression;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.atoll.spark.LinearLearner;
import org.atoll.spark.LinearModel;

/**
 * Fits cached rows with Atoll and with MLlib by turns. It prints "fit SET LEARNER MILLIS DRIVER_MB ITERATIONS" for each
 * timed fit. Arguments: TURNS SET...
 */
public final class SparkLearners {
    private static final double PENALTY = 1e-5;
    private static final double TOLERANCE = 1e-6;
    private static final int PARTITIONS = 2;
    private static final int WIDE_FEATURES = 1_000_000;

    private SparkLearners() {}

    public static void main(String[] arguments) {
        SparkSession spark = SparkSession.builder().getOrCreate();
        for (String set : List.of(arguments).subList(1, arguments.length)) {
            Dataset<Row> rows = generate(spark, set.equals("wide")).cache();
            rows.count();
            LinearLearner atoll = new LinearLearner().setRegParam(PENALTY);
            LinearModel.Summary ours = atoll.fit(rows).summary();
            LogisticRegression mllib = new LogisticRegression()
                    .setRegParam(PENALTY)
                    .setStandardization(false)
                    .setTol(1e-9)
                    .setMaxIter(500);
            double[] history = mllib.fit(rows).summary().objectiveHistory();
            if (!ours.converged() || history[history.length - 1] < ours.objective() * (1 - TOLERANCE)) {
                throw new IllegalStateException("Atoll has ended at " + ours);
            }
            int needed = IntStream.range(0, history.length)
                    .filter(iteration -> history[iteration] <= ours.objective() * (1 + TOLERANCE))
                    .findFirst()
                    .orElseThrow(() -> new IllegalStateException("MLlib has ended at " + history[history.length - 1]));
            mllib.setMaxIter(needed);
            for (int turn = Integer.parseInt(arguments[0]); turn > 0; turn--) {
                time(set + " Atoll", () -> atoll.fit(rows), ours.iterations());
                time(set + " MLlib", () -> mllib.fit(rows), needed);
            }
            rows.unpersist(true);
        }
        spark.stop();
    }

    private static void time(String name, Runnable fit, int iterations) {
        List<MemoryPoolMXBean> heap = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .toList();
        System.gc();
        heap.forEach(MemoryPoolMXBean::resetPeakUsage);
        long startNanos = System.nanoTime();
        fit.run();
        long millis = (System.nanoTime() - startNanos) / 1_000_000;
        long peak = heap.stream().mapToLong(pool -> pool.getPeakUsage().getUsed()).sum();
        System.out.println("fit " + name + " " + millis + " " + (peak >> 20) + " " + iterations);
    }

    private static Dataset<Row> generate(SparkSession spark, boolean wide) {
        int count = (wide ? 200_000 : 1_000_000) / PARTITIONS;
        return spark.createDataFrame(
                JavaSparkContext.fromSparkContext(spark.sparkContext())
                        .parallelize(IntStream.range(0, PARTITIONS).boxed().toList(), PARTITIONS)
                        .flatMap(seed -> {
                            SplittableRandom random = new SplittableRandom(seed);
                            return IntStream.range(0, count)
                                    .mapToObj(row -> labelled(wide ? words(random) : numbers(random), random))
                                    .iterator();
                        }),
                new StructType().add("label", "double").add("features", SQLDataTypes.VectorType()));
    }

    /** Each feature has a scale of its own, and is correlated with the one before. */
    private static Vector numbers(SplittableRandom random) {
        double[] values = new double[20];
        double level = 0;
        for (int i = 0; i < values.length; i++) {
            level = 0.5 * level + random.nextGaussian();
            values[i] = level * (1 + i % 5) / 10;
        }
        return Vectors.dense(values);
    }

    /** A row of unit length, whose features are drawn from a Zipf distribution. */
    private static Vector words(SplittableRandom random) {
        int[] indices = random.doubles(60)
                .mapToInt(uniform -> (int) Math.pow(WIDE_FEATURES, uniform) - 1)
                .sorted()
                .distinct()
                .toArray();
        double[] values = new double[indices.length];
        Arrays.fill(values, 1 / Math.sqrt(indices.length));
        return Vectors.sparse(WIDE_FEATURES, indices, values);
    }

    private static Row labelled(Vector features, SplittableRandom random) {
        int[] indices = features.toSparse().indices();
        double[] values = features.toSparse().values();
        double score = 0;
        for (int i = 0; i < indices.length; i++) {
            score += 3 * Math.sin(indices[i] + 1) * values[i];
        }
        return RowFactory.create(random.nextDouble() < 1 / (1 + Math.exp(-score)) ? 1.0 : 0.0, features);
    }
}
