package org.atoll.driver.internal.plan;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.reef.tang.ClassHierarchy;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.annotations.Name;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.membership.JobMode;
import org.atoll.core.internal.membership.MembershipConfig;
import org.atoll.core.internal.membership.Timeouts;
import org.atoll.core.internal.net.Encryption;
import org.atoll.core.internal.shards.ShardPlacement;
import org.atoll.core.internal.topology.Topology;
import org.atoll.driver.internal.reef.Binding;
import org.atoll.driver.internal.spec.JobSpec;
import org.atoll.driver.internal.spec.JobTitle;
import org.atoll.parameters.AllocationTimeout;
import org.atoll.parameters.Encrypt;
import org.atoll.parameters.FailureExpiry;
import org.atoll.parameters.Fanout;
import org.atoll.parameters.HeartbeatTimeout;
import org.atoll.parameters.MaxAttempts;
import org.atoll.parameters.MinWorkers;
import org.atoll.parameters.OperationTimeout;
import org.atoll.parameters.ReplacementTimeout;
import org.atoll.parameters.TopologyKind;
import org.atoll.parameters.Workers;
import org.atoll.tasks.internal.agent.StopGrace;
import org.jspecify.annotations.Nullable;

/**
 * What a driver is to run: a {@link JobSpec} that has been checked, with its paths staged and its input cut.
 *
 * @param taskClass the slaves' class
 * @param groupsClass a {@code GroupDefinition}
 * @param gang whether one failure starts every task again, as {@code exec} needs
 * @param settings Atoll's named parameters, the user's bindings and the input plan's; every task gets them
 */
public record JobPlan(
        String id,
        JobTitle title,
        String taskClass,
        @Nullable String masterClass,
        @Nullable String groupsClass,
        boolean gang,
        List<ShardPlacement> shards,

        Configuration settings) {

    /** Returns a named parameter that has a default. */
    public <T> T get(Class<? extends Name<T>> parameter) {
        return JobBindings.get(settings, parameter);
    }

    /**
     * Runs the user's definition of the groups, and returns what the membership is to keep running.
     *
     * @throws org.atoll.tasks.BadInputException if the definition cannot be made or is unsound
     */
    public MembershipConfig membership() {
        int workers = get(Workers.class);
        Topology topology = Topology.of(get(TopologyKind.class), get(Fanout.class));
        JobMode mode = JobMode.of(masterClass != null, gang);
        return new MembershipConfig(
                mode,
                workers,
                get(MinWorkers.class),
                get(MaxAttempts.class),
                GroupDefinitions.run(groupsClass, settings, topology, mode.tasks(workers)),
                shards,
                topology);
    }

    /** Returns the plan with some bindings added or replaced, and with its classes from a hierarchy. */
    public JobPlan with(List<Binding> bindings, ClassHierarchy classes) {
        Configuration changed = Binding.build(Binding.override(Binding.allOf(settings), bindings, classes), classes);
        return new JobPlan(id, title, taskClass, masterClass, groupsClass, gang, shards, changed);
    }

    public Encryption encryption() {
        return Encryption.parse(get(Encrypt.class));
    }

    public Timeouts timeouts() {
        return Timeouts.ofSeconds(
                        get(HeartbeatTimeout.class),
                        get(AllocationTimeout.class),
                        get(OperationTimeout.class),
                        get(ReplacementTimeout.class))
                .managed(
                        get(StopGrace.class),
                        get(FailureExpiry.class),
                        Set.copyOf(Pattern.compile(",")
                                .splitAsStream(get(Debugging.Tasks.class))
                                .filter(task -> !task.isEmpty())
                                .toList()));
    }

    public String toJson() {
        Map<String, @Nullable Object> fields = Json.fields(this);
        fields.put("settings", Binding.allOf(settings));
        return Json.write(fields);
    }

    public static JobPlan fromJson(String json) {
        Sent plan = Json.read(json, Sent.class);
        return new JobPlan(
                plan.id,
                plan.title,
                plan.taskClass,
                plan.masterClass,
                plan.groupsClass,
                plan.gang,
                plan.shards,
                Binding.build(plan.settings));
    }

    private record Sent(
            String id,
            JobTitle title,
            String taskClass,
            @Nullable String masterClass,
            @Nullable String groupsClass,
            boolean gang,
            List<ShardPlacement> shards,
            List<Binding> settings) {}
}
