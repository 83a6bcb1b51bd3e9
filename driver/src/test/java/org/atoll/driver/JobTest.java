package org.atoll.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.task.Task;
import org.atoll.parameters.AllocationTimeout;
import org.atoll.parameters.CheckpointDirectory;
import org.atoll.parameters.Cores;
import org.atoll.parameters.Dimensions;
import org.atoll.parameters.Fanout;
import org.atoll.parameters.HeartbeatTimeout;
import org.atoll.parameters.MaxAttempts;
import org.atoll.parameters.Memory;
import org.atoll.parameters.MinWorkers;
import org.atoll.parameters.OperationTimeout;
import org.atoll.parameters.ReplacementTimeout;
import org.atoll.parameters.SuccessProbability;
import org.atoll.parameters.TopologyKind;
import org.atoll.parameters.TopologyUpdateInterval;
import org.atoll.parameters.TransportKind;
import org.atoll.parameters.Workers;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What a job is refused for, before it has a process or a folder. */
class JobTest {
    @TempDir
    Path folder;

    static final class Idle implements Task {
        @Inject
        Idle() {}

        @Override
        public byte[] call(byte[] memento) {
            return new byte[0];
        }
    }

    static final class Unannotated implements Task {
        @Inject
        Unannotated(int rounds) {}

        @Override
        public byte[] call(byte[] memento) {
            return new byte[0];
        }
    }

    @NamedParameter
    static final class Model implements Name<String> {}

    static Stream<Arguments> mistakes() {
        return Stream.of(
                mistake("--workers must be at least 1, not 0", job -> job.set(Workers.class, 0)),
                mistake("lower --workers", job -> job.set(Workers.class, 1_000_000_000)),
                mistake("--min-workers must be at most --workers", job -> job.set(MinWorkers.class, 3)),
                mistake("--memory must be at least 128", job -> job.set(Memory.class, 2)),
                mistake("--cores", job -> job.set(Cores.class, 0)),
                mistake("--fanout", job -> job.set(Fanout.class, -1)),
                mistake("--max-attempts", job -> job.set(MaxAttempts.class, 0)),
                mistake("--topology must be one of auto, flat, tree, ring", job -> job.set(TopologyKind.class, "star")),
                mistake("--transport", job -> job.set(TransportKind.class, "udp")),
                mistake("--heartbeat-timeout", job -> job.set(HeartbeatTimeout.class, 0.0)),
                mistake("--replacement-timeout", job -> job.set(ReplacementTimeout.class, -1.0)),
                mistake("--operation-timeout", job -> job.set(OperationTimeout.class, Double.NaN)),
                mistake("--allocation-timeout", job -> job.set(AllocationTimeout.class, 1e300)),
                mistake("--psuccess", job -> job.set(SuccessProbability.class, -0.1)),
                mistake(
                        "--psuccess must be from 0 to 1, not NaN",
                        job -> job.set(SuccessProbability.class, Double.NaN)),
                mistake("--dim must be at least 0, not -1", job -> job.set(Dimensions.class, -1)),
                mistake("--topology-update-every must be at least 1", job -> job.set(TopologyUpdateInterval.class, 0)),
                mistake("--port-range", job -> job.portRange(50_000, 40_000)),
                mistake("--port-range", job -> job.portRange(60_000, 70_000)),
                mistake("--runtime is local, threads, yarn or slurm", job -> job.runtime("mesos")),
                mistake("--detach has no effect with --runtime local", job -> job.detach(true)),
                mistake("--java-home", job -> job.javaHome("/no/such/jdk")),
                mistake("--interface", job -> job.networkInterface("no-such-card")),
                mistake("absent.jar does not exist", job -> job.jar(Path.of("absent.jar"))),
                mistake("pom.xml is not a jar", job -> job.jar(Path.of("pom.xml"))),
                mistake("Cannot ship absent.txt", job -> job.file(Path.of("absent.txt"))),
                mistake("absent.svm", job -> job.input("absent.svm")),
                mistake("A path is empty", job -> job.input("")),
                mistake("Cannot write", job -> job.outputFile(Model.class, "no/such/folder/model")),
                mistake("pom.xml as a folder", job -> job.set(CheckpointDirectory.class, "pom.xml")),
                mistake("--job-dir", job -> job.jobDir(Path.of("pom.xml"))),
                mistake("pom.xml as a folder", job -> job.outputFolder("pom.xml")),
                mistake("A name in --env", job -> job.environment("A;B", "1")),
                mistake("SlaveTask-0 to SlaveTask-1, not 'MasterTask'", job -> job.jvmOption("MasterTask", "-ea")),
                mistake(
                        "--jvm-option has no effect",
                        job -> job.runtime("threads").jvmOption("-ea")),
                mistake("--env has no effect", job -> job.runtime("threads").environment("ATOLL_UNSET", "1")),
                mistake("--output has no effect", job -> job.runtime("threads").outputFolder("target")),
                mistake("--file has no effect", job -> job.runtime("threads").file(Path.of("pom.xml"))),
                mistake("type int lacks @Parameter", job -> job.master(Unannotated.class)),
                mistake("demo.Misspelt", job -> job.master("demo.Misspelt")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("mistakes")
    void refuses(String message, UnaryOperator<Job> mistake) {
        List<JobEvent> events = new ArrayList<>();
        JobResult result = mistake.apply(Job.of(Idle.class).jobDir(folder)).run(events::add);
        assertThat(result.message()).contains(message);
        assertThat(result.exitStatus()).isEqualTo(2);
        assertThat(result.id()).isEmpty();
        assertThat(events).isEmpty();
        assertThat(folder).isEmptyDirectory();
    }

    private static Arguments mistake(String message, UnaryOperator<Job> change) {
        return arguments(message, change);
    }
}
