package org.atoll.core.internal.healing;

import java.util.List;
import java.util.concurrent.Executor;
import org.atoll.core.internal.collective.Traffic;
import org.atoll.core.internal.topology.Topology;
import org.atoll.core.internal.transport.Channel;
import org.atoll.core.internal.view.View;
import org.atoll.operators.GroupException;
import org.jspecify.annotations.Nullable;

/**
 * One member of one named group. Views and the program's calls go in, and deliveries come out. Its host calls it from
 * one thread at a time, and calls {@link #advance} whenever a channel may have changed.
 *
 * <p>A call is {@link #issue} once {@link #admits} allows, then {@link #take} until that gives a delivery.
 */
public final class HealingMember {
    /** What all members of a group agree on, and which of them this is. */
    public record GroupConfig(
            String task, Topology topology, List<Operator> operators, LogLimit logLimit, int chunkBytes) {}

    /**
     * What a member needs from outside.
     *
     * @param userCode runs reduce functions, one at a time, and sees to an {@link #advance} after each
     * @param pool gets the arrays that leave the log
     */
    public record Resources(Channel.Factory channels, Executor userCode, ArrayPool pool, Traffic traffic) {}

    private final GroupConfig settings;
    private final Resources host;
    private final OperationLog log;
    private Replay replay;
    private @Nullable Entry open;

    /** Starts in a view that has the task. */
    public HealingMember(GroupConfig settings, Resources host, View first) {
        this.settings = settings;
        this.host = host;
        long firstOperation = first.members().get(first.rankOf(settings.task())).firstOperation();
        log = new OperationLog(first.group(), settings.operators(), settings.logLimit(), firstOperation);
        replay = new Replay(first, settings, log, host);
    }

    /** Moves to a later view, in which the log is played again. */
    public void install(View next) {
        replay = new Replay(next, settings, log, host);
    }

    /**
     * Does what can be done at once, and returns whether that was anything.
     *
     * @throws GroupException if the members' calls differ, or a reduce function has thrown
     */
    public boolean advance() {
        return replay.advance();
    }

    /** Returns whether the log has room. */
    public boolean admits(Call call) {
        return log.hasRoomFor(call);
    }

    /**
     * Begins the next operation.
     *
     * @throws GroupException if another member is known to have called another operator at this point
     */
    public void issue(int operator, Call call) {
        if (open != null) {
            throw new GroupException(settings.task() + " cannot go on in group " + log.group + ": its "
                    + open.operator.name() + " was interrupted, and the other members still count on it");
        }
        Entry entry = log.issue(operator, call, settings.task());
        if (entry.operator.root() != null && !(call instanceof Call.Receive)) {
            // A sender is done once the log has its value.
            log.finish(entry);
        } else {
            open = entry;
        }
    }

    /** Finishes the operation that was issued, if it is complete. */
    public @Nullable Delivery take() {
        Entry entry = open;
        if (entry == null) {
            return Delivery.NOTHING;
        }
        Delivery delivery = entry.delivery;
        if (delivery != null) {
            open = null;
            log.finish(entry);
            replay.acknowledge();
        }
        return delivery;
    }

    /** Notes that the program has returned. The member still forwards and replays, and holds up nobody's log. */
    public void retire() {
        log.retire();
    }

    /** Returns the number of this member's next operation, or of the one that it is in. */
    public long sequence() {
        return log.sequence();
    }

    /** Returns a number below which this member knows every operation to be finished by all. */
    public long lowWatermark() {
        return log.lowWatermark();
    }

    /** Returns whether operations that the program has finished have yet to be played in this view. */
    public boolean isBehind() {
        return replay.cursor() < log.sequence();
    }

    /** Returns the members that take part in the next operation, in rank order. */
    public List<String> participants() {
        return replay.tasks(replay.participants(log.sequence()).ranks());
    }

    /** Returns the tasks that must issue the open operation before it can complete. */
    public List<String> awaited() {
        return open == null ? List.of() : replay.awaited(open);
    }

    /** Returns how many operations are in the log. */
    public int logSize() {
        return log.size();
    }
}
