package org.atoll.tasks.internal.agent;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.protocol.MemberSummary;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.MemberInfo;

/** Answers {@link JobInfo} from the spec, and from the driver. */
final class AttemptInfo implements JobInfo {
    private static final long RETRY_MILLIS = 50;

    private final Agent agent;
    private final List<String> arguments;
    private final String jobId;

    @Inject
    AttemptInfo(Agent agent, @Parameter(TaskArguments.class) String arguments, @Parameter(JobId.class) String jobId) {
        this.jobId = jobId;
        this.agent = agent;
        List<?> words = Json.read(arguments, List.class);
        this.arguments = words.stream().map(String.class::cast).toList();
    }

    @Override
    public List<String> arguments() {
        return arguments;
    }

    @Override
    public Optional<String> jobId() {
        return Optional.of(jobId).filter(id -> !id.isEmpty());
    }

    @Override
    public String task() {
        return agent.spec.task();
    }

    @Override
    public int attempt() {
        return agent.spec.attempt();
    }

    @Override
    public int shardCount() {
        agent.partialResults.askedForShardCount();
        return agent.spec.shardCount();
    }

    @Override
    public Optional<List<MemberInfo>> members(Duration timeout) throws InterruptedException {
        return members(agent, timeout);
    }

    static Optional<List<MemberInfo>> members(Agent agent, Duration timeout) throws InterruptedException {
        long startNanos = System.nanoTime();
        while (true) {
            List<MemberSummary> members = agent.memberLists.ask(agent.link, new ToDriver.AskMembers());
            if (!members.isEmpty()) {
                return Optional.of(members.stream()
                        .map(each -> new MemberInfo(each.task(), each.attempt(), each.address(), each.shards()))
                        .toList());
            }
            if (Duration.ofNanos(System.nanoTime() - startNanos).compareTo(timeout) >= 0) {
                return Optional.empty();
            }
            Thread.sleep(RETRY_MILLIS);
        }
    }
}
