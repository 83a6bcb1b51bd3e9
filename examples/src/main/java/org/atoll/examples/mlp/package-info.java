/** A neural network, trained on shuffled minibatches with Adam and dropout, to the same bits on any workers. */
package org.atoll.examples.mlp;
