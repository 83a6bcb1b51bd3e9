package org.atoll.core.internal.simulation;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.atoll.core.internal.healing.Delivery;
import org.atoll.core.internal.healing.HealingMember;
import org.atoll.core.internal.healing.PackedArrays;
import org.atoll.core.internal.healing.Shares;
import org.atoll.core.internal.membership.AttemptId;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.spec.OperatorSpec.Kind;
import org.atoll.core.internal.view.Member;
import org.atoll.core.internal.view.TaskIds;
import org.atoll.core.internal.view.View;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/** What must hold whatever happens, checked as each operation returns. */
final class Invariants {
    enum Invariant {
        /** The value that a member gets from a broadcast or a scatter is the root's, of that very operation. */
        BROADCASTS_ONCE_IN_ORDER,
        /** A result has one value from each task that it names, and names every member that lived throughout. */
        REDUCE_IS_EXACT,
        /** All survivors get the same bytes from an operator without a root. */
        SHARED_RESULTS_AGREE,
        /** No shard is counted twice, and none is missing unless the master has been told of a change. */
        SHARDS_ARE_COVERED,
        /** In every collective of the strict group, each shard has exactly one holder. */
        ONE_HOLDER_PER_SHARD,
        /** Under {@code Elastic}, every step begins, and every call ends, with the state of an undisturbed run. */
        STEPS_TAKE_EFFECT_ONCE,
        /** Only a loss makes a member repeat a step: no newcomer, resize or SIGTERM does. */
        PLANNED_CHANGES_REPEAT_NOTHING,
        /** Members check a step only after a change: an undisturbed job repeats nothing. */
        ONLY_CHANGES_ARE_CHECKED,
        /** A program that keeps all its state passes every check. */
        CORRECT_PROGRAMS_PASS,
        /** Every partition outlives any resize, and the loss of any one member or host. */
        COPIES_SURVIVE,
        /** An action is done again only if the member that did it is gone. */
        ONCE_IS_DONE_ONCE,
        /** The low watermark never passes an operation that the member has not finished. */
        WATERMARK_MEANS_FINISHED,
        /** A member's log stays within its limit. */
        LOG_IS_BOUNDED,
        /** What a receiver has not read stays within the credit that it gave, and so does its memory for that. */
        INPUT_IS_WITHIN_CREDIT,
        /** A root that waits in a reduce or a gather names every member that has yet to call it. */
        WAITS_ARE_NAMED,
        /** A process sleeps only when it can do nothing, and whatever lets it go on also wakes it. */
        NO_SLEEP_WITH_WORK,
        /** The job succeeds once the faults stop, unless members of the strict group returned before one of them. */
        RUN_ENDS
    }

    static final class Violation extends AssertionError {
        private static final long serialVersionUID = 1L;

        final Invariant invariant;

        Violation(Invariant invariant, String detail) {
            super(invariant + ": " + detail);
            this.invariant = invariant;
        }
    }

    private static final int MIN_BACKLOG_BYTES = 256;

    private final Simulation simulation;
    private final Map<Long, Map<AttemptId, Delivery>> sharedResults = new HashMap<>();
    private boolean lastStepSummed;

    Invariants(Simulation simulation) {
        this.simulation = simulation;
    }

    void finished(NamedTask task, View atCall, long operation, Scenario.Step step, Delivery delivery) {
        // One more than a sender may have, since a receiver may already wait in the operation after its last.
        int bound = simulation.scenario.logLimit().operations() + 1;
        check(
                task.member.logSize() <= bound,
                Invariant.LOG_IS_BOUNDED,
                () -> task.id + " logs " + task.member.logSize());
        Kind kind = step.operator().kind();
        String root = step.operator().root();
        boolean isRoot = task.id.task().equals(root);
        if (root == null) {
            agrees(task, operation, delivery);
            for (List<Slice<?>> result : results(task, step, delivery)) {
                exact(atCall, operation, step, delivery.contributors(), result);
            }
        } else if (isRoot && (kind == Kind.REDUCE || kind == Kind.GATHER)) {
            exact(atCall, operation, step, delivery.contributors(), delivery.values());
            check(
                    !step.keepsValuesApart()
                            || delivery.values().size()
                                    == delivery.contributors().size(),
                    Invariant.REDUCE_IS_EXACT,
                    () -> "operation " + operation + " was combined on the way");
        } else if (!isRoot && (kind == Kind.BROADCAST || kind == Kind.SCATTER)) {
            fromRoot(task, operation, step, delivery.values().get(0));
        }
    }

