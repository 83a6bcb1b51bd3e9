package org.atoll.core.internal.membership;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.atoll.core.internal.membership.Snapshot.Phase;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.view.View;
import org.jspecify.annotations.Nullable;

/**
 * The views of the job's {@code Group}. Any change ends a view, and the next forms only when someone asks for it, so a
 * program that never uses the group pays nothing for it.
 */
final class StrictViews extends GroupViews {
    static final String NAME = View.STRICT_GROUP;

    /** A wait for the next view, by one that has left the view of that number, or 0. */
    private record ViewRequest(int after, long time) {}

    private final DriverClock clock;
    private final Set<Attempt> members = new LinkedHashSet<>();
    /** Those that have ever asked for a view. */
    private final Set<Attempt> users = new LinkedHashSet<>();
    /** The members that can carry on without those that have returned, since they may know where the program stands. */
    private final Set<Attempt> survivors = new HashSet<>();
    /** Who waits for a view, the longest first. */
    private final Map<Attempt, ViewRequest> asking = new LinkedHashMap<>();

    private boolean open;
    private boolean hasRejoined;

    StrictViews(Outbox outbox, DriverClock clock) {
        super(NAME, outbox);
        this.clock = clock;
    }

    @Override
    Set<Attempt> members() {
        return members;
    }

    @Override
    boolean isCurrent(int number) {
        return open && number == view().number();
    }

    boolean isOpen() {
        return open;
    }

    /** Returns whether the program has ever gone on from one view to another. */
    boolean hasRejoined() {
        return hasRejoined;
    }

    boolean hasUsers() {
        return !users.isEmpty();
    }

    boolean isAsking(Attempt attempt) {
        return asking.containsKey(attempt);
    }

    @Override
    @Nullable
    Long waitingSince(Attempt newcomer) {
        ViewRequest request = asking.get(newcomer);
        return request == null || members.contains(newcomer) ? null : request.time;
    }

    /** Returns for how long someone has been waiting for the next view, or -1. */
    long askedMillis() {
        return longestWaitMillis(any -> true);
    }

    /** Returns for how long a member has been waiting for the next view, or -1. */
    long memberAskedMillis() {
        return longestWaitMillis(members::contains);
    }

    void form(List<Attempt> next) {
        members.clear();
        members.addAll(next);
        survivors.retainAll(members);
        if (next.stream().noneMatch(StrictViews::hasReturned)) {
            survivors.addAll(next);
        }
        advanceTo(next);
        open = true;
        next.forEach(this::answer);
    }

    /**
     * Answers those that ask with a view that has already ended. It tells them their rank and the size, and any
     * collective in it throws. The members stay as they are.
     */
    void formEnded(String reason) {
        advanceTo(candidates());
        for (Attempt attempt : List.copyOf(asking.keySet())) {
            // The end goes first, so that there is no moment at which the view can be used.
            outbox.send(attempt, new ToTask.ViewEnded(view().number(), reason));
            answer(attempt);
        }
    }

    /** Counts in a newcomer that has entered the job, and so may hold shards, without having asked for a view. */
    void include(Attempt attempt) {
        if (!hasUsers()) {
            survivors.add(attempt);
        }
        if (members.add(attempt)) {
            end(attempt.task() + " is joining");
        }
    }

    /** Takes a request for a view, and returns whether it has to wait for the next. */
    boolean ask(Attempt attempt, int after) {
        users.add(attempt);
        hasRejoined |= after > 0;
        // An application's own driver may run a task again that has returned.
        if (!members.contains(attempt)) {
            members.removeIf(member -> !member.live && member.task().equals(attempt.task()));
        }
        boolean hasNewer = open && view().number() > after && members.contains(attempt);
        // A view with a member that has returned is of no use to one that has been in an earlier view.
        if (hasNewer && (after == 0 || members.stream().noneMatch(StrictViews::hasReturned))) {
            sendView(attempt);
            return false;
        }
        asking.put(attempt, new ViewRequest(after, clock.now()));
        return true;
    }

    /** Ends the view of a member that is gone. One that had returned still counts as having returned. */
    @Override
    void remove(Attempt attempt, String reason) {
        boolean member = members.contains(attempt);
        asking.remove(attempt);
        if (!hasReturned(attempt)) {
            members.remove(attempt);
            users.remove(attempt);
            survivors.remove(attempt);
        }
        if (member) {
            end(reason);
        }
    }

    @Override
    void renew(Attempt one, Attempt other, String reason) {
        if (members.contains(one) && members.contains(other) && (users.contains(one) || users.contains(other))) {
            end(reason);
        }
    }

    void end(String reason) {
        if (open) {
            open = false;
            ToTask.ViewEnded message = new ToTask.ViewEnded(view().number(), reason);
            for (Attempt user : users) {
                if (user.live) {
                    outbox.send(user, message);
                }
            }
        }
    }

    @Override
    void clear() {
        members.clear();
        users.clear();
        survivors.clear();
        asking.clear();
        open = false;
    }

    /** Returns the members that the next view waits for: each may yet rejoin, or return. */
    List<Attempt> undecided() {
        return members.stream()
                .filter(member -> member.is(Phase.RUNNING) && users.contains(member) && !isAsking(member))
                .toList();
    }

    /** Returns whether someone asks for the next view, and no member is left in the last. */
    boolean isDue() {
        return !asking.isEmpty() && undecided().isEmpty();
    }

    /**
     * Returns whether someone asks for a view, and nobody has called {@code rejoin()}. A program on named operators may
     * use this group for its rank alone and never rejoin, so there such a request must not wait for the members.
     */
    boolean hasOnlyFirstRequests() {
        return !asking.isEmpty() && asking.values().stream().allMatch(request -> request.after == 0);
    }

    /**
     * Returns who would be in the next view. Survivors go on without those that have returned. Replacements that ask
     * alone keep them, and so their ranks; were they to make a smaller group, a sum over it would be silently wrong.
     */
    List<Attempt> candidates() {
        boolean keepReturned = Collections.disjoint(asking.keySet(), survivors);
        Set<Attempt> all = new LinkedHashSet<>(members);
        all.addAll(asking.keySet());
        List<Attempt> next = new ArrayList<>();
        for (Attempt attempt : all) {
            if (keepReturned || !hasReturned(attempt)) {
                next.add(attempt);
            }
        }
        next.sort(Attempt.RANK_ORDER);
        return next;
    }

    private long longestWaitMillis(Predicate<Attempt> whose) {
        return asking.entrySet().stream()
                .filter(each -> whose.test(each.getKey()))
                .findFirst()
                .map(each -> clock.millisSince(each.getValue().time))
                .orElse(-1L);
    }

    private void advanceTo(List<Attempt> next) {
        advance(next.stream().map(Attempt::member).toList());
    }

    private void answer(Attempt attempt) {
        if (asking.remove(attempt) != null) {
            sendView(attempt);
        }
    }

    private static boolean hasReturned(Attempt attempt) {
        return attempt.phase == Phase.RETURNED;
    }
}
