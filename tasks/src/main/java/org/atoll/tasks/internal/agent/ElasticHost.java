package org.atoll.tasks.internal.agent;

import java.util.List;
import javax.inject.Inject;
import org.apache.reef.tang.ExternalConstructor;
import org.atoll.core.internal.elastic.CheckpointStore;
import org.atoll.core.internal.elastic.ElasticLoop;
import org.atoll.operators.Elastic;

/** Makes a task's {@link Elastic}, and connects it to the checkpoints and the shards. */
final class ElasticHost implements ElasticLoop.Host, ExternalConstructor<Elastic> {
    private final Agent agent;
    private final ElasticCheckpoints checkpoints;

    @Inject
    ElasticHost(Agent agent, ElasticCheckpoints checkpoints) {
        this.agent = agent;
        this.checkpoints = checkpoints;
    }

    @Override
    public Elastic newInstance() {
        return agent.useElastic(this);
    }

    @Override
    public void warn(String message) {
        agent.metrics.err("Warning: " + message);
    }

    @Override
    public CheckpointStore checkpoints(List<String> shapes) {
        return checkpoints.forState(shapes);
    }

    @Override
    public void stepBegins() {
        agent.staleShards.stepBegins();
    }

    @Override
    public void stepEnds() {
        agent.staleShards.stepEnds();
    }
}
