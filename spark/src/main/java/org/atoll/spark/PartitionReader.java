package org.atoll.spark;

import java.io.Serializable;
import java.util.Iterator;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.atoll.core.internal.join.ScheduledMember;

/**
 * Reads any partition of an RDD from any task, as a task of {@code coalesce} does. So a survivor can take over a lost
 * worker's, from Spark's cache or by computing them again.
 */
record PartitionReader<T>(RDD<T> rdd, Partition[] partitions) implements Serializable {
    /** Refuses a partition that no longer has the rows which the job first found in it. */
    <D> D read(int number, Worker.Loader<T, D> loader, ScheduledMember member) throws Exception {
        DigestedRows<T> rows = new DigestedRows<>(rdd.iterator(partitions[number], TaskContext.get()));
        D data = loader.load(rows);
        rows.forEachRemaining(row -> {});
        if (!member.isUnchanged(number, rows.digest)) {
            throw new IllegalStateException("Partition " + number + " had other rows when Spark computed it again, so"
                    + " the job could miss rows or count some twice. That happens after a sample, a repartition or a"
                    + " random function whose input has no fixed order. Write the rows to files and read those, or"
                    + " checkpoint() them.");
        }
        return data;
    }

    private static final class DigestedRows<T> implements Iterator<T> {
        private final scala.collection.Iterator<T> rows;
        private final RowHash hash = new RowHash();
        long digest;

        DigestedRows(scala.collection.Iterator<T> rows) {
            this.rows = rows;
        }

        @Override
        public boolean hasNext() {
            return rows.hasNext();
        }

        @Override
        public T next() {
            T row = rows.next();
            digest += hash.of(row);
            return row;
        }
    }
}
