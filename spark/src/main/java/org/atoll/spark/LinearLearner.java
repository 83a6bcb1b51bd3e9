package org.atoll.spark;

import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.param.ParamValidators;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWritable;
import org.apache.spark.ml.util.Identifiable$;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import org.atoll.operators.GroupException;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.passes.Wire;
import org.atoll.trainer.training.Settings;
import org.atoll.trainer.training.Training;

/**
 * Fits a linear model with the trainer of {@code atoll bgd}, and gives the same weights, whatever the partitions are
 * and whichever executors are lost. Its parameters have MLlib's names. It does not standardise the features.
 */
@SuppressWarnings("serial") // Spark's parameters are serialisable, though their fields' types do not all say so.
public final class LinearLearner extends Estimator<LinearModel> implements DefaultParamsWritable {
    private static final Logger LOG = Logger.getLogger(LinearLearner.class.getPackageName());
    private static final String LOGISTIC = "logistic";
    private static final Pattern FEATURE = Pattern.compile("feature (\\d{1,10})");

    private final String uid;
    private final Param<String> featuresCol;
    private final Param<String> offsetCol;
    private final Param<String> predictionCol;
    private final Param<String> probabilityCol;
    private final Param<String> rawPredictionCol;
    private final Param<String> labelCol;
    private final Param<String> weightCol;
    private final Param<String> loss;
    private final DoubleParam variancePower;
    private final DoubleParam regParam;
    private final DoubleParam elasticNetParam;
    private final BooleanParam fitIntercept;
    private final IntParam maxIter;
    private final DoubleParam tol;
    private final IntParam numWorkers;
    private final Param<String> checkpointPath;

    public LinearLearner() {
        this(Identifiable$.MODULE$.randomUID("atoll"));
    }

    /** For Spark, which copies and loads a stage by its id. */
    public LinearLearner(String uid) {
        this.uid = uid;
        featuresCol = new Param<>(uid, "featuresCol", "the column of vectors");
        offsetCol = new Param<>(uid, "offsetCol", "a column that is added to each row's score; empty for none");
        predictionCol = new Param<>(uid, "predictionCol", "the column for the class, or for a regression's mean");
        probabilityCol = new Param<>(uid, "probabilityCol", "the column for the classes' probabilities");
        rawPredictionCol = new Param<>(uid, "rawPredictionCol", "the column for the classes' scores");
        labelCol = new Param<>(uid, "labelCol", "the column of labels");
        weightCol = new Param<>(uid, "weightCol", "the column of the rows' weights; empty for none");
        loss = new Param<>(uid, "loss", "logistic, or any loss of atoll bgd, such as softmax or poisson");
        variancePower =
                new DoubleParam(uid, "variancePower", "the power of the loss tweedie", ParamValidators.inRange(1, 2));
        regParam = new DoubleParam(
                uid, "regParam", "the strength of the penalty", ParamValidators.inRange(0, Double.MAX_VALUE));
        elasticNetParam = new DoubleParam(
                uid, "elasticNetParam", "the L1 penalty's share of that", ParamValidators.inRange(0, 1));
        fitIntercept = new BooleanParam(uid, "fitIntercept", "whether the model has an intercept");
        maxIter = new IntParam(uid, "maxIter", "the most Newton steps", ParamValidators.gtEq(0));
        tol = new DoubleParam(uid, "tol", "the relative duality gap at which to stop", ParamValidators.gtEq(0));
        numWorkers = new IntParam(
                uid, "numWorkers", "the most workers; 0 for Spark's default parallelism", ParamValidators.gtEq(0));
        checkpointPath =
                new Param<>(uid, "checkpointPath", "a shared folder to save in and resume from; empty for none");
        setDefault(featuresCol, "features");
        setDefault(offsetCol, "");
        setDefault(predictionCol, "prediction");
        setDefault(probabilityCol, "probability");
        setDefault(rawPredictionCol, "rawPrediction");
        setDefault(labelCol, "label");
        setDefault(weightCol, "");
        setDefault(loss, LOGISTIC);
        setDefault(variancePower, 1.5);
        setDefault(regParam, 1e-4);
        setDefault(elasticNetParam, 0.0);
        setDefault(fitIntercept, true);
        setDefault(maxIter, 1000);
        setDefault(tol, Settings.DEFAULT_EPS);
        setDefault(numWorkers, 0);
        setDefault(checkpointPath, "");
    }

