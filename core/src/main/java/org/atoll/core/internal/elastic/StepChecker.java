package org.atoll.core.internal.elastic;

import java.io.IOException;
import java.util.Optional;
import org.atoll.core.internal.elastic.Instructions.Continuation;
import org.atoll.operators.GroupException;

/**
 * Has the members run a finished step again before they rely on a recovery from a change of members. All members go
 * through the same states here, since every change reaches them through their offers.
 */
final class StepChecker {
    private enum Due {
        NOTHING,
        /** The step that finished last, before any other is run. */
        LAST_STEP,
        /** The next step that has an outcome, since what has been checked was not of the present run. */
        NEXT_STEP
    }

    private final KeptState kept;
    private final ElasticMember.JobState host;
    private final CheckpointStore checkpoints;
    private final Instructions instructions;

    private Due due = Due.NOTHING;
    private boolean haveMembersChanged;

    // The program's present call, and the latest that has ended and left a step to repeat.
    private long call;
    private String line = "";
    private long repeatableCall = -1;
    private String repeatableLine = "";

    StepChecker(KeptState kept, ElasticMember.JobState host, CheckpointStore checkpoints, Instructions instructions) {
        this.kept = kept;
        this.host = host;
        this.checkpoints = checkpoints;
        this.instructions = instructions;
    }

    void callBegins(long number, String atLine) {
        call = number;
        line = atLine;
    }

    void callEnds(RecoveryPoint point) {
        if (point.lastCheckableStep(call).filter(step -> step.call() == call).isPresent()) {
            repeatableCall = call;
            repeatableLine = line;
        }
    }

    long repeatableCall() {
        return repeatableCall;
    }

    boolean isDue() {
        return due == Due.LAST_STEP;
    }

    /** Returns what follows when the members disagree. After a change of members, the recovery may be to blame. */
    RuntimeException disagreement(String reason) {
        return haveMembersChanged && host.isDeterministic()
                ? host.startAgain(reason + " The members had changed before. " + RecoveryCheck.LIKELY_CAUSES, true)
                : new GroupException(reason);
    }

    void viewEnded() {
        due = Due.LAST_STEP;
    }

    /** Hears that some member's view has ended since the last check. The furthest member is at that position. */
    void membersChanged(Position position, boolean isResuming) {
        due = Due.LAST_STEP;
        haveMembersChanged = true;
        boolean isBeforeCheckpoint = position.equals(Position.START) && checkpoints.isEnabled();
        if (isResuming || (isBeforeCheckpoint && host.isDeterministic())) {
            throw nothingToCheck();
        }
    }

    /** Checks what is due before the members run the step at a point. The kept state is undefined afterwards. */
    void beforeStep(RecoveryPoint point, Continuation then) throws IOException, InterruptedException {
        FinishedStep previous = point.previous();
        if (due != Due.LAST_STEP || !host.isDeterministic()) {
            then.run();
        } else if (previous != null && previous.hasOutcome(point.state())) {
            repeatThen(previous, point.state(), Due.NOTHING, then);
        } else {
            checkEarlierRun(point, then);
        }
    }

    /** Checks a step that all have just finished, if that is due. The kept state is as that step has left it. */
    void afterStep(FinishedStep step, Continuation then) throws IOException, InterruptedException {
        StateCopy after = due == Due.NEXT_STEP ? kept.copy(null) : null;
        if (after == null || !step.isCheckable(after)) {
            then.run();
            return;
        }
        repeatThen(step, after, Due.NOTHING, () -> {
            kept.restore(after);
            then.run();
        });
    }

    private void checkEarlierRun(RecoveryPoint point, Continuation then) throws IOException, InterruptedException {
        Optional<FinishedStep> earlier = point.step() == 0 ? point.lastCheckableStep(call - 1) : Optional.empty();
        if (point.step() == 0 && host.lacksRanks() && !(earlier.isPresent() && repeatableLine.equals(line))) {
            // Another run's code may not have used the missing member's data, and to start again is impossible.
            instructions.await(new Instruction.AwaitNewcomer(), () -> {
                throw host.startAgain(
                        "A member was lost before a step of the run at " + line + " had finished, so a recovery"
                                + " without it cannot be checked, and it was not started again in time.",
                        false);
            });
        } else if (earlier.isPresent()) {
            repeatThen(earlier.get(), point.after(earlier.get()), Due.NEXT_STEP, then);
        } else if (point.step() == 0 && !host.healsUnchecked()) {
            throw nothingToCheck();
        } else {
            due = Due.NEXT_STEP;
            then.run();
        }
    }

    private void repeatThen(FinishedStep step, StateCopy after, Due next, Continuation then) throws IOException {
        kept.restore(step.start(after));
        instructions.repeat(step, (more, reduced) -> {
            Optional<String> difference = RecoveryCheck.difference(kept, step, after, reduced);
            if (difference.isPresent()) {
                throw failure(step.position(), difference.get());
            }
            instructions.voteOnRepeat(more, anyMore -> {
                due = next;
                then.run();
            });
        });
    }

    private RuntimeException failure(Position position, String difference) {
        String step = "step " + position.step() + " of the run at " + (position.call() == call ? line : repeatableLine);
        String earlierRun = position.call() == call
                ? ""
                : " That run had ended, so the program may also have changed a field or an array that its steps read.";
        return host.startAgain(
                "When the members had changed, " + step + " was run again and gave another result: " + difference
                        + ". So the program has state that Elastic does not know of." + earlierRun + " "
                        + RecoveryCheck.LIKELY_CAUSES,
                true);
    }

    private RuntimeException nothingToCheck() {
        return host.startAgain("the members changed before there was a finished step to check the recovery by", false);
    }
}
