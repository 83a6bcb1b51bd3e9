package org.atoll.spark;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkContext;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.linalg.DenseMatrix;
import org.apache.spark.ml.linalg.Matrix;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWritable;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.model.ModelWriter;
import org.jspecify.annotations.Nullable;

/** What a {@link LinearLearner} has fitted. */
@SuppressWarnings("serial") // Spark's parameters are serialisable, though their fields' types do not all say so.
public final class LinearModel extends Model<LinearModel> implements MLWritable {
    /** How training has ended. It has converged if the objective is shown to be within 1e-6 of the optimum. */
    public record Summary(int iterations, double objective, boolean converged) implements Serializable {}

    private final String uid;
    private final Param<String> featuresCol;
    private final Param<String> offsetCol;
    private final Param<String> predictionCol;
    private final Param<String> probabilityCol;
    private final Param<String> rawPredictionCol;
    private @Nullable Scorer scorer;
    private @Nullable Summary summary;

    /** For Spark, which copies and loads a stage by its id. */
    public LinearModel(String uid) {
        this.uid = uid;
        featuresCol = new Param<>(uid, "featuresCol", "the column of vectors");
        offsetCol = new Param<>(uid, "offsetCol", "a column that is added to each row's score; empty for none");
        predictionCol = new Param<>(uid, "predictionCol", "the column for the class, or for a regression's mean");
        probabilityCol = new Param<>(uid, "probabilityCol", "the column for the classes' probabilities");
        rawPredictionCol = new Param<>(uid, "rawPredictionCol", "the column for the classes' scores");
        setDefault(featuresCol, "features");
        setDefault(offsetCol, "");
        setDefault(predictionCol, "prediction");
        setDefault(probabilityCol, "probability");
        setDefault(rawPredictionCol, "rawPrediction");
    }

    /** Returns the reader of a saved model. */
    public static MLReader<LinearModel> read() {
        return new ModelFiles.Reader();
    }

    /** Reads a saved model. */
    public static LinearModel load(String path) {
        return read().load(path);
    }

    @Override
    public MLWriter write() {
        return new ModelFiles.Writer(this);
    }

    /** Writes the one file that {@code atoll predict} reads, over any that has this path. */
    public void writeForAtoll(String path) throws IOException {
        Configuration configuration = SparkContext.getOrCreate().hadoopConfiguration();
        Path file = new Path(path);
        try (OutputStream out = file.getFileSystem(configuration).create(file)) {
            ModelWriter.write(fitted(), out);
        }
    }

    /** Returns the weights of a model with one score, which is a regression or has two classes. */
    public Vector coefficients() {
        requireOneScore("coefficientMatrix");
        return Vectors.dense(fitted().weights().clone());
    }

    /** Returns that model's intercept. */
    public double intercept() {
        requireOneScore("interceptVector");
        return interceptVector().apply(0);
    }

    /** Returns the weights, with a row for each score. */
    public Matrix coefficientMatrix() {
        return new DenseMatrix(
                fitted().outputs(), numFeatures(), fitted().weights().clone());
    }

    /** Returns each score's intercept. */
    public Vector interceptVector() {
        double[] intercepts = fitted().intercepts();
        return Vectors.dense(intercepts.length == 0 ? new double[fitted().outputs()] : intercepts.clone());
    }

    /** Returns the classes' labels in ascending order, which is also that of their scores. A regression has none. */
    public double[] labels() {
        return Objects.requireNonNull(scorer).labels();
    }

    public int numFeatures() {
        return fitted().features().count();
    }

    /** Returns how training has ended. A model that was loaded does not know. */
    public Summary summary() {
        return Objects.requireNonNull(summary, "A model that was loaded has no summary");
    }

    @Override
    public Dataset<Row> transform(Dataset<?> dataset) {
        transformSchema(dataset.schema());
        Scorer own = Objects.requireNonNull(scorer);
        Dataset<Row> rows = dataset.toDF();
        if (classifies()) {
            rows = add(rows, getRawPredictionCol(), own::rawPrediction, SQLDataTypes.VectorType());
            rows = add(rows, getProbabilityCol(), own::probability, SQLDataTypes.VectorType());
        }
        return add(rows, getPredictionCol(), own::prediction, DataTypes.DoubleType);
    }

    @Override
    public StructType transformSchema(StructType schema) {
        return outputSchema(schema, classifies());
    }

    @Override
    public LinearModel copy(ParamMap extra) {
        LinearModel copy = copyValues(new LinearModel(uid), extra).setParent(parent());
        copy.scorer = scorer;
        copy.summary = summary;
        return copy;
    }

    @Override
    public String uid() {
        return uid;
    }

    /** The column of vectors. */
    public Param<String> featuresCol() {
        return featuresCol;
    }

    public String getFeaturesCol() {
        return getOrDefault(featuresCol);
    }

    public LinearModel setFeaturesCol(String value) {
        set(featuresCol, value);
        return this;
    }

    /** A column that is added to each row's score; empty for none. */
    public Param<String> offsetCol() {
        return offsetCol;
    }

    public String getOffsetCol() {
        return getOrDefault(offsetCol);
    }

    public LinearModel setOffsetCol(String value) {
        set(offsetCol, value);
        return this;
    }

    /** The column for the class, or for a regression's mean. */
    public Param<String> predictionCol() {
        return predictionCol;
    }

    public String getPredictionCol() {
        return getOrDefault(predictionCol);
    }

    public LinearModel setPredictionCol(String value) {
        set(predictionCol, value);
        return this;
    }

    /** The column for the classes' probabilities. */
    public Param<String> probabilityCol() {
        return probabilityCol;
    }

    public String getProbabilityCol() {
        return getOrDefault(probabilityCol);
    }

    public LinearModel setProbabilityCol(String value) {
        set(probabilityCol, value);
        return this;
    }

    /** The column for the classes' scores. */
    public Param<String> rawPredictionCol() {
        return rawPredictionCol;
    }

    public String getRawPredictionCol() {
        return getOrDefault(rawPredictionCol);
    }

    public LinearModel setRawPredictionCol(String value) {
        set(rawPredictionCol, value);
        return this;
    }

    LinearModel with(FittedModel model, @Nullable Summary ending) {
        scorer = new Scorer(model);
        summary = ending;
        return this;
    }

    StructType outputSchema(StructType schema, boolean classifies) {
        Schemas.requireVectors(schema, getFeaturesCol());
        Schemas.requireNumbers(schema, getOffsetCol());
        StructType result = schema;
        if (classifies) {
            result = Schemas.add(result, getRawPredictionCol(), SQLDataTypes.VectorType());
            result = Schemas.add(result, getProbabilityCol(), SQLDataTypes.VectorType());
        }
        return Schemas.add(result, getPredictionCol(), DataTypes.DoubleType);
    }

    private Dataset<Row> add(Dataset<Row> rows, String name, UDF2<Vector, Double, ?> function, DataType type) {
        Column offset = getOffsetCol().isEmpty()
                ? functions.lit(0.0)
                : Schemas.column(getOffsetCol()).cast("double");
        return name.isEmpty()
                ? rows
                : rows.withColumn(name, functions.udf(function, type).apply(Schemas.column(getFeaturesCol()), offset));
    }

    private FittedModel fitted() {
        return Objects.requireNonNull(scorer).model();
    }

    private boolean classifies() {
        return !fitted().classes().isEmpty();
    }

    private void requireOneScore(String otherwise) {
        if (fitted().outputs() > 1) {
            throw new IllegalStateException("This model has a score for each class, so call " + otherwise);
        }
    }
}
