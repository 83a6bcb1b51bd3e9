package org.atoll.tasks.internal.agent;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.inject.Inject;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.MemberInfo;
import org.atoll.tasks.internal.control.ToDriver;

/** Answers {@link JobInfo} from the brief, and from the driver. */
final class AttemptInfo implements JobInfo {
    private static final long RETRY_MILLIS = 50;

    private final Agent agent;

    @Inject
    AttemptInfo(Agent agent) {
        this.agent = agent;
    }

    @Override
    public String task() {
        return agent.brief.task();
    }

    @Override
    public int attempt() {
        return agent.brief.attempt();
    }

    @Override
    public int shardCount() {
        return agent.brief.shardCount();
    }

    @Override
    public Optional<List<MemberInfo>> members(Duration timeout) throws InterruptedException {
        long startNanos = System.nanoTime();
        while (true) {
            List<MemberInfo> members = agent.memberLists.ask(agent.link, new ToDriver.AskMembers());
            if (!members.isEmpty()) {
                return Optional.of(members);
            }
            if (Duration.ofNanos(System.nanoTime() - startNanos).compareTo(timeout) >= 0) {
                return Optional.empty();
            }
            Thread.sleep(RETRY_MILLIS);
        }
    }
}
