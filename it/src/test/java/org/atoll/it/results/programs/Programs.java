package org.atoll.it.results.programs;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import javax.inject.Inject;
import org.apache.reef.driver.task.TaskConfiguration;
import org.apache.reef.io.network.group.api.driver.CommunicationGroupDriver;
import org.apache.reef.io.network.group.api.driver.GroupCommDriver;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.task.Task;
import org.atoll.driver.GroupDefinition;
import org.atoll.operators.Group;
import org.atoll.tasks.JobInfo;

/** Users' programs that end in notable ways. */
public final class Programs {
    private Programs() {}

    /** Returns 24 MiB of letters, with bytes that are not UTF-8 at the end. */
    public static final class Large implements Task {
        private final JobInfo job;

        @Inject
        Large(JobInfo job) {
            this.job = job;
        }

        public static byte[] of(String task) {
            byte[] bytes = new byte[24 << 20];
            Random random = new Random(task.hashCode());
            for (int start = 0; start < bytes.length; start += 48) {
                Arrays.fill(bytes, start, start + 48, (byte) ('a' + random.nextInt(26)));
            }
            bytes[bytes.length - 2] = 0;
            bytes[bytes.length - 1] = -1;
            return bytes;
        }

        @Override
        public byte[] call(byte[] memento) {
            return of(job.task());
        }
    }

    /** Rank 1 throws, inside the JDK, while rank 0 waits for it. */
    public static final class Throwing implements Task {
        private final Group group;

        @Inject
        Throwing(Group group) {
            this.group = group;
        }

        @Override
        public byte[] call(byte[] memento) throws InterruptedException {
            group.barrier();
            List<String> names = List.copyOf(Arrays.asList("a", group.rank() == 1 ? null : "b"));
            group.barrier();
            return new byte[names.size()];
        }
    }

    /** Rank 1 ends its process while rank 0 waits for it. */
    public static final class Exiting implements Task {
        private final Group group;

        @Inject
        Exiting(Group group) {
            this.group = group;
        }

        @Override
        @SuppressWarnings("SystemExitOutsideMain")
        public byte[] call(byte[] memento) throws InterruptedException {
            group.barrier();
            if (group.rank() == 1) {
                System.exit(3);
            }
            group.barrier();
            return null;
        }
    }

    /** Names a group. */
    @NamedParameter
    public static final class Everyone implements Name<String> {
        private Everyone() {}
    }

    /** Adds its tasks as a REEF driver does, by configurations that name a class of the user's. */
    public static final class ByConfiguration implements GroupDefinition {
        @Inject
        ByConfiguration() {}

        @Override
        public void define(GroupCommDriver driver, int tasks) {
            CommunicationGroupDriver group = driver.newCommunicationGroup(Everyone.class, tasks);
            group.finalise();
            for (int i = 0; i < tasks; i++) {
                group.addTask(TaskConfiguration.CONF
                        .set(TaskConfiguration.IDENTIFIER, JobInfo.slave(i))
                        .set(TaskConfiguration.TASK, Large.class)
                        .build());
            }
        }
    }
}
