/**
 * Passes over the rows whose results do not depend on how the rows are ordered or split. A {@link
 * org.atoll.trainer.passes.Query} holds all that its answer depends on besides the rows, and answers merge exactly:
 * they are counts, maxima and sums of integers.
 */
package org.atoll.trainer.passes;
