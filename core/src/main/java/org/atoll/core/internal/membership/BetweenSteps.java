package org.atoll.core.internal.membership;

import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.atoll.core.internal.membership.Admissions.Result;
import org.atoll.core.internal.membership.Snapshot.Phase;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.view.TaskIds;

/**
 * {@code Elastic} calls {@code rejoin()} when asked to. A loss ends a view at once. Any other change is announced, and
 * the members agree on the step after which they all rejoin. So if the view is still open when the last of them asks
 * for the next, each has the whole state, and any may leave.
 *
 * <p>The first return fixes the job's tasks, and so their ranks, since a program may return its result from one rank
 * alone. Whoever needs a view after that gets the state from those that have returned.
 */
final class BetweenSteps implements JoinPolicy {
    private final Admissions admissions;
    private final StrictViews strict;
    private final Outbox outbox;
    private boolean ending;
    private int announcedView;

    /** Those who were announced as leaving. Only they have handed over their partitions, so a later leaver waits. */
    private Set<Attempt> announcedLeavers = Set.of();

    private boolean isScaleAnnounced = true;

    /** The members when a change was last tried. If they are the same, those that are to leave still cannot. */
    private Set<Attempt> triedWith = Set.of();

    BetweenSteps(Admissions admissions, StrictViews strict, Outbox outbox) {
        this.admissions = admissions;
        this.strict = strict;
        this.outbox = outbox;
    }

    /** A second change of view costs no work, so only the tasks that no view can do without are waited for. */
    @Override
    public Result admit(Set<String> wanted, BooleanSupplier coming, boolean patient) {
        Result result = strict.isDue() && !allowsView(wanted) ? Result.AWAITS_TASK : admissions.rejoin(coming, true);
        if (result == Result.DONE) {
            announceChanges(wanted);
        }
        return result;
    }

    /** After a loss, one that is to leave may be the only member that has the state. */
    @Override
    public boolean isLeaving(Attempt attempt, boolean wanted, boolean root) {
        boolean isAnnounced = announcedView == strict.view().number() && announcedLeavers.contains(attempt);
        return !wanted && strict.isOpen() && (isAnnounced || !attempt.isMember());
    }

    @Override
    public boolean admitsWithView() {
        return true;
    }

    boolean isEnding() {
        return ending;
    }

    void scaled() {
        isScaleAnnounced = false;
        triedWith = Set.of();
    }

    void restarted() {
        ending = false;
    }

    /** Deals with the tasks that have returned, and with those whose processes are being ended. */
    void update(AttemptTable attempts, BiConsumer<List<String>, String> want, Consumer<Attempt> release) {
        List<Attempt> returned = attempts.where(each -> each.phase == Phase.RETURNED);
        if (!ending && !returned.isEmpty()) {
            ending = true;
            want.accept(strict.view().tasks(), "the job has done its last step");
        }
        if (strict.askedMillis() >= 0) {
            for (Attempt attempt : returned) {
                recall(attempt);
            }
        }
        attempts.where(each -> each.terminating && each.is(Phase.JOINING)).forEach(release);
        if (strict.isOpen() && strict.isDue()) {
            triedWith = isScaleAnnounced ? Set.copyOf(strict.members()) : Set.of();
            terminatingMembers().forEach(release);
        }
    }

    private boolean allowsView(Set<String> wanted) {
        Set<String> present = Set.copyOf(Attempt.tasks(strict.candidates()));
        return ending
                ? present.containsAll(wanted)
                : present.contains(TaskIds.MASTER) || !wanted.contains(TaskIds.MASTER);
    }

    /**
     * Tells the members, once in a view, if anyone waits to join or is to leave. One of them must have got the view, as
     * a member forgets what it heard before that.
     */
    private void announceChanges(Set<String> wanted) {
        boolean leavers = !strict.members().equals(triedWith)
                && strict.members().stream().anyMatch(member -> !wanted.contains(member.task()));
        boolean isNews = strict.isOpen() && announcedView != strict.view().number();
        if (isNews
                && (leavers || strict.askedMillis() >= 0)
                && !strict.undecided().isEmpty()) {
            announcedView = strict.view().number();
            isScaleAnnounced = true;
            List<Attempt> unwanted = strict.members().stream()
                    .filter(member -> !wanted.contains(member.task()))
                    .toList();
            announcedLeavers = Set.copyOf(unwanted);
            for (Attempt member : strict.members()) {
                outbox.send(member, new ToTask.Leavers(Attempt.tasks(unwanted)));
                outbox.send(member, new ToTask.Changes(StrictViews.NAME, true));
            }
        }
    }

    /** One that has died since its return runs again, so that the others keep their ranks. */
    private void recall(Attempt returned) {
        strict.end(returned.task() + " has returned");
        if (returned.live) {
            returned.phase = Phase.RUNNING;
            outbox.send(returned, new ToTask.Recall());
        } else {
            returned.phase = Phase.STOPPED;
            strict.remove(returned, returned.task() + " died");
        }
    }

    /** If no member would be left, they first hand the state to a newcomer, where there is one. */
    private List<Attempt> terminatingMembers() {
        List<Attempt> candidates = strict.candidates();
        List<Attempt> leaving =
                candidates.stream().filter(each -> each.terminating).toList();
        return leaving.size() < strict.members().size() || leaving.size() == candidates.size() ? leaving : List.of();
    }
}
