/**
 * Turns a job's shards into rows of numbers. Plain LIBSVM rows are kept as they are. Tables and hashed indices are read
 * twice: once to find the features of the whole input, and once more under the {@code Encoding} that numbers them.
 */
package org.atoll.trainer.input;
