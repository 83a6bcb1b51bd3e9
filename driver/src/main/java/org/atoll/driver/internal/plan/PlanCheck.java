package org.atoll.driver.internal.plan;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.reef.io.network.group.api.operators.Reduce;
import org.apache.reef.io.serialization.Codec;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.Injector;
import org.apache.reef.tang.Tang;
import org.apache.reef.tang.exceptions.BindException;
import org.apache.reef.tang.exceptions.ClassHierarchyException;
import org.apache.reef.tang.implementation.Constructor;
import org.apache.reef.tang.implementation.InjectionPlan;
import org.apache.reef.tang.types.NamedParameterNode;
import org.apache.reef.task.Task;
import org.atoll.core.internal.membership.AttemptId;
import org.atoll.core.internal.membership.GroupPlan;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.spec.OperatorSpec;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.JobInfo;

/** Finds out, with no process started and no constructor run, whether Tang will be able to make a class. */
final class PlanCheck {
    /** What an evaluator binds for its tasks, and the client therefore lacks. */
    private static final List<String> FROM_THE_EVALUATOR = List.of(
            "org.apache.reef.runtime.",
            "org.apache.reef.wake.",
            "org.apache.reef.task.",
            "org.apache.reef.evaluator.",
            "org.apache.reef.driver.",
            Network.class.getName());

    private final Injector injector;

    PlanCheck(Injector injector) {
        this.injector = injector;
    }

    /**
     * Checks the groups' definition, and the injection plan of each class that a task needs. Classes come from the
     * thread's context class loader.
     *
     * @throws BadInputException naming the missing class or parameter
     */
    static void run(JobPlan plan) {
        List<GroupPlan> groups = plan.membership().groups();
        Configuration task =
                new TaskConfigurations(plan, groups).of(new AttemptId(JobInfo.slave(0), 1), new Address("", 0));
        PlanCheck check = new PlanCheck(Tang.Factory.getTang().newInjector(task));
        check.require(plan.taskClass(), Task.class);
        if (plan.masterClass() != null) {
            check.require(plan.masterClass(), Task.class);
        }
        for (GroupPlan group : groups) {
            for (OperatorSpec operator : group.spec().operators()) {
                check.require(operator.codec(), Codec.class);
                if (operator.function() != null) {
                    check.require(operator.function(), Reduce.ReduceFunction.class);
                }
            }
        }
    }

    private void require(String className, Class<?> type) {
        require(className, type, type.getName());
    }

    /** Throws a {@link BadInputException} that names what is missing. Users know the type by {@code typeName}. */
    void require(String className, Class<?> type, String typeName) {
        try {
            if (!type.isAssignableFrom(Class.forName(className, false, loader()))) {
                throw new BadInputException(className + " does not implement " + typeName);
            }
            InjectionPlan<?> plan = injector.getInjectionPlan(className);
            Set<String> missing = missing(plan);
            if (!missing.isEmpty()) {
                throw new BadInputException("Cannot make " + className + ": " + String.join("; ", missing));
            }
            if (plan.isFeasible() && plan.isAmbiguous()) {
                throw new BadInputException("Cannot make " + className + ": Tang finds more than one way to");
            }
        } catch (ClassNotFoundException | LinkageError e) {
            throw new BadInputException(
                    "Cannot load the class " + className + " (" + e + "); check its name, and --jar", e);
        } catch (BindException | ClassHierarchyException | IllegalStateException e) {
            throw new BadInputException("Cannot make " + className + ": " + e.getMessage(), e);
        }
    }

    private static ClassLoader loader() {
        return Thread.currentThread().getContextClassLoader();
    }

    private static Set<String> missing(InjectionPlan<?> plan) {
        String name = plan.getNode().getFullName();
        if (plan.isFeasible() || FROM_THE_EVALUATOR.stream().anyMatch(name::startsWith)) {
            return Set.of();
        }
        List<Set<String>> below =
                plan.getChildren().stream().map(PlanCheck::missing).toList();
        if (below.isEmpty()) {
            return Set.of(
                    plan.getNode() instanceof NamedParameterNode
                            ? "the parameter " + name + " has no value (give it with --set)"
                            : name.matches("[a-z]+|(java\\.lang\\.)?(String|Integer|Long|Double|Float|Boolean)")
                                    ? "an argument of type " + name + " lacks @Parameter"
                                    : name + " has no @Inject constructor, and no implementation is bound to it");
        }
        // A constructor needs all its arguments; anything else needs one of its alternatives.
        return plan instanceof Constructor
                ? below.stream().flatMap(Set::stream).collect(Collectors.toCollection(TreeSet::new))
                : Collections.min(below, Comparator.comparingInt(Set::size));
    }
}
