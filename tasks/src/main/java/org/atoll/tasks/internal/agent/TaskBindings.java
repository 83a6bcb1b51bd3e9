package org.atoll.tasks.internal.agent;

import javax.inject.Inject;
import org.apache.reef.io.network.group.api.task.GroupCommClient;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.ExternalConstructor;
import org.apache.reef.tang.Tang;
import org.apache.reef.task.Task;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.spec.TaskSpec;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.tasks.ElasticGroups;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.PartFiles;
import org.atoll.tasks.Reporter;
import org.atoll.tasks.internal.shards.Assignment;
import org.atoll.tasks.internal.shards.Checksums;
import org.atoll.tasks.internal.shards.ShardDirectory;
import org.atoll.tasks.internal.storage.LastCheckpoint;

/** The Tang bindings that put a user's task on Atoll. */
public final class TaskBindings {
    private TaskBindings() {}

    /** Returns everything but the task's id and its close handler, which an application's own driver may set itself. */
    public static Configuration of(TaskSpec spec) {
        return Tang.Factory.getTang()
                .newConfigurationBuilder()
                .bindImplementation(Task.class, HostedTask.class)
                .bindNamedParameter(TaskSpecJson.class, Json.write(spec))
                .bindConstructor(Group.class, GroupSource.class)
                .bindConstructor(Elastic.class, ElasticHost.class)
                .bindConstructor(Reporter.class, ReporterSource.class)
                .bindImplementation(GroupCommClient.class, GroupDirectory.class)
                .bindImplementation(ElasticGroups.class, GroupDirectory.class)
                .bindImplementation(JobInfo.class, AttemptInfo.class)
                .bindImplementation(PartFiles.class, ElasticParts.class)
                .bindImplementation(Assignment.class, DriverAssignment.class)
                .bindImplementation(Checksums.class, DriverChecksums.class)
                .bindImplementation(ShardDirectory.class, DriverShardDirectory.class)
                .bindImplementation(LastCheckpoint.class, DriverLastCheckpoint.class)
                .build();
    }

    static final class GroupSource implements ExternalConstructor<Group> {
        private final Agent agent;

        @Inject
        GroupSource(Agent agent) {
            this.agent = agent;
        }

        @Override
        public Group newInstance() {
            return agent.injectStrictGroup();
        }
    }

    static final class ReporterSource implements ExternalConstructor<Reporter> {
        private final Agent agent;

        @Inject
        ReporterSource(Agent agent) {
            this.agent = agent;
        }

        @Override
        public Reporter newInstance() {
            return agent.metrics;
        }
    }
}
