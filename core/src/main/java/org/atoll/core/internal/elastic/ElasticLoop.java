package org.atoll.core.internal.elastic;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.atoll.core.internal.group.Purpose;
import org.atoll.core.internal.group.Reductions;
import org.atoll.core.internal.group.StrictGroup;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToDriver.StartAgain.Cause;
import org.atoll.core.internal.view.Progress;
import org.atoll.operators.Elastic;
import org.atoll.operators.GroupException;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.atoll.operators.ViewChangedException;
import org.jspecify.annotations.Nullable;

/** Runs an {@link ElasticMember} on the program's thread: its steps, and its collectives on the task's group. */
public final class ElasticLoop implements Elastic {
    /** Also ends the walk along causes that form a loop. */
    private static final int MAX_CAUSES = 32;

    private static final Step NO_STEP = step -> false;
    private static final Action NO_ACTION = () -> {};

    /** The job around the loop. */
    public interface JobHooks {
        void warn(String message);

        /** Returns where a program saves that keeps these items at its first call. */
        CheckpointStore checkpoints(List<String> shapes);

        /** Is called before a step counts, and may throw to refuse it. */
        default void checkStep() {}

        /** Hears what the program does from now on. */
        default void programIs(Activity activity) {}

        /** As {@link ElasticMember.JobState#healsUnchecked}. */
        default boolean healsUnchecked() {
            return false;
        }

        /** Returns how long to wait for members that may have had data of their own, if any are missing. */
        default Optional<Duration> waitForMissingRanks() {
            return Optional.empty();
        }

        /** Returns what the user should know beside the reason why a recovery is not trusted. */
        default String advice() {
            return "";
        }
    }

    /** The parts of a program in which a task's other services behave differently. */
    public enum Activity {
        ORDINARY,
        STEPPING,
        /** A step runs again to be checked, and has reported its progress the first time. */
        REPEATING,
        /** The action of {@code once} runs, on this member alone. */
        ACTING
    }

    /** Where the member stands in its job. {@link ElasticMember.JobState} documents each method. */
    public interface MemberStatus {
        List<String> tasks();

        boolean isChangePending();

        boolean isTerminating();

        void tell(ToDriver message);
    }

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
    private @Nullable ElasticMember member;
    private Place place = Place.OUTSIDE;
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
        keptState().add(values);
    }

    @Override
    public void keep(float[] values) {
        keptState().add(values);
    }

    @Override
    public void keep(long[] values) {
        keptState().add(values);
    }

    @Override
    public void keep(int[] values) {
        keptState().add(values);
    }

    @Override
    public void keep(short[] values) {
        keptState().add(values);
    }

    @Override
    public void keep(char[] values) {
        keptState().add(values);
    }

    @Override
    public void keep(byte[] values) {
        keptState().add(values);
    }

    @Override
    public void keep(boolean[] values) {
        keptState().add(values);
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
                if (!isViewChange(e)) {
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
        if (instruction instanceof Instruction.RunStep run) {
            host.programIs(Activity.STEPPING);
            boolean more = runStep(step, run.step());
            Reductions reduced = group.recorder().stop();
            if (observer.stepRan(run.step(), more, reduced)) {
                member().viewEnded();
            } else {
                member().stepDone(more, reduced);
            }
            return;
        } else if (instruction instanceof Instruction.RepeatStep repeat) {
            host.programIs(Activity.REPEATING);
            boolean more = runStep(repeat.call() == member().call() ? step : earlierStep, repeat.step());
            member().stepDone(more, group.recorder().stop());
            return;
        } else if (instruction instanceof Instruction.AwaitNewcomer) {
            if (awaitChange(host.waitForMissingRanks().orElse(Duration.ZERO))) {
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

    /** Returns whether the driver has announced a newcomer in time, and throws if the view ends first. */
    private boolean awaitChange(Duration limit) throws InterruptedException {
        return Polling.until(limit, () -> {
            group.awaitOpenCalls();
            return status.isChangePending();
        });
    }

    private boolean runStep(Step step, long number) throws Exception {
        place = Place.IN_STEP;
        group.recorder().start();
        int view = group.view();
        boolean more = step.run(number);
        if (group.view() != view) {
            throw new GroupException("A step called Group.rejoin(). Let the ViewChangedException leave the step,"
                    + " and Elastic puts the state back and repeats it");
        }
        group.awaitOpenCalls();
        host.checkStep();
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
        if (!member().beginOnceInStep()) {
            return;
        }
        group.madeFor(Purpose.ONCE).barrier();
        if (group.rank() == 0) {
            act(action);
            member().onceInStepDone();
        }
        group.madeFor(Purpose.ONCE).barrier();
        member().onceInStepDone();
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

    /** A future or a stream may have wrapped it. */
    private static boolean isViewChange(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .anyMatch(ViewChangedException.class::isInstance);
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
