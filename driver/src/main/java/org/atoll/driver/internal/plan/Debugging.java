package org.atoll.driver.internal.plan;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.driver.internal.reef.JvmCommand;
import org.atoll.driver.internal.spec.JobSpec;
import org.atoll.parameters.HeartbeatTimeout;
import org.atoll.parameters.OperationTimeout;
import org.atoll.tasks.JobInfo;

/**
 * What a debugger's agent changes about a job. A task at a breakpoint looks like one that hangs, so the limits that
 * would catch it are lifted: on its own heartbeats, and on every wait for a peer. A process's death is still noticed.
 */
public final class Debugging {
    /** Stands for no limit; about four months. */
    static final double UNLIMITED_SECONDS = 1e7;

    private static final Pattern AGENT = Pattern.compile("(-agentlib:jdwp=|-Xrunjdwp:|-agentpath:.*jdwp[^/=]*=)(.*)");
    private static final Pattern FIXED_PORT = Pattern.compile("address=(.*:)?0*[1-9]\\d*");

    private Debugging() {}

    /** The tasks whose JVMs have an agent, with commas between them. */
    @NamedParameter(doc = "The tasks that a debugger may suspend.", default_value = "")
    static final class Tasks implements Name<String> {
        private Tasks() {}
    }

    /**
     * Returns the job with the agent that it gives to all its JVMs given to the tasks' alone. One that listens on a
     * fixed port goes to the first task, since no second process on a host could have that port.
     */
    public static JobSpec placeAgent(JobSpec spec) {
        JobSpec.Processes given = spec.processes();
        String first = spec.program().masterClass() == null ? JobInfo.slave(0) : JobInfo.MASTER;
        List<String> common = new ArrayList<>();
        Map<String, List<String>> byTask = new LinkedHashMap<>();
        for (String option : given.jvmOptions()) {
            if (isAgent(option)) {
                byTask.computeIfAbsent(hasFixedPort(option) ? first : JvmCommand.EVERY_TASK, task -> new ArrayList<>())
                        .add(option);
            } else {
                common.add(option);
            }
        }
        given.taskJvmOptions()
                .forEach((task, options) -> byTask.computeIfAbsent(task, absent -> new ArrayList<>())
                        .addAll(options));
        return new JobSpec(
                spec.program(),
                spec.settings(),
                spec.data(),
                spec.placement(),
                new JobSpec.Processes(
                        given.javaHome(),
                        common,
                        byTask,
                        given.environment(),
                        given.networkInterface(),
                        given.ports()));
    }

    /** Returns the tasks whose JVMs get an agent, among which may be {@link JvmCommand#EVERY_TASK}. */
    public static List<String> tasks(JobSpec.Processes processes) {
        return processes.taskJvmOptions().entrySet().stream()
                .filter(task -> task.getValue().stream().anyMatch(Debugging::isAgent))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Returns the same for tasks that run in this JVM. */
    public static List<String> tasksOfThisJvm() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream().anyMatch(Debugging::isAgent)
                ? List.of(JvmCommand.EVERY_TASK)
                : List.of();
    }

    /** Lifts the limits, over whatever the user has set. */
    static void allowSuspending(List<String> tasks, JobBindings settings) {
        if (!tasks.isEmpty()) {
            settings.set(Tasks.class.getName(), String.join(",", tasks));
            settings.set(OperationTimeout.class.getName(), Double.toString(UNLIMITED_SECONDS));
        }
        if (tasks.contains(JvmCommand.EVERY_TASK)) {
            settings.set(HeartbeatTimeout.class.getName(), Double.toString(UNLIMITED_SECONDS));
        }
    }

    private static boolean isAgent(String option) {
        return AGENT.matcher(option).matches();
    }

    private static boolean hasFixedPort(String agent) {
        List<String> parts = List.of(AGENT.matcher(agent).replaceFirst("$2").split(",", -1));
        return parts.contains("server=y") && parts.stream().anyMatch(FIXED_PORT.asMatchPredicate());
    }
}
