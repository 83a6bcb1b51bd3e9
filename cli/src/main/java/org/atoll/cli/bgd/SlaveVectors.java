package org.atoll.cli.bgd;

import java.util.BitSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.reef.exception.evaluator.NetworkException;
import org.atoll.cli.bgd.RoundRequest.Routing;
import org.atoll.tasks.ElasticGroup;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.passes.Columns;
import org.atoll.trainer.passes.FeatureSet;
import org.jspecify.annotations.Nullable;

/** A slave's end of a round's {@link Route}. {@link MasterVectors} is the other. */
final class SlaveVectors {
    private final ElasticGroup group;

    /** Those whose weights and sums travel, unless whole vectors do. */
    private @Nullable FeatureSet features;

    /** For {@link Route#OWN}, the shards whose features those are. */
    private Set<Integer> shards = Set.of();

    SlaveVectors(ElasticGroup group) {
        this.group = group;
    }

    /** Takes the features of {@link Route#USED} from a request that has them. */
    void takeFeatures(Routing routing, Columns columns) {
        features = FeatureSet.of(columns.width(), BitSet.valueOf(routing.used()));
    }

    /** Tells the master the features of this slave's rows, for {@link Route#OWN}. */
    void sendFeatures(Map<Integer, Rows> share, Columns columns) throws NetworkException, InterruptedException {
        FeatureSet own =
                FeatureSet.of(columns.width(), FeatureSet.usedBy(share.values(), columns.indexBase(), columns.width()));
        features = own;
        shards = Set.copyOf(share.keySet());
        group.<int[]>gatherSender(BgdGroups.OwnFeatures.class).send(own.features());
    }

    double[] receiveModel(Route route) throws NetworkException, InterruptedException {
        double[] model = route == Route.OWN
                ? group.<double[]>scatterReceiver(BgdGroups.OwnWeights.class)
                        .receive()
                        .get(0)
                : group.<double[]>broadcastReceiver(BgdGroups.VectorBroadcast.class)
                        .receive();
        return route == Route.WHOLE ? model : features().unpackModel(model);
    }

    /**
     * Returns the shards that the round's models are good for. One that has come since the features were sent is left
     * out, so the master misses it, and asks again.
     */
    Map<Integer, Rows> answerable(Route route, Map<Integer, Rows> share) {
        if (route != Route.OWN) {
            return share;
        }
        Map<Integer, Rows> known = new TreeMap<>(share);
        known.keySet().retainAll(shards);
        return known;
    }

    void sendSums(Route route, long[] sums, int sumsPerFeature) throws NetworkException, InterruptedException {
        boolean packed = route != Route.WHOLE && sumsPerFeature > 0;
        long[] sent = packed ? features().packSums(sums, sumsPerFeature) : sums;
        if (packed && route == Route.OWN) {
            group.<long[]>gatherSender(BgdGroups.OwnSums.class).send(sent);
        } else {
            group.<long[]>reduceSender(BgdGroups.Sums.class).send(sent);
        }
    }

    private FeatureSet features() {
        if (features == null) {
            throw new IllegalStateException("The query came without its features");
        }
        return features;
    }
}
