package org.atoll.core.internal.elastic;

import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import org.atoll.core.internal.errors.Causes;
import org.atoll.core.internal.group.Purpose;
import org.atoll.core.internal.group.Reductions;
import org.atoll.core.internal.group.StrictGroup;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToDriver.StartAgain.Cause;
import org.atoll.core.internal.view.Progress;
import org.atoll.operators.Elastic;
import org.atoll.operators.GroupException;
import org.atoll.operators.Op;
import org.atoll.operators.Partitions;
import org.atoll.operators.Slice;
import org.atoll.operators.ViewChangedException;
import org.jspecify.annotations.Nullable;

/** Runs an {@link ElasticMember} on the program's thread: its steps, and its collectives on the task's group. */
public final class ElasticLoop implements Elastic, Closeable {

    private static final Step NO_STEP = step -> false;
    private static final Action NO_ACTION = () -> {};

    private enum Place {
        OUTSIDE,
        IN_STEP,
        IN_ACTION,
        /** A call has thrown, and the other members still count on it. */
        BROKEN
    }

    private final StrictGroup group;
    private final MemberStatus status;
    private final JobHooks host;
    private final KeptState kept = new KeptState();
    private final PartitionKeeper partitions;
    private final Batches batches;
    private @Nullable ElasticMember member;
    private Place place = Place.OUTSIDE;
    private long stepNumber;
    private boolean isDeterministic = true;
    private ProgramObserver observer = ProgramObserver.NONE;

    /** The code of the {@linkplain ElasticMember#repeatableCall run} whose last step may have to be repeated. */
    private Step earlierStep = NO_STEP;

    /** The view's count of collectives when the last call returned. */
    private long collectivesAtReturn;

    private boolean hasWarnedOfCollective;

    public ElasticLoop(StrictGroup group, MemberStatus status, JobHooks host) {
        this.status = status;
        this.group = group;
        this.host = host;
        partitions = new PartitionKeeper(group, kept, host.expectedMembers());
        batches = new Batches(group, status, host, partitions);
    }

    /** Makes this member one of a job that is being verified. A replacement waits here until it may join. */
    public Verification verify(Verification.Plan plan) throws IOException, InterruptedException {
        Verification verification = new Verification(plan, kept, new MemberHost());
        observer = verification;
        return verification;
    }

    @Override
    public void declareNondeterministic() {
        if (member != null) {
            throw new GroupException("Elastic.declareNondeterministic must come before the first run or once");
        }
        isDeterministic = false;
    }

    @Override
    public void keep(double[] values) {
        keptState().addArray(values);
    }

    @Override
    public void keep(float[] values) {
        keptState().addArray(values);
    }

    @Override
    public void keep(long[] values) {
        keptState().addArray(values);
    }

    @Override
    public void keep(int[] values) {
        keptState().addArray(values);
    }

    @Override
    public void keep(short[] values) {
        keptState().addArray(values);
    }

    @Override
    public void keep(char[] values) {
        keptState().addArray(values);
    }

    @Override
    public void keep(byte[] values) {
        keptState().addArray(values);
    }

    @Override
    public void keep(boolean[] values) {
        keptState().addArray(values);
    }

    @Override
    public void keep(double[][] rows) {
        keptState().addRows(rows);
    }

    @Override
    public <T> Partitions<T> partitions(int count, IntFunction<T> initial) {
        String line = SourceLine.ofCaller();
        return add(new KeptPartitions.Spec<>(count, initial, new PartitionForm.OfArrays<>(line), null, line));
    }

    @Override
    public <T> Partitions<T> partitions(
            int count, IntFunction<T> initial, Partitions.Writer<T> writer, Partitions.Reader<T> reader) {
        String line = SourceLine.ofCaller();
        PartitionForm<T> form = new PartitionForm.OfObjects<>(line, writer, reader);
        return add(new KeptPartitions.Spec<>(count, initial, form, null, line));
    }

    /** Makes a partition of primitive arrays for each shard, which is always on the member that holds that shard. */
    public <T> Partitions<T> partitions(ShardOwnership shards, IntFunction<T> initial, String line) {
        return add(
                new KeptPartitions.Spec<>(shards.count(), initial, new PartitionForm.OfArrays<>(line), shards, line));
    }

    private <T> Partitions<T> add(KeptPartitions.Spec<T> spec) {
        requireOutside("Elastic.partitions");
        return partitions.add(spec, () -> {
            if (place != Place.IN_STEP) {
                throw new GroupException(
                        "Partitions can be used only inside a step, and not in the action of once, since"
                                + " a member has only some of them. Use a step, if need be in a run of one step");
            }
        });
    }

    @Override
    public void keep(Writer writer, Reader reader) {
        keptState().add(writer, reader);
    }

