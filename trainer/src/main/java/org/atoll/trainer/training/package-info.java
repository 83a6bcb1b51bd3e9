/** Fits a linear model to {@link org.atoll.trainer.passes.Data}. Nothing here knows where the rows are. */
package org.atoll.trainer.training;
