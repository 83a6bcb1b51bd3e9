package org.atoll.trainer.solver;

import org.atoll.trainer.passes.DoubleDouble;

/** A matrix that is near the Hessian and cheap to solve with. It decides only how soon conjugate gradients end. */
interface Preconditioner {
    /**
     * Sets a solution to the inverse times a vector, and returns the inner product of the two.
     *
     * @param denseVector the vector's dense variables
     */
    double solve(double[] vector, DoubleDouble[] denseVector, double[] solution);
}
