package org.atoll.tasks;

import java.util.List;
import org.apache.reef.io.network.group.api.operators.AllGather;
import org.apache.reef.io.network.group.api.operators.AllReduce;
import org.apache.reef.io.network.group.api.operators.Broadcast;
import org.apache.reef.io.network.group.api.operators.Gather;
import org.apache.reef.io.network.group.api.operators.Reduce;
import org.apache.reef.io.network.group.api.operators.ReduceScatter;
import org.apache.reef.io.network.group.api.operators.Scatter;
import org.apache.reef.io.network.group.api.task.CommunicationGroupClient;
import org.apache.reef.tang.annotations.Name;

/**
 * REEF's {@link CommunicationGroupClient} with precise types, the three operators that REEF has no getter for, and a
 * way to ask whom a result includes. Inject {@link ElasticGroups} to get one.
 *
 * <p>Members call a group's operators in one order, from one thread at a time.
 *
 * <p>A broadcast is pipelined with any codec. A gather or a scatter moves each value directly to or from the root. In
 * an all-gather or a reduce-scatter, one member builds the whole result and broadcasts it.
 *
 * <p>Counts without an order apply to the latest members of that number. So a task may die between the counting and the
 * sending, and cause no error.
 */
public interface ElasticGroup extends CommunicationGroupClient {
    <T> Broadcast.Sender<T> broadcastSender(Class<? extends Name<String>> operator);

    <T> Broadcast.Receiver<T> broadcastReceiver(Class<? extends Name<String>> operator);

    <T> Reduce.Sender<T> reduceSender(Class<? extends Name<String>> operator);

    <T> Reduce.Receiver<T> reduceReceiver(Class<? extends Name<String>> operator);

    <T> Scatter.Sender<T> scatterSender(Class<? extends Name<String>> operator);

    <T> Scatter.Receiver<T> scatterReceiver(Class<? extends Name<String>> operator);

    <T> Gather.Sender<T> gatherSender(Class<? extends Name<String>> operator);

    <T> Gather.Receiver<T> gatherReceiver(Class<? extends Name<String>> operator);

    <T> AllReduce<T> allReduce(Class<? extends Name<String>> operator);

    <T> AllGather<T> allGather(Class<? extends Name<String>> operator);

    <T> ReduceScatter<T> reduceScatter(Class<? extends Name<String>> operator);

    /** Returns the ids of the tasks whose values went into the last combined result that this task received, sorted. */
    List<String> contributors();
}
