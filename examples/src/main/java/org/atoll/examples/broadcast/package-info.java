/** The smallest program on named operators: a master broadcasts a model, and its slaves acknowledge it. */
package org.atoll.examples.broadcast;
