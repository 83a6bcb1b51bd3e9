package org.atoll.it.join;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.atoll.driver.JobEvent;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.atoll.it.join.programs.Descent;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Processes that the test starts itself, as a shell loop would. */
class JoinIT {
    @RegisterExtension
    final Atoll atoll = new Atoll();

    @BeforeEach
    void prepare() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            JoinedPrograms.prepare(atoll, "localhost:" + free.getLocalPort());
        }
    }

    @Test
    void theJarIsSmallAndHasNobodyElsesNames() throws IOException {
        assertThat(Files.size(JoinedPrograms.coreJar())).isLessThan(5_000_000);
        try (ZipFile jar = new ZipFile(JoinedPrograms.coreJar().toFile())) {
            assertThat(jar.stream().map(ZipEntry::getName))
                    .filteredOn(name -> name.endsWith(".class") || name.contains("services/"))
                    .isNotEmpty()
                    .allMatch(name -> name.startsWith("org/atoll/") || name.startsWith("atoll/shaded/"));
        }
    }

    @Test
    void theManualsProgramTakesTheFirstLaunchersVariables() {
        atoll.environment("SLURM_PROCID", "0").environment("SLURM_NTASKS", "1");
        List<Run> members = List.of(
                atoll.startProgram("env", "PMI_RANK=2", "PMI_SIZE=3", JoinedPrograms.java(), "Mean"),
                atoll.startProgram(
                        "env", "OMPI_COMM_WORLD_RANK=1", "OMPI_COMM_WORLD_SIZE=3", JoinedPrograms.java(), "Mean"),
                atoll.startProgram("env", "RANK=0", "WORLD_SIZE=3", JoinedPrograms.java(), "Mean"));
        assertThat(members)
                .map(member -> member.succeeds().out() + member.err())
                .containsExactly("Rank 2 has the mean 2.0\n", "Rank 1 has the mean 2.0\n", "Rank 0 has the mean 2.0\n");
    }

    @Test
    void theDeathOfRankZeroFailsTheOthers() {
        // So that only the closed connection can tell.
        atoll.environment("ATOLL_HEARTBEAT_TIMEOUT", "600");
        Run first = descend(0, 2);
        Run second = awaitSteps(descend(1, 2), 2);
        first.signal(first.pid(), "KILL");
        assertThat(second.exits(1).err()).contains("GroupException", "coordinator");
        assertThat(second.out()).isEmpty();
    }

    @Test
    void underACoordinatorAnyMemberMayDieAndTheBitsAreTheSame() throws IOException {
        Run coordinator = atoll.startJob("coordinate");
        coordinator.awaitThat("its address", () -> coordinator.err().contains("awaits its members"));
        List<Run> members = new ArrayList<>(List.of(descend(0, 3), descend(1, 3), descend(2, 3)));
        // A recovery is checked by a finished step.
        members.forEach(member -> member.awaitThat("step 1", () -> member.err().contains("step 1 of")));
        for (int rank : List.of(0, 2)) {
            Run victim = awaitSteps(members.get(rank), 3);
            victim.signal(victim.pid(), "KILL");
            members.set(rank, awaitSteps(descend(rank, 3), 3));
        }
        assertThat(descend(1, 3).exits(1).err()).contains("Two processes have rank 1");
        assertThat(atoll.run("status", coordinator.jobFolder()).succeeds().out())
                .contains("running", "SlaveTask-2");

        finishSoon(members.get(1));
        coordinator.succeeds();
        String expected = descend(0, 1).succeeds().out();
        assertThat(members).map(member -> member.succeeds().out()).containsOnly(expected);
        assertThat(coordinator.events(JobEvent.TaskFailed.class))
                .map(JobEvent.TaskFailed::task)
                .containsExactly("SlaveTask-0", "SlaveTask-2");
        assertThat(coordinator.jobFolder().resolve("report.html")).isNotEmptyFile();
    }

    @Test
    void killEndsTheMembersCalls() {
        Run coordinator = atoll.startJob("coordinate");
        coordinator.awaitThat("its address", () -> coordinator.err().contains("awaits its members"));
        Run member = awaitSteps(descend(0, 1), 1);
        atoll.run("kill", coordinator.jobFolder()).succeeds();
        coordinator.exits(130);
        assertThat(member.exits(1).err()).contains("killed");
    }

    @Test
    void aJobThatIsPausedPastTheHeartbeatTimeoutGoesOn() throws Exception {
        atoll.environment("ATOLL_HEARTBEAT_TIMEOUT", "4");
        Run coordinator = atoll.startJob("coordinate", "localhost:0");
        coordinator.awaitThat("its address", () -> coordinator.out().endsWith("\n"));
        atoll.environment("ATOLL_COORDINATOR", coordinator.out().strip());
        List<Run> members = List.of(descend(0, 2), descend(1, 2));
        members.forEach(member -> awaitSteps(member, 2));

        // With its coordinator, and then as a scheduler would whose job does not include that.
        for (List<Run> paused : List.of(List.of(members.get(0), members.get(1), coordinator), members)) {
            paused.forEach(each -> each.signal(each.pid(), "STOP"));
            Thread.sleep(6000);
            paused.forEach(each -> each.signal(each.pid(), "CONT"));
            Run member = members.get(0);
            long steps = member.err().lines().count();
            member.awaitThat("more steps", () -> member.err().lines().count() > steps + 20);
        }

        finishSoon(members.get(0));
        assertThat(members.get(0).succeeds().out())
                .isEqualTo(members.get(1).succeeds().out());
        assertThat(coordinator.succeeds().events(JobEvent.TaskFailed.class)).isEmpty();
    }

    @Test
    void aJobWhoseMembersAllThrowHasFailed() throws IOException {
        Files.writeString(atoll.folder().resolve("last-step"), "no number");
        Run coordinator = atoll.startJob("coordinate");
        coordinator.awaitThat("its address", () -> coordinator.err().contains("awaits its members"));
        // One may hear of the other's failure before it gets to its own.
        assertThat(List.of(descend(0, 2), descend(1, 2)))
                .map(member -> member.exits(1).err())
                .anyMatch(err -> err.contains("NumberFormatException"));
        assertThat(coordinator.exits(1).events(JobEvent.JobFinished.class))
                .map(JobEvent.JobFinished::state)
                .containsExactly(JobEvent.State.FAILED);
    }

    private void finishSoon(Run member) throws IOException {
        long lastStep = member.err().lines().count() + 1000;
        Files.move(
                Files.writeString(atoll.folder().resolve("draft"), Long.toString(lastStep)),
                atoll.folder().resolve("last-step"));
    }

    private Run descend(int rank, int size) {
        return atoll.startProgram(
                "env", "RANK=" + rank, "WORLD_SIZE=" + size, JoinedPrograms.java(), Descent.class.getName());
    }

    private static Run awaitSteps(Run member, int size) {
        return member.awaitThat("a step of " + size, () -> member.err().contains(" of " + size + "\n"));
    }
}
