package org.atoll.driver.internal.monitoring.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.atoll.core.internal.control.ResultStore;
import org.atoll.core.internal.membership.AttemptId;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.net.Daemon;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.net.Secret;
import org.atoll.driver.internal.client.JobFollower;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.monitoring.analysis.FakeJob;
import org.atoll.driver.internal.monitoring.status.JobStatus;
import org.atoll.driver.internal.monitoring.status.StatusFiles;
import org.atoll.driver.internal.spec.JobTitle;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(30)
class JobServiceTest {
    private static final Outcome SUCCESS = Outcome.of(Outcome.Kind.SUCCEEDED, "");

    @TempDir
    Path folder;

    private final Secret secret = Secret.random();
    private final BlockingQueue<LoggedEvent> seen = new LinkedBlockingQueue<>();
    private final FakeJob job = new FakeJob();
    private volatile JobService service;
    private final DriverClient client = new DriverClient(secret, () -> Optional.of(service.address()));

    @BeforeEach
    void startDriver() throws IOException {
        service = JobService.start(
                "job-1",
                new JobTitle("test", "", List.of()),
                Network.loopback(secret),
                Files.createTempFile(folder, "journal", ""),
                store());
        service.attach(job);
    }

    @AfterEach
    void stopDriver() {
        service.close();
    }

    @Test
    void aLateFollowerGetsEveryEventAndThenTheOutcome() throws Exception {
        List<LoggedEvent> events = new ArrayList<>();
        for (int i = 0; i < 5000; i++) {
            events.add(
                    new LoggedEvent.Output(i, "SlaveTask-0", false, i == 77 ? "é".repeat(400_000) : "a\r\n\u2028" + i));
        }
        events.forEach(service::record);
        byte[] bytes = new byte[200_001];
        new Random(1).nextBytes(bytes);
        Map<String, Outcome.Result> results = new LinkedHashMap<>();
        results.put("MasterTask", stored("MasterTask", bytes));
        results.put("SlaveTask-1", stored("SlaveTask-1", new byte[0]));
        results.put("SlaveTask-0", null);
        service.finish(new Outcome(Outcome.Kind.SUCCEEDED, "", results));
        assertThat(service.awaitDelivery(Duration.ofMillis(20))).isFalse();

        Outcome outcome = follower().follow(seen::add, () -> false).orElseThrow();

        assertThat(seen).containsExactlyElementsOf(events);
        assertThat(outcome.results()).containsExactlyEntriesOf(results);
        assertThat(folder.resolve("task-results").toFile().list()).containsOnly("MasterTask", "SlaveTask-1");
        assertThat(folder.resolve("task-results/MasterTask")).hasBinaryContent(bytes);
        assertThat(folder.resolve("task-results/SlaveTask-1")).isEmptyFile();
        assertThat(service.awaitDelivery(Duration.ofSeconds(10))).isTrue();
        assertThat(new StatusFiles(folder).load().orElseThrow().state()).isEqualTo(JobStatus.State.SUCCEEDED);
        assertThat(folder.resolve("report.html")).isNotEmptyFile();
    }

    @Test
    void aNewDriverShowsTheWarningsOfTheOneBefore() throws Exception {
        LoggedEvent warning = new LoggedEvent.Warning(1, "MasterTask", "a checkpoint was not saved");
        service.record(warning);
        FutureTask<Optional<Outcome>> following =
                new FutureTask<>(() -> follower().follow(seen::add, () -> true));
        new Thread(following).start();
        assertThat(seen.take()).isEqualTo(warning);

        JobService first = service;
        startDriver();
        first.close();
        LoggedEvent running = new LoggedEvent.DriverRunning(2, 2, "host");
        service.record(running);
        assertThat(seen.take()).isEqualTo(running);

        assertThat(client.status().reported().warnings()).containsExactly("a checkpoint was not saved");
        service.finish(SUCCESS);
        assertThat(following.get()).isPresent();
        assertThat(seen).isEmpty();
        assertThat(folder.resolve("report.html")).content().contains("a checkpoint was not saved");
    }

    @Test
    void aResultThatCannotBeSavedFailsTheJobAndNamesItsFile() throws Exception {
        Files.createFile(folder.resolve("task-results"));
        service.finish(
                new Outcome(Outcome.Kind.SUCCEEDED, "", Map.of("MasterTask", stored("MasterTask", new byte[1]))));

        Outcome outcome = follower().follow(seen::add, () -> false).orElseThrow();

        assertThat(outcome.kind()).isEqualTo(Outcome.Kind.FAILED);
        assertThat(outcome.message())
                .contains(folder.resolve("task-results/MasterTask").toString());
        assertThat(new StatusFiles(folder).load().orElseThrow().state()).isEqualTo(JobStatus.State.FAILED);
    }