    void advanced(NamedTask task) {
        HealingMember member = task.member;
        check(
                member.lowWatermark() <= member.sequence(),
                Invariant.WATERMARK_MEANS_FINISHED,
                () -> task.id + " at " + member.sequence() + " heard of the watermark " + member.lowWatermark());
    }

    /** The driver can tell that a call will never return only if its member names the tasks that it waits for. */
    void waits(NamedTask task, Scenario.Step step, List<String> awaited) {
        long operation = task.member.sequence();
        boolean collects = task.id.task().equals(step.operator().root());
        for (Member member : collects ? task.view.members() : List.<Member>of()) {
            NamedTask other = (NamedTask) simulation.tasks.get(new AttemptId(member.task(), member.attempt()));
            boolean owes = other != task
                    && member.firstOperation() <= operation
                    && (other.member == null || other.member.sequence() <= operation);
            check(
                    !owes || awaited.contains(member.task()),
                    Invariant.WAITS_ARE_NAMED,
                    () -> task.id + " names " + awaited + " in operation " + operation + ", but not " + other.id);
        }
    }

    /** A sender may be its share of the channel's credit ahead, or as far as it is expected, up to a limit. */
    void sent(MessageStream stream, int members) {
        Sizes sizes = simulation.scenario.sizes();
        long share = Math.max(sizes.minLinkBytes(), sizes.channelBytes() / (members - 1));
        long unread = stream.sent - stream.read;
        check(
                unread <= sizes.maxLinkBytes() && (unread <= share || stream.sent <= stream.expected),
                Invariant.INPUT_IS_WITHIN_CREDIT,
                () -> unread + " bytes are unread on " + stream.key);
    }

    /** Allocates memory for a link's input. */
    ByteBuffer backlog(int bytes) {
        check(
                bytes <= Math.max(MIN_BACKLOG_BYTES, simulation.scenario.sizes().maxLinkBytes()),
                Invariant.INPUT_IS_WITHIN_CREDIT,
                () -> "a link buffers " + bytes + " bytes");
        simulation.happened.add("backlog");
        return ByteBuffer.allocate(bytes);
    }

    void exactSum(long operation, List<String> tasks, Slice<?> sum) {
        int[] expected = Terms.of(tasks, operation, simulation.scenario.sizes().elements(operation));
        check(
                sum.array() instanceof int[] actual && Arrays.equals(actual, expected),
                Invariant.REDUCE_IS_EXACT,
                () -> "operation " + operation + " is not the sum of " + tasks);
    }

    void covered(Delivery delivery, boolean whole) {
        long seen = 0;
        for (Token token : Token.decode(delivery.values())) {
            check((seen & token.shards()) == 0, Invariant.SHARDS_ARE_COVERED, () -> token + " overlaps another");
            seen |= token.shards();
        }
        if (whole) {
            simulation.happened.add("cover");
            int count = Long.bitCount(seen);
            check(
                    count == simulation.scenario.shape().shards().size(),
                    Invariant.SHARDS_ARE_COVERED,
                    () -> "only " + count);
        }
    }

    void summed(View view, List<Collectives.Contribution> contributions) {
        for (int shard = 0; shard < simulation.scenario.shape().shards().size(); shard++) {
            int number = shard;
            List<AttemptId> holders = contributions.stream()
                    .filter(each -> (each.shards() >> number & 1) == 1)
                    .map(each -> each.task().id)
                    .toList();
            check(
                    holders.size() == 1,
                    Invariant.ONE_HOLDER_PER_SHARD,
                    () -> "shard " + number + " is held by " + holders + " in " + view);
        }
        simulation.happened.add("sum with " + simulation.scenario.use());
        lastStepSummed |= contributions.stream()
                .anyMatch(each -> each.step() == simulation.scenario.script().size() - 1);
    }

    void ended(@Nullable Outcome outcome) {
        check(outcome != null, Invariant.RUN_ENDS, () -> "the job still runs");
        if (outcome.kind() != Outcome.Kind.SUCCEEDED) {
            // Those that have returned cannot repeat the last step for a member that missed it.
            boolean missedLastStep = outcome.message().contains("has returned without making that call")
                    || outcome.message().contains("returned without sending that")
                    || outcome.message().contains("no other task took over its shards");
            check(lastStepSummed && missedLastStep, Invariant.RUN_ENDS, () -> "" + outcome);
            simulation.happened.add("failure instead of a partial sum");
        }
    }

