package org.atoll.examples.bgd;

import javax.inject.Inject;
import org.apache.reef.io.network.group.api.driver.GroupCommDriver;
import org.apache.reef.io.network.group.impl.config.BroadcastOperatorSpec;
import org.apache.reef.io.network.group.impl.config.ReduceOperatorSpec;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.driver.GroupDefinition;
import org.atoll.tasks.JobInfo;

/** One group, in which the master broadcasts requests and reduces the answers. */
final class BgdGroups implements GroupDefinition {
    @NamedParameter(doc = "The master and every slave.")
    static final class Everyone implements Name<String> {}

    @NamedParameter(doc = "Broadcasts a query, with the model.")
    static final class Requests implements Name<String> {}

    @NamedParameter(doc = "Reduces the answers, such as gradients.")
    static final class Answers implements Name<String> {}

    @Inject
    BgdGroups() {}

    @Override
    public void define(GroupCommDriver driver, int tasks) {
        driver.newCommunicationGroup(Everyone.class, tasks)
                .addBroadcast(
                        Requests.class,
                        BroadcastOperatorSpec.newBuilder()
                                .setSenderId(JobInfo.MASTER)
                                .setDataCodecClass(Request.Wire.class)
                                .build())
                .addReduce(
                        Answers.class,
                        ReduceOperatorSpec.newBuilder()
                                .setReceiverId(JobInfo.MASTER)
                                .setDataCodecClass(Contribution.Wire.class)
                                .setReduceFunctionClass(Contribution.Merge.class)
                                .build())
                .finalise();
    }
}
