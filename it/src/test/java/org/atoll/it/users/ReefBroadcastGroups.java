package org.atoll.it.users;

import javax.inject.Inject;
import org.apache.reef.examples.group.bgd.operatornames.ControlMessageBroadcaster;
import org.apache.reef.examples.group.bgd.parameters.AllCommunicationGroup;
import org.apache.reef.examples.group.broadcast.MasterTask;
import org.apache.reef.examples.group.broadcast.ModelReceiveAckReduceFunction;
import org.apache.reef.examples.group.broadcast.parameters.ModelBroadcaster;
import org.apache.reef.examples.group.broadcast.parameters.ModelReceiveAckReducer;
import org.apache.reef.io.network.group.api.driver.GroupCommDriver;
import org.apache.reef.io.network.group.impl.config.BroadcastOperatorSpec;
import org.apache.reef.io.network.group.impl.config.ReduceOperatorSpec;
import org.apache.reef.io.serialization.SerializableCodec;
import org.atoll.driver.GroupDefinition;

/** All that the tasks of REEF's broadcast example need in place of their driver. */
public final class ReefBroadcastGroups implements GroupDefinition {
    @Inject
    ReefBroadcastGroups() {}

    @Override
    public void define(GroupCommDriver driver, int tasks) {
        BroadcastOperatorSpec.Builder fromMaster = BroadcastOperatorSpec.newBuilder()
                .setSenderId(MasterTask.TASK_ID)
                .setDataCodecClass(SerializableCodec.class);
        ReduceOperatorSpec toMaster = ReduceOperatorSpec.newBuilder()
                .setDataCodecClass(SerializableCodec.class)
                .setReduceFunctionClass(ModelReceiveAckReduceFunction.class)
                .setReceiverId(MasterTask.TASK_ID)
                .build();
        driver.newCommunicationGroup(AllCommunicationGroup.class, tasks)
                .addBroadcast(ControlMessageBroadcaster.class, fromMaster.build())
                .addBroadcast(ModelBroadcaster.class, fromMaster.build())
                .addReduce(ModelReceiveAckReducer.class, toMaster)
                .finalise();
    }
}
