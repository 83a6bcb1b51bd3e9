package org.atoll.core.internal.elastic;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.atoll.core.internal.elastic.Instructions.Continuation;

/**
 * Has the members run a checkpoint's last steps again before they resume it, since the program may have changed since
 * it was saved. A checkpoint that fails the check is refused.
 */
final class ResumeChecker {
    /** What follows the check of an earlier run of a checkpoint, if that run would now have more steps. */
    interface Rewind {
        void to(FinishedStep last) throws IOException, InterruptedException;
    }

    private final KeptState kept;
    private final CheckpointStore checkpoints;
    private final Instructions instructions;

    private boolean isResuming;

    // The program's present call.
    private long call;
    private String line = "";

    ResumeChecker(KeptState kept, CheckpointStore checkpoints, Instructions instructions) {
        this.kept = kept;
        this.checkpoints = checkpoints;
        this.instructions = instructions;
    }

    void callBegins(long number, String atLine) {
        call = number;
        line = atLine;
    }

    /** Hears that the members are to take a checkpoint's point, which only a deterministic program can check. */
    void resumes(boolean isDeterministic) {
        isResuming = isDeterministic;
    }

    boolean isResuming() {
        return isResuming;
    }

    /**
     * Checks that the program has come to its present call as the one did that saved the checkpoint, if there is one.
     */
    void callResumes(RecoveryPoint point, CallKind kind) throws IOException {
        if (!isResuming) {
            return;
        }
        boolean wasRun = call == point.position().call()
                || !point.history().lastStepsOf(call).isEmpty();
        if (kind == CallKind.END || (wasRun && kind != CallKind.RUN)) {
            throw checkpoints.refusal("its program had more runs than this one, which has " + kind.description
                    + " after " + call + " calls of Elastic.");
        }
        Optional<Long> start = point.history().startOf(call);
        if (start.isPresent() && start.get() != kept.copy(null).digest()) {
            throw checkpoints.refusal(
                    "its program began the call at " + line + " with other values in " + kept.describe() + ".");
        }
    }

    /** Checks the step that led to a checkpoint's point, or does the other thing if there is no such step. */
    void beforeStep(RecoveryPoint point, Continuation then, Continuation otherwise)
            throws IOException, InterruptedException {
        FinishedStep previous = point.previous();
        if (isResuming && previous != null) {
            repeat(previous, point.state(), more -> {
                isResuming = false;
                then.run();
            });
        } else {
            isResuming = false;
            otherwise.run();
        }
    }

    /** Checks a call that had ended before a checkpoint was saved, since the program's code may have changed. */
    void beforeSkip(RecoveryPoint point, Continuation skip, Rewind rewind) throws IOException, InterruptedException {
        List<FinishedStep> steps = isResuming ? point.history().lastStepsOf(call) : List.of();
        repeatEach(steps.iterator(), false, point, skip, last -> {
            isResuming = false;
            rewind.to(last);
        });
    }

    /** {@code isVouchedFor} says that the step before has shown the program to be the one that saved the checkpoint. */
    private void repeatEach(
            Iterator<FinishedStep> steps, boolean isVouchedFor, RecoveryPoint point, Continuation skip, Rewind rewind)
            throws IOException, InterruptedException {
        if (!steps.hasNext()) {
            skip.run();
            return;
        }
        FinishedStep step = steps.next();
        StateCopy after = point.after(step);
        Instructions.AfterAnswer then = more -> {
            if (more && !step.more()) {
                rewind.to(step);
            } else {
                repeatEach(steps, step.hasOutcome(after), point, skip, rewind);
            }
        };
        if (isVouchedFor && step.isBetweenSingleSteps()) {
            repeatLastBatch(step, after, then);
        } else {
            repeat(step, after, then);
        }
    }

    /** A difference may be rounding or new code. Either way it is right to take the run up again, as if it went on. */
    private void repeatLastBatch(FinishedStep batch, StateCopy after, Instructions.AfterAnswer then)
            throws IOException {
        kept.restore(batch.start(after));
        instructions.repeat(batch, (more, reduced) -> {
            boolean differs =
                    RecoveryCheck.difference(kept, batch, after, reduced).isPresent();
            instructions.voteOnRepeat(more || differs, then);
        });
    }

    private void repeat(FinishedStep step, StateCopy after, Instructions.AfterAnswer then) throws IOException {
        kept.restore(step.start(after));
        instructions.repeat(step, (more, reduced) -> {
            String name = "step " + step.position().step() + " of the run at " + line;
            // A last step that only found that the limit was reached has work to do under a higher one.
            boolean goesFurther = more && !step.more() && !step.hasOutcome(after);
            Optional<String> difference =
                    goesFurther ? Optional.empty() : RecoveryCheck.difference(kept, step, after, reduced);
            if (difference.isPresent()) {
                throw checkpoints.refusal(name + " does not give what it gave then: " + difference.get()
                        + ". Either the program has changed, or its steps depend on something that Elastic does not"
                        + " know of. " + RecoveryCheck.LIKELY_CAUSES);
            }
            instructions.voteOnRepeat(more, anyMore -> {
                if (step.more() && !anyMore) {
                    throw checkpoints.refusal(
                            "it had gone past " + name + ", and that run now ends no later than there.");
                }
                then.run(anyMore);
            });
        });
    }
}