    @Override
    public void run(Step step) throws Exception {
        requireOutside("Elastic.run");
        begin(CallKind.RUN);
        follow(Objects.requireNonNull(step), NO_ACTION);
        if (member().repeatableCall() == member().call()) {
            earlierStep = step;
        }
    }

    @Override
    public void once(Action action) throws Exception {
        if (place == Place.IN_STEP) {
            onceInStep(action);
        } else {
            requireOutside("Elastic.once");
            begin(CallKind.ONCE);
            follow(NO_STEP, Objects.requireNonNull(action));
        }
    }

    /** Notes that the program has returned. */
    public void end() throws IOException, InterruptedException {
        requireOutside("A task's return");
        begin(CallKind.END);
    }

    /** After the program's return, takes part in one more view, for members that have yet to get the state. */
    public void serve() throws Exception {
        member().viewEnded();
        follow(NO_STEP, NO_ACTION);
    }

    /** Returns what a checkpoint of the last step would hold, if the program has not gone on to another call. */
    public Optional<SavedState> savedState() {
        return member == null ? Optional.empty() : member.savedState();
    }

    /** Gives up the copies of partitions. Any thread may call it. */
    @Override
    public void close() {
        kept.copies.close();
    }

    private void begin(CallKind kind) throws IOException, InterruptedException {
        if (!hasWarnedOfCollective && collectives() != collectivesAtReturn && group.rank() == 0) {
            hasWarnedOfCollective = true;
            host.warn("The program has called a collective outside Elastic's steps, so the job may fail when a member"
                    + " dies or joins. Call it inside a step, if need be in a run of one step.");
        }
        String line = SourceLine.ofCaller();
        observer.callBegins(member().call() + 1, kind, line);
        member().begin(kind, line);
    }

    private long collectives() {
        Progress progress = group.progress();
        return progress == null ? 0 : progress.finished();
    }

    private void follow(Step step, Action action) throws Exception {
        place = Place.BROKEN;
        while (!(member().instruction() instanceof Instruction.Return)) {
            try {
                carryOut(member().instruction(), step, action);
            } catch (Exception e) {
                if (!Causes.include(e, ViewChangedException.class)) {
                    throw e;
                } else if (!group.hasViewEnded()) {
                    throw new GroupException(
                            "A step used a group that was split off in an earlier view; call split inside the step");
                }
                // A callback of the step must not change the state after it has been put back.
                group.awaitCallbacks();
                member().viewEnded();
            } finally {
                place = Place.BROKEN;
                host.programIs(Activity.ORDINARY);
            }
        }
        collectivesAtReturn = collectives();
        place = Place.OUTSIDE;
    }

    private void carryOut(Instruction instruction, Step step, Action action) throws Exception {
        boolean runsSteps = instruction instanceof Instruction.RunStep || instruction instanceof Instruction.RepeatStep;
        if (runsSteps && !batches.begin(member(), new MemberHost())) {
            member().viewEnded();
            return;
        } else if (instruction instanceof Instruction.RunStep run) {
            runBatch(step, run);
            return;
        } else if (instruction instanceof Instruction.RepeatStep repeat) {
            repeatBatch(repeat.call() == member().call() ? step : earlierStep, repeat);
            return;
        } else if (instruction instanceof Instruction.AwaitNewcomer) {
            if (batches.awaitChange(host.waitForMissingRanks().orElse(Duration.ZERO))) {
                member().viewEnded();
            } else {
                member().done();
            }
            return;
        }
        if (instruction instanceof Instruction.AllReduce reduce) {
            group.madeFor(Purpose.STEP_END).allReduce(reduce.words(), Op.MAX);
        } else if (instruction instanceof Instruction.Barrier) {
            group.madeFor(Purpose.ONCE).allReduce(new long[0], Op.MAX);
        } else if (instruction instanceof Instruction.AllGather gather) {
            group.madeFor(Purpose.CALL_START).allGather(Slice.of(gather.mine()), Slice.of(gather.all()));
        } else if (instruction instanceof Instruction.Broadcast broadcast) {
            group.madeFor(Purpose.HAND_OVER).broadcast(broadcast.bytes(), broadcast.root());
        } else if (instruction instanceof Instruction.SaveOutput) {
            host.saveOutput();
        } else if (instruction instanceof Instruction.RunAction) {
            observer.actionBegins();
            act(action);
            observer.actionEnds();
        } else {
            do {
                group.rejoin();
            } while (observer.rejoined());
        }
        member().done();
    }

    /** Runs one step, or as many of a batch as the members agree on. */
    private void runBatch(Step step, Instruction.RunStep first) throws Exception {
        long next = first.step();
        boolean more;
        do {
            more = runStep(step, next++, Activity.STEPPING);
        } while (!batches.endsAfterStep(member(), first.isBatch(), more, observer.isVerifying()));
        Reductions reduced = group.recorder().stop();
        if (observer.stepRan(next - 1, more, reduced)) {
            member().viewEnded();
        } else {
            member().stepDone(next - first.step(), more, reduced);
        }
    }

