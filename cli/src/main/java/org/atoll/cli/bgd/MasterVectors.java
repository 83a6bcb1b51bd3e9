package org.atoll.cli.bgd;

import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.reef.exception.evaluator.NetworkException;
import org.apache.reef.io.network.util.StringIdentifierFactory;
import org.apache.reef.wake.Identifier;
import org.atoll.cli.bgd.RoundRequest.Routing;
import org.atoll.tasks.ElasticGroup;
import org.atoll.trainer.passes.Aggregate;
import org.atoll.trainer.passes.Columns;
import org.atoll.trainer.passes.FeatureSet;
import org.atoll.trainer.passes.Query;
import org.atoll.trainer.passes.UsageQuery;
import org.jspecify.annotations.Nullable;

/** The master's end of a round's {@link Route}. {@link SlaveVectors} is the other. */
final class MasterVectors {
    /** A shorter model takes about as long to send as the rest of a round's messages. */
    private static final int MIN_PACKED_WEIGHTS = 1 << 14;

    private final ElasticGroup group;

    /** The survey that the route follows from; null if one is due. */
    private @Nullable UsageQuery surveyed;

    private Route route = Route.WHOLE;

    /** For {@link Route#USED}, the features and the same as bits. */
    private FeatureSet used = new FeatureSet(0, new int[0]);

    private long[] usedBits = {};

    /** For {@link Route#OWN}, each slave's features, by its id. */
    private final SortedMap<String, FeatureSet> own = new TreeMap<>();

    /** Whether the master and every slave know the features that the route needs. */
    private boolean agreed;

    MasterVectors(ElasticGroup group) {
        this.group = group;
    }

    /** Returns the survey that must be answered before a query can be routed, if there is one. */
    Optional<UsageQuery> surveyBefore(Query query, @Nullable Columns columns) {
        return columns == null || !isWorthPacking(query)
                ? Optional.empty()
                : Optional.of(new UsageQuery(columns.indexBase(), columns.width()))
                        .filter(survey -> !survey.equals(surveyed));
    }

    /** Chooses the route from the answer of so many slaves. */
    void choose(UsageQuery survey, Aggregate.Usage usage, int slaves) {
        surveyed = survey;
        route = Route.choose(usage, survey.width(), slaves);
        usedBits = route == Route.USED ? usage.features() : new long[0];
        used = FeatureSet.of(survey.width(), BitSet.valueOf(usedBits));
        own.clear();
        agreed = false;
    }

    /** Hears that the features are numbered anew. */
    void renumbered() {
        surveyed = null;
    }

    /** Hears that slaves may have joined, and shards moved. That does not change which features any row uses. */
    void topologyUpdated() {
        agreed = false;
        if (route == Route.OWN) {
            surveyed = null;
        }
    }

    /** Returns what a query's request must say. Its survey must have been answered. */
    Routing routing(Query query) {
        if (!isWorthPacking(query) || route == Route.WHOLE) {
            return Routing.WHOLE;
        }
        return new Routing(route, !agreed, agreed ? new long[0] : usedBits);
    }

    /** Sends a query's models, after its request. */
    void send(Routing routing, List<double[]> models) throws NetworkException, InterruptedException {
        if (routing.route() == Route.OWN && routing.renews()) {
            gatherFeatures();
        }
        agreed |= routing.renews();
        for (double[] model : models) {
            if (routing.route() == Route.OWN) {
                scatter(model);
            } else {
                group.<double[]>broadcastSender(BgdGroups.VectorBroadcast.class)
                        .send(routing.route() == Route.USED ? used.packModel(model) : model);
            }
        }
    }

    /** Returns the whole sums of the slaves that are then the group's contributors, or null if there are none. */
    long @Nullable [] receive(Routing routing, int sumsPerFeature) throws NetworkException, InterruptedException {
        if (routing.route() == Route.OWN && sumsPerFeature > 0) {
            return gatherSums(sumsPerFeature);
        }
        long[] sums = group.<long[]>reduceReceiver(BgdGroups.Sums.class).reduce();
        boolean packed = routing.route() == Route.USED && sumsPerFeature > 0;
        return sums != null && packed ? used.unpackSums(sums, sumsPerFeature) : sums;
    }

    private static boolean isWorthPacking(Query query) {
        return query.width() >= MIN_PACKED_WEIGHTS && (!query.models().isEmpty() || query.sumsPerFeature() > 0);
    }

    private void gatherFeatures() throws NetworkException, InterruptedException {
        List<int[]> features =
                group.<int[]>gatherReceiver(BgdGroups.OwnFeatures.class).receive();
        List<String> slaves = group.contributors();
        own.clear();
        for (int i = 0; i < slaves.size(); i++) {
            own.put(slaves.get(i), new FeatureSet(used.width(), features.get(i)));
        }
    }

    private void scatter(double[] model) throws NetworkException, InterruptedException {
        List<double[]> pieces =
                own.values().stream().map(each -> each.packModel(model)).toList();
        List<Identifier> order = own.keySet().stream()
                .map(new StringIdentifierFactory()::getNewInstance)
                .toList();
        group.<double[]>scatterSender(BgdGroups.OwnWeights.class).send(pieces, order);
    }

    private long @Nullable [] gatherSums(int sumsPerFeature) throws NetworkException, InterruptedException {
        List<long[]> pieces =
                group.<long[]>gatherReceiver(BgdGroups.OwnSums.class).receive();
        List<String> slaves = group.contributors();
        long[] sums = null;
        for (int i = 0; i < slaves.size(); i++) {
            FeatureSet features = Objects.requireNonNull(own.get(slaves.get(i)), "A slave never named its features");
            if (sums == null) {
                sums = features.unpackSums(pieces.get(i), sumsPerFeature);
            } else {
                features.addSums(pieces.get(i), sumsPerFeature, sums);
            }
        }
        return sums;
    }
}
