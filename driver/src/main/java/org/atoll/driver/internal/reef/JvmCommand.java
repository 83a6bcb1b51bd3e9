package org.atoll.driver.internal.reef;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.reef.driver.evaluator.EvaluatorProcessFactory;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.tasks.internal.control.Json;

/**
 * The command lines of a job's JVMs. REEF's own has {@code -XX:PermSize}, which no JVM since Java 17 accepts, needs
 * {@code $JAVA_HOME}, and gives the heap all of a container's memory.
 *
 * @param java the launcher's path
 * @param options the runtime's and then the user's; they come after Atoll's own, and so win
 * @param bootstrap what {@link ReefMain} must know before it reads the configuration: the constructor of
 *     {@code Network} with its parameters, and a {@code ConfigurationSerializer} if not REEF's. Anyone on the host can
 *     read these, so none may hold a secret
 */
public record JvmCommand(String java, String classPath, List<String> options, List<Binding> bootstrap) {
    /** Enough for a driver that holds several results of the largest size, in their JSON form too. */
    public static final int DRIVER_MEMORY_MB = 1024;

    /** Above this, a serial collection could pause for long enough to look like a stall. */
    private static final int MAX_SERIAL_HEAP_MB = 4096;

    /** Huge pages slow a start by a tenth, which a job that is content with the default memory seldom wins back. */
    private static final int MAX_SMALL_MEMORY_MB = 1024;

    private static final Pattern COLLECTOR = Pattern.compile("-XX:\\+Use\\w+GC");

    /** Carries the command from the client to the driver's {@link EvaluatorProcesses}. */
    @NamedParameter(doc = "The command line of evaluators, as JSON.")
    public static final class Encoded implements Name<String> {
        private Encoded() {}
    }

    /** Returns the heap of a process with this much memory. The rest is for direct buffers and the JVM itself. */
    public static int heapMb(int memoryMb) {
        return memoryMb - Math.min(memoryMb / 2, 192 + memoryMb / 16);
    }

    /** Returns the bindings that make a driver start its evaluators with this command. */
    public List<Binding> forEvaluators() {
        return List.of(
                Binding.of(Encoded.class, Json.write(this)),
                Binding.of(EvaluatorProcessFactory.class, EvaluatorProcesses.class));
    }

    /** A driver only passes messages, so it does without the optimising compiler and the time that takes. */
    public List<String> driver(int memoryMb, String configurationFile) {
        return command(List.of("-XX:TieredStopAtLevel=1"), memoryMb, configurationFile);
    }

    public List<String> evaluator(int memoryMb, String configurationFile) {
        // A heap that never grows is never collected just to make it grow. Pages that nothing touches cost nothing.
        List<String> own = new ArrayList<>(List.of("-Xms" + heapMb(memoryMb) + "m"));
        if (heapMb(memoryMb) <= MAX_SERIAL_HEAP_MB && options.stream().noneMatch(COLLECTOR.asMatchPredicate())) {
            // No threads of its own and the cheapest write barrier; shards live long, so most of the heap is old.
            own.addAll(List.of("-XX:+UseSerialGC", "-XX:NewRatio=4"));
        }
        if (memoryMb > MAX_SMALL_MEMORY_MB && System.getProperty("os.name").equals("Linux")) {
            // Shards and large messages otherwise spend a sixth of their time on page faults.
            own.add("-XX:+UseTransparentHugePages");
        }
        own.addAll(CompilerHints.options());
        return command(own, memoryMb, configurationFile);
    }

    private List<String> command(List<String> roleOptions, int memoryMb, String configurationFile) {
        List<String> command = new ArrayList<>(List.of(java, "-Xmx" + heapMb(memoryMb) + "m"));
        command.addAll(roleOptions);
        command.addAll(List.of(
                // A JVM that has run out of memory in some thread or other cannot be trusted to go on.
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+DisplayVMOutputToStderr",
                // A killed JVM would leave this file behind in /tmp.
                "-XX:-UsePerfData",
                // Code that runs only at the start is otherwise compiled too, on cores that other starts need.
                "-XX:CompileThresholdScaling=4",
                // Java 17 would generate a class for each method that Tang or Jackson has called 15 times.
                "-Dsun.reflect.inflationThreshold=1000",
                "-Dfile.encoding=UTF-8"));
        command.addAll(options);
        command.addAll(List.of("-cp", classPath, ReefMain.class.getName(), configurationFile));
        bootstrap.forEach(binding -> command.add(binding.key() + "=" + binding.value()));
        return command;
    }
}
