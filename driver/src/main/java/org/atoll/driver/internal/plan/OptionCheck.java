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
import org.apache.reef.tang.Tang;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.exceptions.InjectionException;
import org.atoll.core.internal.net.PortRange;
import org.atoll.driver.internal.reef.JvmCommand;
import org.atoll.driver.internal.spec.JobSpec;
import org.atoll.parameters.AllocationTimeout;
import org.atoll.parameters.Cores;
import org.atoll.parameters.DriverMemory;
import org.atoll.parameters.MaxAttempts;
import org.atoll.parameters.Memory;
import org.atoll.parameters.MinWorkers;
import org.atoll.parameters.Workers;
import org.atoll.parameters.internal.JobOption;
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
        checkDeclaredValues();
        int workers = get(Workers.class);
        int minWorkers = get(MinWorkers.class);
        require(minWorkers <= workers, "--min-workers", "at most --workers, which is " + workers, minWorkers);
        require(workers < Integer.MAX_VALUE, "--workers", "smaller", workers);
        spec.placement()
                .cluster()
                .resources()
                .forEach((name, amount) -> require(amount > 0, "--resource " + name, "at least 1", amount));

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
                Duration.ofNanos((long) (get(AllocationTimeout.class) * 1e9)));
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

    private void checkDeclaredValues() {
        Injector injector = Tang.Factory.getTang().newInjector(settings);
        for (Class<?> parameter : AtollParameters.options()) {
            try {
                checkValue(parameter.getAnnotation(JobOption.class), injector.getInstance(parameter.getName()));
            } catch (InjectionException e) {
                throw new IllegalStateException(parameter + " has a default", e);
            }
        }
    }

    private static void checkValue(JobOption option, Object value) {
        List<String> words = List.of(option.oneOf());
        if (!words.isEmpty()) {
            require(words.contains(value), option.flag(), "one of " + String.join(", ", words), "'" + value + "'");
        } else if (value instanceof Number number) {
            double amount = number.doubleValue();
            if (option.seconds()) {
                require(amount > 0 && amount <= MAX_SECONDS, option.flag(), "above 0 seconds, and at most 1e9", value);
            } else {
                String rule = option.max() == Long.MAX_VALUE
                        ? "at least " + option.min()
                        : "from " + option.min() + " to " + option.max();
                require(option.min() <= amount && amount <= option.max(), option.flag(), rule, value);
            }
        }
    }

    private static void require(boolean holds, String option, String rule, Object value) {
        if (!holds) {
            throw new BadInputException(option + " must be " + rule + ", not " + value + ".");
        }
    }
}
