package org.atoll.core.internal.membership;

import java.util.Collection;
import java.util.List;
import org.atoll.core.internal.collective.Participants;
import org.atoll.core.internal.protocol.MemberSummary;
import org.atoll.core.internal.protocol.Report;
import org.atoll.core.internal.topology.Topology;
import org.atoll.core.internal.view.Member;
import org.atoll.core.internal.view.View;

/**
 * The whole state of a job at one time, for display. Times are epoch milliseconds.
 *
 * @param formed whether the job has its first members
 * @param generation that of the latest {@link Notification.MembersChanged}
 * @param members the members of that generation, in rank order; empty until formed
 * @param tasks every task that has had an attempt, in rank order
 * @param workers how many slaves are wanted
 * @param pendingEvaluators asked for, and not yet granted
 * @param waitingFor what the job as a whole is held up by, in words; empty if nothing
 */
public record Snapshot(
        long time,
        boolean formed,
        int generation,
        List<MemberSummary> members,
        List<GroupState> groups,
        List<TaskState> tasks,
        int workers,
        int pendingEvaluators,
        String waitingFor) {
    /** Returns the state of a job that has no tasks yet. */
    public static Snapshot unformed(long time, String waitingFor) {
        return new Snapshot(time, false, 0, List.of(), List.of(), List.of(), 0, 0, waitingFor);
    }

    /**
     * A group that is in use.
     *
     * @param name as in {@code Progress.group()}
     * @param parents each member's parent in the tree of rank 0, as a rank; -1 for the root
     */
    public record GroupState(String name, int view, List<String> members, List<Integer> parents) {
        static GroupState of(String name, int view, Collection<Attempt> members, Topology topology) {
            List<Member> ranked = members.stream()
                    .sorted(Attempt.RANK_ORDER)
                    .map(Attempt::member)
                    .toList();
            View shown = new View(name, view, ranked);
            return new GroupState(name, view, shown.tasks(), Participants.parents(shown, topology));
        }
    }

    /** A task and its attempts, the latest last. */
    public record TaskState(String task, List<AttemptState> attempts) {}

    /**
     * One attempt of a task.
     *
     * @param pid 0 until it runs
     * @param log where its evaluator's log is
     * @param reason why it failed or was stopped; otherwise empty
     * @param report the last that it sent
     */
    public record AttemptState(
            int attempt,
            Phase phase,
            String evaluator,
            String host,
            long pid,
            String log,
            long startTime,
            long lastHeardTime,
            String reason,
            List<Integer> shards,
            Report report) {}

    /** The life of an attempt. The last three are final. */
    public enum Phase {
        /** Submitted to an evaluator, and not yet heard from. */
        STARTING,
        /** Running, and waiting for the job to form or to take it in. */
        JOINING,
        RUNNING,
        RETURNED,
        FAILED,
        /** Ended by the driver through no fault of its own: a restart, a shrinking job, or the job's end. */
        STOPPED
    }
}
