/** The classic batch gradient descent, as a master and slaves that use named operators. */
package org.atoll.examples.bgd;
