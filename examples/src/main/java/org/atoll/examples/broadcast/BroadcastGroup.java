package org.atoll.examples.broadcast;

import javax.inject.Inject;
import org.apache.reef.io.network.group.api.driver.GroupCommDriver;
import org.apache.reef.io.network.group.impl.config.BroadcastOperatorSpec;
import org.apache.reef.io.network.group.impl.config.ReduceOperatorSpec;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.driver.GroupDefinition;
import org.atoll.operators.codec.DoubleArrayCodec;
import org.atoll.operators.codec.ElementWise;
import org.atoll.operators.codec.IntArrayCodec;
import org.atoll.tasks.JobInfo;

/** The one group of the example, and its three operators. */
public final class BroadcastGroup implements GroupDefinition {
    /** The control message that ends the slaves. Any other is the number of the round that begins. */
    static final int STOP = -1;

    /** The group of all tasks. */
    @NamedParameter
    public static final class All implements Name<String> {}

    /** Broadcasts the control message. */
    @NamedParameter
    public static final class Control implements Name<String> {}

    /** Broadcasts the model. */
    @NamedParameter
    public static final class Model implements Name<String> {}

    /** Counts the slaves that received the round's model intact. */
    @NamedParameter
    public static final class Acknowledgements implements Name<String> {}

    @Inject
    BroadcastGroup() {}

    @Override
    public void define(GroupCommDriver driver, int tasks) {
        driver.newCommunicationGroup(All.class, tasks)
                .addBroadcast(Control.class, new BroadcastOperatorSpec(JobInfo.MASTER, IntArrayCodec.class))
                .addBroadcast(Model.class, new BroadcastOperatorSpec(JobInfo.MASTER, DoubleArrayCodec.class))
                .addReduce(
                        Acknowledgements.class,
                        new ReduceOperatorSpec(JobInfo.MASTER, IntArrayCodec.class, ElementWise.Sum.class))
                .finalise();
    }
}
