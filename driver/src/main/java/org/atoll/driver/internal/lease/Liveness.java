package org.atoll.driver.internal.lease;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.json.MalformedJsonException;
import org.atoll.core.internal.net.Sleep;
import org.atoll.driver.internal.lease.Presence.State;
import org.atoll.driver.internal.runtime.slurm.commands.BatchJob;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether the holder of a {@link Lease} lives. One in this host's table of processes is looked up there. Any
 * other lives while it renews its lease. Silence alone is never death, since a stopped process is silent too: it takes
 * a reboot, the batch system or the kernel to confirm that.
 */
public final class Liveness {
    static final Duration SILENCE = Duration.ofSeconds(10);

    private static final Logger LOG = Logger.getLogger(Liveness.class.getName());

    /** An old date may be new by the holder's clock, so the file is watched for this long. */
    private static final Duration WATCH = Lease.RENEWAL_INTERVAL.multipliedBy(5).dividedBy(2);

    private static final Duration MAX_CLOCK_ERROR = Duration.ofDays(1);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

    /** A command that follows a job must not keep the batch system busy. */
    private static final Duration VERDICT_LIFE = Duration.ofSeconds(5);

    private static final int MAX_REMEMBERED = 1024;
    private static final Map<Sign, Long> FIRST_SEEN_NANOS = new ConcurrentHashMap<>();
    private static final Map<BatchJob, Answer> ANSWERS = new ConcurrentHashMap<>();

    /** A lease's file at one time. */
    record Reading(@Nullable Holder holder, Instant renewed) {}

    private record Sign(Path file, Instant renewed) {}

    private record Answer(BatchJob.Verdict verdict, long timeNanos) {}

    private Liveness() {}

    /** Judges a process of which nothing is known but that it writes a file every second. */
    public static Presence ofRenewed(Path file) throws IOException {
        try {
            Instant renewed = renewed(file);
            return new Presence(isSilent(file, renewed) ? State.SILENT : State.ELSEWHERE, null, renewed);
        } catch (NoSuchFileException e) {
            return Presence.GONE;
        }
    }

    static Reading read(Path file) throws IOException {
        Holder holder = null;
        try {
            holder = Json.parse(Files.readAllBytes(file), Holder.class);
        } catch (MalformedJsonException e) {
            LOG.log(Level.FINE, "The holder of " + file + " has not written its name", e);
        }
        return new Reading(holder, Files.getLastModifiedTime(file).toInstant());
    }

    static Presence judge(Path file, Reading reading) throws IOException {
        return new Presence(state(file, reading.holder, reading.renewed), reading.holder, reading.renewed);
    }

    private static State state(Path file, @Nullable Holder holder, Instant renewed) throws IOException {
        if (holder != null && holder.process().isVisible()) {
            return holder.process().find().isPresent() ? State.HERE : State.GONE;
        } else if (!isSilent(file, renewed)) {
            return State.ELSEWHERE;
        } else if (holder == null || holder.process().isOfEarlierBoot()) {
            // One without a name died as it took the lease, before it had used it.
            return State.GONE;
        }
        BatchJob batchJob = holder.batchJob();
        return switch (batchJob == null ? BatchJob.Verdict.UNKNOWN : verdict(batchJob)) {
            case ENDED -> State.GONE;
            case SUSPENDED -> State.SUSPENDED;
            case UNKNOWN -> hasLostItsLock(file, holder) ? State.GONE : State.SILENT;
        };
    }

    private static boolean isSilent(Path file, Instant renewed) throws IOException {
        Duration age = Duration.between(renewed, Instant.now());
        if (age.compareTo(MAX_CLOCK_ERROR) > 0) {
            return true;
        }
        long seenNanos = bounded(FIRST_SEEN_NANOS).computeIfAbsent(new Sign(file, renewed), sign -> System.nanoTime());
        if (age.compareTo(SILENCE) < 0) {
            // The date may lie ahead.
            return System.nanoTime() - seenNanos > SILENCE.toNanos();
        }
        while (System.nanoTime() - seenNanos < WATCH.toNanos()) {
            Sleep.of(POLL_INTERVAL);
            if (!renewed(file).equals(renewed)) {
                return false;
            }
        }
        return true;
    }

    /** NFS answers from its cache until a file is opened. */
    private static Instant renewed(Path file) throws IOException {
        Files.newInputStream(file).close();
        return Files.getLastModifiedTime(file).toInstant();
    }

    private static BatchJob.Verdict verdict(BatchJob job) {
        Answer answer = ANSWERS.get(job);
        if (answer == null || System.nanoTime() - answer.timeNanos > VERDICT_LIFE.toNanos()) {
            BatchJob.Verdict verdict = BatchJob.Verdict.UNKNOWN;
            try {
                verdict = job.ask();
            } catch (IOException e) {
                LOG.log(Level.FINE, "The batch system did not say what became of " + job, e);
            }
            answer = new Answer(verdict, System.nanoTime());
            bounded(ANSWERS).put(job, answer);
        }
        return answer.verdict;
    }

    /** A free lock proves something only on the very inode that was locked, in the same kernel. */
    private static boolean hasLostItsLock(Path file, Holder holder) throws IOException {
        if (!holder.process().sharesKernel()
                || holder.lockedFile().isEmpty()
                || !holder.lockedFile().equals(Lease.fileKey(file))) {
            return false;
        }
        try (FileChannel channel = FileChannel.open(file)) {
            return channel.tryLock(0, Long.MAX_VALUE, /* shared= */ true) != null;
        } catch (OverlappingFileLockException e) {
            LOG.log(Level.FINE, "Another thread is asking the same", e);
            return false;
        }
    }

    private static <K, V> Map<K, V> bounded(Map<K, V> memory) {
        if (memory.size() > MAX_REMEMBERED) {
            memory.clear();
        }
        return memory;
    }
}
