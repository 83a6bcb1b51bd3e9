package org.atoll.examples.bgd;

import javax.inject.Inject;
import org.apache.reef.io.network.group.api.driver.GroupCommDriver;
import org.apache.reef.io.network.group.impl.config.BroadcastOperatorSpec;
import org.apache.reef.io.network.group.impl.config.ReduceOperatorSpec;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.driver.GroupDefinition;
import org.atoll.operators.codec.DoubleArrayCodec;
import org.atoll.operators.codec.ElementWise;
import org.atoll.tasks.JobInfo;

/** One group of all tasks, with an operator for each direction. */
public final class BgdGroup implements GroupDefinition {
    /** The group's name. */
    @NamedParameter
    public static final class All implements Name<String> {}

    /** Broadcasts the model. An empty one tells the slaves to stop. */
    @NamedParameter
    public static final class Models implements Name<String> {}

    /** Adds up the slaves' {@link Totals}. */
    @NamedParameter
    public static final class Gradients implements Name<String> {}

    @Inject
    BgdGroup() {}

    @Override
    public void define(GroupCommDriver driver, int tasks) {
        driver.newCommunicationGroup(All.class, tasks)
                .addBroadcast(Models.class, new BroadcastOperatorSpec(JobInfo.MASTER, DoubleArrayCodec.class))
                .addReduce(
                        Gradients.class,
                        new ReduceOperatorSpec(JobInfo.MASTER, DoubleArrayCodec.class, ElementWise.Sum.class))
                .finalise();
    }
}
