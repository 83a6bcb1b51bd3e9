package org.atoll.spark;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.scheduler.TaskLocation;

/** Asks Spark's scheduler where a partition is cached or stored. */
final class PreferredHosts {
    private PreferredHosts() {}

    /** The method returns another type under each version of Scala, so it can be called only by name. */
    static List<String> of(SparkContext spark, RDD<?> rdd, int partition) {
        try {
            Object locations = SparkContext.class
                    .getMethod("getPreferredLocs", RDD.class, int.class)
                    .invoke(spark, rdd, partition);
            List<String> hosts = new ArrayList<>();
            scala.collection.Iterator<?> each = ((scala.collection.Iterable<?>) locations).iterator();
            while (each.hasNext()) {
                hosts.add(((TaskLocation) each.next()).host());
            }
            return hosts;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This version of Spark does not say where its partitions are", e);
        }
    }
}
