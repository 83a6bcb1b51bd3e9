package org.atoll.core.internal.elastic;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.atoll.core.internal.group.Reductions;
import org.jspecify.annotations.Nullable;

/**
 * One member's part in {@code Elastic}. Its host begins a call, and then carries out each {@link #instruction} and
 * reports its end, until one is {@link Instruction.Return}.
 *
 * <p>A step counts only when a vote has shown that every member has finished it, so no shard's part of a step is ever
 * missing. Only then is the state copied. Any member's recovery point is therefore one that an undisturbed run passes
 * too, and recovery is no more than adopting the furthest, and having the {@link StepChecker} try it. A loss during
 * that is just another view.
 */
public final class ElasticMember {
    /** What a member needs to know of its job. */
    public interface JobState {
        int rank();

        /** Returns the tasks of the current view, in rank order. */
        List<String> tasks();

        /** Returns whether the driver has said that someone waits to join or to leave. */
        boolean isChangePending();

        /** Returns whether this member has told the driver that its process is being ended. */
        boolean isTerminating();

        /** Returns false if the members are not ready for anyone to leave after this step. */
        default boolean allowsChange() {
            return true;
        }

        /** Returns whether the step that has just run was so short that the next few had better share one copy. */
        default boolean wantsBatch() {
            return false;
        }

        /** Returns whether the step that has just run has output here that awaits {@link Instruction.SaveOutput}. */
        default boolean hasUnsavedOutput() {
            return false;
        }

        /** Hears how long it took to copy so many bytes of state after a step. */
        default void copied(long bytes, long nanos) {}

        default long nanoTime() {
            return 0;
        }

        /** Returns false if the program has said that a repeated step may have another outcome. */
        boolean isDeterministic();

        /** Returns whether the members are to go on after a change even if no step can be checked. */
        default boolean healsUnchecked() {
            return false;
        }

        /** Returns whether a member is missing that may have had data of its own, as in a joined job. */
        default boolean lacksRanks() {
            return false;
        }

        /**
         * Asks for the job to start again from the top, and returns what ends this member's program.
         *
         * @param isMistake whether the program is known to be at fault
         */
        RuntimeException startAgain(String reason, boolean isMistake);
    }

    private final KeptState kept;
    private final JobState host;
    private final CheckpointStore checkpoints;
    private final Instructions instructions = new Instructions();
    private final StepActions actions = new StepActions();
    private final StepChecker checker;
    private final ResumeChecker resumeChecker;

    // The program's own call. The point is ahead of it in a member that is catching up.
    private long call = -1;
    private CallKind kind = CallKind.END;
    private String line = "";
    private RecoveryPoint point =
            new RecoveryPoint(new Position(-1, 0), CallKind.END, StateCopy.EMPTY, null, History.NONE);

    /** A batch that has been voted on, and that counts only with the single step after it. */
    private record PendingBatch(FinishedStep steps, StateCopy end) {}

    private @Nullable PendingBatch pending;

    /** Memory of this call's that the end of the next such batch may be copied into. */
    private @Nullable StateCopy spareForBatch;

    public ElasticMember(KeptState kept, JobState host, CheckpointStore checkpoints) {
        this.kept = kept;
        this.host = host;
        this.checkpoints = checkpoints;
        checker = new StepChecker(kept, host, checkpoints, instructions);
        resumeChecker = new ResumeChecker(kept, checkpoints, instructions);
    }

    /** Begins the program's next call, which is at that line of its source. */
    public void begin(CallKind begun, String atLine) throws IOException, InterruptedException {
        call++;
        kind = begun;
        line = atLine;
        checker.callBegins(call, atLine);
        resumeChecker.callBegins(call, atLine);
        if (point.position().call() >= call) {
            resume();
            return;
        }
        StateCopy state = kind == CallKind.END ? StateCopy.EMPTY : kept.copy(null);
        History history = point.history().beginning(call, state);
        point = new RecoveryPoint(new Position(call, 0), kind, state, null, history);
        if (kind != CallKind.END) {
            compare();
        }
    }

    /** Returns the number of the program's present call, from 0. */
    public long call() {
        return call;
    }

