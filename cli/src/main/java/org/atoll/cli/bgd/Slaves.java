package org.atoll.cli.bgd;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import javax.inject.Inject;
import org.apache.reef.exception.evaluator.NetworkException;
import org.apache.reef.io.network.group.api.operators.Broadcast;
import org.apache.reef.io.network.group.api.operators.Reduce;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.cli.bgd.RoundRequest.Routing;
import org.atoll.parameters.SuccessProbability;
import org.atoll.parameters.TopologyUpdateInterval;
import org.atoll.tasks.ElasticGroup;
import org.atoll.tasks.ElasticGroups;
import org.atoll.tasks.JobInfo;
import org.atoll.trainer.input.Encoding;
import org.atoll.trainer.passes.Aggregate;
import org.atoll.trainer.passes.Columns;
import org.atoll.trainer.passes.Query;
import org.atoll.trainer.passes.QueryParts;
import org.atoll.trainer.passes.UsageQuery;
import org.atoll.trainer.table.Cuts;
import org.atoll.trainer.training.Input;
import org.jspecify.annotations.Nullable;

/**
 * The master's view of the slaves. It accepts only an answer that counts every shard once. After any other, it has the
 * shards reassigned and repeats the round, so the optimiser never learns that a slave has died.
 */
final class Slaves implements Input {
    /** Only the round after an update can miss the cover with no change pending, so any more would never end. */
    private static final int MAX_IDLE_REPEATS = 100;

    private final ElasticGroup group;
    private final Broadcast.Sender<RoundRequest> requests;
    private final Reduce.Receiver<Contribution> answers;
    private final MasterVectors vectors;
    private final JobInfo job;
    private final int updateInterval;
    private final double successProbability;
    private long round;
    private String victim = "";

    /** Those that every slave has. Only an update of the topology adds slaves. */
    private @Nullable Columns sentColumns;

    private boolean cutsSent;
    private Cuts cuts = Cuts.UNKNOWN;
    /** The same for the model. The passes of one Newton step all have it as their first vector. */
    private double @Nullable [] sentModel;

    private boolean encodingSent;
    private byte[] encoding = {};

    @Inject
    Slaves(
            ElasticGroups groups,
            JobInfo job,
            @Parameter(TopologyUpdateInterval.class) int updateInterval,
            @Parameter(SuccessProbability.class) double successProbability) {
        group = groups.getCommunicationGroup(BgdGroups.Everyone.class);
        requests = group.broadcastSender(BgdGroups.Requests.class);
        answers = group.reduceReceiver(BgdGroups.Answers.class);
        vectors = new MasterVectors(group);
        this.job = job;
        this.updateInterval = updateInterval;
        this.successProbability = successProbability;
    }

    @Override
    public Aggregate ask(Query query) throws IOException, InterruptedException {
        QueryParts parts = QueryParts.of(query);
        for (int idleRepeats = 0; idleRepeats < MAX_IDLE_REPEATS; ) {
            try {
                Optional<Aggregate> answer = surveyFor(query, parts) ? round(query, parts) : Optional.empty();
                if (answer.isPresent()) {
                    return answer.get();
                }
            } catch (NetworkException e) {
                throw new IOException(e);
            }
            idleRepeats = group.getTopologyChanges().exist() ? 0 : idleRepeats + 1;
            updateTopology();
        }
        throw new IOException("The slaves do not hold each shard once, and the driver has no change to make");
    }

    @Override
    public void use(Encoding next) {
        vectors.renumbered();
        encoding = next.toBytes();
        encodingSent = false;
    }

    @Override
    public void use(Cuts next) {
        cuts = next;
        cutsSent = false;
    }

    /** Lets newcomers in, if it is time to, and draws the next iteration's injected failure. */
    void endIteration(int iteration) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        if (random.nextDouble() >= successProbability) {
            List<String> slaves = group.contributors();
            victim = slaves.get(random.nextInt(slaves.size()));
        }
        if (iteration % updateInterval == 0 && group.getTopologyChanges().exist()) {
            updateTopology();
        }
    }

    void stop() throws NetworkException, InterruptedException {
        requests.send(new RoundRequest.Stop());
    }

    /** Finds out which features the rows use, if the query's route depends on that. Returns false if it failed. */
    private boolean surveyFor(Query query, QueryParts parts) throws NetworkException, InterruptedException {
        Optional<UsageQuery> survey = vectors.surveyBefore(query, parts.columns());
        if (survey.isEmpty()) {
            return true;
        }
        Optional<Aggregate> usage = round(survey.get(), QueryParts.of(survey.get()));
        usage.ifPresent(found -> vectors.choose(
                survey.get(), (Aggregate.Usage) found, group.contributors().size()));
        return usage.isPresent();
    }

    /** Returns nothing unless the answer counts each shard once. */
    private Optional<Aggregate> round(Query query, QueryParts parts) throws NetworkException, InterruptedException {
        Routing routing = vectors.routing(query);
        broadcast(parts, routing);
        return reduce(routing, query.sumsPerFeature());
    }

    private void broadcast(QueryParts query, Routing routing) throws NetworkException, InterruptedException {
        Columns unsent = sentColumns != null && Objects.equals(query.columns(), sentColumns) ? null : query.columns();
        List<double[]> all = query.vectors();
        sentModel = routing.renews() ? null : sentModel;
        boolean sameModel = !all.isEmpty() && Arrays.equals(all.get(0), sentModel);
        List<double[]> toSend = all.subList(sameModel ? 1 : 0, all.size());
        requests.send(new RoundRequest.Ask(
                ++round,
                victim,
                query.header(),
                sameModel,
                toSend.size(),
                routing,
                unsent,
                cutsSent ? null : cuts,
                encoding.length > 0,
                encodingSent ? new byte[0] : encoding));
        cutsSent = true;
        encodingSent = true;
        vectors.send(routing, toSend);
        sentModel = all.isEmpty() ? sentModel : all.get(0);
        if (unsent != null) {
            sentColumns = unsent;
        }
        // The repeat has no victim, so an iteration ends whatever the odds.
        victim = "";
    }

    private Optional<Aggregate> reduce(Routing routing, int sumsPerFeature)
            throws NetworkException, InterruptedException {
        Contribution answer = answers.reduce();
        List<String> answered = group.contributors();
        long[] values = vectors.receive(routing, sumsPerFeature);
        // A slave that dies between the two reduces is in only one, and then the shards do not describe the sums.
        if (answer == null || values == null || !group.contributors().equals(answered)) {
            return Optional.empty();
        }
        if (answer.round() != round) {
            throw new IllegalStateException("Round " + round + " got the answer to round " + answer.round());
        }
        Aggregate aggregate =
                answer.aggregate() instanceof Aggregate.Sums ? new Aggregate.Sums(values) : answer.aggregate();
        return answer.covers(job.shardCount()) ? Optional.of(aggregate) : Optional.empty();
    }

    private void updateTopology() {
        group.updateTopology();
        vectors.topologyUpdated();
        sentColumns = null;
        cutsSent = false;
        sentModel = null;
        encodingSent = false;
    }
}
