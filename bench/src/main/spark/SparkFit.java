import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.spark.ml.classification.LogisticRegression;
import org.apache.spark.ml.classification.LogisticRegressionModel;
import org.apache.spark.sql.SparkSession;

/**
 * Fits Spark MLlib's logistic regression in local mode, writes its weights a line each, and prints the objective of
 * each iteration. Arguments: INPUT FEATURES POSITIVE_LABEL LAMBDA ITERATIONS CORES OUTPUT.
 */
public final class SparkFit {
    private SparkFit() {}

    public static void main(String[] arguments) throws IOException {
        SparkSession spark = SparkSession.builder()
                .master("local[" + arguments[5] + "]")
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.log.level", "WARN")
                .config("spark.driver.maxResultSize", "0")
                // One partition a core: each more is one more gradient to serialise and add up.
                .config("spark.sql.files.maxPartitionBytes", "2g")
                .getOrCreate();
        LogisticRegressionModel model = new LogisticRegression()
                .setRegParam(Double.parseDouble(arguments[3]))
                .setFitIntercept(false)
                // With standardisation the penalty, and so the problem, would be another.
                .setStandardization(false)
                .setMaxIter(Integer.parseInt(arguments[4]))
                .setTol(1e-9)
                .fit(spark.read()
                        .format("libsvm")
                        // Without it, Spark reads the file once more to count them.
                        .option("numFeatures", arguments[1])
                        .load(arguments[0])
                        .selectExpr("double(label = " + arguments[2] + ") as label", "features"));
        Files.write(
                Path.of(arguments[6]),
                Arrays.stream(model.coefficients().toArray())
                        .mapToObj(Double::toString)
                        .toList());
        Arrays.stream(model.summary().objectiveHistory()).forEach(System.out::println);
        spark.stop();
    }
}
