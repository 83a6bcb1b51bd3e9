package org.atoll.core.internal.protocol;

import java.nio.ByteBuffer;
import java.util.Map;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.shards.ChecksumTable;
import org.jspecify.annotations.Nullable;

/** What an attempt tells the driver, in order, over its one control connection. Any message shows that it is alive. */
public sealed interface ToDriver {
    /** The first message. The address is that of the attempt's transport. */
    record Hello(String task, int attempt, long pid, Address address, long capacityBytes) implements ToDriver {}

    /** Sent at a steady rate by a thread of its own, so that a long computation never looks like a death. */
    record Heartbeat(Report report) implements ToDriver {}

    /** The task has made its first call of a named group: a newcomer has loaded its shards and can be admitted. */
    record Ready(String group) implements ToDriver {}

    /**
     * Asks for the pending changes of named groups. Answered by {@link ToTask.Updated}.
     *
     * @param group the one that the program named, whose operations time the move of shards
     * @param nextOperations the caller's next operation in each group, which stands still until the answer
     */
    record Update(String group, Map<String, Long> nextOperations) implements ToDriver {}

    /** Asks for a view of the strict group numbered above this one. Answered by {@link ToTask.ViewDelta}. */
    record Rejoin(int after) implements ToDriver {}

    /** The program has had {@code Elastic} injected, and so lets members come and go between its steps. */
    record UsesElastic() implements ToDriver {}

    /** The program cannot be trusted to go on from where it is, so every task is to start again. */
    record StartAgain(Cause cause, String reason) implements ToDriver {
        /** Why the program is not trusted. All but the first are mistakes of its own. */
        public enum Cause {
            /** A recovery under {@code Elastic} was impossible to check. */
            UNCHECKED_RECOVERY,
            /** A recovery under {@code Elastic} has failed its check. */
            FAILED_CHECK,
            /** The task went on with a stale share, or with a result that does not count each shard once. */
            MISCOUNTED_INPUT;

            public static Cause ofRecovery(boolean isMistake) {
                return isMistake ? FAILED_CHECK : UNCHECKED_RECOVERY;
            }
        }
    }

    /** The process of a program under {@code Elastic} is being ended, and has time to leave between two steps. */
    record Terminating() implements ToDriver {}

    /** The task has saved a checkpoint since {@link ToTask.Preempted}. */
    record Saved() implements ToDriver {}

    /** A link to a peer has failed, and no new connection could be made. */
    record Unreachable(String group, int view, String peer, String cause) implements ToDriver {}

    /**
     * The connection to a peer broke and was made again, so messages of that view may be lost. Unless the view has
     * ended already, each group that holds both ends gets a new one with the same members.
     */
    record LinkReset(String group, int view, String peer, String cause) implements ToDriver {}

    /** What a shard takes in memory. */
    record Loaded(int shard, long heapBytes) implements ToDriver {}

    /** Asks whether the task may use a part of a shard that it has read. Answered by {@link ToTask.BlockChecked}. */
    record CheckBlock(ChecksumTable.Block block) implements ToDriver {}

    /** Asks for the descriptions of some shards. Answered by {@link ToTask.ShardDescriptions}. */
    record AskShards(int first, int most) implements ToDriver {}

    /** What the task can spend on shards. */
    record Capacity(long heapBytes) implements ToDriver {}

    /** Answered by {@link ToTask.Members}. */
    record AskMembers() implements ToDriver {}

    /** What becomes an event of the job. A task that sends these faster than the driver takes them is held back. */
    sealed interface Relayed {}

    /** The objective at an iteration. */
    record Iteration(long iteration, double objective) implements ToDriver, Relayed {}

    /** Other values at an iteration. */
    record Series(long iteration, Map<String, Double> values) implements ToDriver, Relayed {}

    /** How the job is to be presented. */
    record Described(long iterations, Map<String, Double> targets, Map<String, String> labels)
            implements ToDriver, Relayed {}

    /** Something that the user should know. */
    record Warning(String message) implements ToDriver, Relayed {}

    /** A line for the user. */
    record Output(boolean error, String line) implements ToDriver, Relayed {}

    /** The next bytes of the result. Parts are small, so that heartbeats pass between them and no heap holds many. */
    record ResultPart(ByteBuffer bytes) implements ToDriver {
        public static final int MAX_BYTES = 64 << 10;
    }

    /**
     * The task's {@code call()} has returned. The attempt serves its groups until {@link ToTask.Stop}.
     *
     * @param resultBytes the total length of the parts that came before; null if the task returned null
     */
    record Returned(@Nullable Integer resultBytes, Report report) implements ToDriver {}

    /** Comes before the return of a joined member that cannot tell whether its program has thrown. */
    record Unconfirmed() implements ToDriver {}

    /** The task has thrown. */
    record Failed(Fault fault, String reason) implements ToDriver {}

    /** What a failure means for the job. */
    enum Fault {
        /** Costs an attempt. */
        ERROR,
        /** Costs nothing. */
        INJECTED,
        /** The program is wrong: the job fails. */
        FATAL,
        /** The program cannot cope with a new view: the job fails, for the reason that ended the last one. */
        VIEW_CHANGED,
        BAD_INPUT
    }
}
