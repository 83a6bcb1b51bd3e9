package org.atoll.core.internal.protocol;

import java.util.List;
import java.util.Set;
import org.atoll.core.internal.view.Member;
import org.atoll.core.internal.view.View;
import org.jspecify.annotations.Nullable;

/** What the driver tells an attempt, in order. */
public sealed interface ToTask {
    /** The task's {@code call()} may begin. */
    record Start() implements ToTask {}

    /**
     * The task's shards.
     *
     * @param group the named group whose operations time the change; null for a change at once
     * @param operation the change holds once the task has finished this operation
     */
    record Assign(List<Integer> shards, @Nullable String group, long operation) implements ToTask {}

    /**
     * Whose values a named group's results need to cover its shards, from an operation on.
     *
     * @param isMoving whether shards move during that operation, so that its own result cannot count each once
     */
    record Holders(String group, long operation, List<String> tasks, boolean isMoving) implements ToTask {}

    /** Where the shards that were asked for are. */
    record ShardDescriptions(List<String> descriptions) implements ToTask {}

    /** The attempt's process is about to be ended, so it should save a checkpoint, and leave if it can. */
    record Preempted() implements ToTask {}

    /** Whether a block agrees with what the job has read before. */
    record BlockChecked(boolean accepted) implements ToTask {}

    /** A group's view, as a change to the last that this attempt was sent. In its first, everyone has joined. */
    record ViewDelta(String group, int view, List<Member> joined, List<String> left) implements ToTask {
        public static ViewDelta between(View last, View next) {
            Set<Member> before = Set.copyOf(last.members());
            Set<Member> after = Set.copyOf(next.members());
            return new ViewDelta(
                    next.group(),
                    next.number(),
                    next.members().stream()
                            .filter(each -> !before.contains(each))
                            .toList(),
                    last.members().stream()
                            .filter(each -> !after.contains(each))
                            .map(Member::task)
                            .toList());
        }

        public View applyTo(View last) {
            return last.next(view, joined, left);
        }
    }

    /** Whether a named group has changed, or could, since its last update; or the strict group could, in this view. */
    record Changes(String group, boolean exist) implements ToTask {}

    /** Under {@code Elastic}, who is to leave at the change that is announced next. Nobody else is made to. */
    record Leavers(List<String> tasks) implements ToTask {}

    /** The update is done, and its views have been sent. */
    record Updated() implements ToTask {}

    /** A view of the strict group is over. */
    record ViewEnded(int view, String reason) implements ToTask {}

    /** A task that has returned is to rejoin, hand over the state of {@code Elastic}, and report its return again. */
    record Recall() implements ToTask {}

    /** The job's members; none until it has formed. */
    record Members(List<MemberSummary> members) implements ToTask {}

    /**
     * The last message: the attempt is to end, whatever it is doing.
     *
     * @param failed whether REEF is to see a failure, which makes an application's own driver submit the task again
     */
    record Stop(String reason, boolean failed) implements ToTask {}
}
