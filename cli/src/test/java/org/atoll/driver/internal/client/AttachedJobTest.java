package org.atoll.driver.internal.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.atoll.cli.StatusText;
import org.atoll.core.internal.control.ResultStore;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.net.Daemon;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.net.Secret;
import org.atoll.core.internal.protocol.Report;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.lease.Holder;
import org.atoll.driver.internal.monitoring.analysis.FakeJob;
import org.atoll.driver.internal.monitoring.rpc.JobService;
import org.atoll.driver.internal.monitoring.status.JobStatus;
import org.atoll.driver.internal.monitoring.status.TaskStatus;
import org.atoll.driver.internal.runtime.DriverState;
import org.atoll.driver.internal.runtime.JobRuntime;
import org.atoll.driver.internal.spec.JobTitle;
import org.atoll.tasks.MemberInfo;
import org.atoll.tasks.internal.storage.HostProcess;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class AttachedJobTest {
    /** A runtime whose account of the driver the test dictates. */
    private static final class FakeHandle implements JobRuntime.Handle {
        final Semaphore waits = new Semaphore(0);
        volatile DriverState state = new DriverState.Starting();

        @Override
        public DriverState await(DriverState known, Duration timeout) throws InterruptedException {
            if (known != null) {
                waits.release();
                Thread.sleep(10);
            }
            return state;
        }

        @Override
        public void kill() {
            state = new DriverState.Ended(Outcome.of(Outcome.Kind.KILLED, "Killed by the runtime."));
        }

        @Override
        public void collect(boolean succeeded) {}

        @Override
        public void close() {}
    }

    private final FakeHandle handle = new FakeHandle();
    private final FakeJob tasks = new FakeJob();
    private JobFolder folder;
    private AttachedJob job;
    private JobService driver;

    @BeforeEach
    void start(@TempDir Path path) throws IOException {
        folder = new JobFolder(
                path, new JobFolder.Description(JobFolder.VERSION, "job-1", "test", "fake", 0, null, null));
        Files.writeString(path.resolve("job.json"), Json.write(folder.description()));
        Files.write(folder.secretFile(), Secret.random().bytes());
        Files.createDirectory(folder.logs());
        job = new AttachedJob(folder, handle);
        startDriver();
    }

    @AfterEach
    void stop() {
        driver.close();
    }

    @Test
    void aWaitForMembersOutlastsADriversRestart() throws Exception {
        assertThat(job.members(Duration.ZERO)).isEmpty();
        assertThat(job.members(Duration.ofMillis(50))).isEmpty();
        driver.close();
        handle.waits.drainPermits();

        FutureTask<Optional<List<MemberInfo>>> members = new FutureTask<>(() -> job.members(Duration.ofSeconds(30)));
        Daemon.start("members", members);
        assertThat(handle.waits.tryAcquire(2, 30, TimeUnit.SECONDS)).isTrue();
        tasks.report("MasterTask", Report.NONE).report("SlaveTask-0", Report.NONE);
        startDriver();

        assertThat(members.get(30, TimeUnit.SECONDS).orElseThrow())
                .extracting(MemberInfo::task)
                .containsExactly("MasterTask", "SlaveTask-0");
    }

    @Test
    void aJobWhoseDriverDoesNotAnswerIsKilledThroughItsRuntime() throws Exception {
        tasks.report("SlaveTask-0", Report.NONE);
        Files.writeString(folder.status(), Json.write(job.status()));
        driver.close();

        job.kill();

        assertThat(folder.events()).content().containsOnlyOnce("job_finished");
        assertThat(job.status().state()).isEqualTo(JobStatus.State.KILLED);
        assertThat(job.status().tasks()).extracting(TaskStatus::state).containsExactly(TaskStatus.State.STOPPED);
        assertThatThrownBy(() -> job.members(Duration.ofSeconds(30))).isInstanceOf(AttachedJob.EndedException.class);
        assertThatThrownBy(() -> job.scale(3)).isInstanceOf(AttachedJob.EndedException.class);
    }

    /** As on YARN, where a job does not end with its client. */
    @Test
    void anEndedJobIsNotCollectedWhileItsClientMayLiveOnAnotherHost() throws Exception {
        HostProcess far = new HostProcess("far", "far", "far", "", 7, "1");
        Files.writeString(folder.lease(), Json.write(new Holder("token", "job-1", far, "", null)));
        handle.state = new DriverState.Ended(Outcome.of(Outcome.Kind.SUCCEEDED, ""));

        assertThat(job.status().state()).isEqualTo(JobStatus.State.SUCCEEDED);
        assertThat(job.giveUpClient()).isFalse();
        Files.setLastModifiedTime(folder.lease(), FileTime.fromMillis(0));
        assertThat(job.status().findings()).singleElement().asString().contains("not been brought back", "far");
        assertThat(folder.events()).doesNotExist();

        assertThat(job.giveUpClient()).isTrue();
        assertThat(job.status().state()).isEqualTo(JobStatus.State.SUCCEEDED);
        assertThat(folder.events()).content().containsOnlyOnce("job_finished");
    }

    @Test
    void aUsersTextCannotPoseAsARowOrDriveTheTerminal() throws Exception {
        tasks.report("SlaveTask-0", new Report(0.5, 7, Map.of("a\nb\033[2J", 3L), List.of(), 2_000_000, 3 << 19, 0));

        assertThat(StatusText.of(job.status(), folder.report())).endsWith("""
                TASK         STATE    ATTEMPT  HOST   PID   DONE  ITERATION  COMPUTING  HEAP
                SlaveTask-0  running  1        node1  4242  50%   7          100%       1.5 MiB

                COUNTER        TOTAL
                a\\x0ab\\x1b[2J  3""");
    }

    private void startDriver() throws IOException {
        driver = JobService.start(
                "job-1",
                new JobTitle("test", "", List.of()),
                Network.loopback(folder.secret()),
                folder.path().resolve("journal"),
                new ResultStore(folder.work()));
        driver.attach(tasks);
        handle.state = new DriverState.Running(driver.address(), URI.create(driver.pageUrl()));
    }
}
