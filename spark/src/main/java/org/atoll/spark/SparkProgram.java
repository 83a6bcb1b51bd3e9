package org.atoll.spark;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What every worker of a {@link SparkGroup} runs.
 *
 * @param <T> the type of the rows
 * @param <R> that of the result, which must be {@link Serializable}
 */
@FunctionalInterface
public interface SparkProgram<T, R extends @Nullable Object> extends Serializable {
    /** Does one worker's part. The result of rank 0 is the job's. */
    R call(Worker<T> worker) throws Exception;
}
