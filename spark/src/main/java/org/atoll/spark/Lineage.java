package org.atoll.spark;

import java.lang.reflect.InvocationTargetException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.Dependency;
import org.apache.spark.NarrowDependency;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.scheduler.ExecutorCacheTaskLocation;
import org.apache.spark.scheduler.TaskLocation;
import org.atoll.core.internal.shards.ShardPlacement;

/** Asks Spark's driver where an RDD's partitions come from. */
final class Lineage {
    private interface SequenceCall {
        Object invoke() throws ReflectiveOperationException;
    }

    private Lineage() {}

    /** Returns the executors that cache a partition, or else the hosts that store it. */
    static List<String> locations(RDD<?> rdd, int partition) {
        SequenceCall preferred = () -> SparkContext.class
                .getMethod("getPreferredLocs", RDD.class, int.class)
                .invoke(rdd.context(), rdd, partition);
        return elements(preferred, TaskLocation.class).stream()
                .map(location -> location instanceof ExecutorCacheTaskLocation cache
                        ? ShardPlacement.process(cache.host(), cache.executorId())
                        : location.host())
                .toList();
    }

    /** Tells whether Spark must run a job, for a shuffle or a checkpoint, before a task can read any partition. */
    static boolean needsJob(RDD<?> rdd) {
        Set<Integer> seen = new HashSet<>();
        Deque<RDD<?>> open = new ArrayDeque<>(List.of(rdd));
        while (!open.isEmpty()) {
            RDD<?> next = open.remove();
            if (next.checkpointData().isDefined() && !next.isCheckpointed()) {
                return true;
            }
            for (Dependency<?> parent :
                    elements(() -> RDD.class.getMethod("dependencies").invoke(next), Dependency.class)) {
                if (!(parent instanceof NarrowDependency)) {
                    return true;
                } else if (seen.add(parent.rdd().id())) {
                    open.add(parent.rdd());
                }
            }
        }
        return false;
    }

    /** A sequence has another type under each version of Scala, so a method that returns one is called by its name. */
    private static <E> List<E> elements(SequenceCall call, Class<E> type) {
        try {
            List<E> elements = new ArrayList<>();
            scala.collection.Iterator<?> each = ((scala.collection.Iterable<?>) call.invoke()).iterator();
            while (each.hasNext()) {
                elements.add(type.cast(each.next()));
            }
            return elements;
        } catch (InvocationTargetException e) {
            throw new IllegalStateException("Spark cannot say where its partitions are: " + e.getCause(), e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This version of Spark does not say where its partitions are", e);
        }
    }
}