    @Test
    void aResultThatBreaksOffIsNotKeptAndIsReceivedAgainWhole() throws Exception {
        byte[] bytes = new byte[200_000];
        new Random(2).nextBytes(bytes);
        Outcome.Result result = stored("MasterTask", bytes);
        stored("MasterTask", Arrays.copyOf(bytes, 150_000));
        service.finish(new Outcome(Outcome.Kind.SUCCEEDED, "", Map.of("MasterTask", result)));
        JobFollower follower = follower();

        assertThat(follower.follow(seen::add, () -> false)).isEmpty();
        assertThat(folder.resolve("task-results")).isEmptyDirectory();

        stored("MasterTask", bytes);
        assertThat(follower.follow(seen::add, () -> false)).isPresent();
        assertThat(folder.resolve("task-results/MasterTask")).hasBinaryContent(bytes);
    }

    @Test
    void aFollowerResumesWhereItsConnectionBroke() throws Exception {
        JobFollower follower = follower();
        service.record(new LoggedEvent.Scaled(1, 1));
        assertThatThrownBy(() -> follower.follow(event -> Thread.currentThread().interrupt(), () -> true))
                .isInstanceOf(InterruptedException.class);
        service.record(new LoggedEvent.Scaled(2, 2));
        service.finish(SUCCESS);

        assertThat(follower.follow(seen::add, () -> false)).contains(SUCCESS);
        assertThat(seen).containsExactly(new LoggedEvent.Scaled(2, 2));
    }

    @Test
    void aRestartedDriverIsFollowedFromItsStart() throws Exception {
        FutureTask<Optional<Outcome>> following =
                new FutureTask<>(() -> follower().follow(seen::add, () -> true));
        Daemon.start("follower", following);
        service.record(new LoggedEvent.DriverRunning(1, 100, "first"));
        assertThat(seen.poll(10, TimeUnit.SECONDS)).isEqualTo(new LoggedEvent.DriverRunning(1, 100, "first"));
        service.close();

        startDriver();
        service.record(new LoggedEvent.DriverRunning(2, 200, "second"));
        service.finish(SUCCESS);

        assertThat(following.get(10, TimeUnit.SECONDS)).contains(SUCCESS);
        assertThat(seen).containsExactly(new LoggedEvent.DriverRunning(2, 200, "second"));
    }

    @Test
    void theFolderSaysHowAJobEndedWhoseDriverWasLost() throws Exception {
        service.close();
        JobFollower follower = follower();

        assertThat(follower.follow(seen::add, () -> false)).isEmpty();
        follower.conclude(Outcome.of(Outcome.Kind.FAILED, "The driver died."));

        JobStatus status = new StatusFiles(folder).load().orElseThrow();
        assertThat(status.state()).isEqualTo(JobStatus.State.FAILED);
        assertThat(status.message()).isEqualTo("The driver died.");
    }

    @Test
    void scaleAndKillNeedTheSecret() throws Exception {
        DriverClient wrongSecret = new DriverClient(Secret.random(), () -> Optional.of(service.address()));
        assertThatThrownBy(() -> wrongSecret.scale(9)).isInstanceOf(IOException.class);
        assertThatThrownBy(wrongSecret::kill).isInstanceOf(IOException.class);
        assertThat(job.stopped).isNotDone();

        client.scale(5);
        assertThatThrownBy(() -> client.scale(0)).hasMessage("A job needs a worker");
        assertThat(client.status().workers()).isEqualTo(5);
        client.kill();
        service.finish(job.stopped.get(10, TimeUnit.SECONDS));

        assertThat(client.status().state()).isEqualTo(JobStatus.State.KILLED);
        assertThatThrownBy(() -> client.scale(2)).hasMessage("The job has ended.");
    }

    private ResultStore store() {
        return new ResultStore(folder);
    }

    private Outcome.Result stored(String task, byte[] bytes) throws IOException {
        AttemptId attempt = new AttemptId(task, 1);
        Files.write(store().file(attempt), bytes);
        return new Outcome.Result(attempt, bytes.length);
    }

    private JobFollower follower() {
        return new JobFollower(
                client,
                new JobFolder(
                        folder, new JobFolder.Description(JobFolder.VERSION, "job-1", "test", "local", 0, null, null)));
    }
}
