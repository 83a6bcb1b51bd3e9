package org.atoll.tasks.internal.agent;

import java.io.IOException;
import java.util.List;
import javax.inject.Inject;
import org.apache.reef.tang.ExternalConstructor;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.core.internal.elastic.Activity;
import org.atoll.core.internal.elastic.CheckpointStore;
import org.atoll.core.internal.elastic.ElasticLoop;
import org.atoll.core.internal.elastic.JobHooks;
import org.atoll.core.internal.elastic.Verification;
import org.atoll.core.internal.json.Json;
import org.atoll.operators.Elastic;
import org.atoll.operators.GroupException;
import org.atoll.parameters.Workers;

/** Makes a task's {@link Elastic}, and connects it to the checkpoints, the shards and the part files. */
final class ElasticHost implements JobHooks, ExternalConstructor<Elastic> {
    private final Agent agent;
    private final ElasticCheckpoints checkpoints;
    private final String verificationPlan;
    private final int workers;

    @Inject
    ElasticHost(
            Agent agent,
            ElasticCheckpoints checkpoints,
            @Parameter(VerificationPlan.class) String verificationPlan,
            @Parameter(Workers.class) int workers) {
        this.workers = workers;
        this.verificationPlan = verificationPlan;
        this.agent = agent;
        this.checkpoints = checkpoints;
    }

    @Override
    public Elastic newInstance() {
        ElasticLoop elastic = agent.useElastic(this);
        if (!verificationPlan.isEmpty()) {
            try {
                agent.verifyWith(elastic.verify(Json.read(verificationPlan, Verification.Plan.class)));
            } catch (IOException e) {
                throw new GroupException("Cannot verify the job: " + e, e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new GroupException("The task was interrupted while it waited to join", e);
            }
        }
        return elastic;
    }

    @Override
    public void warn(String message) {
        agent.metrics.warn(message);
    }

    @Override
    public void programIs(Activity activity) {
        agent.metrics.mute(activity == Activity.REPEATING);
        agent.isActingAlone = activity == Activity.ACTING;
        agent.staleShards.setInStep(activity == Activity.STEPPING || activity == Activity.REPEATING);
        if (agent.parts != null) {
            agent.parts.programIs(activity);
        }
    }

    @Override
    public CheckpointStore checkpoints(List<String> shapes) {
        return checkpoints.forState(shapes);
    }

    @Override
    public int expectedMembers() {
        return workers;
    }

    @Override
    public void checkStep() {
        agent.staleShards.checkStep();
        if (agent.parts != null) {
            agent.parts.endStep();
        }
    }

    @Override
    public boolean hasUnsavedOutput() {
        return agent.parts != null && agent.parts.hasUnsavedParts();
    }

    @Override
    public void saveOutput() {
        if (agent.parts != null) {
            agent.parts.save();
        }
    }
}
