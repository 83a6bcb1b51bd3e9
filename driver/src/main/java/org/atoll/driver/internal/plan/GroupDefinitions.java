package org.atoll.driver.internal.plan;

import java.util.List;
import java.util.Objects;
import java.util.function.ObjIntConsumer;
import org.apache.reef.io.network.group.api.driver.GroupCommDriver;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.Injector;
import org.apache.reef.tang.Tang;
import org.apache.reef.tang.exceptions.InjectionException;
import org.atoll.core.internal.membership.GroupPlan;
import org.atoll.core.internal.topology.Topology;
import org.atoll.driver.internal.groups.GroupRegistry;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.JobInfo;
import org.jspecify.annotations.Nullable;

/** Runs a user's {@code GroupDefinition}. Whatever is wrong with it is a {@link BadInputException}. */
final class GroupDefinitions {
    private GroupDefinitions() {}

    static List<GroupPlan> run(
            @Nullable String definition, Configuration settings, Topology topology, List<String> tasks) {
        if (definition == null) {
            return List.of();
        }
        Injector injector = Tang.Factory.getTang().newInjector(settings);
        new PlanCheck(injector).require(definition, ObjIntConsumer.class, "org.atoll.driver.GroupDefinition");
        GroupRegistry registry = new GroupRegistry(topology);
        try {
            injector.<ObjIntConsumer<GroupCommDriver>>getInstance(definition).accept(registry, tasks.size());
            List<GroupPlan> plans = registry.plans();
            plans.forEach(group -> requireMembers(group, tasks));
            return plans;
        } catch (InjectionException e) {
            throw new BadInputException(
                    String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage()), e);
        } catch (LinkageError e) {
            throw new BadInputException(definition + " cannot define the groups: " + e + "; check --jar", e);
        } catch (RuntimeException e) {
            throw new BadInputException(
                    definition + " cannot define the groups: " + Objects.requireNonNullElse(e.getMessage(), e), e);
        }
    }

    private static void requireMembers(GroupPlan group, List<String> tasks) {
        String name = "group " + group.spec().name();
        List<String> members = tasks.stream().filter(group::includes).toList();
        for (String root : group.spec().roots()) {
            if (!members.contains(root)) {
                throw new IllegalArgumentException(name + " has an operator rooted at " + root + ", which is not one of"
                        + " its tasks" + (root.equals(JobInfo.MASTER) ? "; is --master missing?" : ""));
            }
        }
        if (group.size() > members.size()) {
            throw new IllegalArgumentException(
                    name + " would wait for " + group.size() + " tasks, but only " + members.size() + " belong to it");
        }
    }
}