    /** Returns the call that has ended and whose step a later {@link Instruction.RepeatStep} may name, or -1. */
    public long repeatableCall() {
        return checker.repeatableCall();
    }

    public Instruction instruction() {
        return instructions.current();
    }

    /** Goes on after any instruction but a step. */
    public void done() throws IOException, InterruptedException {
        instructions.done();
    }

    /** Goes on after so many steps or their repetition, given the answer of the last. */
    public void stepDone(long steps, boolean more, Reductions reduced) throws IOException, InterruptedException {
        instructions.stepDone(steps, more, reduced);
    }

    RecoveryPoint point() {
        return point;
    }

    /** Returns the point as a checkpoint has it, if that is between two steps of a run. */
    Optional<SavedState> savedState() {
        return point.kind() == CallKind.RUN && point.step() > 0
                ? SavedPoint.toState(point, kept.copies)
                : Optional.empty();
    }

    StepActions actions() {
        return actions;
    }

    /** Returns whether a checkpoint is to be saved if the batch ends now, or must be whatever it costs. */
    boolean wantsCheckpoint(boolean whateverItCosts) {
        return checkpoints.isEnabled()
                && (whateverItCosts || (host.rank() == 0 && checkpoints.isDue(point.contentBytes())));
    }

    /** Gives up the instruction, whose view is over. After the program's return, this is how a member is recalled. */
    public void viewEnded() {
        forgetBatch();
        checker.viewEnded();
        instructions.await(new Instruction.Rejoin(), this::compare);
    }

    private void compare() {
        exchangeOffers(false);
    }

    private void exchangeOffers(boolean afterRestore) {
        long[] all = new long[Offer.WORDS * host.tasks().size()];
        Offer mine =
                new Offer(host.rank(), point.position(), point.kind(), actions.mark(), point.digest(), checker.isDue());
        instructions.await(
                new Instruction.AllGather(mine.words(), all), () -> shareActions(Offer.parse(all), afterRestore));
    }

    private void shareActions(List<Offer> offers, boolean afterRestore) throws IOException, InterruptedException {
        Offer latest = offers.get(0);
        boolean areEqual = true;
        for (Offer offer : offers) {
            areEqual &= offer.actions().equals(latest.actions());
            latest = offer.actions().compareTo(latest.actions()) > 0 ? offer : latest;
        }
        if (areEqual) {
            choose(offers, afterRestore);
            return;
        }
        StepActions.Mark mark = latest.actions();
        instructions.broadcast(host.rank() == latest.rank() ? actions.sites() : null, latest.rank(), sites -> {
            actions.adopt(mark, sites);
            choose(offers, afterRestore);
        });
    }

    /** All members see the same offers, and so choose alike. */
    private void choose(List<Offer> offers, boolean afterRestore) throws IOException, InterruptedException {
        Offer furthest = Collections.max(
                offers, Comparator.comparing(Offer::position).thenComparing(Offer::rank, Comparator.reverseOrder()));
        Position position = furthest.position();
        if (offers.stream().anyMatch(Offer::needsCheck)) {
            checker.membersChanged(position, resumeChecker.isResuming());
        }
        for (Offer offer : offers) {
            if (offer.position().call() == position.call() && offer.kind() != furthest.kind()) {
                throw callsDiffer(task(offer.rank()), offer.kind(), task(furthest.rank()), furthest.kind());
            }
        }
        List<Offer> level = offers.stream()
                .filter(offer -> offer.position().equals(position))
                .toList();
        if (!level.stream().allMatch(furthest::hasContentsOf)) {
            String when =
                    position.step() == 0 ? "as the call at " + line + " begins" : "before step " + position.step();
            failForDifference(point.position().equals(position) ? point.state() : null, furthest.rank(), when);
        } else if (position.equals(Position.START) && checkpoints.isEnabled() && !afterRestore) {
            restoreCheckpoint();
        } else {
            if (afterRestore && !position.equals(Position.START)) {
                resumeChecker.resumes(host.isDeterministic());
            }
            if (offers.stream().allMatch(furthest::hasContentsOf)) {
                point = point.at(position, point.state(), point.previous());
                resume();
            } else {
                handOver(furthest.rank());
            }
        }
    }

