/**
 * Atoll inside a Spark application. {@link org.atoll.spark.SparkGroup} runs a program over an RDD or a Dataset, and
 * {@link org.atoll.spark.LinearLearner} is an estimator over the trainer.
 */
package org.atoll.spark;
