package org.atoll.it.yarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.atoll.driver.JobEvent.DriverRunning;
import org.atoll.driver.JobEvent.Iteration;
import org.atoll.driver.JobEvent.JobFinished;
import org.atoll.driver.JobEvent.TaskFailed;
import org.atoll.driver.JobEvent.TaskRunning;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Jars;
import org.atoll.it.harness.Run;
import org.atoll.it.launch.PortProbe;
import org.atoll.it.launch.ReefApplication;
import org.atoll.it.launch.TaskProcessIT;
import org.atoll.it.launch.programs.Rounds;
import org.atoll.it.libraries.OwnLibraries;
import org.atoll.it.monitoring.Browser;
import org.atoll.it.results.programs.Programs.Large;
import org.atoll.tasks.DataFiles;
import org.atoll.tasks.internal.storage.Store;
import org.atoll.trainer.training.SlowProblem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Jobs on one real cluster. The last test stops it. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "YARN measures memory, and these tests find ports, through /proc")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class YarnIT {
    private static final Atoll SHARED = new Atoll();
    private static final int ITERATIONS = 800;

    private static TestCluster cluster;
    private static Path rows;
    private static Path localModel;

    @RegisterExtension
    final Atoll atoll = new Atoll()
            .environment("HADOOP_CONF_DIR", cluster.confDir().toString())
            .environment("HADOOP_USER_NAME", TestCluster.USER);

    @BeforeAll
    static void startCluster() throws IOException {
        rows = SlowProblem.write(SHARED.folder().resolve("rows"), 1500, 200);
        localModel = SHARED.folder().resolve("model");
        Run local = SHARED.startJob("bgd", SlowProblem.arguments(rows, localModel, ITERATIONS, "--workers", 1));
        cluster = new TestCluster(SHARED, rows);
        local.succeeds();
    }

    @AfterAll
    static void stopCluster() throws IOException {
        try (SHARED) {
            if (cluster != null) {
                cluster.stop();
            }
        }
    }

    @Test
    void tasksHaveTheirOwnLibrariesAndLargeResultsComeBackByteForByte() throws IOException {
        Path jar = Jars.ofPackage(Large.class, atoll.folder().resolve("app.jar"));
        Object[] arguments = new OwnLibraries(atoll.folder())
                .arguments(OwnLibraries.LOGBACK, "--jar", jar, "--set=demo.Libraries$Then=" + Large.class.getName());

        Run job = start("run", arguments).succeeds();

        assertThat(atoll.run("logs", job.jobFolder()).succeeds().out()).contains(OwnLibraries.LOGBACK_LINE);
        for (String task : List.of("SlaveTask-0", "SlaveTask-1")) {
            byte[] kept = Files.readAllBytes(job.jobFolder().resolve("task-results/" + task));
            assertThat(Arrays.mismatch(kept, Large.of(task))).isEqualTo(-1);
        }
    }

    @Test
    void trainingFromHdfsOutlivesItsDriverAndAContainer() {
        Path model = atoll.folder().resolve("model");
        Run job = start("bgd", SlowProblem.arguments("hdfs:///data/rows", model, ITERATIONS, "--checkpoint", "saved"));

        try (Browser browser = new Browser()) {
            job.awaitEvent(Iteration.class, event -> event.iteration() >= 5);
            DriverRunning first = job.events(DriverRunning.class).get(0);
            // So that the job cannot end while the page loads.
            job.signalTask("MasterTask", "STOP");
            cluster.daemons().awaitThat("the page behind YARN's proxy", () -> {
                browser.open(cluster.report(job).getTrackingUrl());
                return browser.text("#state").equals("running");
            });
            assertThat(browser.text("#notices")).contains("shows no messages");
            browser.open(cluster.report(job).getTrackingUrl() + pageKey(job) + "/");
            assertThat(browser.text("#state")).isEqualTo("running");
            assertThat(browser.text("#notices")).doesNotContain("shows no messages");
            job.signal(first.pid(), "KILL");
            DriverRunning second = job.awaitEvent(DriverRunning.class, event -> event.pid() != first.pid());
            job.awaitThat(
                    "the new driver on the open page",
                    () -> browser.text("#notices").contains("A new driver"));
            job.awaitEvent(Iteration.class, event -> event.time() > second.time());
        }
        job.signalTask("SlaveTask-1", "KILL");

        assertEnd(job, 0, FinalApplicationStatus.SUCCEEDED);
        assertThat(model).hasSameBinaryContentAs(localModel);
        assertThat(cluster.report(job).getCurrentApplicationAttemptId().getAttemptId())
                .isEqualTo(2);
        assertThat(job.err()).contains("Resuming from the checkpoint");
        assertThat(job.events(TaskFailed.class)).extracting(TaskFailed::task).containsExactly("SlaveTask-1");
        assertThat(atoll.folder().resolve("saved")).isNotEmptyDirectory();
    }

    private String pageKey(Run job) {
        String page = atoll.run("status", job.jobFolder(), "--json")
                .succeeds()
                .json()
                .path("page")
                .asText();
        return URI.create(page).getPath().replace("/", "");
    }

    @Test
    void aDetachedJobsModelComesBackWhenItsEndIsSeen() {
        Path model = atoll.folder().resolve("model");
        Run job = start(
                        "bgd",
                        SlowProblem.arguments(
                                rows,
                                model,
                                ITERATIONS,
                                "--detach",
                                "--workers",
                                1,
                                "--encrypt=always",
                                "--transport=tcp"))
                .succeeds();

        atoll.run("status", "--watch", job.out().strip()).succeeds();

        assertEnd(job, 0, FinalApplicationStatus.SUCCEEDED);
        assertThat(model).hasSameBinaryContentAs(localModel);
        assertThat(job.jobFolder().resolve("report.html")).isNotEmptyFile();
        assertThat(job.jobFolder().resolve("task-results/MasterTask")).isNotEmptyFile();
        assertThat(job.events(Iteration.class)).last().matches(last -> last.iteration() == ITERATIONS);
        assertThat(job.events(TaskRunning.class)).hasSize(2);
    }

    /** Feature 2 tells the labels apart by its last bit, so training stalls. */
    @Test
    void aDetachedFitThatMayBeFarFailsAndLeavesTheEarlierModel() throws IOException {
        Path input = Files.writeString(atoll.folder().resolve("stalling.svm"), """
                1 1:1 2:72000000000000000
                2 1:-1 2:72000000000000000
                1.5 1:2 2:72000000000000000
                7 1:1 2:72000000000000016
                8 2:72000000000000016
                """);
        Path model = Files.writeString(atoll.folder().resolve("model"), "an earlier one");
        Run job = start(
                        "bgd",
                        "--input",
                        input,
                        "--model",
                        model,
                        "--loss=squaredError",
                        "--intercept",
                        "--workers=1",
                        "--detach")
                .succeeds();

        atoll.run("status", "--watch", job.out().strip()).succeeds();

        ApplicationReport report = assertEnd(job, 0, FinalApplicationStatus.FAILED);
        assertThat(report.getDiagnostics()).contains("may be far from the optimum", "feature 2:");
        assertThat(model).hasContent("an earlier one");
    }

    @Test
    void aMalformedLineIsBadInput() throws IOException {
        Path input = Files.writeString(atoll.folder().resolve("my rows.svm"), "1 1:1\n-1 1:2\n1 3:0.5 7\n");

        Run job = start("bgd", "--input", input, "--model", "model", "--workers", 1);

        ApplicationReport report = assertEnd(job, 2, FinalApplicationStatus.FAILED);
        assertThat(List.of(job.err(), report.getDiagnostics()))
                .allSatisfy(text -> assertThat(text).contains("my rows.svm", "line 3"));
        assertThat(report.getCurrentApplicationAttemptId().getAttemptId()).isEqualTo(1);
        assertThat(atoll.folder().resolve("model")).doesNotExist();
    }

    @Test
    void broadcastAndExecRun() throws IOException {
        String word = "it's \"$HOME\" {{PWD}} `id`";
        Files.writeString(atoll.folder().resolve("rank.sh"), "echo \"$RANK of $WORLD_SIZE: $1\"\n");

        Run broadcast = startShared(
                "broadcast",
                "--json",
                "--name",
                "ten rounds",
                "--tag",
                "nightly",
                "--driver-memory",
                512,
                "--jvm-option",
                "-Dword=" + word);
        atoll.startProgram("tar", "czf", "my tools.tar.gz", "rank.sh").succeeds();
        Run exec = startShared(
                "exec", "--memory", 512, "--archive", "my tools.tar.gz#tools", "--", "sh", "tools/rank.sh", word);

        assertThat(exec.succeeds().out().lines())
                .containsExactlyInAnyOrder("[0] 0 of 2: " + word, "[1] 1 of 2: " + word);
        ApplicationReport report = assertEnd(broadcast, 0, FinalApplicationStatus.SUCCEEDED);
        assertThat(report.getName()).isEqualTo("ten rounds");
        assertThat(report.getApplicationTags()).containsExactly("nightly");
        assertThat(broadcast.json().path("rounds").asInt()).isEqualTo(10);
    }

    @Test
    void aTaskGetsWhatItWasGivenAndLeavesItsOutputBehind() throws IOException {
        TaskProcessIT.checkWhatGoesInAndOut(atoll, "yarn");

        assertNothingIsLeft();
    }

    @Test
    void aDetachedJobIsWatchedScaledAndKilledByItsId() throws IOException {
        Run job = start("broadcast", "--detach", "--workers", 1, "--iterations", 10_000_000, "--memory", 512);
        String id = job.succeeds().out().strip();

        assertThat(atoll.run("spec", "--wait", id).succeeds().json().path("worker"))
                .hasSize(1);
        atoll.run("scale", id, 2).succeeds();
        cluster.daemons().awaitThat("a fourth container, and progress", () -> {
            ApplicationReport report = cluster.report(job);
            return report.getApplicationResourceUsageReport().getNumUsedContainers() == 4 && report.getProgress() > 0;
        });
        String proxy = cluster.report(job).getTrackingUrl();
        assertThat(proxy).contains("/proxy/" + id);
        String key = pageKey(job);
        assertThat(cluster.report(job).getOriginalTrackingUrl()).doesNotContain(key);
        for (String route : List.of("data", "metrics", key + "/data")) {
            try (InputStream data = URI.create(proxy + route).toURL().openStream()) {
                assertThat(data)
                        .asString(StandardCharsets.UTF_8)
                        .contains(id, "SlaveTask-0")
                        .doesNotContain(key);
            }
        }
        atoll.run("scale", id, 1).succeeds();
        // The node serves a running job's logs, to its owner alone.
        assertThat(atoll.run("logs", id).succeeds().out()).contains("==> driver", "START_CONTAINER");
        cluster.daemons().awaitThat("the fourth container's return", () -> cluster.containers() == 3);
        atoll.run("kill", id).succeeds();

        assertEnd(job, 0, FinalApplicationStatus.KILLED);
        // All that is known of the job is now in its folder.
        Run logs = atoll.environment("HADOOP_CONF_DIR", "").run("logs", id).succeeds();
        assertThat(logs.out()).contains("SlaveTask-0, attempt 1", "==> driver").doesNotContain("did not have this log");
    }

    @Test
    void jobsShareTheClusterAndDropPeersWithoutTheSecret() throws IOException {
        Path stop = atoll.folder().resolve("stop");
        Path jar = Jars.ofPackage(Rounds.class, atoll.folder().resolve("programs.jar"));
        Run job = startShared("run", PortProbe.arguments(jar, stop, 3));
        Run other = startShared("run", PortProbe.arguments(jar, stop, 50));
        job.awaitEvent(Iteration.class, event -> event.iteration() > 0);
        other.awaitEvent(Iteration.class, event -> event.iteration() > 0);

        // The two hold six of the cluster's eight GiB, and this one's driver takes a seventh.
        Run crowded = startShared("broadcast", "--workers", 7, "--allocation-timeout", 5);
        PortProbe.tryEveryPort(job, other);
        assertThat(crowded.exits(1).err())
                .contains(
                        "at most 7",
                        "waiting for 7 containers",
                        "0 MB, where --memory is 1024",
                        "Only 1 of 8",
                        "(The limits of the user, the queue and the cluster leave the job",
                        "--allocation-timeout");
        assertThat(cluster.report(crowded).getFinalApplicationStatus()).isEqualTo(FinalApplicationStatus.FAILED);
        cluster.daemons().awaitThat("only the two jobs' containers", () -> cluster.containers() == 6);

        other.signal(other.pid(), "TERM");
        assertThat(cluster.report(other.await()).getFinalApplicationStatus()).isEqualTo(FinalApplicationStatus.KILLED);
        Files.createFile(stop);
        assertEnd(job, 0, FinalApplicationStatus.SUCCEEDED);
        assertThat(job.json().path("results")).extracting(sum -> sum.asText()).containsExactly("6", "6");
        assertThat(List.of(job, other))
                .allMatch(run -> run.events(TaskFailed.class).isEmpty());
    }

    @Test
    void aReefApplicationRunsUnchanged() {
        Run client = ReefApplication.start(atoll, "yarn", 2).succeeds();

        assertThat(client.out()).as(client::toString).contains("The job is COMPLETED");
        assertThat(cluster.latest().getName()).isEqualTo("BroadcastDriver");
        assertThat(cluster.latest().getFinalApplicationStatus()).isEqualTo(FinalApplicationStatus.SUCCEEDED);
        assertNothingIsLeft();
    }

    @Test
    void aReefApplicationHearsThatYarnKilledIt() throws IOException, YarnException {
        // More evaluators than fit, so it would wait for ever.
        Run client = ReefApplication.start(atoll, "yarn", 9);
        client.awaitThat("an evaluator", () -> cluster.containers() > 1);
        cluster.kill(cluster.latest(), "The queue is closing");

        assertThat(client.succeeds().out()).contains("The job is FAILED", "The queue is closing");
        assertNothingIsLeft();
    }

    @Test
    void aContainerThatYarnKillsForMemorySaysSo() {
        // YARN rounds the 256 MB up to 1024.
        String fillMemory = "head -c 1080000000 /dev/zero | tail -c 1080000000 | sleep 600";

        Run job = start("exec", "--workers", 1, "--memory", 256, "--max-attempts", 1, "--", "sh", "-c", fillMemory);

        ApplicationReport report = assertEnd(job, 1, FinalApplicationStatus.FAILED);
        assertThat(List.of(job.err(), report.getDiagnostics()))
                .allSatisfy(text -> assertThat(text).contains("too much memory", "--memory above 1024"));
    }

    @Test
    void predictKeepsAModelThatIsNamedWithASchemeAndBringsBackOnlyItsParts() throws IOException {
        Path model = Files.copy(localModel, atoll.folder().resolve("model"));
        String expected = atoll.run("predict", "--model", model, "--input", rows)
                .succeeds()
                .out();
        Path scored = atoll.folder().resolve("scored");

        Run job = start("predict", "--model", "file:" + model, "--input", rows, "--workers", 1, "--output", scored);
        job.awaitEvent(DriverRunning.class, event -> true);
        Files.writeString(model, "half a model");

        assertEnd(job, 0, FinalApplicationStatus.SUCCEEDED);
        List<String> parts = DataFiles.list(List.of(scored.toString()));
        assertThat(scored.toFile().list()).contains("_SUCCESS").hasSize(parts.size() + 1);
        assertThat(parts.stream().map(part -> contentOf(new File(part))).collect(Collectors.joining()))
                .isEqualTo(expected);
    }

    @Test
    void hdfsKnowsTheChecksumThatACheckpointNeeds() throws IOException {
        Configuration settings = new Configuration(false);
        settings.addResource(cluster.confDir().resolve("core-site.xml").toUri().toURL());
        String stored = settings.get("fs.defaultFS") + "/data/rows";
        CRC32C read = new CRC32C();
        read.update(Files.readAllBytes(rows));

        assertThat(Store.of(stored).storedCrc32c(stored)).hasValue((int) read.getValue());
    }

    @Test
    void whatCanNeverRunIsRefused() throws IOException {
        assertThat(start("broadcast", "--memory", 5000).exits(2).err()).contains("at most 4096 MB", "--memory");
        assertThat(start("broadcast", "--resource", "yarn.io/gpu=1").exits(2).err())
                .contains("no resource 'yarn.io/gpu'");
        assertThat(start("broadcast", "--queue", "nosuch").exits(2).err()).contains("--queue", "nosuch");
        assertThat(start("broadcast", "--priority", 3).exits(2).err()).contains("the priority 0, not 3");
        Path jdk = atoll.folder().resolve("old jdk");
        Files.createSymbolicLink(Files.createDirectories(jdk.resolve("bin")).resolve("java"), Path.of("/bin/false"));
        Files.writeString(jdk.resolve("release"), "JAVA_VERSION=\"11.0.2\"\n");
        Run oldJava = start("broadcast", "--java-home", jdk, "--max-attempts", 1);
        assertEnd(oldJava, 1, FinalApplicationStatus.FAILED);
        assertThat(oldJava.err()).contains("driver died", "old jdk/bin/java", "is Java 11.0.2", "--archive");
    }

    @Test
    void aDriverThatWaitsIsToldWhyAndOnlyItsOwnClientGivesUp() {
        Run first = start("exec", "--workers", 1, "--", "sleep", 600);
        first.awaitThat("its submission", () -> first.err().contains("Job application_"));
        Run orphan = start("broadcast", "--allocation-timeout", 5);
        orphan.awaitThat("its submission", () -> orphan.err().contains("Job application_"));
        orphan.signal(orphan.pid(), "KILL");
        Run watch = atoll.start("status", "--watch", orphan.jobFolder());

        Run queued = start("broadcast", "--allocation-timeout", 6).exits(1);

        assertThat(queued.err().lines().filter(line -> line.contains("AM resource limit exceeded")))
                .satisfiesExactly(
                        early -> assertThat(early).startsWith("warning: the job's driver is waiting"),
                        last -> assertThat(last).contains("--allocation-timeout"));
        assertThat(cluster.report(orphan).getYarnApplicationState()).isEqualTo(YarnApplicationState.ACCEPTED);
        atoll.run("kill", orphan.jobFolder()).succeeds();
        watch.await();
        first.signal(first.pid(), "TERM");
        first.await();
        assertNothingIsLeft();
    }

    @Test
    void theClassicBgdReachesItsOptimum() throws IOException {
        Files.writeString(atoll.folder().resolve("odds.txt"), "1 1\n1 1\n1 1\n-1 1\n");
        Run run = start(
                "run",
                "--groups=org.atoll.examples.bgd.BgdGroup",
                "--master=org.atoll.examples.bgd.MasterTask",
                "--task=org.atoll.examples.bgd.SlaveTask",
                "--set=Dimensions=1",
                "--set=LearningRate=4",
                "--input=odds.txt");
        assertThat(run.succeeds().out()).startsWith("[1.098612288668");
    }

    @Test
    void aUserWhoCannotStageIsToldWhy() throws IOException {
        atoll.environment("HADOOP_USER_NAME", "newcomer");
        assertThat(start("broadcast").exits(2).err()).contains("/user/newcomer", "Permission denied", "administrator");

        // A file that is being written counts as a whole block of 128 MB. So the first fits, and the jars do not.
        var home = cluster.addUser("hoarder", (128 << 20) + 1);
        atoll.environment("HADOOP_USER_NAME", "hoarder");
        assertThat(start("broadcast").exits(1).err())
                .contains("quota of /user/hoarder is exceeded")
                .doesNotContain("Exception");
        assertThat(cluster.countFiles(home)).isZero();

        cluster.addUser("hoarder", 1);
        Run scoring = atoll.run(
                "predict",
                "--model",
                localModel,
                "--input",
                rows,
                "--workers",
                1,
                "--output",
                "hdfs:///user/hoarder/scored");
        assertThat(scoring.exits(2).err()).contains("quota of /user/hoarder is exceeded");
        assertThat(cluster.countFiles(home)).isZero();
    }

    @Test
    void aNodeWithoutALocaleTakesNamesWithAccents() {
        // This JVM may have no locale either, so a shell spells the name.
        String script = """
                name=$(printf 'caf\\303\\251'); echo inside > "$name"
                LC_ALL=C.UTF-8 exec "$@" --file "$name" -- sh -c 'cat caf*; echo "<$LC_ALL>"'
                """;
        atoll.through("sh", "-c", script, "sh");

        Run job = start("exec", "--workers", 1, "--max-attempts", 1);

        assertThat(job.succeeds().out().lines()).containsExactly("[0] inside", "[0] <>");
        assertNothingIsLeft();
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void theClusterIsOnLoopbackAndStopsWithItsContainers() throws IOException {
        assertThat(PortProbe.listeningPorts(cluster.daemons().pid())).isNotEmpty();
        Run job = start("exec", "--workers", 1, "--", "sh", "-c", "echo $$; exec sleep 600");
        job.awaitThat("the program's pid", () -> job.out().endsWith("\n"));
        List<ProcessHandle> processes = Stream.of(
                        job.events(DriverRunning.class).get(0).pid(),
                        job.events(TaskRunning.class).get(0).pid(),
                        Long.parseLong(job.out().replace("[0]", "").strip()))
                .map(pid -> ProcessHandle.of(pid).orElseThrow())
                .toList();

        cluster.stop();

        assertThat(processes).noneMatch(Run::isRunning);
    }

    private Run start(String command, Object... arguments) {
        return atoll.startJob(
                command,
                Stream.concat(Stream.of("--runtime", "yarn"), Stream.of(arguments))
                        .toArray());
    }

    /** The queue {@code default} runs one job at a time. */
    private Run startShared(String command, Object... arguments) {
        return start(
                command,
                Stream.concat(Stream.of("--queue", "shared"), Stream.of(arguments))
                        .toArray());
    }

    /** The exit status, the last event and YARN agree, and nothing is left of the job. */
    private static ApplicationReport assertEnd(Run job, int exitStatus, FinalApplicationStatus status) {
        ApplicationReport report = cluster.report(job.exits(exitStatus));
        assertThat(report.getFinalApplicationStatus()).isEqualTo(status);
        assertThat(job.events(JobFinished.class))
                .extracting(end -> end.state().name())
                .containsExactly(status.name());
        job.awaitNoProcess();
        assertNothingIsLeft();
        return report;
    }

    private static void assertNothingIsLeft() {
        cluster.daemons().awaitThat("no container", () -> cluster.containers() == 0);
        assertThat(cluster.staging()).isEmpty();
    }
}
