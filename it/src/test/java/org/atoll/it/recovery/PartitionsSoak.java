package org.atoll.it.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.atoll.driver.JobEvent.TaskRunning;
import org.atoll.driver.JobEvent.Warning;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.atoll.it.recovery.programs.SelfChecking;
import org.atoll.it.recovery.programs.SelfCheckingPartitions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * One long job with partitions under random faults. docs/testing.md has its command. Two losses may take both copies of
 * a partition, and then every task starts again in a new process. So only the driver lives through everything.
 */
class PartitionsSoak {
    private static final int FAULTS = Integer.getInteger("atoll.faults", 300);

    @RegisterExtension
    final Atoll atoll = new Atoll();

    @Test
    @Timeout(value = 3, unit = TimeUnit.HOURS)
    void soak() throws Exception {
        SelfCheckingJobs jobs = new SelfCheckingJobs(atoll, SelfCheckingPartitions.class);
        Run run = jobs.start(
                "--workers=" + Soak.SETTLED_WORKERS,
                "--max-attempts=" + 10 * FAULTS,
                "--jvm-option=-XX:SoftRefLRUPolicyMSPerMB=0",
                "--heartbeat-timeout=" + Soak.HEARTBEAT_TIMEOUT_SECONDS);
        Soak soak = Soak.withoutVeteran(atoll, run);
        soak.disturb(FAULTS, () -> injectFault(soak, jobs));
        jobs.endSoonAfter(run);
        run.succeeds().awaitNoProcess();
        List<String> restarts = run.events(Warning.class).stream()
                .map(Warning::message)
                .filter(message -> message.contains("starts again"))
                .toList();
        System.out.println(soak + "\nRestarts of every task: " + restarts.size());
        restarts.forEach(System.out::println);

        jobs.assertUndisturbedBits(1, run);
        // A restart also gives the right bits, so it would hide a recovery that failed its check.
        assertThat(restarts).allMatch(message -> message.contains("Every task starts again from the top, because"));
        soak.assertSteady();
    }

    private static String injectFault(Soak soak, SelfCheckingJobs jobs) throws IOException, InterruptedException {
        int dice = soak.random.nextInt(100);
        if (dice < 20) {
            return soak.resize();
        } else if (dice < 30) {
            return soak.stopBriefly();
        }
        TaskRunning task = soak.awaitMember(any -> true);
        if (dice < 32) {
            return soak.stopForLong(task);
        } else if (dice < 50) {
            soak.signal(task, "TERM");
            return "terminations";
        } else if (dice < 70) {
            Files.writeString(jobs.file(SelfChecking.THROW + task.task()), "");
            return "exceptions";
        }
        soak.signal(task, "KILL");
        if (dice < 92) {
            return "kills";
        }
        soak.signal(soak.awaitMember(any -> true), "KILL");
        return "double kills";
    }
}
