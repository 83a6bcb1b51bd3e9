package org.atoll.trainer.solver;

/**
 * A step from a point.
 *
 * @param move in the form of a model
 * @param rate at which the objective falls along it
 */
record Step(double[] move, double rate) {}