    private void fromRoot(NamedTask task, long operation, Scenario.Step step, Slice<?> value) {
        boolean scatter = step.operator().kind() == Kind.SCATTER;
        if (scatter && value.length() == 0 && !step.operator().root().equals(TaskIds.MASTER)) {
            // Another root may have issued this operation before the master's update admitted the newcomer.
            return;
        }
        List<Token> tokens = Token.decode(List.of(value));
        Token token = tokens.size() == 1 ? tokens.get(0) : null;
        check(
                token != null
                        && token.operation() == operation
                        && token.task().equals(step.operator().root())
                        && token.addressee().equals(scatter ? task.id.task() : "all"),
                Invariant.BROADCASTS_ONCE_IN_ORDER,
                () -> task.id + " got " + tokens + " in operation " + operation);
    }

    private static List<List<Slice<?>>> results(NamedTask task, Scenario.Step step, Delivery delivery) {
        Slice<?> value = delivery.values().get(0);
        if (step.operator().kind() == Kind.REDUCE_SCATTER) {
            return Shares.shareOf(task.id.task(), PackedArrays.bytes(value)).stream()
                    .map(element -> PackedArrays.values(List.of(element)))
                    .toList();
        }
        boolean gathered = step.operator().kind() == Kind.ALL_GATHER || step.gathersInstead();
        return List.of(gathered ? PackedArrays.values(PackedArrays.unpack(PackedArrays.bytes(value))) : List.of(value));
    }

    private void exact(View atCall, long operation, Scenario.Step step, List<String> named, List<Slice<?>> values) {
        Predicate<AttemptId> included;
        if (step.sums()) {
            exactSums(operation, step, named, values);
            included = id -> named.contains(id.task());
        } else {
            included = exactTokens(operation, step, named, values)::contains;
        }
        for (Member member : atCall.members()) {
            AttemptId id = new AttemptId(member.task(), member.attempt());
            boolean due = member.firstOperation() <= operation
                    && !id.task().equals(step.operator().root())
                    && !simulation.stopped.contains(id);
            check(!due || included.test(id), Invariant.REDUCE_IS_EXACT, () -> operation + " leaves out " + id);
        }
    }

    private void exactSums(long operation, Scenario.Step step, List<String> named, List<Slice<?>> values) {
        int expected = step.ordered() ? named.size() : Math.min(1, named.size());
        check(
                values.size() == expected,
                Invariant.REDUCE_IS_EXACT,
                () -> operation + " has " + values.size() + " sums");
        for (int i = 0; i < values.size(); i++) {
            exactSum(operation, step.ordered() ? named.subList(i, i + 1) : named, values.get(i));
            if (values.get(i).length() * Integer.BYTES
                    > simulation.scenario.sizes().chunkBytes()) {
                simulation.happened.add((step.ordered() ? "recalled " : "pipelined ")
                        + step.operator().kind());
            }
        }
    }

    /** Returns the attempts whose tokens these are. */
    private Set<AttemptId> exactTokens(long operation, Scenario.Step step, List<String> named, List<Slice<?>> values) {
        List<Token> tokens = Token.decode(values);
        List<String> senders = tokens.stream().map(Token::task).toList();
        check(
                tokens.stream()
                                .allMatch(token -> token.operation() == operation
                                        && token.addressee()
                                                .equals(tokens.get(0).addressee()))
                        && (step.keepsValuesApart()
                                ? senders.equals(named)
                                : senders.size() == named.size() && senders.containsAll(named)),
                Invariant.REDUCE_IS_EXACT,
                () -> "operation " + operation + " names " + named + " but holds " + tokens);
        return tokens.stream()
                .map(token -> new AttemptId(token.task(), token.attempt()))
                .collect(Collectors.toSet());
    }

    private void agrees(NamedTask task, long operation, Delivery delivery) {
        if (simulation.stopped.contains(task.id)) {
            return;
        }
        Map<AttemptId, Delivery> results = sharedResults.computeIfAbsent(operation, absent -> new LinkedHashMap<>());
        results.keySet().removeIf(simulation.stopped::contains);
        results.entrySet().stream()
                .findFirst()
                .ifPresent(other -> check(
                        other.getValue().contributors().equals(delivery.contributors())
                                && Objects.deepEquals(
                                        other.getValue().values().get(0).array(),
                                        delivery.values().get(0).array()),
                        Invariant.SHARED_RESULTS_AGREE,
                        () -> task.id + " and " + other.getKey() + " differ in operation " + operation));
        results.put(task.id, delivery);
    }

    static void check(boolean holds, Invariant invariant, Supplier<String> detail) {
        if (!holds) {
            throw new Violation(invariant, detail.get());
        }
    }
}
