/**
 * The Tang named parameters of a job. Any task can have them injected.
 *
 * <p>Tang refuses two parameters with one short name in a JVM, so these all start with {@code atoll_} and leave
 * {@code dim} and its like to users' programs.
 */
package org.atoll.parameters;
