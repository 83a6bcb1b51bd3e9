package org.atoll.it.launch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.jdi.Bootstrap;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.AttachingConnector;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.IllegalConnectorArgumentsException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordingFile;
import org.atoll.driver.JobEvent;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Jars;
import org.atoll.it.harness.Run;
import org.atoll.it.launch.programs.UntilFile;
import org.atoll.it.launch.programs.Witness;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What goes into a task's process and comes out of it, and how it is debugged and profiled. */
public class TaskProcessIT {
    private static final String TEXT = "a 'b' \"$HOME\" `c` {{X}} \\ é\n";

    @RegisterExtension
    final Atoll atoll = new Atoll();

    @Test
    void aTaskGetsWhatItWasGivenAndLeavesItsOutputBehind() throws IOException {
        checkWhatGoesInAndOut(atoll, "local");
    }

    /** Runs one job with every option about a task's process. */
    public static void checkWhatGoesInAndOut(Atoll atoll, String runtime) throws IOException {
        Run run = atoll.job(
                        "run",
                        "--runtime=" + runtime,
                        "--memory=512",
                        "--task=" + Witness.class.getName(),
                        "--set=write=true",
                        "--env=WITNESS=" + TEXT,
                        "--task-jvm-option=SlaveTask-1=-Dwitness=a b",
                        "--task-jvm-option=SlaveTask-1=-XX:StartFlightRecording=dumponexit=true,filename=run.jfr",
                        "--jvm-option=-Xlog:gc",
                        "--output=kept",
                        "--show-output",
                        "--json",
                        "--jar",
                        jar(atoll),
                        "--",
                        TEXT,
                        "",
                        "--",
                        "--help",
                        "@file")
                .succeeds();

        JsonNode results = run.json().get("results");
        String given = TEXT + "||--|--help|@file|" + TEXT;
        assertThat(results.get("SlaveTask-0").asText()).isEqualTo(given + "|null");
        assertThat(results.get("SlaveTask-1").asText()).isEqualTo(given + "|a b");
        assertThat(run.err().lines()).contains("[SlaveTask-1] printed by SlaveTask-1", "[SlaveTask-0] unfinished line");
        Path kept = atoll.folder().resolve("kept");
        try (Stream<Path> files = Files.walk(kept)) {
            assertThat(files.filter(Files::isRegularFile)
                            .map(file -> kept.relativize(file).toString()))
                    .containsExactlyInAnyOrder(
                            "SlaveTask-0/deep/er/note.txt",
                            "SlaveTask-0/hook.txt",
                            "SlaveTask-1/deep/er/note.txt",
                            "SlaveTask-1/hook.txt",
                            "SlaveTask-1/run.jfr");
        }
        assertThat(kept.resolve("SlaveTask-1/deep/er/note.txt")).hasContent("SlaveTask-1");
        assertThat(RecordingFile.readAllEvents(kept.resolve("SlaveTask-1/run.jfr")))
                .isNotEmpty();
        assertThat(atoll.run("logs", run.jobFolder(), "SlaveTask-0").succeeds().out())
                .contains("[gc] Using Serial", "printed by SlaveTask-0");
    }

    @Test
    void aDebuggerMaySuspendItsTaskPastEveryLimit() throws Exception {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Path stop = atoll.folder().resolve("stop");
        Run run = atoll.startJob(
                "run",
                "--jar=" + jar(atoll),
                "--task=" + UntilFile.class.getName(),
                "--jvm-option=-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:" + port,
                "--heartbeat-timeout=2",
                "--operation-timeout=1",
                "--",
                stop);
        run.awaitTask("SlaveTask-1", 1);
        // The agent takes one connection, so the wait must not attach again once it has.
        List<VirtualMachine> attached = new ArrayList<>();
        run.awaitThat(
                "the debugger's port",
                () -> !attached.isEmpty() || attach(port).map(attached::add).orElse(false));
        VirtualMachine task = attached.get(0);
        assertThat(task.eventQueue().remove(60_000)).as("the start of the JVM").isNotNull();
        assertThat(run.events(JobEvent.TaskRunning.class)).hasSize(1);
        task.resume();
        run.awaitEvent(JobEvent.Iteration.class, round -> round.iteration() > 0);

        task.suspend();
        // A link is given up after one and a half heartbeat timeouts.
        Thread.sleep(4000);
        task.dispose();
        Files.createFile(stop);

        assertThat(run.succeeds().events(JobEvent.TaskFailed.class)).isEmpty();
        assertThat(run.events(JobEvent.ViewChanged.class)).hasSize(1);
        assertThat(run.err()).contains("a debugger may suspend SlaveTask-0");
    }

