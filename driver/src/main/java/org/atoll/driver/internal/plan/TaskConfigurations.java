package org.atoll.driver.internal.plan;

import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.reef.driver.task.TaskConfigurationOptions;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.JavaConfigurationBuilder;
import org.apache.reef.tang.Tang;
import org.apache.reef.tang.exceptions.BindException;
import org.atoll.core.internal.membership.AttemptId;
import org.atoll.core.internal.membership.GroupPlan;
import org.atoll.core.internal.membership.Timeouts;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.spec.TaskSpec;
import org.atoll.driver.internal.reef.Binding;
import org.atoll.parameters.HeartbeatTimeout;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.internal.agent.DriverId;
import org.atoll.tasks.internal.agent.HostedTask;
import org.atoll.tasks.internal.agent.TaskBindings;

/** Makes the Tang configuration of each attempt of a job's tasks. */
public final class TaskConfigurations {
    private final JobPlan plan;
    private final List<GroupPlan> groups;
    private final Timeouts timeouts;
    private final Configuration settings;
    private final String driverId =
            HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());

    public TaskConfigurations(JobPlan plan, List<GroupPlan> groups) {
        this.plan = plan;
        this.groups = groups;
        timeouts = plan.timeouts();
        settings = timeouts.debugged().isEmpty() ? plan.settings() : withPatientLinks(plan);
    }

    /** To a task, the heartbeat timeout is the silence after which it takes a link for cut. */
    private static Configuration withPatientLinks(JobPlan plan) {
        Binding unlimited = Binding.of(HeartbeatTimeout.class, Double.toString(Debugging.UNLIMITED_SECONDS));
        return plan.with(List.of(unlimited), plan.settings().getClassHierarchy())
                .settings();
    }

    /** Returns a complete REEF task configuration. */
    public Configuration of(AttemptId attempt, Address driver) {
        String task = attempt.task();
        TaskSpec spec = new TaskSpec(
                task,
                attempt.number(),
                task.equals(JobInfo.MASTER) ? Objects.requireNonNull(plan.masterClass()) : plan.taskClass(),
                driver,
                groups.stream()
                        .filter(group -> group.includes(task))
                        .map(GroupPlan::spec)
                        .toList(),
                plan.shards().size(),
                timeouts.periodMillis(),
                false);
        try {
            JavaConfigurationBuilder builder = Tang.Factory.getTang().newConfigurationBuilder(settings);
            Binding.allOf(TaskBindings.of(spec)).forEach(binding -> binding.addTo(builder));
            return builder.bindNamedParameter(TaskConfigurationOptions.Identifier.class, task)
                    .bindNamedParameter(TaskConfigurationOptions.CloseHandler.class, HostedTask.Closer.class)
                    .bindNamedParameter(DriverId.class, driverId)
                    .build();
        } catch (BindException | IllegalArgumentException e) {
            throw new BadInputException(
                    "The configuration binds something that Atoll sets itself: " + e.getMessage(), e);
        }
    }
}
