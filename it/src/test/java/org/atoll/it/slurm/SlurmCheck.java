package org.atoll.it.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.atoll.driver.JobEvent;
import org.atoll.examples.kmeans.KMeans;
import org.atoll.it.harness.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What docs/slurm.md promises, beyond {@link SlurmIT}. It takes too long for CI. */
class SlurmCheck extends OnSlurm {
    @Test
    void everyCommandRunsAndCanBeSteered() throws IOException {
        assertThat(atoll.job("exec", "--runtime", "slurm", "--workers", 5, "--", "hostname")
                        .succeeds()
                        .out())
                .contains("node1", "node2");
        atoll.job("broadcast", "--runtime", "slurm").succeeds();
        Files.writeString(atoll.folder().resolve("points"), "0 0\n0 2\n9 9\n");
        atoll.job("run", "--runtime", "slurm", "--task", KMeans.class.getName(), "--input", "points", "--set", "k=2")
                .succeeds();

        Run run = train("model", ENDLESS, "--runtime", "slurm", "--workers", 1);
        awaitIteration(run, 5);
        atoll.run("scale", run.jobFolder(), 3).succeeds();
        run.awaitEvent(JobEvent.ViewChanged.class, view -> view.members().size() == 4);
        assertThat(atoll.run("status", run.jobFolder()).succeeds().out()).contains("SlaveTask-2");
        assertKillLeavesNothing(run);
    }

    @Test
    void insideAnAllocationItKeepsToThat() throws IOException {
        atoll.through(cluster.resolve("login"), "salloc", "--ntasks=3");
        assertThat(atoll.job("broadcast", "--runtime", "slurm", "--workers", 4)
                        .exits(2)
                        .err())
                .contains("has room for 4");
        Run run = train("model", 200, "--runtime", "slurm");
        awaitIteration(run, 5);
        signal(run.awaitTask(MASTER, 1), "KILL");
        run.awaitTask(MASTER, 2);
        assertThat(onLogin("squeue", "--noheader").lines()).hasSize(1);
        assertNothingIsLeft(run.succeeds());
        assertLocalModel("model", 200);
    }

    @ParameterizedTest(name = "under sbatch: {0}")
    @ValueSource(booleans = {false, true})
    void scancelEndsTheJobAfterACheckpoint(boolean batch) throws IOException {
        if (batch) {
            atoll.through(cluster.resolve("login"), "sbatch", "--wait", "--ntasks=3", script());
        }
        Run run = train("model", ENDLESS, "--runtime", "slurm", "--checkpoint", "saved");
        awaitIteration(run, 50);
        long reached = lastIteration(run);
        onLogin("scancel", "--user=root");
        assertEndsWithCheckpoint(run, reached);
    }

    @Test
    void soDoesTheTimeLimit() throws IOException {
        Run run = train("model", ENDLESS, "--runtime", "slurm", "--queue", "brief", "--checkpoint", "saved");
        assertThat(run.exits(130).err()).contains("time limit");
        assertEndsWithCheckpoint(run, lastIteration(run) - 2);
    }

    @Test
    void aStepThatIsKilledForItsMemoryIsExplained() {
        Run run = atoll.job(
                "exec",
                "--runtime",
                "slurm",
                "--workers",
                1,
                "--memory",
                256,
                "--max-attempts",
                1,
                "--",
                "perl",
                "-e",
                "$x = 'x' x (shift); sleep 60",
                400_000_000);
        assertThat(run.exits(1).err()).contains("too much memory", "--memory");
        assertNothingIsLeft(run);
    }