    private void restoreCheckpoint() throws IOException, InterruptedException {
        Optional<RecoveryPoint> saved =
                host.rank() == 0 ? checkpoints.restore(in -> SavedPoint.read(in, kept.copies)) : Optional.empty();
        if (saved.isPresent() && !saved.get().position().equals(Position.START)) {
            point = saved.get();
            resumeChecker.resumes(host.isDeterministic());
        }
        exchangeOffers(true);
    }

    /** The others receive into new arrays, so that their own points survive a loss in the middle of this. */
    private void handOver(int source) throws IOException {
        boolean sends = host.rank() == source;
        instructions.broadcast(sends ? point.outline() : null, source, outline -> {
            RecoveryPoint handed =
                    sends ? point : RecoveryPoint.readOutline(new DataInputStream(new ByteArrayInputStream(outline)));
            instructions.broadcastEach(handed.contents().iterator(), source, () -> {
                point = handed;
                resume();
            });
        });
    }

    /** A member whose state differs from the source's names the item. The others wait for that. */
    private void failForDifference(@Nullable StateCopy mine, int source, String when) throws IOException {
        byte[] sent = mine != null && host.rank() == source ? StateMismatch.summary(mine) : null;
        instructions.broadcast(sent, source, summary -> {
            Optional<String> difference =
                    mine == null ? Optional.empty() : StateMismatch.describe(kept, mine, task(source), summary);
            if (difference.isPresent()) {
                throw statesDiffer(when + ": " + difference.get());
            }
            instructions.awaitAll(() -> {
                throw statesDiffer(when + ": not all members have called Elastic.declareNondeterministic()");
            });
        });
    }

    private RuntimeException statesDiffer(String how) {
        return checker.disagreement("The members' kept states differ " + how + ". All members must keep the same"
                + " things, with the same values. Reduce what each has computed before it goes into the state, and let"
                + " once() set what one member alone chooses, such as a random start. Inside a step, once() must"
                + " not change the state.");
    }

    /** Goes on from a point that all members have. */
    private void resume() throws IOException, InterruptedException {
        resumeChecker.callResumes(point, kind);
        if (kind == CallKind.END && point.position().call() > call) {
            throw callsDiffer("this task", kind, "another", point.kind());
        } else if (point.position().call() > call) {
            resumeChecker.beforeSkip(point, this::skip, this::rewind);
        } else if (point.kind() != kind) {
            throw callsDiffer("this task", kind, "another", point.kind());
        } else if (kind == CallKind.END) {
            instructions.returnToProgram();
        } else if (kind == CallKind.RUN) {
            kept.check(point.state());
            Instructions.Continuation run = () -> {
                kept.restore(point.state());
                step(false);
            };
            resumeChecker.beforeStep(point, run, () -> checker.beforeStep(point, run));
        } else {
            kept.check(point.state());
            kept.restore(point.state());
            once();
        }
    }

    /** Returns from a call that the others have finished. */
    private void skip() throws IOException {
        kept.restore(point.resultOf(call));
        returnToProgram();
    }

    /** Takes up a run that had ended in a checkpoint, since it now has more steps or its last batch differs. */
    private void rewind(FinishedStep last) throws IOException {
        RecoveryPoint rewound = point.rewoundTo(last);
        kept.restore(rewound.state());
        if (host.rank() == 0) {
            checkpoints.goesBack(line, last.position().step());
        }
        // The steps write over a point's copy, and the history may share this one.
        point = rewound.at(rewound.position(), kept.copy(null), null);
        step(false);
    }

    private void step(boolean asBatch) {
        instructions.awaitStep(
                new Instruction.RunStep(point.step(), asBatch || point.state().hasPartitions()), this::vote);
    }

