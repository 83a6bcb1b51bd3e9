package org.atoll.core.internal.membership;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.atoll.core.internal.membership.Snapshot.Phase;
import org.atoll.core.internal.view.TaskIds;
import org.jspecify.annotations.Nullable;

/** The tasks that Atoll's own driver is to keep running. */
final class WantedTasks {
    private final MembershipConfig config;

    /** In rank order. */
    private Set<String> tasks;

    private int workers;

    WantedTasks(MembershipConfig config) {
        this.config = config;
        workers = config.workers();
        tasks = new LinkedHashSet<>(config.mode().tasks(workers));
    }

    Set<String> all() {
        return Collections.unmodifiableSet(tasks);
    }

    boolean contains(String task) {
        return tasks.contains(task);
    }

    int workers() {
        return workers;
    }

    void setWorkers(int count) {
        workers = count;
    }

    void set(List<String> next) {
        tasks = new LinkedHashSet<>(next);
    }

    /** Returns those that need an attempt. Once the master has returned, none does. */
    List<String> vacancies(AttemptTable attempts) {
        return attempts.hasReturned(TaskIds.MASTER)
                ? List.of()
                : tasks.stream().filter(task -> isVacant(attempts.latest(task))).toList();
    }

    /** Returns the tasks that the job cannot start without. */
    Stream<String> roots() {
        return Stream.concat(
                config.mode().hasMaster() ? Stream.of(TaskIds.MASTER) : Stream.empty(),
                config.groups().stream().flatMap(group -> group.spec().roots().stream()));
    }

    private static boolean isVacant(@Nullable Attempt latest) {
        return latest == null || (!latest.live && latest.phase != Phase.RETURNED && !latest.postponed);
    }
}
