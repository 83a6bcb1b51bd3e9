package org.atoll.core.internal.membership;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.atoll.core.internal.membership.Snapshot.Phase;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.shards.ChecksumTable;
import org.jspecify.annotations.Nullable;

/**
 * Stands in under an application's own driver, which gets the evaluators and decides what runs again. Each group forms
 * when as many tasks run as it was declared with, and is over when all its members have returned.
 */
final class OwnDriverSupervisor implements Supervisor {
    private final Roster roster;
    private final AttemptTable attempts;
    private final StrictViews strict;
    private final Map<String, List<String>> groupsOfTask = new HashMap<>();
    private final Set<NamedViews> over = new HashSet<>();
    /** Since when each group's first task has been waiting for the rest. */
    private final Map<NamedViews, Long> formingSince = new LinkedHashMap<>();

    /** The group that formed first, whose tasks are also those of {@code Group}. */
    private @Nullable NamedViews firstGroup;

    OwnDriverSupervisor(Timeouts timeouts) {
        roster = new Roster(
                timeouts, List.of(), false, task -> true, attempt -> firstGroup != null && firstGroup.expects(attempt));
        attempts = roster.attempts();
        strict = roster.strict();
    }

    Membership membership() {
        return new EventRouter(roster, this, new ChecksumTable());
    }

    @Override
    public void apply(Event event) {
        if (event instanceof Event.Submitted submitted) {
            groupsOfTask.put(
                    submitted.task(),
                    submitted.groups().stream().map(plan -> plan.spec().name()).toList());
            for (GroupPlan plan : submitted.groups()) {
                roster.declare(
                        plan,
                        task -> groupsOfTask
                                .getOrDefault(task, List.of())
                                .contains(plan.spec().name()));
            }
        }
    }

    @Override
    public @Nullable Attempt recognise(AttemptId id) {
        if (!groupsOfTask.containsKey(id.task()) || id.number() <= attempts.lastNumber(id.task())) {
            return null;
        }
        Attempt previous = attempts.latest(id.task());
        if (previous != null && previous.live) {
            roster.fail(previous, null, "the driver has submitted it again");
        }
        Attempt attempt = new Attempt(id, Evaluator.UNMANAGED, roster.clock().now());
        attempts.add(attempt);
        return attempt;
    }

    @Override
    public void cannotRejoin(Attempt attempt, String reason) {
        roster.fail(attempt, ToDriver.Fault.FATAL, reason);
    }

    @Override
    public void startAgain(Attempt asker, ToDriver.StartAgain request) {
        roster.fail(asker, ToDriver.Fault.FATAL, request.reason());
    }

    @Override
    public void restarted() {
        firstGroup = null;
    }

    @Override
    public void settle() {
        if (roster.usesElastic()) {
            roster.giveUp("Elastic needs Atoll's own driver: use 'atoll run' or Job");
            return;
        }
        attempts.where(attempt -> attempt.live && !attempt.started).forEach(roster::start);
        roster.atUpdate().answerUpdates(() -> false);
        roster.admissions().announceChanges();
        for (NamedViews group : roster.namedGroups()) {
            if (over.contains(group)) {
                continue;
            }
            if (group.members().isEmpty()) {
                form(group);
            } else if (group.members().stream().allMatch(member -> member.is(Phase.RETURNED))) {
                over.add(group);
            }
        }
        if (firstGroup != null && (strict.isDue() || strict.hasOnlyFirstRequests())) {
            strict.form(strict.candidates());
        }
        for (Attempt attempt : attempts.where(each -> each.live)) {
            List<NamedViews> groups = groupsOf(attempt);
            boolean cannotJoin = attempt.isReady() && attempt.is(Phase.JOINING);
            if (attempt.is(Phase.RETURNED) ? isSpare(attempt) : cannotJoin && over.containsAll(groups)) {
                roster.dismiss(attempt, "its groups have ended");
            }
        }
    }

    private boolean isSpare(Attempt attempt) {
        return groupsOf(attempt).stream()
                .allMatch(group -> over.contains(group) || !group.members().contains(attempt));
    }

    private void form(NamedViews group) {
        List<Attempt> present = attempts.where(
                attempt -> (attempt.is(Phase.JOINING) || attempt.is(Phase.RUNNING)) && group.expects(attempt));
        if (present.isEmpty()) {
            formingSince.remove(group);
        } else if (present.size() >= group.plan().size()
                && Attempt.tasks(present).containsAll(group.plan().spec().roots())) {
            formingSince.remove(group);
            group.change(present, 0, List.of());
            present.forEach(roster::enter);
            if (firstGroup == null) {
                firstGroup = group;
                strict.form(present);
            }
        } else if (roster.clock()
                        .millisSince(formingSince.computeIfAbsent(
                                group, absent -> roster.clock().now()))
                > roster.timeouts().allocationMillis()) {
            roster.giveUp("Only " + present.size() + " of the " + group.plan().size() + " tasks of group "
                    + group.name()
                    + " ran within " + Timeouts.seconds(roster.timeouts().allocationMillis()) + "; its roots are "
                    + group.plan().spec().roots());
        }
    }

    private List<NamedViews> groupsOf(Attempt attempt) {
        return roster.namedGroups().stream()
                .filter(group -> group.expects(attempt))
                .toList();
    }
}
