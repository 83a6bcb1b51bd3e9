package org.atoll.core.internal.elastic;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.atoll.core.internal.elastic.PartitionKeeper.Obstacle;
import org.atoll.core.internal.group.Purpose;
import org.atoll.core.internal.group.StrictGroup;
import org.atoll.operators.GroupException;
import org.atoll.operators.Op;

/**
 * Agrees with the other members when a batch of steps begins and ends. Where a copy of the state would be a large share
 * of each step, the steps of a <i>batch</i> share one, and to {@link ElasticMember} they are one step.
 */
final class Batches {
    /** A batch lasts at least this many times as long as making its copies does. */
    private static final int WORK_PER_COPY = 20;

    /** As long as a driver waits for an evaluator by default. */
    private static final Duration MAX_WAIT_FOR_ROOM = Duration.ofMinutes(10);

    private final StrictGroup group;
    private final MemberStatus status;
    private final JobHooks host;
    private final PartitionKeeper partitions;
    private boolean allowsChange = true;
    private long startNanos;
    private long workNanos;

    /** The time of the latest copy that counts: of the partitions, or else of a kept state that is large. */
    private long copyNanos;

    Batches(StrictGroup group, MemberStatus status, JobHooks host, PartitionKeeper partitions) {
        this.group = group;
        this.status = status;
        this.host = host;
        this.partitions = partitions;
    }

    /** Returns false if the members must first rejoin, with the newcomer that gives them room. */
    boolean begin(ElasticMember member, ElasticMember.JobState job) throws IOException, InterruptedException {
        Obstacle obstacle = partitions.isEmpty()
                ? null
                : partitions.beginBatch(member.point(), host.capacityBytes()).orElse(null);
        if (obstacle instanceof Obstacle.Lost lost) {
            throw job.startAgain("both copies of partition " + lost.partition() + " were lost", false);
        } else if (obstacle instanceof Obstacle.NoRoom full) {
            awaitRoom(full);
            return false;
        }
        group.recorder().start();
        startNanos = group.nanoTime();
        return true;
    }

    /** Returns whether the batch ends with this step. If so, its copies have been made. */
    boolean endsAfterStep(ElasticMember member, boolean isBatch, boolean more, boolean mustEnd) throws IOException {
        workNanos = group.nanoTime() - startNanos;
        if (!isBatch) {
            return true;
        }
        boolean isTerminating = status.isTerminating();
        // Read before the leavers, whom the driver names first.
        boolean change = isTerminating || status.isChangePending();
        List<String> leavers = status.leavers();
        List<String> tasks = group.members();
        BatchVote vote = BatchVote.of(
                mustEnd || workNanos >= WORK_PER_COPY * copiesPerBatch() * copyNanos,
                !more,
                change,
                member.wantsCheckpoint(!more || isTerminating),
                host.hasUnsavedOutput(),
                tasks.stream()
                        .map(task -> leavers.contains(task) || (isTerminating && task.equals(tasks.get(group.rank()))))
                        .toList());
        group.madeFor(Purpose.STEP_END).allReduce(vote.flags(), Op.MAX);
        if (vote.hasUnsavedOutput()) {
            host.saveOutput();
            // Nobody writes the next step's output until this one's is saved.
            group.madeFor(Purpose.STEP_END).barrier();
        }
        if (vote.endsBatch() && !partitions.isEmpty()) {
            long copyStartNanos = group.nanoTime();
            partitions.endBatch(member.point(), vote);
            copyNanos = group.nanoTime() - copyStartNanos;
            allowsChange = vote.allowsChange();
        }
        return vote.endsBatch();
    }

    /** A whole state is copied again after the single step that follows the batch. */
    private long copiesPerBatch() {
        return partitions.isEmpty() ? 2 : 1;
    }

    /** A batch is followed by a single step, so one of two steps would save nothing. */
    boolean isWorthwhile() {
        return 2 * workNanos < WORK_PER_COPY * copyNanos;
    }

    void keptStateCopied(long bytes, long nanos) {
        if (partitions.isEmpty()) {
            copyNanos = bytes < host.minBatchedBytes() ? 0 : nanos;
        }
    }

    /** Returns whether the latest batch has left the members ready for some of them to leave. */
    boolean allowsChange() {
        return allowsChange;
    }

    /** Returns whether the driver has announced a newcomer in time, and throws if the view ends first. */
    boolean awaitChange(Duration limit) throws InterruptedException {
        return Polling.until(limit, () -> {
            group.awaitOpenCalls();
            return status.isChangePending();
        });
    }

    private void awaitRoom(Obstacle.NoRoom full) throws InterruptedException {
        String workers = group.size() == 1 ? "1 worker" : group.size() + " workers";
        String shortage = "The partitions do not fit on " + workers + ": " + full.task() + " would need "
                + (full.neededBytes() >> 20) + " MB for them, and has " + (full.capacityBytes() >> 20) + " MB.";
        if (full.hadMoreMembers() && group.rank() == 0) {
            host.warn(shortage + " The job waits for another worker.");
        }
        if (!full.hadMoreMembers() || !awaitChange(MAX_WAIT_FOR_ROOM)) {
            throw new GroupException(shortage + " Raise --memory or --workers.");
        }
    }
}
