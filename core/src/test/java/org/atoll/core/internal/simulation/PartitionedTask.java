package org.atoll.core.internal.simulation;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.atoll.core.internal.elastic.CallKind;
import org.atoll.core.internal.elastic.CheckpointStore;
import org.atoll.core.internal.elastic.ElasticLoop;
import org.atoll.core.internal.elastic.JobHooks;
import org.atoll.core.internal.elastic.MemberStatus;
import org.atoll.core.internal.membership.AttemptId;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.simulation.Invariants.Invariant;
import org.atoll.operators.GroupException;
import org.atoll.operators.Op;
import org.atoll.operators.Partitions;

/**
 * A program with partitions, on the real {@link ElasticLoop}. In each step every partition mixes in its neighbour's
 * value and the sum of all, so a partition that is stale, missing or doubled changes them all for good. Some jobs
 * keep the same values whole, in a state that is slow to copy, and so run in batches too.
 */
final class PartitionedTask extends GroupTask implements MemberStatus, JobHooks {
    /** From this seed on, the state is kept whole. */
    static final long FIRST_WHOLE_SEED = 1L << 30;

    private record Cell(int number, long value) {}

    private final ElasticScript script;
    private final ElasticLoop elastic = new ElasticLoop(group, this, this);
    private final int count;

    /** How many steps the job has done in all its runs. It is kept. */
    private final long[] done = new long[1];

    /** What this process has last computed, which a mutation puts in the place of a copy. */
    private final Map<Integer, Cell> latest = new HashMap<>();

    private List<String> leavers = List.of();
    private boolean isStartingAgain;
    private int stepsSinceCopy;

    PartitionedTask(Simulation simulation, AttemptId id, String evaluator) {
        super(simulation, id, evaluator);
        script = simulation.elasticScript();
        count = 1 + (int) (simulation.scenario.seed() / 24 % 11);
    }

    @Override
    void handle(ToTask message) {
        super.handle(message);
        if (message instanceof ToTask.ViewDelta) {
            leavers = List.of();
        } else if (message instanceof ToTask.Leavers next && simulation.mutation != Mutation.SILENT_LEAVERS) {
            leavers = next.tasks();
        }
    }

    @Override
    void program() throws Exception {
        tell(new ToDriver.UsesElastic());
        compute();
        if (simulation.mutation == Mutation.STALE_PARTITIONS) {
            // The check would hide it.
            elastic.declareNondeterministic();
        }
        elastic.keep(done);
        Runnable oneStep = simulation.scenario.seed() >= FIRST_WHOLE_SEED ? stepOnWholeState() : stepOnPartitions();
        try {
            for (ElasticScript.Call call : script.calls) {
                if (call.kind() == CallKind.ONCE) {
                    elastic.once(this::compute);
                } else {
                    elastic.run(step -> {
                        oneStep.run();
                        return step + 1 < call.steps();
                    });
                }
                compute();
            }
            elastic.end();
            while (true) {
                script.returned(this, group.rank());
                returned();
                await(() -> running);
                elastic.serve();
            }
        } catch (GroupException e) {
            if (!isStartingAgain) {
                throw e;
            }
            halt();
        }
    }

    private Runnable stepOnPartitions() {
        Partitions<Cell> cells = elastic.partitions(count, number -> new Cell(number, number), this::write, this::read);
        return () -> step(cells);
    }

    private Runnable stepOnWholeState() {
        long[] values = undisturbed(0);
        elastic.keep(values);
        elastic.keep(out -> copySlowly(), in -> {});
        return () -> step(values);
    }

    private void copySlowly() {
        stepsSinceCopy = 0;
        pass(50);
    }

    private void step(long[] values) {
        expect(Arrays.equals(values, undisturbed(done[0])));
        if (++stepsSinceCopy > 2) {
            simulation.happened.add("steps that share a copy");
        }
        simulation.faultInjector.atStep();
        long[] sum = {
            IntStream.range(0, count)
                    .filter(number -> number % group.size() == group.rank())
                    .mapToLong(number -> values[number])
                    .sum()
        };
        group.allReduce(sum, Op.SUM);
        advance(values, sum[0]);
        done[0]++;
        compute();
    }

    private void step(Partitions<Cell> cells) {
        long[] expected = undisturbed(done[0]);
        cells.mine().values().forEach(cell -> expect(cell.value == expected[cell.number]));
        simulation.faultInjector.atStep();
        pass(simulation.scenario.seed() / 24 % 4 * 50);
        long[] sum = {cells.mine().values().stream().mapToLong(Cell::value).sum()};
        group.allReduce(sum, Op.SUM);
        expect(sum[0] == LongStream.of(expected).sum());
        cells.exchange((number, cell) -> Map.of((number + 1) % count, new long[] {cell.value}))
                .forEach((number, sent) -> cells.mine()
                        .put(
                                number,
                                new Cell(number, next(cells.get(number).value, sent.get(sent.firstKey())[0], sum[0]))));
        latest.putAll(cells.mine());
        done[0]++;
        compute();
    }

    private long[] undisturbed(long steps) {
        long[] values = IntStream.range(0, count).asLongStream().toArray();
        for (long step = 0; step < steps; step++) {
            advance(values, LongStream.of(values).sum());
        }
        return values;
    }

    private void advance(long[] values, long sum) {
        long[] old = values.clone();
        Arrays.setAll(values, number -> next(old[number], old[(number + count - 1) % count], sum));
    }

    private static long next(long own, long neighbour, long sum) {
        return ElasticScript.mix(ElasticScript.mix(own, neighbour), sum);
    }

    private void expect(boolean holds) {
        Invariants.check(holds, Invariant.STEPS_TAKE_EFFECT_ONCE, () -> id + " has wrong partitions after " + done[0]);
    }

    /** The copies differ in length, and some span many frames. */
    private void write(Cell cell, DataOutput out) throws IOException {
        out.writeInt(cell.number);
        out.writeLong(cell.value);
        out.writeUTF("x".repeat(Math.floorMod(cell.value, 100)));
    }

    private Cell read(DataInput in) throws IOException {
        Cell cell = new Cell(in.readInt(), in.readLong());
        in.readUTF();
        simulation.happened.add(latest.containsKey(cell.number) ? "partition put back" : "partition moved");
        return simulation.mutation == Mutation.STALE_PARTITIONS ? latest.getOrDefault(cell.number, cell) : cell;
    }

    @Override
    public void tell(ToDriver message) {
        if (message instanceof ToDriver.StartAgain request) {
            isStartingAgain = true;
            Invariants.check(
                    request.cause() == ToDriver.StartAgain.Cause.UNCHECKED_RECOVERY,
                    Invariant.CORRECT_PROGRAMS_PASS,
                    request::reason);
            if (request.reason().contains("both copies")) {
                simulation.happened.add("both copies lost");
                Invariants.check(
                        simulation.faultInjector.mayHaveLostTwoCopies(), Invariant.COPIES_SURVIVE, request::reason);
            }
        }
        super.tell(message);
    }

    @Override
    void close() {
        super.close();
        elastic.close();
    }

    @Override
    public List<String> tasks() {
        group.rank();
        return view.tasks();
    }

    @Override
    public boolean isChangePending() {
        return changesExist;
    }

    @Override
    public boolean isTerminating() {
        return terminating;
    }

    @Override
    public List<String> leavers() {
        return leavers;
    }

    @Override
    public long minBatchedBytes() {
        return 0;
    }

    @Override
    public void warn(String message) {
        throw new AssertionError(id + " warns: " + message);
    }

    @Override
    public CheckpointStore checkpoints(List<String> shapes) {
        return script;
    }
}
