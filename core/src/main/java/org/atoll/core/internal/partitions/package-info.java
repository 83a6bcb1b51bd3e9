/**
 * Where the partitions of {@code Elastic} are, and how their copies move. A <i>copy</i> is the bytes of one partition
 * at one time. The member that computes on a partition is its <i>owner</i>, and one that stores a copy is a
 * <i>holder</i>. Every member works out the same plan from the same facts, so none of this needs the driver.
 */
package org.atoll.core.internal.partitions;
