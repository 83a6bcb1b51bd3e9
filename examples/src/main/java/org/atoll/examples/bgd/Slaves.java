package org.atoll.examples.bgd;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import javax.inject.Inject;
import org.apache.reef.exception.evaluator.NetworkException;
import org.apache.reef.io.network.group.api.operators.Broadcast;
import org.apache.reef.io.network.group.api.operators.Reduce;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.examples.passes.Data;
import org.atoll.examples.passes.Query;
import org.atoll.examples.passes.Tally;
import org.atoll.parameters.SuccessProbability;
import org.atoll.parameters.TopologyUpdateInterval;
import org.atoll.tasks.ElasticGroup;
import org.atoll.tasks.ElasticGroups;
import org.atoll.tasks.JobInfo;
import org.jspecify.annotations.Nullable;

/**
 * The master's view of the slaves. It accepts only an answer that counts every shard once. After any other, it has the
 * shards dealt again and repeats the round, so the optimiser never learns that a slave has died.
 */
final class Slaves implements Data {
    /** Only the round after an update can miss the cover with no change pending, so any more would never end. */
    private static final int MAX_IDLE_REPEATS = 100;

    private final ElasticGroup group;
    private final Broadcast.Sender<Request> requests;
    private final Reduce.Receiver<Contribution> answers;
    private final JobInfo job;
    private final int updateInterval;
    private final double successProbability;
    private long round;
    private String victim = "";

    @Inject
    Slaves(
            ElasticGroups groups,
            JobInfo job,
            @Parameter(TopologyUpdateInterval.class) int updateInterval,
            @Parameter(SuccessProbability.class) double successProbability) {
        group = groups.getCommunicationGroup(BgdGroups.Everyone.class);
        requests = group.broadcastSender(BgdGroups.Requests.class);
        answers = group.reduceReceiver(BgdGroups.Answers.class);
        this.job = job;
        this.updateInterval = updateInterval;
        this.successProbability = successProbability;
    }

    @Override
    public Tally ask(Query query) throws IOException, InterruptedException {
        for (int idleRepeats = 0; idleRepeats < MAX_IDLE_REPEATS; ) {
            Contribution answer = exchange(query);
            if (answer != null && answer.covers(job.shardCount())) {
                return answer.tally();
            }
            idleRepeats = group.getTopologyChanges().exist() ? 0 : idleRepeats + 1;
            group.updateTopology();
        }
        throw new IOException("The slaves do not hold each shard once, and the driver has no change to make");
    }

    /** Lets newcomers in, if it is time to, and draws the next iteration's injected failure. */
    void endIteration(int iteration) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        if (random.nextDouble() >= successProbability) {
            List<String> slaves = group.contributors();
            victim = slaves.get(random.nextInt(slaves.size()));
        }
        if (iteration % updateInterval == 0 && group.getTopologyChanges().exist()) {
            group.updateTopology();
        }
    }

    void stop() throws NetworkException, InterruptedException {
        requests.send(new Request.Stop());
    }

    /** Returns null if no slave is left. */
    private @Nullable Contribution exchange(Query query) throws IOException, InterruptedException {
        try {
            requests.send(new Request.Ask(++round, victim, query));
            // The repeat has no victim, so an iteration ends whatever the odds.
            victim = "";
            Contribution answer = answers.reduce();
            if (answer != null && answer.round() != round) {
                throw new IllegalStateException("Round " + round + " got the answer to round " + answer.round());
            }
            return answer;
        } catch (NetworkException e) {
            throw new IOException(e);
        }
    }
}
