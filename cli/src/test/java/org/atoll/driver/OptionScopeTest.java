package org.atoll.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.atoll.driver.internal.client.RuntimeKind;
import org.atoll.driver.internal.runtime.JobRequest;
import org.atoll.driver.internal.runtime.OptionScope;
import org.atoll.driver.internal.spec.JobSpec;
import org.atoll.parameters.DriverMemory;
import org.atoll.parameters.Memory;
import org.atoll.tasks.BadInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A new part of a job, or a new runtime, fails a test here until it is decided where each part has an effect. */
class OptionScopeTest {
    /** "allocation" is Slurm inside the user's own. */
    private static final List<String> PLACES = List.of("local", "threads", "yarn", "slurm", "allocation");

    private static final String PROCESSES = "local yarn slurm allocation";

    /** An option that has its effect in some places only, and the part of {@link JobSpec} that holds it. */
    record Limited(String option, String part, String places, UnaryOperator<Job> give) {}

    private static final String PARTS_EVERYWHERE = """
            Program.taskClass Program.masterClass Program.groupsClass Program.gang Program.jars Program.arguments
            Bindings.parameters Bindings.configurations Bindings.files Data.inputs Data.inputFormat Data.wholeFiles
            Data.inputFiles Data.outputFiles Data.sharedFolders Data.showOutput Placement.runtime Placement.jobDir
            Placement.name Placement.commandLine Placement.warnings Processes.networkInterface Processes.ports
            Placement.inputTitles""";

    static Stream<Limited> limited() {
        return Stream.of(
                new Limited("--queue", "Cluster.queue", "yarn slurm", job -> job.queue("short")),
                new Limited("--node-label", "Cluster.nodeLabel", "yarn slurm", job -> job.nodeLabel("fast")),
                new Limited("--resource", "Cluster.resources", "yarn slurm allocation", job -> job.resource("gpu", 1)),
                new Limited("--priority", "Cluster.priority", "yarn", job -> job.priority(0)),
                new Limited("--tag", "Cluster.tags", "yarn", job -> job.tag("nightly")),
                new Limited("--archive", "Cluster.archives", "yarn", job -> job.archive("pom.xml#python")),
                new Limited("--detach", "Placement.detach", "yarn", job -> job.detach(true)),
                new Limited("--memory", "Bindings.parameters", PROCESSES, job -> job.set(Memory.class, 1024)),
                new Limited(
                        "--driver-memory", "Bindings.parameters", PROCESSES, job -> job.set(DriverMemory.class, 512)),
                new Limited("--jvm-option", "Processes.jvmOptions", PROCESSES, job -> job.jvmOption("-Xmx1g")),
                new Limited(
                        "--task-jvm-option", "Processes.taskJvmOptions", PROCESSES, job -> job.jvmOption("*", "-ea")),
                new Limited("--java-home", "Processes.javaHome", PROCESSES, job -> job.javaHome("/opt/jdk")),
                new Limited("--env", "Processes.environment", PROCESSES, job -> job.environment("ATOLL_UNSET", "1")),
                new Limited("--output", "Data.outputFolder", PROCESSES, job -> job.outputFolder("target")),
                new Limited("--file", "Program.files", PROCESSES, job -> job.file(Path.of("pom.xml"))));
    }

    @ParameterizedTest
    @MethodSource("limited")
    void anOptionIsRefusedWhereItHasNoEffect(Limited limited) throws IOException {
        for (String place : PLACES) {
            Throwable refusal = check(limited.give.apply(Job.of(JobTest.Idle.class)), place);
            if (List.of(limited.places.split(" ", -1)).contains(place)) {
                assertThat(refusal).as(place).isNull();
            } else {
                assertThat(refusal)
                        .as(place)
                        .isInstanceOf(BadInputException.class)
                        .hasMessageStartingWith(limited.option + " has no effect with --runtime " + runtime(place));
            }
        }
    }

    @Test
    void aJobWithoutThemRunsAnywhere() throws IOException {
        for (String place : PLACES) {
            assertThat(check(Job.of(JobTest.Idle.class), place)).as(place).isNull();
        }
    }

    @Test
    void everyPartOfAJobIsAccountedFor() {
        List<Class<?>> records = List.of(JobSpec.class.getDeclaredClasses());
        Stream<String> parts = Stream.concat(Stream.of(JobSpec.class), records.stream())
                .flatMap(type -> Stream.of(type.getRecordComponents())
                        .filter(part -> !records.contains(part.getType()))
                        .map(part -> type.getSimpleName() + "." + part.getName()));

        assertThat(parts)
                .hasSameElementsAs(
                        Stream.concat(words(PARTS_EVERYWHERE), limited().map(Limited::part))
                                .toList());
    }

    /** A joined job takes none of these options. */
    @Test
    void everyRuntimeIsAccountedFor() {
        assertThat(RuntimeKind.values())
                .extracting(RuntimeKind::name)
                .containsExactlyInAnyOrder("LOCAL", "THREADS", "YARN", "SLURM", "JOINED");
    }

    private static Throwable check(Job job, String place) throws IOException {
        try (JobRequest request = new JobRequest(job.runtime(runtime(place)).spec(), RuntimeKind::stillRuns)) {
            return catchThrowable(() ->
                    OptionScope.check(request, place.equals("allocation") ? Map.of("SLURM_JOB_ID", "7") : Map.of()));
        }
    }

    private static String runtime(String place) {
        return place.equals("allocation") ? "slurm" : place;
    }

    private static Stream<String> words(String text) {
        return Stream.of(text.split("\\s+", -1));
    }
}
