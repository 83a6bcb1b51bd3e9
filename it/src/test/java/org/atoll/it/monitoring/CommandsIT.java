package org.atoll.it.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.atoll.driver.internal.json.Databind;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Jars;
import org.atoll.it.harness.Run;
import org.atoll.it.monitoring.tasks.Steering;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Finding, reading and removing jobs in a terminal. */
class CommandsIT {
    @RegisterExtension
    final Atoll atoll = new Atoll();

    @Test
    void aFolderSaysWhatRanAndCleaningSparesModelsAndRunningJobs() throws IOException {
        Path home = Files.createDirectories(atoll.folder().resolve("home"));
        Files.writeString(
                home.resolve("defaults.properties"),
                "\uFEFFruntime = threads \r\nworkers=5\r\nbgd.lambda=0.5\r\nbgd.workers=1\r\n");
        Files.writeString(atoll.folder().resolve("options"), "--name census --model job/model\n");
        Files.createDirectory(atoll.folder().resolve("job"));
        atoll.run("train", "@options", "--job-dir", "job").succeeds();
        JsonNode job =
                Databind.MAPPER.readTree(atoll.folder().resolve("job/job.json").toFile());
        assertThat(job.at("/runtime").asText()).isEqualTo("threads");
        assertThat(job.at("/invocation/settings/org.atoll.parameters.Workers").asText())
                .isEqualTo("1");
        assertThat(job.at("/invocation/inputs/0").asText()).endsWith("synthetic.svm");
        assertThat(job.at("/invocation/outputs/0").asText()).isEqualTo("job/model");
        assertThat(job.at("/figures/lambda").asDouble()).isEqualTo(0.5);

        String script = "seq 5; until [ -e go ]; do sleep 0.1; done; echo last";
        Run running = atoll.startJob(
                "exec", "--runtime", "local", "--receivers", 1, "--env", "KEY=private", "--", "sh", "-c", script);
        running.awaitThat("its output", () -> running.out().contains("5"));
        Run follower = atoll.start("logs", "-f", "--tail", 2, "SlaveTask-0");
        follower.awaitThat("the tail", () -> follower.out().contains("[0] 5"));
        JsonNode jobs = atoll.run("list", "--json").succeeds().json().path("jobs");
        assertThat(jobs).extracting(each -> each.path("state").asText()).containsExactly("running", "succeeded");
        assertThat(jobs.toString()).contains("KEY=...").doesNotContain("private");
        assertThat(atoll.run("list").succeeds().out())
                .containsPattern("census +succeeded .* atoll bgd --name census --model job/model");

        assertThat(atoll.run("clean", "--older-than", "1h").succeeds().out()).isEqualTo("Removed 0 jobs.\n");
        assertThat(atoll.run("clean", "--older-than", "0s").succeeds().out()).endsWith("Removed 1 job.\n");
        assertThat(atoll.folder().resolve("job").toFile().list()).containsExactly("model");
        assertThat(home.resolve("jobs").toFile().list())
                .containsExactly(jobs.at("/0/id").asText());

        Files.createFile(atoll.folder().resolve("go"));
        running.succeeds();
        assertThat(follower.succeeds().out().lines())
                .filteredOn(line -> line.startsWith("[0]"))
                .containsExactly("[0] 4", "[0] 5", "[0] last");

        Files.writeString(home.resolve("defaults.properties"), "wrokers=5\n");
        assertThat(atoll.run("bgd").exits(2).err()).contains("defaults.properties", "--wrokers");
    }

    @Test
    void anOptionWithNoEffectIsRefusedUnlessItIsADefaultForAnotherRuntime() throws IOException {
        Path defaults = Files.createDirectories(atoll.folder().resolve("home")).resolve("defaults.properties");
        Files.writeString(
                defaults,
                "runtime=yarn\nqueue=research\nnode-label=fast\nresource=gpu=1\npriority=3\ntag=nightly\n"
                        + "memory=4096\nbroadcast.driver-memory=512\n");
        atoll.job("broadcast", "--runtime=threads", "--iterations=1").succeeds();

        assertThat(atoll.job("broadcast", "--runtime=local", "--queue=research")
                        .exits(2)
                        .err())
                .contains("--queue has no effect with --runtime local");
        assertThat(atoll.job("broadcast", "--runtime=slurm", "--priority=3")
                        .exits(2)
                        .err())
                .contains("--priority has no effect with --runtime slurm", "SALLOC_QOS");

        Files.writeString(defaults, "env=ATOLL_UNSET=1\n");
        assertThat(atoll.job("broadcast", "--runtime=threads").exits(2).err()).contains("--env has no effect");
    }

    @Test
    void aBadLineIsPrintedOnce() throws IOException {
        Files.writeString(atoll.folder().resolve("rows"), "1 1:1\n-1 1:2\n1 3:0.5 7\n");
        assertThat(atoll.job("bgd", "--input", "rows", "--runtime", "threads")
                        .exits(2)
                        .err())
                .containsOnlyOnce("line 3");
    }

    @Test
    void aProgramStartsAJobWithoutWaitingAndSteersIt() {
        Path jar = Jars.ofPackage(Steering.class, atoll.folder().resolve("programs.jar"));
        Run program = atoll.startProgram(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-cp",
                Atoll.jar() + ":" + jar,
                Steering.class.getName());
        assertThat(program.succeeds().out().lines())
                .containsExactly(
                        "steered running",
                        "scaled true",
                        "status true",
                        "logs true",
                        "exit 130",
                        "cleaned 1, left 0",
                        "cancelled killed");
    }
}
