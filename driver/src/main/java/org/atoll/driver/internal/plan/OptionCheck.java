package org.atoll.driver.internal.plan;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.Injector;
import org.apache.reef.tang.JavaClassHierarchy;
import org.apache.reef.tang.Tang;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.exceptions.InjectionException;
import org.apache.reef.tang.types.NamedParameterNode;
import org.atoll.core.internal.net.PortRange;
import org.atoll.driver.internal.reef.JvmCommand;
import org.atoll.driver.internal.spi.JobSpec;
import org.atoll.parameters.AllocationTimeout;
import org.atoll.parameters.Cores;
import org.atoll.parameters.DriverMemory;
import org.atoll.parameters.Encrypt;
import org.atoll.parameters.FailureExpiry;
import org.atoll.parameters.HeartbeatTimeout;
import org.atoll.parameters.MaxAttempts;
import org.atoll.parameters.Memory;
import org.atoll.parameters.MinWorkers;
import org.atoll.parameters.OperationTimeout;
import org.atoll.parameters.ReplacementTimeout;
import org.atoll.parameters.TopologyKind;
import org.atoll.parameters.TransportKind;
import org.atoll.parameters.Workers;
import org.atoll.parameters.internal.Range;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.JobInfo;

/** Refuses values of Atoll's own options that no job can run with, each by its name on the command line. */
final class OptionCheck {

    private static final int MAX_PORT = 65_535;
    /** About 30 years; any longer would overflow a count of nanoseconds once a time is added to it. */
    private static final double MAX_SECONDS = 1e9;

    /** The names that a shell passes on. */
    private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_]\\w*");

    private final Configuration settings;

    OptionCheck(Configuration settings) {
        this.settings = settings;
    }

    /** Returns what the job asks of its runtime, or throws a {@link BadInputException}. */
    ResourceDemand check(JobSpec spec) {
        checkRanges();
        int workers = get(Workers.class);
        int minWorkers = get(MinWorkers.class);
        require(minWorkers <= workers, "--min-workers", "at most --workers, which is " + workers, minWorkers);
        require(workers < Integer.MAX_VALUE, "--workers", "smaller", workers);
        oneOf(TopologyKind.class, "--topology", List.of("auto", "flat", "tree", "ring"));
        oneOf(TransportKind.class, "--transport", List.of("auto", "tcp", "shm"));
        oneOf(Encrypt.class, "--encrypt", List.of("auto", "always", "never"));
        seconds(FailureExpiry.class, "--failure-expiry");
        spec.placement()
                .cluster()
                .resources()
                .forEach((name, amount) -> require(amount > 0, "--resource " + name, "at least 1", amount));
        seconds(HeartbeatTimeout.class, "--heartbeat-timeout");
        seconds(OperationTimeout.class, "--operation-timeout");
        seconds(ReplacementTimeout.class, "--replacement-timeout");

        PortRange ports = spec.processes().ports();
        require(
                ports.equals(PortRange.ANY)
                        || (0 < ports.first() && ports.first() <= ports.last() && ports.last() <= MAX_PORT),
                "--port-range",
                "two ports from 1 to " + MAX_PORT + ", the lower first",
                ports);
        checkFiles(spec.program().files());
        spec.processes().environment().forEach(OptionCheck::checkVariable);
        spec.processes().taskJvmOptions().keySet().forEach(task -> checkTask(task, spec.program(), workers));
        int master = spec.program().masterClass() == null ? 0 : 1;
        return new ResourceDemand(
                workers + master,
                (minWorkers == 0 ? workers : minWorkers) + master,
                get(Memory.class),
                get(Cores.class),
                get(DriverMemory.class),
                get(MaxAttempts.class),
                seconds(AllocationTimeout.class, "--allocation-timeout"));
    }

    private <T> T get(Class<? extends Name<T>> parameter) {
        return JobBindings.get(settings, parameter);
    }

    private static void checkVariable(String name, String value) {
        require(VARIABLE.matcher(name).matches(), "A name in --env", "letters, digits and _", "'" + name + "'");
        require(value.indexOf('\0') < 0, "The value of " + name + " in --env", "text", "one with a NUL");
    }

    private static void checkTask(String task, JobSpec.Program program, int workers) {
        boolean master = program.masterClass() != null;
        require(
                task.equals(JvmCommand.EVERY_TASK)
                        || (master && task.equals(JobInfo.MASTER))
                        || IntStream.range(0, workers).mapToObj(JobInfo::slave).anyMatch(task::equals),
                "The task in --task-jvm-option",
                (master ? JobInfo.MASTER + " or " : "")
                        + JobInfo.slave(0)
                        + (workers > 1 ? " to " + JobInfo.slave(workers - 1) : ""),
                "'" + task + "'");
    }

    private static void checkFiles(List<Path> files) {
        Map<Path, Path> byName = new HashMap<>();
        for (Path file : files) {
            if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
                throw new BadInputException("Cannot ship " + file + ": it is not a file that can be read.");
            }
            Path other = byName.put(file.getFileName(), file);
            if (other != null) {
                throw new BadInputException("Cannot ship both " + other + " and " + file + ": rename one of them.");
            }
        }
    }

    /** Checks each bound parameter that declares a {@link Range}. */
    private void checkRanges() {
        JavaClassHierarchy classes = (JavaClassHierarchy) settings.getClassHierarchy();
        Injector injector = Tang.Factory.getTang().newInjector(settings);
        for (NamedParameterNode<?> parameter : settings.getNamedParameters()) {
            try {
                Range range = classes.classForName(parameter.getFullName()).getAnnotation(Range.class);
                if (range != null) {
                    checkRange(range, injector.<Number>getInstance(parameter.getFullName()));
                }
            } catch (ClassNotFoundException | InjectionException e) {
                throw new IllegalStateException("Tang has accepted the binding of " + parameter.getFullName(), e);
            }
        }
    }

    private static void checkRange(Range range, Number value) {
        String rule = range.max() == Integer.MAX_VALUE
                ? "at least " + range.min()
                : "from " + range.min() + " to " + range.max();
        require(range.min() <= value.doubleValue() && value.doubleValue() <= range.max(), range.option(), rule, value);
    }

    private void oneOf(Class<? extends Name<String>> parameter, String option, List<String> values) {
        String value = get(parameter);
        require(values.contains(value), option, "one of " + String.join(", ", values), "'" + value + "'");
    }

    private Duration seconds(Class<? extends Name<Double>> parameter, String option) {
        double value = get(parameter);
        require(value > 0 && value <= MAX_SECONDS, option, "above 0 seconds, and at most 1e9", value);
        return Duration.ofNanos((long) (value * 1e9));
    }

    private static void require(boolean holds, String option, String rule, Object value) {
        if (!holds) {
            throw new BadInputException(option + " must be " + rule + ", not " + value + ".");
        }
    }
}
