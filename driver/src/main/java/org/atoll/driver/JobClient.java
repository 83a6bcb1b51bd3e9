package org.atoll.driver;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.atoll.core.internal.json.Json;
import org.atoll.driver.internal.client.AttachedJob;
import org.atoll.driver.internal.client.JobIndex;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.MemberInfo;
import org.jspecify.annotations.Nullable;

/**
 * Watches and steers a job, as the commands do, from any process that can read the job's folder. Each question goes to
 * the driver that runs at the time, so a wait carries on across a driver's restart. Safe for many threads.
 *
 * <pre>{@code
 * try (JobClient job = JobClient.find(id)) {
 *     Map<String, List<String>> spec = job.clusterSpec(Duration.ofMinutes(1)).orElseThrow();
 * }
 * }</pre>
 */
public final class JobClient implements Closeable {
    private final AttachedJob job;

    private JobClient(AttachedJob job) {
        this.job = job;
    }

    /**
     * Finds a job, on any runtime.
     *
     * @param job its id or its folder
     * @throws org.atoll.tasks.BadInputException if there is no such job
     */
    public static JobClient find(String job) throws IOException {
        return new JobClient(AttachedJob.find(job));
    }

    /** Returns this user's jobs, the newest first, as {@code atoll list} does. */
    public static List<Summary> list() throws IOException, InterruptedException {
        return new JobIndex().list().stream().map(Summary::new).toList();
    }

    /** Removes the jobs that ended at least this long ago, as {@code atoll clean} does, and returns them. */
    public static List<Summary> clean(Duration age) throws IOException, InterruptedException {
        return new JobIndex().clean(age, false).stream().map(Summary::new).toList();
    }

    /** Returns what {@code atoll status --json} prints. */
    public String status() throws IOException, InterruptedException {
        return Json.write(job.status());
    }

    /**
     * Gives the lines that {@code atoll logs} prints.
     *
     * @param task a task's id or {@code driver}; null for all
     * @param tail the most lines of each log, counted from its end
     * @param follow whether to go on with new lines until the job ends
     */
    public void logs(@Nullable String task, int tail, boolean follow, Consumer<String> lines)
            throws IOException, InterruptedException {
        job.logs(task, tail, follow, lines);
    }

    /**
     * Sets the number of workers, and does not wait for them.
     *
     * @throws IllegalArgumentException with the reason, if the job cannot run on that many
     * @throws JobEndedException if the job has ended
     */
    public void scale(int workers) throws IOException, InterruptedException {
        try {
            job.scale(workers);
        } catch (AttachedJob.EndedException e) {
            throw new JobEndedException(String.valueOf(e.getMessage()));
        }
    }

    /** Ends the job, unless it has ended, and waits for that. */
    public void kill() throws IOException, InterruptedException {
        job.kill();
    }

    /**
     * Returns the members in rank order, waiting for the job to form.
     *
     * @param timeout zero asks once. A driver that is there but stalled can add its own few seconds
     * @return empty if the job is not ready when the time is up
     * @throws JobEndedException if the job has ended
     */
    public Optional<List<MemberInfo>> members(Duration timeout) throws IOException, InterruptedException {
        try {
            return job.members(timeout);
        } catch (AttachedJob.EndedException e) {
            throw new JobEndedException(String.valueOf(e.getMessage()));
        }
    }

    /**
     * Returns the members' addresses in rank order, under the keys {@code master} and {@code worker}. It waits and
     * fails as {@link #members} does.
     */
    public Optional<Map<String, List<String>>> clusterSpec(Duration timeout) throws IOException, InterruptedException {
        return members(timeout).map(members -> {
            Map<String, List<String>> spec = new LinkedHashMap<>();
            spec.put("master", addresses(members, true));
            spec.put("worker", addresses(members, false));
            return Collections.unmodifiableMap(spec);
        });
    }

    /** Closes this client. The job carries on. */
    @Override
    public void close() throws IOException {
        job.close();
    }

    /** A job, as it was when it was listed. */
    public static final class Summary {
        private final JobIndex.Listed job;

        private Summary(JobIndex.Listed job) {
            this.job = job;
        }

        /** Returns what {@link JobClient#find} takes. */
        public String id() {
            return job.id();
        }

        /** Returns the name that it was given. */
        public String name() {
            return job.name();
        }

        /**
         * Returns {@code starting}, {@code running}, {@code succeeded}, {@code failed}, {@code killed} or {@code
         * unknown}.
         */
        public String state() {
            return job.state();
        }

        /** Returns the folder with its events and logs. */
        public Path folder() {
            return job.folder();
        }

        /** Returns when it was submitted. */
        public Instant startTime() {
            return Instant.ofEpochMilli(job.startTime());
        }

        /** Returns when it ended, if it has. */
        public Optional<Instant> endTime() {
            return Optional.ofNullable(job.endTime()).map(Instant::ofEpochMilli);
        }

        /** Returns the words after {@code atoll}; none if they were not recorded. */
        public List<String> commandLine() {
            return job.commandLine();
        }
    }

    private static List<String> addresses(List<MemberInfo> members, boolean master) {
        return members.stream()
                .filter(member -> member.task().equals(JobInfo.MASTER) == master)
                .map(MemberInfo::address)
                .toList();
    }
}