    /** Returns the reader of a saved learner. */
    public static MLReader<LinearLearner> read() {
        return new DefaultParamsReader<>();
    }

    /** Reads a saved learner. */
    public static LinearLearner load(String path) {
        return read().load(path);
    }

    /**
     * Fits a model.
     *
     * @throws IllegalArgumentException if the rows or the parameters do not allow one
     * @throws GroupException if the job cannot go on, or if the fit may be far from its optimum and no {@code maxIter}
     *     of the caller's has ended it
     */
    @Override
    public LinearModel fit(Dataset<?> dataset) {
        transformSchema(dataset.schema());
        Fitting.Result result = Wire.decode(train(vectorRows(dataset)), Fitting.Result.class);
        String warning = inSparksWords(result.warning());
        if (result.failed()) {
            throw new GroupException(
                    "Training has not converged, and the model may be far from the optimum: " + warning);
        } else if (!warning.isEmpty()) {
            LOG.warning(uid + ": " + warning);
        }
        LinearModel.Summary summary = new LinearModel.Summary(
                result.iterations(), result.objective(), result.ending() == Training.Ending.CONVERGED);
        return copyValues(new LinearModel(uid).with(result.model(), summary).setParent(this), new ParamMap());
    }

    @Override
    public StructType transformSchema(StructType schema) {
        Schemas.requireNumbers(schema, getLabelCol(), getWeightCol());
        if (trainersLoss() == Loss.SOFTMAX && !getOffsetCol().isEmpty()) {
            throw new IllegalArgumentException(
                    "An offset is added to a row's one score, and softmax has one for each class");
        }
        return copyValues(new LinearModel(uid), new ParamMap())
                .outputSchema(schema, !trainersLoss().isRegression());
    }

