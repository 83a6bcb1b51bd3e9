package org.atoll.core.internal.membership;

import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.view.Member;
import org.atoll.core.internal.view.RankOrder;
import org.jspecify.annotations.Nullable;

/** The views of one named group. A member leaves at once; a newcomer joins only when a member asks for that. */
final class NamedViews extends GroupViews {
    private final GroupPlan plan;

    private final Predicate<String> belongs;
    private final Map<Attempt, Member> members = new LinkedHashMap<>();

    private boolean changed;

    NamedViews(GroupPlan plan, Predicate<String> belongs, Outbox outbox) {
        super(plan.spec().name(), outbox);
        this.plan = plan;
        this.belongs = belongs;
    }

    GroupPlan plan() {
        return plan;
    }

    @Override
    Set<Attempt> members() {
        return members.keySet();
    }

    @Override
    boolean isCurrent(int number) {
        return number == view().number();
    }

    /** Returns whether the attempt's task was declared to be in this group. */
    boolean expects(Attempt attempt) {
        return belongs.test(attempt.task());
    }

    boolean lacks(Attempt attempt) {
        return expects(attempt) && !members.containsKey(attempt);
    }

    /** Publishes a view in which the joiners take part from an operation on. */
    void change(List<Attempt> joiners, long firstOperation, Collection<Attempt> leavers) {
        leavers.forEach(members::remove);
        for (Attempt joiner : joiners) {
            members.put(joiner, joiner.member().from(firstOperation));
            if (changed) {
                outbox.send(joiner, new ToTask.Changes(name(), true));
            }
        }
        advance(members.values().stream()
                .sorted(Comparator.comparing(Member::task, RankOrder.INSTANCE))
                .toList());
        liveMembers().forEach(this::sendView);
    }

    @Override
    void remove(Attempt attempt, String reason) {
        if (members.containsKey(attempt)) {
            // The flag goes first, so that whoever sees a result without the task also sees that changes exist.
            markChanged(true);
            change(List.of(), 0, List.of(attempt));
        }
    }

    @Override
    void renew(Attempt one, Attempt other, String reason) {
        if (members.containsKey(one) && members.containsKey(other)) {
            change(List.of(), 0, List.of());
        }
    }

    @Override
    @Nullable
    Long waitingSince(Attempt newcomer) {
        return lacks(newcomer) && !members.isEmpty() ? newcomer.firstCallTimes.get(name()) : null;
    }

    @Override
    void clear() {
        members.clear();
        changed = false;
    }

    /** Tells those who decide what a result is used for: the roots, or everyone in a group without any. */
    void announceHolders(Collection<Attempt> present, Set<String> owners, long operation, boolean isMoving) {
        Collection<String> roots = plan.spec().roots();
        ToTask.Holders holders = new ToTask.Holders(
                name(), operation, owners.stream().filter(belongs).sorted().toList(), isMoving);
        present.stream()
                .filter(each -> expects(each) && (roots.isEmpty() || roots.contains(each.task())))
                .forEach(each -> outbox.send(each, holders));
    }

    void markChanged(boolean exist) {
        if (changed != exist) {
            changed = exist;
            ToTask.Changes message = new ToTask.Changes(name(), exist);
            liveMembers().forEach(member -> outbox.send(member, message));
        }
    }

    private Stream<Attempt> liveMembers() {
        return members.keySet().stream().filter(member -> member.live);
    }
}
