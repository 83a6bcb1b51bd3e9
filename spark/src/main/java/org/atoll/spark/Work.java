package org.atoll.spark;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is the same for all tasks and launches of a job.
 *
 * @param identity what a checkpoint depends on beside the program
 */
record Work<T>(
        SparkProgram<T, ?> program,
        PartitionReader<T> partitions,
        @Nullable HadoopFolder checkpoints,
        Map<String, String> identity)
        implements Serializable {}
