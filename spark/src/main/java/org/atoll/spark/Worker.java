package org.atoll.spark;

import java.util.Iterator;
import org.atoll.core.internal.join.ScheduledMember;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;

/**
 * One member of a {@link SparkGroup}, in one Spark task. For one thread.
 *
 * @param <T> the type of the rows
 */
public final class Worker<T> {
    /** Turns a partition's rows into what a program keeps of them. It must use nothing but the rows and constants. */
    @FunctionalInterface
    public interface Loader<T, D> {
        /** Reads one partition. Its rows may come in another order each time. */
        D load(Iterator<T> rows) throws Exception;
    }

    private final ScheduledMember member;
    private final PartitionReader<T> partitions;

    Worker(ScheduledMember member, PartitionReader<T> partitions) {
        this.member = member;
        this.partitions = partitions;
    }

    /** Returns the group of all workers. */
    public Group group() {
        return member.group();
    }

    /** Returns the way to run steps that outlive an executor. */
    public Elastic elastic() {
        return member.elastic();
    }

    /** Returns this worker's share of the partitions, under a loader. Call it once, before the first step. */
    public <D> Shards<D> shards(Loader<T, D> loader) {
        return new Shards<>(member::shards, number -> partitions.read(number, loader, member));
    }

    /** Shows an iteration and its objective in Spark's UI. Only rank 0's call counts. */
    public void iteration(long number, double objective) {
        member.iteration(number, objective);
    }
}
