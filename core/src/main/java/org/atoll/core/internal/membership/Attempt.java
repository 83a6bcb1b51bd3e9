package org.atoll.core.internal.membership;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.atoll.core.internal.membership.Snapshot.Phase;
import org.atoll.core.internal.protocol.Report;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.view.Member;
import org.atoll.core.internal.view.Progress;
import org.atoll.core.internal.view.RankOrder;
import org.atoll.core.internal.view.TaskIds;
import org.jspecify.annotations.Nullable;

/** What the driver knows of one attempt. */
final class Attempt {
    static final Comparator<Attempt> RANK_ORDER = Comparator.comparing(Attempt::task, RankOrder.INSTANCE);

    final AttemptId id;
    final Evaluator evaluator;
    final long startTime;

    Phase phase = Phase.STARTING;
    /** False once the driver has done with it. A task that has returned stays live, to serve its groups. */
    boolean live = true;

    long lastHeardTime;
    /** When it returned, or ended. */
    long endTime;

    String reason = "";
    ToDriver.@Nullable Hello hello;
    Report report = Report.NONE;
    Outcome.@Nullable Result result;

    /** Whether its {@code call()} was allowed to begin. */
    boolean started;
    /** Whether its process is being ended, and it waits to leave between two steps. */
    boolean terminating;

    /** Whether it has left without knowing that its program succeeded. */
    boolean unconfirmed;

    /** Whether the cluster has taken its evaluator away, or has given notice of that. */
    boolean revoked;

    /** Whether nobody let it in. Its task starts again when a member next could, or when the job needs it. */
    boolean postponed;

    /** When it first called each named group. */
    final Map<String, Long> firstCallTimes = new HashMap<>();

    /** The shards that it was last told of: its own or, for a newcomer, those that it is to take over. */
    List<Integer> shards = List.of();

    long capacityBytes = Long.MAX_VALUE;

    Attempt(AttemptId id, Evaluator evaluator, long now) {
        this.id = id;
        this.evaluator = evaluator;
        startTime = now;
        lastHeardTime = now;
    }

    String task() {
        return id.task();
    }

    /** A runtime that does not know an evaluator's host leaves it to the attempt's own address. */
    String host() {
        return evaluator.host().isEmpty() && hello != null ? hello.address().host() : evaluator.host();
    }

    boolean isMaster() {
        return task().equals(TaskIds.MASTER);
    }

    boolean is(Phase expected) {
        return live && phase == expected;
    }

    /** Returns whether it has reached a named operation, and so has loaded its shards. */
    boolean isReady() {
        return !firstCallTimes.isEmpty();
    }

    /** Returns whether it is a member of the job. */
    boolean isMember() {
        return is(Phase.RUNNING) || is(Phase.RETURNED);
    }

    Member member() {
        return new Member(task(), id.number(), Objects.requireNonNull(hello).address());
    }

    @Nullable
    Progress progress(String group) {
        return report.groups().stream()
                .filter(progress -> progress.group().equals(group))
                .findFirst()
                .orElse(null);
    }

    Snapshot.AttemptState state() {
        return new Snapshot.AttemptState(
                id.number(),
                phase,
                evaluator.id(),
                host(),
                hello == null ? 0 : hello.pid(),
                evaluator.log(),
                startTime,
                lastHeardTime,
                reason,
                shards,
                report);
    }

    static List<String> tasks(Collection<Attempt> attempts) {
        return attempts.stream().map(Attempt::task).toList();
    }
}