    @Override
    public LinearLearner copy(ParamMap extra) {
        return defaultCopy(extra);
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

    public LinearLearner setFeaturesCol(String value) {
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

    public LinearLearner setOffsetCol(String value) {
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

    public LinearLearner setPredictionCol(String value) {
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

    public LinearLearner setProbabilityCol(String value) {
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

    public LinearLearner setRawPredictionCol(String value) {
        set(rawPredictionCol, value);
        return this;
    }

    /** The column of labels. */
    public Param<String> labelCol() {
        return labelCol;
    }

    public String getLabelCol() {
        return getOrDefault(labelCol);
    }

    public LinearLearner setLabelCol(String value) {
        set(labelCol, value);
        return this;
    }

    /** The column of the rows' weights; empty for none. */
    public Param<String> weightCol() {
        return weightCol;
    }

    public String getWeightCol() {
        return getOrDefault(weightCol);
    }

    public LinearLearner setWeightCol(String value) {
        set(weightCol, value);
        return this;
    }

    /** Logistic, or any loss of atoll bgd, such as softmax or poisson. */
    public Param<String> loss() {
        return loss;
    }

    public String getLoss() {
        return getOrDefault(loss);
    }

    public LinearLearner setLoss(String value) {
        set(loss, value);
        return this;
    }

    /** The power of the loss tweedie. */
    public DoubleParam variancePower() {
        return variancePower;
    }

    public double getVariancePower() {
        return (Double) getOrDefault(variancePower);
    }

    public LinearLearner setVariancePower(double value) {
        set(variancePower, value);
        return this;
    }

    /** The strength of the penalty. */
    public DoubleParam regParam() {
        return regParam;
    }

    public double getRegParam() {
        return (Double) getOrDefault(regParam);
    }

    public LinearLearner setRegParam(double value) {
        set(regParam, value);
        return this;
    }

    /** The L1 penalty's share of that. */
    public DoubleParam elasticNetParam() {
        return elasticNetParam;
    }

    public double getElasticNetParam() {
        return (Double) getOrDefault(elasticNetParam);
    }

    public LinearLearner setElasticNetParam(double value) {
        set(elasticNetParam, value);
        return this;
    }

    /** Whether the model has an intercept. */
    public BooleanParam fitIntercept() {
        return fitIntercept;
    }

    public boolean getFitIntercept() {
        return (Boolean) getOrDefault(fitIntercept);
    }

    public LinearLearner setFitIntercept(boolean value) {
        set(fitIntercept, value);
        return this;
    }

    /** The most Newton steps. */
    public IntParam maxIter() {
        return maxIter;
    }

    public int getMaxIter() {
        return (Integer) getOrDefault(maxIter);
    }

    public LinearLearner setMaxIter(int value) {
        set(maxIter, value);
        return this;
    }

    /** The relative duality gap at which to stop. */
    public DoubleParam tol() {
        return tol;
    }

    public double getTol() {
        return (Double) getOrDefault(tol);
    }

    public LinearLearner setTol(double value) {
        set(tol, value);
        return this;
    }

    /** The most workers; 0 for Spark's default parallelism. */
    public IntParam numWorkers() {
        return numWorkers;
    }

    public int getNumWorkers() {
        return (Integer) getOrDefault(numWorkers);
    }

    public LinearLearner setNumWorkers(int value) {
        set(numWorkers, value);
        return this;
    }

    /** A shared folder to save in and resume from; empty for none. */
    public Param<String> checkpointPath() {
        return checkpointPath;
    }

    public String getCheckpointPath() {
        return getOrDefault(checkpointPath);
    }

    public LinearLearner setCheckpointPath(String value) {
        set(checkpointPath, value);
        return this;
    }

    /** Selects what {@link VectorRows} reads. Without constant columns, Spark need not copy each row to add them. */
    private Dataset<Row> vectorRows(Dataset<?> dataset) {
        Column label = number(getLabelCol(), 0);
        Column features = Schemas.column(getFeaturesCol());
        return getWeightCol().isEmpty() && getOffsetCol().isEmpty()
                ? dataset.select(label, features)
                : dataset.select(label, features, number(getWeightCol(), 1), number(getOffsetCol(), 0));
    }

    private byte[] train(Dataset<Row> rows) {
        Fitting.Options options = new Fitting.Options(
                trainersLoss(),
                getVariancePower(),
                getRegParam() * (1 - getElasticNetParam()),
                getRegParam() * getElasticNetParam(),
                getFitIntercept(),
                getMaxIter(),
                getTol());
        try {
            return SparkGroup.over(rows.queryExecution().toRdd().toJavaRDD())
                    .name("LinearLearner")
                    .workers(getNumWorkers())
                    .checkpoint(getCheckpointPath())
                    .dependsOn("the options", options.toString())
                    .run(Fitting.program(options, isSet(maxIter)));
        } catch (BadInputException e) {
            throw new IllegalArgumentException(inSparksWords(String.valueOf(e.getMessage())), e);
        } catch (RuntimeException e) {
            throw e;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new GroupException("The fit was interrupted", e);
        } catch (Exception e) {
            throw new GroupException("The fit has failed: " + e.getMessage(), e);
        }
    }

    private Loss trainersLoss() {
        try {
            return getLoss().equals(LOGISTIC) ? Loss.LOGISTIC : Loss.named(getLoss());
        } catch (BadInputException e) {
            throw new IllegalArgumentException(inSparksWords(String.valueOf(e.getMessage())), e);
        }
    }

    private static Column number(String name, double otherwise) {
        return name.isEmpty() ? functions.lit(otherwise) : Schemas.column(name).cast("double");
    }

    /** The trainer's messages name the options of {@code atoll bgd}, and count the features from 1. */
    private static String inSparksWords(String message) {
        return FEATURE.matcher(message)
                .replaceAll(feature -> "element " + (Long.parseLong(feature.group(1)) - 1) + " of the features")
                .replace("--lambda", "regParam")
                .replace("--iterations", "maxIter")
                .replace("--eps", "tol")
                .replace("--power", "variancePower")
                .replace("--offset", "offsetCol")
                .replace("--loss logLoss", "loss " + LOGISTIC)
                .replace("--loss", "loss");
    }
}
