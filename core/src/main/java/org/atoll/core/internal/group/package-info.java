/**
 * The {@code Group} of a task. Every call has the same life, whether it blocks or not:
 *
 * <ol>
 *   <li>{@code Collectives} or {@code Messages} checks its arguments, and makes its {@code CallSpec}.
 *   <li>{@code StrictGroup} admits it, one thread at a time.
 *   <li>The view's {@code CallRouter} numbers it, and gives it one of the three data paths.
 *   <li>It is a {@code Call} among the {@code OpenCalls} until it is done, or fails with all the others.
 * </ol>
 *
 * A blocking call then waits for its end, and an async one returns a future that learns of it.
 */
package org.atoll.core.internal.group;