    @Test
    void whatCannotRunIsRefusedByName() {
        assertThat(atoll.job("broadcast", "--runtime", "slurm", "--queue", "nowhere")
                        .exits(2)
                        .err())
                .contains("nowhere", "--queue");
        assertThat(atoll.job("broadcast", "--runtime", "slurm", "--memory", 8192)
                        .exits(2)
                        .err())
                .contains("--memory");
        Run unshared = atoll.run("broadcast", "--runtime", "slurm", "--job-dir", cluster.resolve("unshared/job"));
        assertThat(unshared.exits(2).err()).contains("a file system that the nodes share", "unshared/job");
        assertNothingIsLeft(unshared);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--model", "--checkpoint", "--input"})
    void aPathThatTheNodesDoNotShareIsRefusedByName(String option) throws IOException {
        Path unshared = cluster.resolve("unshared");
        Path rows = Files.writeString(unshared.resolve("rows"), "1 1:1\n-1 1:-1\n");
        Path path = option.equals("--input") ? rows : option.equals("--model") ? unshared.resolve("model") : unshared;
        assertThat(atoll.job("bgd", "--runtime", "slurm", option, path).exits(2).err())
                .contains("node1 does not share " + (option.equals("--input") ? rows : unshared) + ".");
        assertThat(unshared).isDirectoryNotContaining("glob:**/.atoll-shared*");
    }

    @Test
    void aRequestThatCanNeverFitIsRefused() {
        Run run = atoll.job("broadcast", "--runtime", "slurm", "--workers", 20);
        assertThat(run.exits(2).err()).contains("PartitionConfig", "21 evaluators");
        assertNothingIsLeft(run);
    }

    @Test
    void aScaleThatTheAllocationCannotHoldLeavesTheJobAlone() {
        through("salloc --ntasks=4 --cpus-per-task=2");
        Run run = atoll.startJob("exec", "--runtime", "slurm", "--", "sh", "-c", "echo up; sleep 600");
        run.awaitThat("both ranks", () -> run.out().lines().count() == 2);
        through("env");
        assertThat(atoll.run("scale", run.jobFolder(), 6).exits(2).err()).contains("has room for 4");
        assertThat(run.events(JobEvent.Scaled.class)).isEmpty();
    }

    @Test
    void aPreemptedRankGetsOneSigtermAndEndsBeforeTheNextStart() {
        String rank = "trap 'echo term; sleep 8; echo saved; exit 0' TERM; echo up; [ $ATOLL_ATTEMPT = 2 ] && exit;"
                + " while :; do sleep 1; done";
        Run run = atoll.startJob(
                "exec",
                "--runtime=slurm",
                "--queue=graceful",
                "--grace=20",
                "--max-attempts=1",
                "--",
                "bash",
                "-c",
                rank);
        run.awaitThat("both ranks", () -> run.out().lines().count() == 2);
        onLogin("sbatch", "--exclusive", "--nodelist=node1", "--wrap=sleep 600");
        assertThat(run.succeeds().out().lines().map(line -> line.substring("[0] ".length())))
                .containsExactly("up", "up", "term", "term", "saved", "saved", "up", "up");
        assertThat(run.err()).contains("preempted");
    }

    @Test
    void aJobThatEndsWhileTheControllerIsDownStillGivesItsAllocationBack() throws IOException {
        Run run = atoll.startJob(
                "exec", "--runtime=slurm", "--", "sh", "-c", "echo up; until [ -e go ]; do sleep 1; done");
        run.awaitThat("both ranks", () -> run.out().lines().count() == 2);
        onLogin("scontrol", "shutdown", "slurmctld");
        Files.createFile(atoll.folder().resolve("go"));
        run.succeeds();
        onLogin("slurmctld");
        assertNothingIsLeft(run);
    }

    @Test
    void theStepsOfABatchJobWhoseHostIsLostEndWhenTheJobIsFoundDead() throws IOException {
        atoll.through(cluster.resolve("login"), "sbatch", "--wait", "--nodes=2", "--exclusive", "--no-kill", script());
        Run run = train("model", ENDLESS, "--runtime", "slurm");
        awaitIteration(run, 5);
        atoll.startProgram(cluster.resolve("lose"), "node1").succeeds();
        through("env");
        run.awaitThat(
                "the end", () -> atoll.run("status", run.jobFolder()).out().contains("failed"));
        run.awaitThat(
                "no evaluator", () -> !on("node2", "ps", "-e", "-o", "comm=").contains("java"));
    }

    @ParameterizedTest(name = "the driver: {0}")
    @ValueSource(booleans = {false, true})
    void aKilledClientOrDriverLeavesNothing(boolean driver) throws IOException {
        Run run = train("model", ENDLESS, "--runtime", "slurm");
        awaitIteration(run, 5);
        Object pid = run.events(JobEvent.DriverRunning.class).get(0).pid();
        onLogin("kill", "-s", "KILL", driver ? pid : onLogin("ps", "-o", "ppid=", pid));
        assertNothingIsLeft(run);
    }

    @ParameterizedTest(name = "under sbatch: {0}")
    @ValueSource(booleans = {false, true})
    void aSuspensionEvictsNobody(boolean batch) throws IOException {
        if (batch) {
            atoll.through(cluster.resolve("login"), "sbatch", "--wait", "--ntasks=4", script());
        }
        Run run = train("model", ENDLESS, "--runtime", "slurm", "--heartbeat-timeout", 5);
        awaitIteration(run, 5);
        onLogin("scontrol", "suspend", allocations("running").get(0));
        onLogin("sleep", 20);
        onLogin("scontrol", "resume", allocations("suspended").get(0));

        awaitProgress(run);
        assertThat(run.events(JobEvent.TaskFailed.class)).isEmpty();
        onLogin("scancel", "--user=root");
        assertNothingIsLeft(run);
    }

    @Test
    void aSuspendedJobCanBeKilled() throws IOException {
        Run run = train("model", ENDLESS, "--runtime", "slurm", "--checkpoint", "saved");
        awaitIteration(run, 5);
        onLogin("scontrol", "suspend", allocations("running").get(0));
        run.awaitThat("the reason", () -> run.err().contains("Slurm has suspended the job"));
        assertKillLeavesNothing(run);
    }

    @ParameterizedTest(name = "in the user's allocation: {0}")
    @ValueSource(booleans = {false, true})
    void theTasksOfAStoppedNodeMoveToAnIdleOne(boolean inside) throws IOException {
        if (inside) {
            atoll.through(cluster.resolve("login"), "salloc", "--nodes=3", "--exclusive", "--no-kill");
        }
        Run run = train("model", ENDLESS, "--runtime", "slurm", "--heartbeat-timeout", 5, "--max-attempts", 1);
        awaitIteration(run, 5);
        String node = nodeOf(run.awaitTask(MASTER, 1));
        signalAll(node, "STOP");

        // An attempt that was started on that node would have been the second.
        assertThat(nodeOf(run.awaitTask(MASTER, 2))).isNotEqualTo(node);
        signalAll(node, "CONT");
        assertKillLeavesNothing(run);
    }

    @Test
    void aNodeThatIsStoppedBeforeItsFirstStepCostsNoAttempt() {
        through("salloc --nodes=3 --exclusive --no-kill");
        signalAll("node1", "STOP");
        Run run = atoll.job("exec", "--runtime", "slurm", "--max-attempts", 1, "--", "hostname");
        assertThat(run.succeeds().out().lines()).hasSize(2).allMatch(line -> line.endsWith("node2"));
    }

    /**
     * Slurm 22.05 has no rate limit, so {@code srun} waits its turn instead, for longer in all than a start may take.
     */
    @Test
    void aLargeJobStartsUnderARateLimit() throws IOException {
        Path srun = Files.createDirectory(atoll.folder().resolve("bin")).resolve("srun");
        Files.writeString(srun, "#!/bin/sh\nflock \"$0\" sleep 5\nexec /usr/bin/srun \"$@\"\n");
        assertThat(srun.toFile().setExecutable(true)).isTrue();
        onLogin("scontrol", "create", "PartitionName=all", "Nodes=ALL");
        atoll.environment("PATH", srun.getParent() + ":" + System.getenv("PATH"));
        Run run = atoll.startJob(
                "exec",
                "--runtime=slurm",
                "--queue=all",
                "--workers=28",
                "--memory=256",
                "--max-attempts=1",
                "--allocation-timeout=60",
                "--",
                "hostname");
        assertThat(run.within(Duration.ofMinutes(8)).succeeds().out().lines()).hasSize(28);
    }

    @ParameterizedTest(name = "through {0}")
    @ValueSource(strings = {"env", "salloc -p gpu -c 8 --gres=gpu:2", "srun -p gpu -c 8 --gres=gpu:2"})
    void eachRankFindsItsOwnGpuAtItsLocalRank(String launcher) {
        through(launcher);
        if (launcher.equals("env")) {
            atoll.environment("SALLOC_PARTITION", "gpu");
        }
        assertThat(gpusOfTwoRanks("--resource=gpu=1")).containsExactlyInAnyOrder("0 of 0", "0 of 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--gres=gpu:2", "--gpus-per-task=1"})
    void ranksShareTheGpusOfAnAllocation(String request) {
        through("salloc -p gpu -n 2 -c 2 " + request);
        assertThat(gpusOfTwoRanks("--cores=1")).containsExactlyInAnyOrder("0 of 0,1", "1 of 0,1");
    }

    /** Left to choose the nodes, Slurm 22.05 never starts the last step. */
    @Test
    void fillsAnAllocationWhoseNodesDiffer() {
        onLogin("salloc", "--no-shell", "--ntasks=1", "--cpus-per-task=2");
        through("salloc --ntasks=3 --cpus-per-task=2");
        atoll.job("broadcast", "--runtime", "slurm").succeeds();
    }

    @Test
    void runsInsideSrun() {
        through("srun --ntasks=1 --cpus-per-task=4");
        assertNothingIsLeft(atoll.job("broadcast", "--runtime", "slurm").succeeds());
    }

    @Test
    void anArraysTaskCountsItsOwnRoomAlone() throws IOException {
        // The last task has the array's id, under which scontrol shows them all.
        Path script = Files.writeString(atoll.folder().resolve("array.sh"), """
                #!/bin/sh
                [ $SLURM_JOB_ID = $SLURM_ARRAY_JOB_ID ] || exec sleep 10
                exec "$@"
                """);
        atoll.through(cluster.resolve("login"), "sbatch", "--wait", "--array=1-3", "-n2", "--output=%a.out", script);
        atoll.job("broadcast", "--runtime", "slurm").exits(2);
        assertThat(atoll.folder().resolve("3.out")).content().contains("has room for 2");
    }

    @Test
    void twoJobsShareAnAllocationAndOneThatMustWaitSaysWhy() throws IOException {
        onLogin("salloc", "--no-shell", "--nodes=2", "--exclusive");
        through("env SLURM_JOB_ID=" + allocations("running").get(0));
        Run first = train("first", ENDLESS, "--runtime", "slurm", "--workers", 1);
        Run second = train("second", ENDLESS, "--runtime", "slurm", "--workers", 1);
        awaitIteration(first, 5);
        awaitIteration(second, 5);

        Run third = train("third", 5, "--runtime", "slurm", "--workers", 1, "--max-attempts", 1);
        third.awaitThat("the reason", () -> third.err().contains("nodes are busy"));
        atoll.run("kill", first.jobFolder()).succeeds();
        third.succeeds();
    }

    @Test
    void aWaitInTheQueueHasSlurmsReason() {
        onLogin("sbatch", "--exclusive", "--nodes=3", "--wrap=sleep 600");
        assertThat(atoll.job("broadcast", "--runtime", "slurm", "--allocation-timeout", 15)
                        .exits(1)
                        .err())
                .containsPattern("--allocation-timeout of 15 s \\(.* is in the queue, with the reason Resources");
        assertThat(allocations("pending")).isEmpty();
    }

    @Test
    void runsOnCloudNodesThatAreAllPoweredDown() {
        onLogin("scontrol", "update", "NodeName=node[1-3],gpu1", "State=FUTURE");
        Run run = atoll.job("exec", "--runtime", "slurm", "--queue", "cloud", "--workers", 5, "--", "hostname");
        assertThat(run.succeeds().out()).contains("cloud1", "cloud2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lan0", "eth0", "lan0,eth0"})
    void theLoginHostAndTheNodesMayNameTheirInterfacesDifferently(String name) {
        Run run = atoll.job("exec", "--runtime", "slurm", "--interface", name, "--", "printenv", "NCCL_SOCKET_IFNAME");
        assertThat(run.succeeds().out()).contains("[0] =eth0");
    }

    @Test
    void anInterfaceThatNoHostHasIsAnError() {
        assertThat(atoll.job("broadcast", "--runtime", "slurm", "--interface", "ib9")
                        .exits(1)
                        .err())
                .contains("no interface 'ib9'", "eth0");
    }

    @Test
    void scalingDownGivesBackAllocationsAndRequests() throws IOException {
        Run run = train("model", ENDLESS, "--runtime", "slurm", "--workers", 1);
        awaitIteration(run, 5);
        atoll.run("scale", run.jobFolder(), 3).succeeds();
        run.awaitEvent(JobEvent.ViewChanged.class, view -> view.members().size() == 4);
        atoll.run("scale", run.jobFolder(), 13).succeeds();
        run.awaitThat("a request", () -> allocations("pending").size() == 1);
        assertThat(allocations("running")).hasSize(2);

        atoll.run("scale", run.jobFolder(), 1).succeeds();
        run.awaitThat("one allocation", () -> allocations("running,pending").size() == 1);
        awaitProgress(run);
        assertKillLeavesNothing(run);
    }

    @Test
    void theManualsBatchScriptLeavesTheDriverItsMemory() throws IOException {
        atoll.through(cluster.resolve("login"), "sbatch", "--wait", "--ntasks=6", "--mem-per-cpu=1024", script());
        Run run = train("model", 5, "--runtime", "slurm", "--workers", 4).succeeds();
        assertThat(run.events(JobEvent.Warning.class))
                .noneMatch(warning -> warning.message().contains("driver"));
        assertThat(run.events(JobEvent.TaskRunning.class))
                .map(OnSlurm::nodeOf)
                .containsExactlyInAnyOrder("node1", "node1", "node1", "node2", "node2");
    }

    private void signalAll(String node, String signal) {
        // Among these is ps itself, which kill no longer finds.
        String processes = on(node, "ps", "-e", "-o", "pid=").replace('\n', ' ');
        on(node, "sh", "-c", "kill -s " + signal + " " + processes + " || true");
    }

    /** Has the commands start through some words on the login host. */
    private void through(String launcher) {
        atoll.through(Stream.concat(Stream.of(cluster.resolve("login")), Stream.of(launcher.split(" ")))
                .toArray());
    }

    private Path script() throws IOException {
        return Files.writeString(atoll.folder().resolve("job.sh"), "#!/bin/sh\nexec \"$@\"\n");
    }

    private List<String> gpusOfTwoRanks(String option) {
        return atoll.job(
                        "exec",
                        "--runtime",
                        "slurm",
                        option,
                        "--",
                        "sh",
                        "-c",
                        "echo $LOCAL_RANK of $CUDA_VISIBLE_DEVICES")
                .succeeds()
                .out()
                .lines()
                .map(line -> line.substring("[0] ".length()))
                .toList();
    }

    private void assertEndsWithCheckpoint(Run run, long reached) throws IOException {
        assertNothingIsLeft(run);
        assertThat(run.events(JobEvent.JobFinished.class))
                .singleElement()
                .asString()
                .containsIgnoringCase("killed");
        atoll.through(cluster.resolve("login"));
        int iterations = (int) lastIteration(run) + 20;
        Run resumed = train("model", iterations, "--runtime", "threads", "--checkpoint", "saved")
                .succeeds();
        assertThat(resumed.events(JobEvent.Iteration.class).get(0).iteration()).isGreaterThanOrEqualTo(reached);
        assertLocalModel("model", iterations);
    }
}
