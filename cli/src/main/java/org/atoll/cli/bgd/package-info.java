/** {@code atoll bgd}: batch gradient descent, with the optimiser on a master and the rows on slaves. */
package org.atoll.cli.bgd;
