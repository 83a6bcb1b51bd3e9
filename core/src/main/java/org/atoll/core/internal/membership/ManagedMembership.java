package org.atoll.core.internal.membership;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.atoll.core.internal.shards.ChecksumTable;
import org.atoll.core.internal.shards.ShardPlacement;
import org.atoll.core.internal.topology.Topology;
import org.atoll.core.internal.view.TaskIds;

/** Membership under Atoll's own driver, with what that driver needs to know between events. */
public final class ManagedMembership implements Membership {
    private interface RulesFactory {
        LaunchRules create(Roster roster, WantedTasks wanted, EvaluatorAllocator evaluators);
    }

    private final MembershipConfig config;
    private final WantedTasks wanted;
    private final Roster roster;
    private final AttemptTable attempts;
    private final EvaluatorAllocator evaluators;
    private final JobFormation formation;
    private final EventRouter router;

    public ManagedMembership(MembershipConfig config, Timeouts timeouts) {
        this(config, timeouts, (roster, wanted, evaluators) -> LaunchRules.BY_DRIVER, new ChecksumTable());
    }

    private ManagedMembership(
            MembershipConfig config, Timeouts timeouts, RulesFactory factory, ChecksumTable checksums) {
        this.config = config;
        wanted = new WantedTasks(config);
        roster = new Roster(timeouts, config.shards(), config.mode().isGang(), wanted::contains, attempt -> true);
        attempts = roster.attempts();
        evaluators = new EvaluatorAllocator(roster.outbox(), roster.clock(), attempts);
        LaunchRules rules = factory.create(roster, wanted, evaluators);
        formation = new JobFormation(config, roster, wanted, evaluators, rules);
        router = new EventRouter(
                roster, new ManagedSupervisor(config, roster, wanted, evaluators, rules, formation), checksums);
        config.groups().forEach(plan -> roster.declare(plan, plan::includes));
    }

    /** Returns the membership of this many peers, which something else starts. */
    public static ManagedMembership joined(int size, Timeouts timeouts) {
        MembershipConfig config = new MembershipConfig(
                JobMode.PEERS, size, 0, Integer.MAX_VALUE, List.of(), List.of(), Topology.of("auto", 0));
        return new ManagedMembership(
                config,
                timeouts,
                (roster, wanted, evaluators) -> new JoinedRules(roster, wanted, evaluators, false),
                new ChecksumTable());
    }

    /** Returns that of up to so many peers who share some shards, and whom a scheduler starts when it has room. */
    public static ManagedMembership scheduled(
            int size, List<ShardPlacement> shards, ChecksumTable checksums, Timeouts timeouts) {
        MembershipConfig config = new MembershipConfig(
                JobMode.PEERS, size, 1, Integer.MAX_VALUE, List.of(), shards, Topology.of("auto", 0));
        return new ManagedMembership(
                config,
                timeouts,
                (roster, wanted, evaluators) -> new JoinedRules(roster, wanted, evaluators, true),
                checksums);
    }

    @Override
    public List<Command> handle(Event event, long now, boolean more) {
        return router.handle(event, now, more);
    }

    /** Returns why the job cannot run on that many slaves, if it cannot. */
    public Optional<String> objectToScale(int count) {
        if (roster.isFinished() || attempts.hasReturned(TaskIds.MASTER)) {
            return Optional.of("The job has ended");
        }
        if (roster.betweenSteps().isEnding()) {
            return Optional.of("The job has done its last step");
        }
        if (count < 1 || count > MembershipConfig.MAX_WORKERS) {
            return Optional.of("A job runs on 1 to " + MembershipConfig.MAX_WORKERS + " workers, not " + count);
        }
        Set<String> tasks = Set.copyOf(config.mode().tasks(count));
        Optional<String> root =
                wanted.roots().filter(task -> !tasks.contains(task)).findFirst();
        if (root.isPresent()) {
            return Optional.of(root.get() + " is the root of an operator, so the job cannot do without it");
        }
        long capacity = attempts.largestCapacityBytes();
        return count < wanted.workers() && roster.shards().totalHeapBytes() / count > capacity
                ? Optional.of("The shards take " + (roster.shards().totalHeapBytes() >> 20)
                        + " MB, and a worker has room for " + (capacity >> 20) + " MB: " + count
                        + " cannot hold them with this --memory")
                : Optional.empty();
    }

    /** Returns whether the program has used {@code Group}, and nothing else that lets members in. */
    public boolean hasUsedGroup() {
        return roster.policy() instanceof JoinPolicy.AtRejoin;
    }

    /** Returns how many tasks have no evaluator. */
    public int missingEvaluators() {
        return evaluators.missing();
    }

    /** Returns whether an attempt has missed several heartbeats. */
    public boolean hasSilentTask(long now) {
        return !attempts.where(each -> each.live
                        && now - each.lastHeardTime > roster.timeouts().roundMillis())
                .isEmpty();
    }

    public Snapshot snapshot(long now) {
        List<Snapshot.GroupState> groups = new ArrayList<>();
        roster.namedGroups()
                .forEach(group -> groups.add(group.state(group.plan().spec().topology())));
        if (roster.strict().hasUsers() || !roster.policy().heals()) {
            groups.add(roster.strict().state(config.strictTopology()));
        }
        String holdUp = roster.isFinished() ? "" : formation.describeWait();
        return new Snapshot(
                now,
                formation.isFormed(),
                roster.generation(),
                roster.memberSummaries(),
                groups,
                attempts.states(),
                wanted.workers(),
                Math.min(evaluators.pending(), evaluators.missing()),
                holdUp);
    }
}
