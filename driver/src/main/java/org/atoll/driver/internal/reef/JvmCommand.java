package org.atoll.driver.internal.reef;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.reef.driver.evaluator.EvaluatorProcessFactory;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.core.internal.json.Json;

/**
 * The command lines of a job's JVMs. REEF's own has {@code -XX:PermSize}, which no JVM since Java 17 accepts, needs
 * {@code $JAVA_HOME}, and gives the heap all of a container's memory.
 *
 * @param java the launcher's path
 * @param options the runtime's and then the user's; they come after Atoll's own, and so win
 * @param taskOptions more for the evaluators of single tasks, or of {@link #EVERY_TASK}; they come last
 * @param bootstrap what {@link ReefMain} must know before it reads the configuration: the constructor of
 *     {@code Network} with its parameters, and a {@code ConfigurationSerializer} if not REEF's. Anyone on the host can
 *     read these, so none may hold a secret
 */
public record JvmCommand(
        String java,
        String classPath,
        List<String> options,
        Map<String, List<String>> taskOptions,
        List<Binding> bootstrap) {
    /** In place of a task's id, means them all. */
    public static final String EVERY_TASK = "*";

    /** Above this, a serial collection could pause for long enough to look like a stall. */
    private static final int MAX_SERIAL_HEAP_MB = 4096;

    /** Huge pages slow a start by a tenth, which a job that is content with the default memory seldom wins back. */
    private static final int MAX_SMALL_MEMORY_MB = 1024;

    /** As under the JVM's other collectors. */
    private static final int ITERATIONS_PER_SAFEPOINT = 1000;

    /** Cancels a size from {@code JAVA_TOOL_OPTIONS}, which may be above the maximum. */
    private static final String DEFAULT_INITIAL_HEAP = "-Xms0";

    /** Holds the task's id in the evaluators of Atoll's own driver, where it also shows {@code ps} which is which. */
    public static final String TASK_PROPERTY = "atoll.task";

    private static final String HEAP_LIMIT = "-Datoll.evaluator.maxHeapMb=";

    private static final String EXPECTED_HEAP = "-Datoll.evaluator.expectedHeapMb=";

    /** A task that is expected to need no more than this has little data, and does without huge pages too. */
    private static final int MAX_SMALL_EXPECTED_HEAP_MB = 224;

    /** Keep a serial heap close to what is live, however high its limit is. Whatever lives at all lives long. */
    private static final List<String> TIGHT_HEAP =
            List.of("-XX:NewRatio=10", "-XX:NewSize=48m", "-XX:MinHeapFreeRatio=20", "-XX:MaxTenuringThreshold=1");

    /** Options from a {@code -XX:Flags} file have no prefix. */
    private static final Pattern COLLECTOR =
            Pattern.compile("(-XX:)?([+-]Use(Serial|Parallel|G1|Z|Shenandoah|Epsilon)GC|\\+AggressiveHeap)");

    private static final Pattern MAX_HEAP = Pattern.compile("(-Xmx|-XX:MaxHeapSize=).+");

    /** A process is found by these. Java reads only the first 4 KB of its command, which the hints alone exceed. */
    private static final Pattern MARK = Pattern.compile("-Datoll\\.(job|task|evaluator)=.*");

    /** Carries the command from the client to the driver's {@link EvaluatorProcesses}. */
    @NamedParameter(doc = "The command line of evaluators, as JSON.")
    public static final class Encoded implements Name<String> {
        private Encoded() {}
    }

    public JvmCommand(String java, String classPath, List<String> options, List<Binding> bootstrap) {
        this(java, classPath, options, Map.of(), bootstrap);
    }

    /** Returns the heap of a process with this much memory. The rest is for direct buffers and the JVM itself. */
    public static int heapMb(int memoryMb) {
        return memoryMb - Math.min(memoryMb / 2, 192 + memoryMb / 16);
    }

    /** Returns the option that limits the heap of a job's evaluators, so that their children have the memory. */
    public static String evaluatorHeapLimit(int heapMb) {
        return HEAP_LIMIT + heapMb;
    }

    /**
     * Returns the option for a task whose memory is a generous limit. Its heap starts at this size, which must be at
     * least 192, and grows only for what is live.
     */
    public static String expectedHeap(int heapMb) {
        return EXPECTED_HEAP + heapMb;
    }

    /** Tells whether an option is from {@link #evaluatorHeapLimit}. */
    public static boolean isHeapLimit(String option) {
        return option.startsWith(HEAP_LIMIT);
    }

    /** Returns the bindings that make a driver start its evaluators with this command. */
    public List<Binding> forEvaluators() {
        return List.of(
                Binding.of(Encoded.class, Json.write(this)),
                Binding.of(EvaluatorProcessFactory.class, EvaluatorProcesses.class));
    }

    /** Returns the command of one task's evaluator, with some of the runtime's options ahead of all others. */
    public JvmCommand forTask(String task, List<String> first) {
        List<String> last = Stream.of(EVERY_TASK, task)
                .flatMap(key -> taskOptions.getOrDefault(key, List.of()).stream())
                .toList();
        return new JvmCommand(
                java,
                classPath,
                Stream.of(first, List.of("-D" + TASK_PROPERTY + "=" + task), options)
                        .flatMap(List::stream)
                        .toList(),
                Map.of(EVERY_TASK, last),
                bootstrap);
    }

    /** A driver only passes messages, so it does without the optimising compiler and the time that takes. */
    public List<String> driver(int memoryMb, String configurationFile) {
        return command(
                List.of(DEFAULT_INITIAL_HEAP, "-XX:TieredStopAtLevel=1"),
                List.of(),
                heapMb(memoryMb),
                configurationFile);
    }

    /** Is called in the driver, whose JVM has the same options as the evaluator's, and the same environment. */
    public List<String> evaluator(int memoryMb, String configurationFile) {
        return evaluator(
                memoryMb,
                configurationFile,
                ManagementFactory.getRuntimeMXBean().getInputArguments());
    }

    /**
     * Leaves out whatever would conflict with the user's choices, since a JVM then refuses to start.
     *
     * @param drivers the driver's options, including those from variables such as {@code JAVA_TOOL_OPTIONS} and files
     */
    List<String> evaluator(int memoryMb, String configurationFile, List<String> drivers) {
        List<String> last = taskOptions.getOrDefault(EVERY_TASK, List.of());
        List<String> inEffect = Stream.concat(drivers.stream(), last.stream()).toList();
        int heapMb = evaluatorHeapMb(memoryMb);
        int initialMb = last.stream()
                .filter(option -> option.startsWith(EXPECTED_HEAP))
                .map(option -> Math.min(heapMb, Integer.parseInt(option.substring(EXPECTED_HEAP.length()))))
                .reduce(heapMb, (earlier, later) -> later);
        boolean grows = initialMb < heapMb;
        List<String> own = new ArrayList<>();
        // A heap that never grows is never collected just to make it grow. Pages that nothing touches cost nothing.
        // One of the driver's maximums is Atoll's own; another may be smaller than this heap.
        boolean resized = inEffect.stream().filter(MAX_HEAP.asMatchPredicate()).count() > 1;
        own.add(resized ? DEFAULT_INITIAL_HEAP : "-Xms" + initialMb + "m");
        if (initialMb <= MAX_SERIAL_HEAP_MB && inEffect.stream().noneMatch(COLLECTOR.asMatchPredicate())) {
            // The environment of the evaluator's host may choose a collector that the driver's does not.
            own.addAll(List.of("-XX:-UseG1GC", "-XX:-UseParallelGC", "-XX:-UseZGC", "-XX:-UseShenandoahGC"));
            // No threads of its own and the cheapest write barrier; shards live long, so most of the heap is old.
            own.add("-XX:+UseSerialGC");
            own.addAll(grows && !resized ? TIGHT_HEAP : List.of("-XX:NewRatio=4"));
        }
        // The serial and parallel collectors leave counted loops without safepoints. A collection would then stop the
        // heartbeats until the loop had ended.
        own.addAll(List.of("-XX:+UseCountedLoopSafepoints", "-XX:LoopStripMiningIter=" + ITERATIONS_PER_SAFEPOINT));
        if (heapMb < heapMb(memoryMb)) {
            // Links need direct buffers, whose limit would otherwise shrink with the heap.
            own.add("-XX:MaxDirectMemorySize=" + heapMb(memoryMb) + "m");
        } else if ((grows ? initialMb > MAX_SMALL_EXPECTED_HEAP_MB : memoryMb > MAX_SMALL_MEMORY_MB)
                && System.getProperty("os.name").equals("Linux")) {
            // Shards and large messages otherwise spend a sixth of their time on page faults.
            own.add("-XX:+UseTransparentHugePages");
        }
        own.addAll(CompilerHints.options());
        own.addAll(CipherHints.options());
        return command(own, last, heapMb, configurationFile);
    }

    private int evaluatorHeapMb(int memoryMb) {
        return options.stream()
                .filter(JvmCommand::isHeapLimit)
                .map(option -> Integer.parseInt(option.substring(HEAP_LIMIT.length())))
                .reduce(heapMb(memoryMb), Math::min);
    }

    private List<String> command(List<String> roleOptions, List<String> last, int heapMb, String configurationFile) {
        List<String> command = new ArrayList<>(List.of(java, "-Xmx" + heapMb + "m"));
        options.stream().filter(MARK.asMatchPredicate()).forEach(command::add);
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
        options.stream().filter(MARK.asMatchPredicate().negate()).forEach(command::add);
        command.addAll(last);
        command.addAll(List.of("-cp", classPath, ReefMain.class.getName(), configurationFile));
        bootstrap.forEach(binding -> command.add(binding.key() + "=" + binding.value()));
        return command;
    }
}
