package org.atoll.cli.bgd;

import javax.inject.Inject;
import org.apache.reef.io.network.group.api.driver.GroupCommDriver;
import org.apache.reef.io.network.group.impl.config.BroadcastOperatorSpec;
import org.apache.reef.io.network.group.impl.config.GatherOperatorSpec;
import org.apache.reef.io.network.group.impl.config.ReduceOperatorSpec;
import org.apache.reef.io.network.group.impl.config.ScatterOperatorSpec;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.driver.GroupDefinition;
import org.atoll.operators.codec.DoubleArrayCodec;
import org.atoll.operators.codec.ElementWise;
import org.atoll.operators.codec.IntArrayCodec;
import org.atoll.operators.codec.LongArrayCodec;
import org.atoll.tasks.JobInfo;

/**
 * One group. In each round the master broadcasts a request and its vectors, and reduces the answers and their sums.
 * What grows with the model travels as plain arrays, which Atoll pipelines. On {@link Route#OWN}, a scatter
 * and a gather carry those instead.
 */
final class BgdGroups implements GroupDefinition {
    @NamedParameter(doc = "The master and every slave.")
    static final class Everyone implements Name<String> {}

    @NamedParameter(doc = "Broadcasts a query, less its vectors.")
    static final class Requests implements Name<String> {}

    @NamedParameter(doc = "Broadcasts a query's vectors, such as the model.")
    static final class VectorBroadcast implements Name<String> {}

    @NamedParameter(doc = "Reduces the answers, less their sums.")
    static final class Answers implements Name<String> {}

    @NamedParameter(doc = "Reduces the answers' fixed-point sums, such as the gradient.")
    static final class Sums implements Name<String> {}

    @NamedParameter(doc = "Gathers the features that each slave's rows use.")
    static final class OwnFeatures implements Name<String> {}

    @NamedParameter(doc = "Scatters the weights of each slave's features.")
    static final class OwnWeights implements Name<String> {}

    @NamedParameter(doc = "Gathers the sums of each slave's features.")
    static final class OwnSums implements Name<String> {}

    @Inject
    BgdGroups() {}

    @Override
    public void define(GroupCommDriver driver, int tasks) {
        driver.newCommunicationGroup(Everyone.class, tasks)
                .addBroadcast(Requests.class, new BroadcastOperatorSpec(JobInfo.MASTER, RoundRequest.WireCodec.class))
                .addBroadcast(VectorBroadcast.class, new BroadcastOperatorSpec(JobInfo.MASTER, DoubleArrayCodec.class))
                .addReduce(
                        Answers.class,
                        new ReduceOperatorSpec(JobInfo.MASTER, Contribution.WireCodec.class, Contribution.Merge.class))
                .addReduce(
                        Sums.class, new ReduceOperatorSpec(JobInfo.MASTER, LongArrayCodec.class, ElementWise.Sum.class))
                .addGather(OwnFeatures.class, new GatherOperatorSpec(JobInfo.MASTER, IntArrayCodec.class))
                .addScatter(OwnWeights.class, new ScatterOperatorSpec(JobInfo.MASTER, DoubleArrayCodec.class))
                .addGather(OwnSums.class, new GatherOperatorSpec(JobInfo.MASTER, LongArrayCodec.class))
                .finalise();
    }
}