    @Test
    void aJobOnThreadsHasNoOtherProcessAndCanBeInspectedAndKilled() {
        Run run = onThreads(UntilFile.class, "--", "absent");
        run.awaitEvent(JobEvent.Iteration.class, round -> true);

        assertThat(run.events(JobEvent.TaskRunning.class)).hasSize(2).allMatch(task -> task.pid() == run.pid());
        assertThat(run.err()).contains("Live page: http://127.0.0.1:");
        assertThat(atoll.run("status", run.jobFolder()).succeeds().out()).contains("SlaveTask-1");
        atoll.run("kill", run.jobFolder()).succeeds();
        assertThat(run.exits(130).jobFolder().resolve("report.html")).exists();
    }

    @Test
    void tasksOnThreadsHaveTheirOwnLogsAndCannotEndTheCommandWithSuccess() {
        Run run = onThreads(Witness.class, "--", "word").succeeds();

        assertThat(run.out()).isEqualTo("SlaveTask-0: word|null|null\nSlaveTask-1: word|null|null\n");
        assertThat(run.err()).doesNotContain("printed");
        assertThat(atoll.run("logs", run.jobFolder(), "SlaveTask-1").succeeds().out())
                .contains("printed by SlaveTask-1")
                .doesNotContain("SlaveTask-0");

        Run exited = onThreads(Witness.class, "--", "exit").exits(1);

        assertThat(exited.err()).containsOnlyOnce("System.exit");
        assertThat(exited.events(JobEvent.JobFinished.class))
                .extracting(JobEvent.JobFinished::state)
                .containsExactly(JobEvent.State.FAILED);
        assertThat(atoll.run("status", exited.jobFolder()).out()).contains("failed after", "System.exit");
        assertThat(atoll.run("list").succeeds().out()).contains("failed").doesNotContain("killed");
    }

    @Test
    void aTaskThatExitsWithStatusZeroRunsOnceAndFailsTheJob() {
        Run run = atoll.startJob("run", "--jar=" + jar(atoll), "--task=" + Witness.class.getName(), "--", "exit")
                .exits(1);

        assertThat(run.err()).contains("called System.exit(0)", "Return from call()");
        assertThat(run.events(JobEvent.TaskFailed.class)).isNotEmpty().allMatch(failed -> failed.attempt() == 1);
    }

    private Run onThreads(Class<?> task, Object... more) {
        List<Object> words =
                new ArrayList<>(List.of("--runtime=threads", "--jar=" + jar(atoll), "--task=" + task.getName()));
        words.addAll(List.of(more));
        return atoll.startJob("run", words.toArray());
    }

    private static Path jar(Atoll atoll) {
        return Jars.ofPackage(Witness.class, atoll.folder().resolve("programs.jar"));
    }

    private static Optional<VirtualMachine> attach(int port) {
        AttachingConnector connector = Bootstrap.virtualMachineManager().attachingConnectors().stream()
                .filter(each -> each.name().equals("com.sun.jdi.SocketAttach"))
                .findFirst()
                .orElseThrow();
        Map<String, Connector.Argument> arguments = connector.defaultArguments();
        arguments.get("hostname").setValue("127.0.0.1");
        arguments.get("port").setValue(Integer.toString(port));
        arguments.get("timeout").setValue("60000");
        try {
            return Optional.of(connector.attach(arguments));
        } catch (IOException | IllegalConnectorArgumentsException e) {
            return Optional.empty();
        }
    }
}
