package org.atoll.core.internal.membership;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.protocol.Report;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.shards.ShardPlacement;
import org.atoll.core.internal.spec.GroupSpec;
import org.atoll.core.internal.spec.OperatorSpec;
import org.atoll.core.internal.topology.Topology;
import org.atoll.core.internal.view.Progress;
import org.atoll.core.internal.view.TaskIds;
import org.atoll.core.internal.view.View;

/** Plays the runtime and the tasks to a membership, and writes down its commands in short. */
final class Harness {
    static final Timeouts TIMEOUTS = new Timeouts(15_000, 600_000, 1_800_000, 15_000, 0);
    static final String GROUP = "G";
    static final String MASTER = TaskIds.MASTER;
    static final Topology FLAT = new Topology(Topology.Kind.FLAT, 0);
    static final GroupPlan PLAN = new GroupPlan(
            new GroupSpec(GROUP, FLAT, List.of(new OperatorSpec("B", OperatorSpec.Kind.BROADCAST, MASTER, "C", null))),
            3,
            null);

    final Membership membership;
    final List<Command> commands = new ArrayList<>();
    /** These send heartbeats as time passes. */
    final Map<String, Report> heartbeats = new LinkedHashMap<>();

    /** The address that a task says hello from, where that is not the usual one. */
    final Map<String, String> hosts = new HashMap<>();

    private final Map<String, Command.Launch> launches = new HashMap<>();
    private final Deque<AttemptId> launched = new ArrayDeque<>();
    private final Map<List<Object>, View> latestViews = new HashMap<>();
    private final Map<Command, View> viewsSent = new IdentityHashMap<>();
    /** Whether the membership is told that another event follows each. */
    boolean more;

    /** Whether evaluators are granted as a cluster's are. */
    boolean revocable;

    private long now;
    private int granted;

    Harness(Membership membership) {
        this.membership = membership;
        tell(new Event.Tick());
    }

    /** A master and slaves in one named group, with shards of 100 bytes. */
    static Harness training(int workers, int minWorkers, int shards) {
        List<ShardPlacement> placements = Collections.nCopies(shards, new ShardPlacement(100, List.of(), ""));
        return of(new MembershipConfig(JobMode.MASTER_SLAVE, workers, minWorkers, 2, List.of(PLAN), placements, FLAT));
    }

    /** Slaves alone, with no named group. */
    static Harness peers(int workers, boolean gang) {
        return of(new MembershipConfig(JobMode.of(false, gang), workers, 0, 2, List.of(), List.of(), FLAT));
    }

    /** Three slaves alone, with a shard each. */
    static Harness readers() {
        return of(new MembershipConfig(
                JobMode.PEERS, 3, 0, 2, List.of(), Collections.nCopies(3, new ShardPlacement(1, List.of(), "")), FLAT));
    }

    static Harness of(MembershipConfig config) {
        return new Harness(new ManagedMembership(config, TIMEOUTS));
    }

    void tell(Event event) {
        for (Command command : membership.handle(event, now, more)) {
            commands.add(command);
            if (command instanceof Command.Launch launch) {
                launches.put(launch.attempt().task(), launch);
                launched.add(launch.attempt());
            } else if (command instanceof Command.Send send && send.message() instanceof ToTask.ViewDelta delta) {
                List<Object> key = List.of(send.to(), delta.group());
                latestViews.put(key, delta.applyTo(latestViews.getOrDefault(key, View.empty(delta.group()))));
                viewsSent.put(send, latestViews.get(key));
            }
        }
    }

    /** Grants evaluators, lets whatever was launched say hello, and forgets the commands so far. */
    Harness running(int evaluators) {
        grant(evaluators);
        commands.clear();
        return this;
    }

    void grant(int evaluators) {
        for (int i = 0; i < evaluators; i++, granted++) {
            tell(new Event.Allocated("e" + granted, "host", "e" + granted + ".log", revocable));
        }
        while (!launched.isEmpty()) {
            hello(launched.remove());
        }
    }

    void hello(AttemptId id) {
        launches.merge(id.task(), new Command.Launch("", id), (old, made) -> new Command.Launch(old.evaluator(), id));
        heartbeats.put(id.task(), Report.NONE);
        Address address = new Address(hosts.getOrDefault(id.task(), "host"), 1);
        say(id.task(), new ToDriver.Hello(id.task(), id.number(), 1, address, 1000));
    }

    void say(String task, ToDriver message) {
        tell(new Event.Message(launches.get(task).attempt(), message));
    }

    void update(long operation) {
        say(MASTER, new ToDriver.Update(GROUP, Map.of(GROUP, operation)));
    }

    void disconnect(String task) {
        heartbeats.remove(task);
        tell(new Event.Disconnected(launches.get(task).attempt()));
    }

    void kill(String task) {
        disconnect(task);
        tell(new Event.Lost(launches.get(task).evaluator(), "killed"));
    }

    void revoke(String task) {
        tell(new Event.Revoked(launches.get(task).evaluator()));
    }

    void vacate(String task) {
        tell(new Event.Vacated(launches.get(task).evaluator(), null));
    }

    void returns(String task, Progress... groups) {
        say(task, new ToDriver.Returned(null, report(groups)));
    }

    void pass(long millis) {
        pass(millis, 500);
    }

    void pass(long millis, long stepMillis) {
        for (long end = now + millis; now < end; ) {
            now += stepMillis;
            heartbeats.forEach((task, report) -> say(task, new ToDriver.Heartbeat(report)));
            tell(new Event.Tick());
        }
    }

    /** Time passes for everyone but the driver. */
    void freeze(long millis) {
        now += millis;
        tell(new Event.Tick());
    }

    static Report report(Progress... groups) {
        return new Report(0, -1, Map.of(), List.of(groups), 0, 0, 0);
    }

    <T extends ToTask> List<T> sent(String task, Class<T> kind) {
        return all(Command.Send.class).stream()
                .filter(send -> send.to().task().equals(task) && kind.isInstance(send.message()))
                .map(send -> kind.cast(send.message()))
                .toList();
    }

    /** Returns the members of each view of a group that a task was sent, as the task puts them together. */
    List<List<String>> views(String task, String group) {
        return all(Command.Send.class).stream()
                .filter(send -> send.to().task().equals(task))
                .map(viewsSent::get)
                .filter(view -> view != null && view.group().equals(group))
                .map(View::tasks)
                .toList();
    }

    <T extends Notification> List<T> events(Class<T> kind) {
        return all(Command.Emit.class).stream()
                .map(Command.Emit::notification)
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    <T extends Command> List<T> all(Class<T> kind) {
        return commands.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    /** Returns the outcome's kind and message, or "running". */
    String outcome() {
        return all(Command.Finish.class).stream()
                .map(finish -> (finish.outcome().kind() + " " + finish.outcome().message()).strip())
                .findFirst()
                .orElse("running");
    }
}
