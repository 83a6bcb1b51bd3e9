package org.atoll.driver.internal.lease;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.atoll.core.internal.json.Json;
import org.atoll.driver.internal.lease.Presence.State;
import org.atoll.tasks.internal.storage.HostProcess;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class LeaseTest {
    private static final HostProcess SELF = HostProcess.current();
    private static final HostProcess FAR =
            new HostProcess("far", "other", "other", SELF.pidNamespace(), SELF.pid(), SELF.start());
    private static final Duration LONG_AGO = Duration.ofDays(2);
    private static final Lease.Terms WAITING = new Lease.Terms("job", true, silent -> false);

    private Path file;

    @BeforeEach
    void name(@TempDir Path folder) {
        file = folder.resolve("lease");
    }

    @Test
    void isHeldAndRenewedUntilItIsClosed() throws Exception {
        try (Lease lease = Lease.take(file, WAITING)) {
            assertThat(Lease.look(file).holder()).isEqualTo(lease.holder());
            assertThatThrownBy(() -> Lease.take(file, WAITING)).isInstanceOf(Lease.HeldException.class);
            assertThat(file.toFile().setLastModified(0)).isTrue();
            while (file.toFile().lastModified() == 0) {
                Thread.sleep(20);
            }
        }
        assertThat(file).doesNotExist();
        assertThat(Lease.look(file)).isEqualTo(Presence.GONE);
    }

    @Test
    void aHolderOnThisHostIsLookedUpAndNotTakenForTheNextWithItsPid() throws IOException {
        assertThat(stateOf(SELF, "", LONG_AGO)).isEqualTo(State.HERE);
        assertThat(stateOf(here(SELF.boot(), SELF.pidNamespace(), "0"), "", Duration.ZERO))
                .isEqualTo(State.GONE);
    }

    @Test
    void aHolderElsewhereIsNeverDeadBySilenceAlone() throws Exception {
        assertThat(stateOf(FAR, "", Duration.ZERO)).isEqualTo(State.ELSEWHERE);
        // Its kernel has the same numbers for the file, and this one has no lock on it.
        assertThat(stateOf(FAR, Lease.fileKey(file), LONG_AGO)).isEqualTo(State.SILENT);
        assertThat(FAR.find()).isEmpty();
        assertThatThrownBy(() -> Lease.take(file, WAITING)).isInstanceOf(Lease.HeldException.class);

        Lease.take(file, new Lease.Terms("job", false, silent -> true)).close();
    }

    @Test
    void aRebootEndsItUnlessAnotherHostOfThatNameRenewsIt() throws IOException {
        HostProcess rebooted = here("earlier", SELF.pidNamespace(), SELF.start());
        assertThat(stateOf(rebooted, "", LONG_AGO)).isEqualTo(State.GONE);
        assertThat(stateOf(rebooted, "", Duration.ZERO)).isEqualTo(State.ELSEWHERE);
        assertThat(stateOf(new HostProcess(SELF.host(), "other", "other", "", 1, "1"), "", LONG_AGO))
                .isEqualTo(State.SILENT);
    }

    @Test
    void theKernelConfirmsADeathInAnotherContainerOnlyForTheSameInode() throws IOException {
        HostProcess contained = here(SELF.boot(), "pid:[1]", SELF.start());
        assertThat(stateOf(contained, "(dev=0,ino=0)", LONG_AGO)).isEqualTo(State.SILENT);
        assertThat(stateOf(contained, Lease.fileKey(file), LONG_AGO)).isEqualTo(State.GONE);
    }

    @Test
    void aHolderWhoseClockIsBehindStillLives() throws Exception {
        stateOf(FAR, "", Duration.ZERO);
        ScheduledExecutorService holder = Executors.newSingleThreadScheduledExecutor();
        try {
            Runnable renewal = () -> file.toFile().setLastModified(System.currentTimeMillis() - 3_600_000);
            renewal.run();
            Future<?> renewals = holder.scheduleAtFixedRate(renewal, 200, 200, TimeUnit.MILLISECONDS);

            assertThat(Lease.look(file).state()).isEqualTo(State.ELSEWHERE);
            assertThatThrownBy(() -> Lease.take(file, new Lease.Terms("job", true, silent -> true)))
                    .isInstanceOf(Lease.HeldException.class);
            assertThat(renewals).isNotDone();
        } finally {
            holder.shutdownNow();
        }
    }

    @Test
    void onlyOneOfManyTakesOverADeadHoldersLease() throws Exception {
        stateOf(here(SELF.boot(), SELF.pidNamespace(), "0"), "", Duration.ZERO);
        Presence dead = Lease.look(file);
        Callable<Optional<Lease>> attempt = () -> {
            try {
                return Optional.of(Lease.take(file, WAITING));
            } catch (Lease.HeldException e) {
                return Optional.empty();
            }
        };
        ExecutorService takers = Executors.newFixedThreadPool(8);
        List<Lease> taken = new ArrayList<>();
        for (Future<Optional<Lease>> result : takers.invokeAll(Collections.nCopies(8, attempt))) {
            result.get().ifPresent(taken::add);
        }
        takers.shutdown();
        assertThat(taken).hasSize(1);
        taken.get(0).close();

        stateOf(FAR, "", Duration.ZERO);
        assertThat(Lease.revoke(file, dead)).isFalse();
        assertThat(file).exists();
    }

    private static HostProcess here(String boot, String pidNamespace, String start) {
        return new HostProcess(SELF.host(), SELF.machine(), boot, pidNamespace, SELF.pid(), start);
    }

    private State stateOf(HostProcess process, String lockedFile, Duration age) throws IOException {
        Files.writeString(file, Json.write(new Holder("token", "job", process, lockedFile, null)));
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(age)));
        return Lease.look(file).state();
    }
}
