/**
 * Turns a job's shards into rows of numbers. Plain LIBSVM rows are kept as they are. Tables and hashed indices need an
 * {@code Encoding} of the whole input first. Hashed indices are then read again, and a table's cells have been kept.
 */
package org.atoll.trainer.input;
