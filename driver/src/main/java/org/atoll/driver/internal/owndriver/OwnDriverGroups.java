package org.atoll.driver.internal.owndriver;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import javax.inject.Inject;
import org.apache.reef.driver.context.ActiveContext;
import org.apache.reef.driver.context.ContextConfiguration;
import org.apache.reef.driver.evaluator.FailedEvaluator;
import org.apache.reef.driver.task.FailedTask;
import org.apache.reef.driver.task.RunningTask;
import org.apache.reef.driver.task.TaskConfigurationOptions;
import org.apache.reef.io.network.group.api.driver.GroupCommServiceDriver;
import org.apache.reef.io.network.group.impl.config.parameters.TreeTopologyFanOut;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.InjectionFuture;
import org.apache.reef.tang.Tang;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.apache.reef.wake.EStage;
import org.apache.reef.wake.impl.SyncStage;
import org.apache.reef.wake.time.Clock;
import org.atoll.core.internal.control.ControlLoop;
import org.atoll.core.internal.control.ResultStore;
import org.atoll.core.internal.membership.Command;
import org.atoll.core.internal.membership.Event;
import org.atoll.core.internal.membership.GroupPlan;
import org.atoll.core.internal.membership.Membership;
import org.atoll.core.internal.membership.Timeouts;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.spec.TaskSpec;
import org.atoll.core.internal.topology.Topology;
import org.atoll.driver.internal.groups.GroupBuilder;
import org.atoll.driver.internal.groups.GroupRegistry;
import org.atoll.driver.internal.reef.Binding;
import org.atoll.parameters.AllocationTimeout;
import org.atoll.parameters.HeartbeatTimeout;
import org.atoll.parameters.OperationTimeout;
import org.atoll.parameters.TransportKind;
import org.atoll.tasks.internal.agent.HostedTask;
import org.atoll.tasks.internal.agent.TaskBindings;

/**
 * Atoll's groups inside an application's own REEF driver. That driver gets the evaluators and submits the tasks; the
 * configuration that it fetches here makes each of them report to a membership of Atoll's.
 */
public final class OwnDriverGroups extends GroupRegistry implements GroupCommServiceDriver {
    private static final String CONTEXT_PREFIX = "GroupCommunicationContext-";

    private final Timeouts timeouts;
    private final List<Binding> taskSettings;
    private final ControlLoop loop;
    private final AtomicInteger contexts = new AtomicInteger();
    private final Map<String, Integer> attempts = new ConcurrentHashMap<>();

    @Inject
    OwnDriverGroups(
            Network network,
            InjectionFuture<Clock> clock,
            @Parameter(TreeTopologyFanOut.class) int fanout,
            @Parameter(TransportKind.class) String transport,
            @Parameter(HeartbeatTimeout.class) double heartbeatSeconds,
            @Parameter(AllocationTimeout.class) double allocationSeconds,
            @Parameter(OperationTimeout.class) double operationSeconds)
            throws IOException {
        super(new Topology(Topology.Kind.TREE, fanout));
        // The application decides what runs again, so nobody waits for a replacement.
        timeouts = Timeouts.ofSeconds(heartbeatSeconds, allocationSeconds, operationSeconds, 0);
        taskSettings = List.of(
                Binding.of(TransportKind.class, transport),
                Binding.of(HeartbeatTimeout.class, String.valueOf(heartbeatSeconds)));
        // These tasks return their results through REEF, so the store stays empty and its folder is never made.
        loop = new ControlLoop(
                Membership.underOwnDriver(timeouts), network, timeouts, new ResultStore(Path.of("results")));
        loop.start(command -> {
            if (command instanceof Command.Finish finish) {
                clock.get().stop(new IllegalStateException(finish.outcome().message()));
            }
        });
    }

    @Override
    public boolean isConfigured(ActiveContext context) {
        return context.getId().startsWith(CONTEXT_PREFIX);
    }

    @Override
    public Configuration getContextConfiguration() {
        return ContextConfiguration.CONF
                .set(ContextConfiguration.IDENTIFIER, CONTEXT_PREFIX + contexts.getAndIncrement())
                .build();
    }

    /** Returns no bindings: each attempt opens its own port, so that nothing of a failed one is left. */
    @Override
    public Configuration getServiceConfiguration() {
        return Tang.Factory.getTang().newConfigurationBuilder().build();
    }

    @Override
    public Configuration getTaskConfiguration(Configuration partialTaskConfiguration) {
        String task = GroupBuilder.taskId(partialTaskConfiguration);
        List<Binding> given = Binding.allOf(partialTaskConfiguration);
        String taskClass = given.stream()
                .filter(binding -> binding.key().equals(Task.class.getName()))
                .map(Binding::value)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The configuration of " + task + " binds no Task"));
        List<GroupPlan> plans = groups().stream()
                .filter(group -> group.has(task))
                .map(group -> group.plan(true))
                .toList();
        loop.post(new Event.Submitted(task, plans));
        TaskSpec spec = new TaskSpec(
                task,
                attempts.merge(task, 1, Integer::sum),
                taskClass,
                loop.address(),
                plans.stream().map(GroupPlan::spec).toList(),
                0,
                timeouts.periodMillis(),
                true);
        List<Binding> defaults = new ArrayList<>(taskSettings);
        defaults.add(Binding.of(TaskConfigurationOptions.CloseHandler.class, HostedTask.Closer.class));
        var classes = partialTaskConfiguration.getClassHierarchy();
        List<Binding> theirs = Binding.override(defaults, given, classes);
        return Binding.build(Binding.override(theirs, Binding.allOf(TaskBindings.of(spec)), classes), classes);
    }

    @Override
    public EStage<RunningTask> getGroupCommRunningTaskStage() {
        return ignored();
    }

    @Override
    public EStage<FailedTask> getGroupCommFailedTaskStage() {
        return ignored();
    }

    @Override
    public EStage<FailedEvaluator> getGroupCommFailedEvaluatorStage() {
        return ignored();
    }

    /** A control connection tells of an attempt's start and death sooner than REEF does, and names the attempt. */
    private static <T> EStage<T> ignored() {
        return new SyncStage<>(event -> {});
    }
}
