package org.atoll.tasks.internal.agent;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.inject.Inject;
import org.apache.reef.tang.Injector;
import org.apache.reef.tang.Tang;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.tang.exceptions.InjectionException;
import org.atoll.core.internal.elastic.CheckpointStore;
import org.atoll.core.internal.elastic.RecoveryPoint;
import org.atoll.core.internal.json.Json;
import org.atoll.operators.Elastic;
import org.atoll.parameters.CheckpointDirectory;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.Checkpoints;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.MemberInfo;
import org.atoll.tasks.Reporter;
import org.atoll.tasks.internal.input.SplitReader;
import org.atoll.tasks.internal.storage.FileIdentity;
import org.atoll.tasks.internal.storage.LastCheckpoint;
import org.jspecify.annotations.Nullable;

/**
 * Saves {@code Elastic}'s recovery points as {@link Checkpoints}. The program states no identity, so it is made of all
 * that Atoll knows the state to depend on: its shape and the program's settings, beside the input and the files.
 */
final class ElasticCheckpoints {
    private static final int MAX_SHAPES_NAMED = 8;

    private final Agent agent;
    private final String settings;
    private final Checkpoints checkpoints;

    @Inject
    ElasticCheckpoints(
            Agent agent,
            SplitReader input,
            LastCheckpoint last,
            @Parameter(CheckpointDirectory.class) String folder,
            @Parameter(ProgramSettings.class) String settings,
            @Parameter(FileIdentity.Digests.class) String digests)
            throws InjectionException {
        this.agent = agent;
        this.settings = settings;
        Injector own = Tang.Factory.getTang().newInjector();
        own.bindVolatileParameter(CheckpointDirectory.class, folder);
        own.bindVolatileInstance(LastCheckpoint.class, last);
        own.bindVolatileInstance(
                FileIdentity.class,
                new FileIdentity(digests, () -> Map.of(FileIdentity.INPUT, input.sampledFingerprint())));
        own.bindVolatileInstance(Reporter.class, agent.metrics);
        own.bindVolatileInstance(JobInfo.class, new RankZero(agent));
        checkpoints = own.getInstance(Checkpoints.class);
    }

    CheckpointStore forState(List<String> shapes) {
        return new Series(shapes);
    }

    private final class Series implements CheckpointStore {
        private final List<String> shapes;
        private @Nullable Map<String, String> identity;

        Series(List<String> shapes) {
            this.shapes = shapes;
        }

        @Override
        public boolean isEnabled() {
            return checkpoints.enabled();
        }

        @Override
        public boolean isDue(long bytes) {
            return checkpoints.due(bytes);
        }

        @Override
        public void save(Elastic.Writer content) throws IOException {
            checkpoints.save(identity(), content::write);
        }

        @Override
        public Optional<RecoveryPoint> restore(Reader reader) throws IOException, InterruptedException {
            Optional<RecoveryPoint> saved = checkpoints.restore(identity(), reader::read);
            saved.ifPresent(point -> agent.metrics.err("Resuming from the checkpoint of step " + point.step()
                    + (point.callsEnded() == 0 ? "" : " of call " + (point.callsEnded() + 1) + " of run or once")));
            return saved;
        }

        @Override
        public void goesBack(String line, long step) {
            agent.metrics.err("Going back to step " + step + " of the run at " + line + ", which now has more steps or"
                    + " another outcome. The calls after it run again");
        }

        @Override
        public RuntimeException refusal(String reason) {
            return new BadInputException("The checkpoint cannot be resumed: " + reason
                    + " To start from the beginning, give --checkpoint another folder.");
        }

        private Map<String, String> identity() {
            if (identity == null) {
                Map<String, String> facts = new HashMap<>();
                Map<?, ?> given = Json.read(settings, Map.class);
                given.forEach((name, value) -> facts.put(name.toString(), value.toString()));
                facts.put(
                        "the kept state",
                        shapes.size() <= MAX_SHAPES_NAMED
                                ? shapes.toString()
                                : shapes.size() + " items #" + Integer.toHexString(shapes.hashCode()));
                identity = facts;
            }
            return identity;
        }
    }

    /**
     * Whichever task has rank 0 saves, and all of them count as one writer with an attempt for each view. So a task
     * that has been evicted, and still runs, stops saving once a later view has saved.
     */
    private record RankZero(Agent agent) implements JobInfo {
        @Override
        public String task() {
            return "Elastic";
        }

        @Override
        public int attempt() {
            return agent.strictGroup.view();
        }

        @Override
        public int shardCount() {
            return agent.spec.shardCount();
        }

        @Override
        public Optional<List<MemberInfo>> members(Duration timeout) throws InterruptedException {
            return AttemptInfo.members(agent, timeout);
        }
    }
}
