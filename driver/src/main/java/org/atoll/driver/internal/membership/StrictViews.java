package org.atoll.driver.internal.membership;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.atoll.driver.internal.membership.Snapshot.Phase;
import org.atoll.operators.internal.topology.Topology;
import org.atoll.operators.internal.view.View;
import org.atoll.tasks.internal.control.ToTask;

/**
 * The views of the job's {@code Group}. Any change ends a view, and the next forms only when someone asks for it, so a
 * program that never uses the group pays nothing for it.
 */
final class StrictViews {
    static final String NAME = "Group";

    private final Orders orders;
    private final Set<Attempt> members = new LinkedHashSet<>();
    /** Those that have ever asked for a view. */
    private final Set<Attempt> users = new LinkedHashSet<>();

    private final Set<Attempt> asking = new LinkedHashSet<>();
    private View view = new View(NAME, 0, List.of());
    private boolean open;
    private long firstAskTime;

    StrictViews(Orders orders) {
        this.orders = orders;
    }

    /** Returns the latest view, even if it has ended. */
    View view() {
        return view;
    }

    boolean isCurrent(int number) {
        return open && number == view.number();
    }

    boolean inUse() {
        return !users.isEmpty();
    }

    boolean isAsking(Attempt attempt) {
        return asking.contains(attempt);
    }

    /** Returns for how long someone has been waiting for the next view, or -1. */
    long askedMillis() {
        return asking.isEmpty() ? -1 : orders.now() - firstAskTime;
    }

    void form(List<Attempt> next) {
        members.clear();
        members.addAll(next);
        view = new View(
                NAME, view.number() + 1, next.stream().map(Attempt::member).toList());
        open = true;
        ToTask.StrictView message = new ToTask.StrictView(view);
        for (Attempt member : next) {
            if (asking.remove(member)) {
                orders.send(member, message);
            }
        }
    }

    /** Counts a newcomer in, as a founder is, while nobody has asked for a view yet. */
    void include(Attempt attempt) {
        members.add(attempt);
        end(attempt.task() + " is joining");
    }

    void ask(Attempt attempt, int after) {
        users.add(attempt);
        boolean wouldAwaitReturned = after > 0 && members.stream().anyMatch(member -> member.is(Phase.RETURNED));
        if (open && view.number() > after && members.contains(attempt) && !wouldAwaitReturned) {
            orders.send(attempt, new ToTask.StrictView(view));
            return;
        }
        if (asking.isEmpty()) {
            firstAskTime = orders.now();
        }
        asking.add(attempt);
        end(attempt.task() + (members.contains(attempt) ? " called rejoin()" : " is joining"));
    }

    void remove(Attempt attempt, String reason) {
        users.remove(attempt);
        asking.remove(attempt);
        if (members.remove(attempt)) {
            end(reason);
        }
    }

    void end(String reason) {
        if (open) {
            open = false;
            ToTask.StrictViewEnded message = new ToTask.StrictViewEnded(view.number(), reason);
            users.forEach(user -> orders.send(user, message));
        }
    }

    /** Forgets the members without a word, since all of them are being stopped. */
    void dissolve() {
        members.clear();
        users.clear();
        asking.clear();
        open = false;
    }

    /** Returns the members that the next view waits for: each may yet rejoin, or return. */
    List<Attempt> undecided() {
        return members.stream()
                .filter(member -> member.is(Phase.RUNNING) && users.contains(member) && !isAsking(member))
                .toList();
    }

    /**
     * Returns whether someone asks for the next view, and it can form.
     *
     * @param named whether the job has named groups. Its members may then use this group for their rank alone and
     *     never rejoin, while their program waits for the newcomer; so a newcomer does not wait for them.
     */
    boolean isDue(boolean named) {
        return !asking.isEmpty() && ((named && !survivorAsks()) || undecided().isEmpty());
    }

    /**
     * Returns who would be in the next view. Survivors go on without those that have returned. A replacement that asks
     * alone keeps them, and so its rank; were it to make a group of one, a sum over it would be silently wrong.
     */
    List<Attempt> candidates() {
        boolean keepReturned = !survivorAsks();
        return Stream.concat(members.stream(), asking.stream())
                .filter(attempt -> keepReturned || !attempt.is(Phase.RETURNED))
                .distinct()
                .sorted(Attempt.RANK_ORDER)
                .toList();
    }

    Snapshot.GroupState state(Topology topology) {
        return Snapshot.GroupState.of(NAME, view.number(), members, topology);
    }

    boolean survivorAsks() {
        return asking.stream().anyMatch(members::contains);
    }
}
