/**
 * Newton's method for every loss and penalty, at any width. The Hessian of a few <em>dense</em> features is formed as a
 * matrix, and solved exactly. On narrow data those can be all. The <em>rest</em> are solved by conjugate gradients, in
 * which each product with the Hessian is a pass over the rows.
 */
package org.atoll.trainer.solver;
