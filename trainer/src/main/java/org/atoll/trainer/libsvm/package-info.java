/** Reads LIBSVM text: a row a line, as a label and then {@code index:value} pairs. */
package org.atoll.trainer.libsvm;
