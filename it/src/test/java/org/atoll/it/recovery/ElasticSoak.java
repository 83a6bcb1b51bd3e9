package org.atoll.it.recovery;

import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.atoll.driver.JobEvent.TaskRunning;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.atoll.it.recovery.programs.SelfChecking;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One long job on {@code Elastic} under random faults. docs/testing.md has its command. */
class ElasticSoak {
    private static final int FAULTS = Integer.getInteger("atoll.faults", 1000);

    /** From a few million, the steps run in batches. */
    private static final int KEPT_LONGS = Integer.getInteger("atoll.keptLongs", 1);

    @RegisterExtension
    final Atoll atoll = new Atoll();

    @Test
    @Timeout(value = 3, unit = TimeUnit.HOURS)
    void soak() throws Exception {
        SelfCheckingJobs jobs = new SelfCheckingJobs(atoll);
        Run run = jobs.start(
                "--workers=" + Soak.SETTLED_WORKERS,
                "--max-attempts=" + FAULTS,
                "--set=" + SelfChecking.Padding.class.getName() + "=" + KEPT_LONGS,
                // Caches behind soft references come and go by hundreds of KiB, and are not what a process holds.
                "--jvm-option=-XX:SoftRefLRUPolicyMSPerMB=0",
                "--heartbeat-timeout=" + Soak.HEARTBEAT_TIMEOUT_SECONDS);
        Soak soak = new Soak(atoll, run);
        soak.disturb(FAULTS, () -> injectFault(soak, jobs));
        jobs.endSoonAfter(run);
        run.succeeds().awaitNoProcess();
        System.out.print(soak + "\n" + Files.readString(jobs.file(SelfChecking.RESULT)));

        jobs.assertUndisturbedBits(1, run);
        soak.assertSteady();
    }

    private static String injectFault(Soak soak, SelfCheckingJobs jobs) throws IOException, InterruptedException {
        int dice = soak.random.nextInt(100);
        if (dice < 15) {
            return soak.resize();
        } else if (dice < 30) {
            return soak.stopBriefly();
        }
        TaskRunning task = soak.awaitMember(Predicate.not(Soak.VETERAN::equals));
        if (dice < 31) {
            return soak.stopForLong(task);
        } else if (dice < 45) {
            soak.signal(task, "TERM");
            return "terminations";
        } else if (dice < 75) {
            Files.writeString(jobs.file(SelfChecking.THROW + task.task()), "");
            return "exceptions";
        } else if (dice < 85) {
            soak.killTimed(task);
        } else {
            soak.signal(task, "KILL");
        }
        return "kills";
    }
}
