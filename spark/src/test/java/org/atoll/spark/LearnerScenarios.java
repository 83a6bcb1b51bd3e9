package org.atoll.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.evaluation.BinaryClassificationEvaluator;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.tuning.CrossValidator;
import org.apache.spark.ml.tuning.CrossValidatorModel;
import org.apache.spark.ml.tuning.ParamGridBuilder;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;

/** {@link LinearLearner} on the files that {@link SparkIT} has written, and has trained {@code atoll bgd} on. */
record LearnerScenarios(SparkSession session, JavaSparkContext spark, Path folder) {
    Map<String, Scenarios.Scenario> all() {
        Map<String, Scenarios.Scenario> all = new LinkedHashMap<>();
        all.put("partitions", this::anyPartitionsGiveTheCommandsModel);
        all.put("tall", () -> assertIsTheCommands("tall", new LinearLearner().fit(read("tall.svm", 30))));
        all.put("weights", this::weightsCountAsCopiesAndBadRowsAreRefused);
        all.put("labels", this::aProbabilityIsAtItsLabel);
        all.put("pipeline", this::aTunedPipelineIsSavedAndLoaded);
        all.put(
                "kill",
                () -> assertThat(killedFit(read("classes.svm", 300)))
                        .noneMatch(line -> line.contains("launched again")));
        all.put(
                "shuffle",
                () -> assertThat(killedFit(read("classes.svm", 300).repartition(4)))
                        .anyMatch(line -> line.contains("launched again")));
        return all;
    }

    private void anyPartitionsGiveTheCommandsModel() throws IOException {
        Dataset<Row> rows = read("rows.svm", 40);
        for (Dataset<Row> each : List.of(rows.coalesce(1), rows.repartition(7))) {
            assertIsTheCommands("rows", new LinearLearner().setRegParam(0.001).fit(each));
        }
    }

    private void weightsCountAsCopiesAndBadRowsAreRefused() {
        Dataset<Row> rows = read("rows.svm", 40);
        Dataset<Row> ones = rows.where("label = 1");
        LinearLearner poisson = new LinearLearner().setLoss("poisson");

        LinearModel copies = poisson.fit(rows.union(ones).union(ones));
        LinearModel weighted = poisson.setWeightCol("w").fit(rows.selectExpr("*", "1 + 2 * label as w"));

        assertThat(weighted.summary().converged()).isTrue();
        assertThat(weighted.coefficients().toArray())
                .containsExactly(copies.coefficients().toArray(), within(1e-6));
        assertThatThrownBy(() -> poisson.fit(rows.selectExpr("features", "label - 1 as label", "1 as w")))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("loss poisson needs a label of 0 or more");
        Dataset<Row> huge =
                session.createDataFrame(List.of(RowFactory.create(1.0, Vectors.dense(1, 1, 1e200))), rows.schema());
        assertThatThrownBy(() -> new LinearLearner().setLoss("poisson").fit(huge))
                .hasMessageContaining("A value of element 2 of the features is larger");
    }

    private void aProbabilityIsAtItsLabel() throws IOException {
        Dataset<Row> rows = read("classes.svm", 300).where("label != 2");
        String saved = folder.resolve("softmax").toString();
        new LinearLearner().setLoss("softmax").setRegParam(0.01).fit(rows).save(saved);

        LinearModel model = LinearModel.load(saved);

        assertThat(model.labels()).containsExactly(0, 1, 3);
        assertThat(model.transform(rows).select("prediction", "probability").collectAsList())
                .allMatch(row -> row.<Vector>getAs(1).argmax() == row.getDouble(0)
                        && row.<Vector>getAs(1).apply(2) == 0)
                .anyMatch(row -> row.getDouble(0) == 3);
    }

    /** Two fits at a time also share the two slots. */
    private void aTunedPipelineIsSavedAndLoaded() throws IOException {
        Dataset<Row> rows = read("rows.svm", 40).cache();
        LinearLearner learner = new LinearLearner().setElasticNetParam(1);
        CrossValidatorModel tuned = new CrossValidator()
                .setEstimator(new Pipeline().setStages(new PipelineStage[] {learner}))
                .setEstimatorParamMaps(new ParamGridBuilder()
                        .addGrid(learner.regParam(), new double[] {10, 0.001})
                        .build())
                .setEvaluator(new BinaryClassificationEvaluator())
                .setNumFolds(2)
                .setParallelism(2)
                .fit(rows);
        String saved = folder.resolve("pipeline").toString();

        ((PipelineModel) tuned.bestModel()).save(saved);
        learner.save(saved + "-learner");

        assertThat(tuned.avgMetrics()[0]).isEqualTo(0.5);
        assertThat(tuned.avgMetrics()[1]).isGreaterThan(0.9);
        assertThat(PipelineModel.load(saved).transform(rows).collectAsList())
                .isEqualTo(tuned.transform(rows).collectAsList());
        assertThat(LinearLearner.load(saved + "-learner").getElasticNetParam()).isEqualTo(1);
    }

    /**
     * Kills an executor at the third iteration, checks that the fit went on to the right model, and returns its log.
     */
    private List<String> killedFit(Dataset<Row> rows) throws IOException {
        ProcessHandle victim =
                ProcessHandle.of(Scenarios.executors(spark).get(0)).orElseThrow();
        try (DriverLog log = new DriverLog(line -> {
            if (line.contains("iteration 3,")) {
                victim.destroyForcibly();
            }
        })) {
            LinearModel model = new LinearLearner()
                    .setLoss("softmax")
                    .setRegParam(0.0002)
                    .setElasticNetParam(1)
                    .fit(rows);

            assertIsTheCommands("classes", model);
            assertThat(log.lines).anyMatch(line -> line.contains(" failed: "));
            assertThat(log.lines)
                    .filteredOn(line -> line.contains("iteration 1,"))
                    .hasSize(1);
            return log.lines;
        }
    }

    private Dataset<Row> read(String name, int features) {
        return session.read()
                .format("libsvm")
                .option("numFeatures", features)
                .load(folder.resolveSibling(name).toString());
    }

    private void assertIsTheCommands(String name, LinearModel model) throws IOException {
        model.writeForAtoll(folder.resolve(name).toString());
        assertThat(folder.resolve(name)).hasSameBinaryContentAs(folder.resolveSibling(name + ".expected"));
    }
}