    private void vote(boolean more, Reductions reduced) throws IOException {
        StateCopy end = more ? null : kept.copy(null);
        FinishedStep step = finishedStep(more, reduced);
        boolean mayChange = host.allowsChange() && !step.isBetweenSingleSteps();
        Vote vote = Vote.of(
                mayChange && host.isChangePending(),
                mayChange && host.isTerminating(),
                more,
                step.steps() == 1 && host.isDeterministic() && host.wantsBatch(),
                host.hasUnsavedOutput(),
                end == null ? 0 : end.digest());
        instructions.await(new Instruction.AllReduce(vote.words()), () -> {
            if (vote.hasUnsavedOutput()) {
                // Saving changes the kept state, and the step must not count before it is done.
                instructions.await(new Instruction.SaveOutput(), () -> vote(more, reduced));
            } else if (vote.answersDiffer()) {
                throw checker.disagreement("Step " + (step.end().step() - 1)
                        + " returned true on some members and false on others," + " in the run at " + line
                        + "; its answer must follow from the step's number and the kept state.");
            } else if (vote.digestsDiffer()) {
                failForDifference(end, 0, "after the last step of the run at " + line);
            } else if (end == null) {
                checker.afterStep(step, () -> {
                    if (step.isBetweenSingleSteps()) {
                        awaitSingleStep(step);
                    } else {
                        commit(step, vote);
                    }
                });
            } else {
                checker.afterStep(step, () -> {
                    // The start of the last step, so that a new job can find out for itself whether more are to follow.
                    save(true);
                    finish(end, host.isDeterministic() ? step : null);
                });
            }
        });
    }

    private FinishedStep finishedStep(boolean more, Reductions reduced) {
        if (pending == null) {
            return new FinishedStep(point.position(), instructions.stepsRun(), more, point.state(), reduced);
        }
        FinishedStep single = new FinishedStep(pending.steps.end(), 1, more, pending.end, reduced);
        // The steps that a run leaves in the history must follow each other, and the point is still before the batch.
        return more ? single : pending.steps.followedBy(single);
    }

    /** The point stays where it is, so that a loss is never checked by the batch. */
    private void awaitSingleStep(FinishedStep batch) throws IOException {
        pending = new PendingBatch(batch, kept.copy(spareForBatch));
        spareForBatch = null;
        instructions.awaitStep(new Instruction.RunStep(batch.end().step(), false), this::vote);
    }

    private void forgetBatch() {
        pending = null;
        spareForBatch = null;
    }

    /** Two copies take turns: one holds the start of the last finished step, and the other its end. */
    private void commit(FinishedStep step, Vote vote) throws IOException {
        FinishedStep older = point.previous();
        StateCopy spare = !host.isDeterministic() ? point.state() : older == null ? null : older.before();
        if (pending != null) {
            spareForBatch = point.state();
            pending = null;
        }
        long startNanos = host.nanoTime();
        StateCopy copy = kept.copy(spare);
        host.copied(copy.byteCount(), host.nanoTime() - startNanos);
        point = point.following(step, copy, host.isDeterministic());
        save(vote.isAnyoneTerminating());
        if (vote.wantsChange()) {
            viewEnded();
        } else {
            step(vote.wantsBatch());
        }
    }

    private void save(boolean whateverItCosts) throws IOException {
        RecoveryPoint saved = point;
        if (host.rank() == 0 && wantsCheckpoint(whateverItCosts) && SavedPoint.canWrite(saved, kept.copies)) {
            checkpoints.save(out -> SavedPoint.write(saved, kept.copies, out));
        }
    }

    /**
     * The member that acts moves on without a vote, so that another's death cannot make it act again. Nobody returns
     * until all know that it is done, so neither can its own death after that.
     */
    private void once() {
        if (point.step() > 0) {
            instructions.awaitAll(() -> finish(point.state(), null));
        } else if (host.rank() == 0) {
            instructions.await(new Instruction.RunAction(), () -> {
                point = point.at(point.position().next(), kept.copy(point.state()), null);
                compare();
            });
        } else {
            compare();
        }
    }

    private void finish(StateCopy end, @Nullable FinishedStep last) {
        forgetBatch();
        point = point.ended(end, last);
        returnToProgram();
    }

    private void returnToProgram() {
        checker.callEnds(point);
        instructions.returnToProgram();
    }

    private String task(int rank) {
        return host.tasks().get(rank);
    }

    private RuntimeException callsDiffer(String one, CallKind its, String other, CallKind theirs) {
        return checker.disagreement(
                "The members' calls differ at " + line + ": " + one + " has " + its.description + " where " + other
                        + " has " + theirs.description + ". All members must make the same calls in the same order.");
    }
}
