package org.atoll.core.internal.simulation;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.atoll.core.internal.elastic.CallKind;
import org.atoll.core.internal.elastic.CheckpointStore;
import org.atoll.core.internal.elastic.RecoveryPoint;
import org.atoll.core.internal.membership.AttemptId;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.operators.Elastic;
import org.jspecify.annotations.Nullable;

/**
 * A program on {@code Elastic}, and what its runs have shown so far. Its state is a hash of all that has been done to
 * it, so a step that is lost, repeated or short of a shard changes it for good.
 */
final class ElasticScript implements CheckpointStore {
    /** A call of the program. That of {@code once} has one step. */
    record Call(CallKind kind, int steps) {}

    /** Ends a task's program, after the task has told the driver why. */
    static final class Ended extends RuntimeException {
        private static final long serialVersionUID = 1;

        final ToDriver.Failed failure;

        Ended(ToDriver.Fault fault, String reason) {
            super(reason);
            failure = new ToDriver.Failed(fault, reason);
        }
    }

    final List<Call> calls = new ArrayList<>();

    /** Whether each step also uses a count of the steps that its process has run, which the program does not keep. */
    final boolean hasUnkeptState;

    private final Simulation simulation;

    /** An undisturbed run's state at the start of each step of each call, and at the call's end. */
    private final List<long[]> expected = new ArrayList<>();

    private final Map<Integer, AttemptId> actors = new HashMap<>();
    private final Map<String, Integer> ranksAtReturn = new HashMap<>();
    private byte @Nullable [] checkpoint;

    ElasticScript(Simulation simulation) {
        this.simulation = simulation;
        SplittableRandom random = new SplittableRandom(simulation.scenario.seed());
        int left = simulation.scenario.script().size();
        for (int runs = 1 + random.nextInt(3); runs > 0 && left > 0; runs--) {
            addOnceOrNot(random);
            int steps = runs == 1 ? left : 1 + random.nextInt(left);
            calls.add(new Call(CallKind.RUN, steps));
            left -= steps;
        }
        addOnceOrNot(random);
        hasUnkeptState = random.nextInt(4) == 0
                && simulation.scenario.use() == Scenario.Use.ELASTIC
                && (simulation.mutation == Mutation.NONE || simulation.mutation == Mutation.NO_CHECK);
        long state = 0;
        long stepsRun = 0;
        long everyShard = (1L << simulation.scenario.shape().shards().size()) - 1;
        for (Call call : calls) {
            long[] states = new long[call.steps + 1];
            states[0] = mix(state, 0);
            for (int step = 0; step < call.steps; step++) {
                long begun = mix(states[step], 1);
                states[step + 1] = call.kind == CallKind.ONCE
                        ? begun
                        : mix(begun, terms(begun, everyShard, hasUnkeptState ? stepsRun++ : 0));
            }
            expected.add(states);
            state = states[call.steps];
        }
    }

    /** The program mixes in 0 before each call, 1 as a step or an action begins, and then a step's sum. */
    static long mix(long state, long input) {
        return new SplittableRandom(state * 31 + input).nextLong();
    }

    static long terms(long state, long shards, long unkept) {
        return IntStream.range(0, Long.SIZE)
                .filter(shard -> (shards >> shard & 1) == 1)
                .mapToLong(shard -> mix(state + unkept, 2 + shard))
                .sum();
    }

    void checkState(ElasticTask task, int call, long step, long state) {
        Invariants.check(
                state == expected.get(call)[(int) step],
                Invariants.Invariant.STEPS_TAKE_EFFECT_ONCE,
                () -> task.id + " has a wrong state at step " + step + " of call " + call);
    }

    void checkResult(ElasticTask task, int call, long state) {
        checkState(task, call, calls.get(call).steps, state);
    }

    void stepRepeated(ElasticTask task) {
        simulation.happened.add("repeated step");
        Invariants.check(
                simulation.faultInjector.hasCausedLoss(),
                Invariants.Invariant.PLANNED_CHANGES_REPEAT_NOTHING,
                () -> task.id + " repeats a step, though nothing was lost");
    }

    void stepChecked(ElasticTask task, boolean ofEarlierCall) {
        simulation.happened.add(ofEarlierCall ? "check of an earlier run" : "check");
        Invariants.check(
                simulation.faultInjector.hasInjected()
                        || simulation.scenario.shape().minWorkers() > 0,
                Invariants.Invariant.ONLY_CHANGES_ARE_CHECKED,
                () -> task.id + " checks a step, though the members have not changed");
    }

    void startsAgain(ElasticTask task, String reason, boolean isMistake) {
        simulation.happened.add(isMistake ? "failed check" : "nothing to check");
        blames(isMistake, task.id + " says: " + reason);
    }

    void acted(ElasticTask task, int call) {
        AttemptId earlier = actors.put(call, task.id);
        Invariants.check(
                earlier == null || simulation.stopped.contains(earlier),
                Invariants.Invariant.ONCE_IS_DONE_ONCE,
                () -> task.id + " repeats the action of " + earlier + ", which lives");
        simulation.happened.add(earlier == null ? "once" : "once taken over");
    }

    void returned(GroupTask task, int rank) {
        ranksAtReturn.put(task.id.task(), rank);
    }

    void checkEnd(Outcome outcome) {
        Invariants.check(
                outcome.kind() == Outcome.Kind.SUCCEEDED
                        && outcome.results().keySet().stream()
                                        .filter(task -> ranksAtReturn.get(task) == 0)
                                        .count()
                                == 1,
                Invariants.Invariant.RUN_ENDS,
                () -> outcome + " with the ranks " + ranksAtReturn);
    }

    @Override
    public boolean isEnabled() {
        return simulation.scenario.seed() % 4 == 1;
    }

    @Override
    public boolean isDue(long bytes) {
        return simulation.random.nextInt(3) == 0;
    }

    @Override
    public void save(Elastic.Writer content) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        content.write(new DataOutputStream(bytes));
        checkpoint = bytes.toByteArray();
    }

    @Override
    public Optional<RecoveryPoint> restore(Reader reader) throws IOException {
        if (checkpoint == null) {
            return Optional.empty();
        }
        simulation.happened.add("checkpoint restored");
        return Optional.of(reader.read(new DataInputStream(new ByteArrayInputStream(checkpoint))));
    }

    @Override
    public RuntimeException refusal(String reason) {
        simulation.happened.add("checkpoint refused");
        blames(true, reason);
        return new Ended(ToDriver.Fault.BAD_INPUT, reason);
    }

    private void blames(boolean program, String reason) {
        Invariants.check(hasUnkeptState || !program, Invariants.Invariant.CORRECT_PROGRAMS_PASS, () -> reason);
    }

    private void addOnceOrNot(SplittableRandom random) {
        if (random.nextBoolean()) {
            calls.add(new Call(CallKind.ONCE, 1));
        }
    }
}
