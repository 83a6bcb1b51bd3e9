package org.atoll.core.internal.join;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.atoll.core.internal.checkpoint.Folder;
import org.atoll.core.internal.control.AssignedShards;
import org.atoll.core.internal.control.Replies;
import org.atoll.core.internal.elastic.Activity;
import org.atoll.core.internal.elastic.CheckpointStore;
import org.atoll.core.internal.elastic.JobHooks;
import org.atoll.core.internal.elastic.SavedState;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.shards.ChecksumTable;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.operators.GroupException;
import org.jspecify.annotations.Nullable;

/** A member of a {@link ScheduledJob}. For one thread. */
public final class ScheduledMember {
    /** Where a job saves, and what its state depends on beside the program. */
    public record Checkpoints(Folder folder, Map<String, String> identity) {}

    /** Why a program has ended with an exception. */
    public enum Cause {
        /** It would do so again, so the job fails. */
        PROGRAM,
        /** The program cannot go on in this launch, but can in another. */
        LAUNCH,
        /** The job has ended for a reason that its coordinator has. */
        JOB_ENDED,
        /** The job goes on without this member, which the scheduler should replace. */
        MEMBER
    }

    private final AssignedShards assigned = new AssignedShards();
    private final Replies<Boolean> checks = new Replies<>();
    private final @Nullable Checkpoints checkpoints;
    private final @Nullable SavedState earlier;
    private final Runnable afterStep;
    private @Nullable JoinedMember member;
    private Activity activity = Activity.ORDINARY;

    /** Set if {@code Elastic} has given this launch up. */
    private @Nullable Cause givenUp;

    /** What the program was last told that it holds. */
    private @Nullable List<Integer> share;

    /**
     * Prepares to join.
     *
     * @param earlier what the job's last launch has left
     * @param afterStep may throw, to end this member
     */
    public ScheduledMember(@Nullable Checkpoints checkpoints, @Nullable SavedState earlier, Runnable afterStep) {
        this.checkpoints = checkpoints;
        this.earlier = earlier;
        this.afterStep = afterStep;
    }

    /** Returns once this member is in a view, on the host or in the process that its scheduler knows by this name. */
    public void join(JoinSettings settings, String host) {
        member = JoinedMember.joinScheduled(settings, new Hooks(host));
    }

    public Group group() {
        return member().group();
    }

    public Elastic elastic() {
        return member().elastic();
    }

    /** Returns the numbers of the shards that it holds now. */
    public List<Integer> shards() {
        if (activity == Activity.ACTING) {
            throw new GroupException("The action of Elastic.once reads shards, but it runs on one member, which has"
                    + " only a part of the input. Read them in a step, and reduce what you need into the kept state.");
        }
        share = assigned.current(group -> 0);
        return share;
    }

    /** Tells whether a shard has the checksum that it had when the job first read it. */
    public boolean isUnchanged(int shard, long checksum) {
        ChecksumTable.Block block = new ChecksumTable.Block(shard, "", 0, checksum, false);
        return Replies.unchecked(() -> checks.ask(member().link(), new ToDriver.CheckBlock(block)));
    }

    /** Tells the coordinator of an iteration, if this is rank 0 and is not repeating a step. */
    public void iteration(long number, double objective) {
        if (activity != Activity.REPEATING && group().rank() == 0) {
            member().link().relay(new ToDriver.Iteration(number, objective));
        }
    }

    /** Refuses a program that has rejoined by itself, and has gone on with the shards of an earlier view. */
    public void checkShare() {
        if (share != null && !member().usesElastic() && !share.equals(assigned.current(group -> 0))) {
            throw new GroupException("The program went on with shards that have since moved. Load them again after"
                    + " each rejoin(), or use Elastic");
        }
    }

    /** Leaves after the program's return, once the job has ended. The coordinator has the outcome. */
    public void returned(byte @Nullable [] result) {
        member().returned(result);
    }

    /** Returns the state after the last step, if this member has all of it. It must not have left yet. */
    public Optional<SavedState> state() {
        return member().savedState();
    }

    /**
     * Leaves after an exception, and returns its cause.
     *
     * @param suspected the cause as far as the scheduler knows
     */
    public Cause threw(Throwable thrown, Cause suspected) {
        Cause cause = causeOf(thrown, suspected);
        ToDriver.Fault fault = cause == Cause.MEMBER ? ToDriver.Fault.ERROR : ToDriver.Fault.FATAL;
        boolean removed = member().leave(new ToDriver.Failed(
                fault, Faults.describe(thrown, false, false).reason()));
        return cause == Cause.JOB_ENDED && removed ? Cause.MEMBER : cause;
    }

    private Cause causeOf(Throwable thrown, Cause suspected) {
        if (givenUp != null) {
            return givenUp;
        } else if (suspected != Cause.PROGRAM) {
            return suspected;
        } else if (member().isStopped() && Faults.isOfGroup(thrown)) {
            return Cause.JOB_ENDED;
        }
        return Faults.isViewChange(thrown) ? Cause.LAUNCH : Cause.PROGRAM;
    }

    private JoinedMember member() {
        return Objects.requireNonNull(member);
    }

    /** What the joined member leaves to this one. */
    final class Hooks implements JobHooks {
        final String host;

        Hooks(String host) {
            this.host = host;
        }

        void receive(ToTask message) {
            if (message instanceof ToTask.Assign assignment) {
                assigned.add(assignment);
            } else if (message instanceof ToTask.BlockChecked checked) {
                checks.answer(checked.accepted());
            }
        }

        void stopped(String reason) {
            checks.stop(reason);
        }

        @Override
        public void warn(String message) {
            member().warn(message);
        }

        @Override
        public CheckpointStore checkpoints(List<String> shapes) {
            CheckpointStore store = checkpoints == null
                    ? CheckpointStore.NONE
                    : new FolderCheckpoints(
                            checkpoints.folder(), checkpoints.identity(), shapes, member()::note, this::warn);
            return earlier == null ? store : new HandedOverState(earlier, store);
        }

        @Override
        public void checkStep() {
            afterStep.run();
        }

        @Override
        public void programIs(Activity next) {
            activity = next;
        }

        @Override
        public void startsAgain(boolean isMistake) {
            givenUp = isMistake ? Cause.PROGRAM : Cause.LAUNCH;
        }
    }
}
