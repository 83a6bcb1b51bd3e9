package org.atoll.it.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.atoll.driver.JobEvent;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.OtherHost;
import org.atoll.it.harness.Run;
import org.atoll.trainer.training.SlowProblem;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands, on a host that has a job's folder, and neither its processes, its locks nor its loopback. */
class OtherHostIT {
    @RegisterExtension
    final Atoll atoll = new Atoll();

    @BeforeEach
    void needsRoot() {
        assumeTrue(System.getProperty("user.name").equals("root"), "Needs root");
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "threads", "coordinate"})
    void aRunningJobIsShownSparedAndKilled(String runtime) throws IOException {
        Run job = runtime.equals("coordinate") ? coordinate() : train(runtime);
        Path folder = job.jobFolder();
        moveAwayFrom(job);

        JsonNode status = atoll.run("status", folder, "--json").succeeds().json();
        assertThat(status.get("state").asText()).isIn("starting", "running");
        assertThat(status.at("/findings/0").asText()).contains("runs on", "process " + job.pid());
        assertThat(listedState()).isEqualTo("running");
        assertThat(atoll.run("clean", "--older-than", "0").succeeds().out()).contains("Removed 0");
        assertThat(atoll.run("scale", folder, 2).exits(1).err()).contains("does not answer this host");
        assertThat(atoll.run("spec", folder, "--wait").exits(1).err()).contains("does not answer this host");
        assertThat(folder.resolve("work")).exists();
        assertThat(job.events(JobEvent.JobFinished.class)).isEmpty();

        assertThat(atoll.run("kill", folder).succeeds().out()).contains("has ended");
        job.exits(130).awaitNoProcess();
        assertThat(job.events(JobEvent.JobFinished.class)).hasSize(1);
    }

    @Test
    void aSilentJobKeepsItsFolderAndItsModelUntilItIsGivenUp() throws IOException {
        Run job = train("threads");
        Path folder = job.jobFolder();
        moveAwayFrom(job);
        assertThat(startBriefly("--model=model").exits(2).err()).contains("Another job is writing", "runs on");
        assertThat(startBriefly("--job-dir", folder).exits(2).err()).contains("A job is running in");

        job.signal(job.pid(), "STOP");
        backdateLeases();
        assertThat(atoll.run("status", folder).succeeds().out()).contains("no sign of life", "kill --force");
        assertThat(listedState()).isEqualTo("unknown");
        assertThat(atoll.run("clean", "--older-than", "0").succeeds().out()).contains("Removed 0");
        assertThat(startBriefly("--model=model").exits(2).err()).contains("no sign of life");
        assertThat(startBriefly("--job-dir", folder).exits(2).err()).contains("kill --force");
        assertThat(atoll.run("kill", folder).exits(1).err()).contains("could not be ended");
        assertThat(folder.resolve("work")).exists();

        job.signal(job.pid(), "KILL");
        atoll.run("kill", "--force", folder).succeeds();
        assertThat(listedState()).isEqualTo("killed");
        startBriefly("--model=model", "--job-dir", folder).succeeds();
    }

    @Test
    void aJobIsOverOnceItsHostHasRebooted() throws IOException {
        Run job = train("threads");
        job.signal(job.pid(), "KILL");
        job.await();
        backdateLeases();
        atoll.through(OtherHost.kernel(atoll.folder()).toArray());

        assertThat(listedState()).isEqualTo("failed");
        assertThat(atoll.run("clean", "--older-than", "0").succeeds().out()).contains("Removed 1");
        assertThat(job.jobFolder()).doesNotExist();
        startBriefly("--model=model").succeeds();
    }

    /** It may still run, since that release did not record its host. Its pid here is that of the first process. */
    @Test
    void anUnfinishedJobOfAnEarlierReleaseIsLeftAlone() throws IOException {
        Path released = Atoll.root().resolve("it/src/test/resources/release-1f588c8-job");
        Path folder = Files.createDirectories(atoll.folder().resolve("home/jobs/old/work"))
                .getParent();
        Files.setLastModifiedTime(
                Files.copy(released.resolve("job.json"), folder.resolve("job.json")), FileTime.fromMillis(0));
        List<String> events = Files.readAllLines(released.resolve("events.jsonl"));
        Files.write(folder.resolve("events.jsonl"), events.subList(0, events.size() - 1));
        Files.writeString(folder.resolve("driver.pid"), "1");

        assertThat(atoll.run("status", folder).succeeds().out()).contains("no sign of life");
        assertThat(listedState()).isEqualTo("unknown");
        assertThat(folder.resolve("work")).exists();

        atoll.run("kill", "--force", folder).succeeds();
        assertThat(listedState()).isEqualTo("killed");
        assertThat(folder.resolve("work")).doesNotExist();
    }

    private Run train(String runtime) throws IOException {
        SlowProblem.writeSeparable(atoll.folder().resolve("rows"));
        Run job = atoll.startJob(
                "bgd",
                "--runtime=" + runtime,
                "--workers=1",
                "--input=rows",
                "--model=model",
                "--optimizer=gd",
                "--lambda=0",
                "--eps=0",
                "--iterations=1000000");
        job.awaitEvent(JobEvent.Iteration.class, event -> true);
        return job;
    }

    private Run coordinate() throws IOException {
        Files.writeString(atoll.folder().resolve("secret"), "the members' secret");
        Run job = atoll.startJob("coordinate", "127.0.0.1:0", "--secret-file", "secret");
        job.awaitEvent(JobEvent.DriverRunning.class, event -> true);
        return job;
    }

    private Run startBriefly(Object... more) {
        return atoll.start(Stream.concat(
                        Stream.of("bgd", "--runtime=threads", "--workers=1", "--input=rows", "--iterations=1"),
                        Stream.of(more))
                .toArray());
    }

    private void moveAwayFrom(Run job) throws IOException {
        OtherHost.hideLock(job.jobFolder());
        List<String> words = new ArrayList<>(
                List.of("unshare", "--pid", "--fork", "--kill-child", "--mount-proc", "--uts", "--net"));
        words.addAll(List.of("sh", "-c", "hostname far && ip link set lo up && \"$@\"", "sh"));
        words.addAll(OtherHost.kernel(atoll.folder()));
        atoll.through(words.toArray());
    }

    /** Spares the test the wait for a silence. */
    private void backdateLeases() throws IOException {
        try (Stream<Path> files = Files.walk(atoll.folder())) {
            for (Path file : files.toList()) {
                if (file.endsWith(".lease") || file.getParent().endsWith("output-leases")) {
                    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
                }
            }
        }
    }

    private String listedState() {
        return atoll.run("list", "--json").succeeds().json().at("/jobs/0/state").asText();
    }
}