    private void repeatBatch(Step step, Instruction.RepeatStep repeat) throws Exception {
        boolean more = true;
        for (long done = 0; done < repeat.count() && more; done++) {
            more = runStep(step, repeat.step() + done, Activity.REPEATING);
        }
        member().stepDone(repeat.count(), more, group.recorder().stop());
    }

    private boolean runStep(Step step, long number, Activity activity) throws Exception {
        host.programIs(activity);
        place = Place.IN_STEP;
        stepNumber = number;
        member().actions().stepBegins();
        int view = group.view();
        boolean more = step.run(number);
        if (group.view() != view) {
            throw new GroupException("A step called Group.rejoin(). Let the ViewChangedException leave the step,"
                    + " and Elastic puts the state back and repeats it");
        }
        group.awaitOpenCalls();
        host.checkStep();
        if (activity == Activity.REPEATING || observer.isVerifying()) {
            // The state is compared before any vote could tell of output.
            host.saveOutput();
        }
        partitions.stepEnds();
        return more;
    }

    private void act(Action action) throws Exception {
        Place before = place;
        place = Place.IN_ACTION;
        host.programIs(Activity.ACTING);
        try {
            action.run();
        } finally {
            host.programIs(before == Place.IN_STEP ? Activity.STEPPING : Activity.ORDINARY);
            place = before;
        }
    }

    private void onceInStep(Action action) throws Exception {
        StepActions actions = member().actions();
        Position step = new Position(member().call(), stepNumber);
        if (!(member().instruction() instanceof Instruction.RunStep) || actions.hasPassed(step)) {
            return;
        }
        // The members may call from different places, and the action is rank 0's.
        long[] site = {group.rank() == 0 ? SourceLine.siteInStep() : Long.MIN_VALUE};
        group.madeFor(Purpose.ONCE).allReduce(site, Op.MAX);
        if (!actions.begin(step, site[0])) {
            return;
        }
        if (group.rank() == 0) {
            act(action);
            actions.finish(step, site[0]);
        }
        group.madeFor(Purpose.ONCE).barrier();
        actions.finish(step, site[0]);
        // Nobody goes on until all know that it is done.
        group.madeFor(Purpose.ONCE).barrier();
    }

    private KeptState keptState() {
        requireOutside("Elastic.keep");
        return kept;
    }

    private ElasticMember member() {
        if (member == null) {
            member = new ElasticMember(kept, new MemberHost(), host.checkpoints(kept.shapes()));
        }
        return member;
    }

    private void requireOutside(String what) {
        if (place == Place.BROKEN) {
            throw new GroupException(what + " cannot follow a call of Elastic that threw, as the other members still"
                    + " count on that call. Catch the exception inside the step, or let the task fail");
        } else if (place != Place.OUTSIDE) {
            throw new GroupException(what + " cannot be called inside a step, or inside the action of once");
        }
    }

    private final class MemberHost implements Verification.Member {
        @Override
        public int rank() {
            return group.rank();
        }

        @Override
        public List<String> tasks() {
            return status.tasks();
        }

        @Override
        public boolean isChangePending() {
            return status.isChangePending();
        }

        @Override
        public boolean isTerminating() {
            return status.isTerminating();
        }

        @Override
        public boolean allowsChange() {
            return batches.allowsChange();
        }

        @Override
        public boolean wantsBatch() {
            return batches.isWorthwhile();
        }

        @Override
        public boolean hasUnsavedOutput() {
            return host.hasUnsavedOutput();
        }

        @Override
        public void copied(long bytes, long nanos) {
            batches.keptStateCopied(bytes, nanos);
        }

        @Override
        public long nanoTime() {
            return group.nanoTime();
        }

        @Override
        public boolean isDeterministic() {
            return isDeterministic;
        }

        @Override
        public boolean healsUnchecked() {
            return observer.isVerifying() || host.healsUnchecked();
        }

        @Override
        public boolean lacksRanks() {
            return host.waitForMissingRanks().isPresent();
        }

        /** To verify a job is to find such faults, and not to get past them. */
        @Override
        public RuntimeException startAgain(String reason, boolean isMistake) {
            host.startsAgain(isMistake);
            if (!observer.isVerifying()) {
                status.tell(new ToDriver.StartAgain(Cause.ofRecovery(isMistake), reason + host.advice()));
            }
            return new GroupException(reason + host.advice());
        }

        @Override
        public RuntimeException die() {
            String reason = "it was ended on purpose, to verify the job";
            status.tell(new ToDriver.Failed(ToDriver.Fault.INJECTED, reason));
            return new IllegalStateException(reason);
        }
    }
}
