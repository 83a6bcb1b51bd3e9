package org.atoll.tasks.internal.agent;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.spec.OperatorSpec;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/**
 * Finds a task that goes on with a <i>partial</i> result of a named operator: one that lacks a holder of shards, or
 * that was made while shards moved. Safe for many threads.
 *
 * <p>A program deals with such a result by asking for its contributors, or by repeating the round after it has looked
 * at the topology's changes or the number of shards. To look is not enough, since a program that only lets newcomers in
 * or logs that number does so too. A round is repeated if the operator's next result follows the same broadcasts.
 */
final class PartialResultDetector {
    private record Partial(String group, OperatorSpec operator, long request, String defect) {}

    private static final long NO_REQUEST = 0;

    /** A program may update its topology only now and then, but one that repeats a round this often never will. */
    private static final int MAX_REPEATS_WITHOUT_UPDATE = 100;

    private final Function<String, RuntimeException> refusal;

    /** For each group, the holders that are in effect, followed by those of later operations. */
    private final Map<String, Deque<ToTask.Holders>> holders = new HashMap<>();

    /** A hash of the broadcasts that began the latest round. */
    private long request = NO_REQUEST;

    private boolean hasRoundEnded;
    private boolean countsShards;

    /** The first partial result that the program has not dealt with. */
    private @Nullable Partial partial;

    private boolean hasAskedForChanges;
    private int repeatsSinceUpdate;

    /** The function has the job start again for a reason, and returns what to throw. */
    PartialResultDetector(Function<String, RuntimeException> refusal) {
        this.refusal = refusal;
    }

    synchronized void add(ToTask.Holders next) {
        holders.computeIfAbsent(next.group(), group -> new ArrayDeque<>()).add(next);
    }

    synchronized void askedForShardCount() {
        countsShards = true;
    }

    synchronized void askedForContributors() {
        partial = null;
    }

    synchronized void askedForChanges() {
        hasAskedForChanges = true;
    }

    synchronized void updatesTopology() {
        repeatsSinceUpdate = 0;
    }

    synchronized void broadcasts(Slice<?> value) {
        if (!holders.isEmpty()) {
            long earlier = hasRoundEnded ? NO_REQUEST : request;
            request = 31 * earlier + Integer.toUnsignedLong(Arrays.deepHashCode(new Object[] {value.array()})) + 1;
            hasRoundEnded = false;
        }
    }

    /** Notes a result, and throws if it shows that the program has gone on with an earlier one that was partial. */
    synchronized void receives(String group, long operation, OperatorSpec operator, List<String> contributors) {
        hasRoundEnded = true;
        Optional<String> defect = defect(group, operation, operator.root(), contributors);
        if (partial != null && partial.group.equals(group) && partial.operator.equals(operator)) {
            // Nothing tells one round without a broadcast from the next, so a count of shards must be trusted there.
            if (request == partial.request && (countsShards || (request != NO_REQUEST && hasAskedForChanges))) {
                if (defect.isPresent() && ++repeatsSinceUpdate >= MAX_REPEATS_WITHOUT_UPDATE) {
                    throw refusal.apply("a result of " + operator.label() + " " + defect.get() + " in "
                            + repeatsSinceUpdate + " repeats of one round. Only updateTopology() gives those shards to"
                            + " other tasks, so call it before each repeat.");
                }
                partial = null;
            }
            requireNone("went on to another round");
        }
        if (partial == null && defect.isPresent()) {
            partial = new Partial(group, operator, request, defect.get());
            hasAskedForChanges = false;
        }
    }

    /** Throws if the program has a partial result that it has not dealt with. */
    synchronized void requireNone(String deed) {
        if (partial != null) {
            throw refusal.apply("a result of " + partial.operator.label() + " " + partial.defect + ", but it " + deed
                    + " without repeating that one. To carry on in place, begin each round with updateTopology() and a"
                    + " broadcast, and repeat it with the same broadcast while getTopologyChanges().exist(). To judge"
                    + " such a result yourself, call contributors() after it.");
        }
    }

    /** Returns what is wrong with an operation's result. A root adds no value, so its own shards are not missed. */
    private Optional<String> defect(String group, long operation, @Nullable String root, List<String> contributors) {
        Deque<ToTask.Holders> known = holders.get(group);
        if (known == null) {
            return Optional.empty();
        }
        boolean isMoving = known.stream().anyMatch(each -> each.isMoving() && each.operation() == operation);
        ToTask.Holders due = known.removeFirst();
        while (!known.isEmpty() && known.getFirst().operation() <= operation) {
            due = known.removeFirst();
        }
        known.addFirst(due);
        Set<String> present = Set.copyOf(contributors);
        for (String task : due.tasks()) {
            if (!present.contains(task) && !task.equals(root)) {
                return Optional.of("lacked the shards of " + task);
            }
        }
        return isMoving ? Optional.of("was made while shards moved between tasks") : Optional.empty();
    }
}
