package org.atoll.tasks.internal.agent;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.apache.reef.tang.Injector;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.tang.exceptions.InjectionException;
import org.atoll.core.internal.control.AssignedShards;
import org.atoll.core.internal.control.DriverConnection;
import org.atoll.core.internal.control.Replies;
import org.atoll.core.internal.elastic.ElasticLoop;
import org.atoll.core.internal.elastic.JobHooks;
import org.atoll.core.internal.elastic.Verification;
import org.atoll.core.internal.errors.Causes;
import org.atoll.core.internal.group.StrictGroup;
import org.atoll.core.internal.healing.Call;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.member.MemberAgent;
import org.atoll.core.internal.member.TerminationHook;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.protocol.MemberSummary;
import org.atoll.core.internal.protocol.Report;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.spec.OperatorSpec;
import org.atoll.core.internal.spec.TaskSpec;
import org.atoll.core.internal.topology.Topology;
import org.atoll.core.internal.view.Progress;
import org.atoll.core.internal.view.TaskIds;
import org.atoll.operators.Group;
import org.atoll.operators.GroupException;
import org.atoll.operators.internal.named.NamedGroup;
import org.atoll.parameters.Fanout;
import org.atoll.parameters.HeartbeatTimeout;
import org.atoll.parameters.TopologyKind;
import org.atoll.parameters.TransportKind;
import org.atoll.tasks.BadInputException;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's representative in its evaluator. To a {@link MemberAgent} it adds named groups, shards and reports.
 * Everything that a task can have injected stands on it.
 */
final class Agent implements NamedGroup.TaskServices, MemberAgent.Extension, Closeable {
    private static final double DEFAULT_SHARD_SHARE_OF_HEAP = 0.7;

    final TaskSpec spec;
    final DriverConnection link = new DriverConnection("the driver");
    final TaskMetrics metrics = new TaskMetrics(link);
    final AssignedShards assignedShards = new AssignedShards();
    final StaleShardsDetector staleShards;
    final PartialResultDetector partialResults = new PartialResultDetector(this::startAgain);
    final MemberAgent member;
    final StrictGroup strictGroup;
    final Map<String, NamedGroup> namedGroups = new LinkedHashMap<>();
    final Replies<ToTask.Updated> updates = new Replies<>();
    final Replies<List<MemberSummary>> memberLists = new Replies<>();
    final Replies<Boolean> blockChecks = new Replies<>();
    final Replies<List<String>> shardDescriptions = new Replies<>();

    /** Whether the action of {@code Elastic.once} runs. */
    volatile boolean isActingAlone;

    /** Null unless the task has {@code PartFiles} injected. */
    volatile @Nullable ElasticParts parts;

    private final Injector injector;
    private final boolean outlastsSigterm;
    private final Set<String> changedGroups = ConcurrentHashMap.newKeySet();
    private final Map<String, Object> instances = new ConcurrentHashMap<>();
    private final Set<String> calledGroups = ConcurrentHashMap.newKeySet();
    private volatile boolean strictGroupInjected;
    private volatile @Nullable Verification verification;
    private volatile Runnable onStop = () -> {};

    @Inject
    Agent(
            Injector injector,
            Network network,
            @Parameter(TaskSpecJson.class) String specText,
            @Parameter(TransportKind.class) String transportKind,
            @Parameter(TopologyKind.class) String topologyKind,
            @Parameter(Fanout.class) int fanout,
            @Parameter(HeartbeatTimeout.class) double heartbeatTimeoutSeconds,
            @Parameter(SaveBeforeKill.class) double saveSeconds)
            throws IOException {
        this.injector = injector;
        outlastsSigterm = saveSeconds > 0;
        spec = Json.read(specText, TaskSpec.class);
        member = new MemberAgent(
                spec,
                network,
                link,
                transportKind,
                Topology.of(topologyKind, fanout),
                Duration.ofMillis((long) (heartbeatTimeoutSeconds * 1000)),
                this);
        strictGroup = member.group();
        spec.groups()
                .forEach(group ->
                        namedGroups.put(group.name(), new NamedGroup(spec.task(), group, member.transport(), this)));
        staleShards = new StaleShardsDetector(spec.task(), this::share);
        strictGroup.beforeContribution(call -> {
            // A view ends before its shards move, and a call in it then throws by itself.
            if (staleShards.mustAsk() && !strictGroup.hasViewEnded()) {
                throw staleShare("called " + call);
            }
        });
    }

    /** Says hello to the driver. The action runs when the attempt is stopped, after its waits have been aborted. */
    void connect(Runnable whenStopped) throws IOException {
        onStop = whenStopped;
        member.connect((long) (Runtime.getRuntime().maxMemory() * DEFAULT_SHARD_SHARE_OF_HEAP));
        if (outlastsSigterm) {
            TerminationHook.install(stopped(), () -> {});
        }
        // Tang serves one thread, and refuses calls from a constructor: this is the time to make what groups will need.
        spec.groups().stream()
                .flatMap(group -> group.operators().stream())
                .flatMap(operator -> Stream.of(operator.codec(), operator.function()))
                .filter(Objects::nonNull)
                .forEach(this::instance);
    }

    /** Waits until the job has formed, or throws if the attempt is stopped first. */
    void awaitStart() throws InterruptedException {
        member.started().await();
        if (stopped().isDone()) {
            throw new GroupException(stopped().join().reason());
        }
    }

    /** Completes when the driver has ended the attempt. */
    CompletableFuture<ToTask.Stop> stopped() {
        return member.stopped();
    }

    /** Reports the program's return, and serves its peers until the attempt is stopped. */
    ToTask.Stop returned(byte @Nullable [] result) throws Exception {
        if (parts != null) {
            parts.programReturned();
        }
        member.endProgram();
        if (staleShards.mustAsk() && !answersToMaster()) {
            throw staleShare("returned");
        }
        partialResults.requireNone("returned");
        if (verification != null) {
            verification.returned(result);
        }
        metrics.stopWatch();
        Integer resultBytes = member.sendResult(result, report());
        namedGroups.values().forEach(NamedGroup::retire);
        return member.serve(resultBytes);
    }

    void failed(Throwable thrown) {
        metrics.stopWatch();
        link.send(new ToDriver.Heartbeat(report()));
        link.send(Failures.describe(thrown, spec.taskClass()));
    }

    boolean hasChanged(String group) {
        return changedGroups.contains(group);
    }

    Group injectStrictGroup() {
        strictGroupInjected = true;
        return strictGroup;
    }

    void verifyWith(Verification own) {
        verification = own;
        metrics.copyOutputTo(own::printed);
    }

    ElasticLoop useElastic(JobHooks host) {
        strictGroupInjected = true;
        staleShards.useElastic();
        return member.useElastic(host);
    }

    List<Integer> shards() {
        if (strictGroupInjected) {
            // The task is in a view before it looks, so that no collective takes work done on another view's shards.
            strictGroup.rank();
        }
        return staleShards.ask();
    }

    @Override
    public void calling(String group, OperatorSpec operator, Call call) {
        if (staleShards.mustAskBefore(group, operator.name(), !(call instanceof Call.Receive))) {
            throw staleShare("sent a value to " + operator.label());
        }
        if (operator.kind() == OperatorSpec.Kind.BROADCAST && call instanceof Call.Send send) {
            partialResults.broadcasts(send.value());
        }
    }

    @Override
    public void combined(String group, OperatorSpec operator, List<String> contributors) {
        partialResults.receives(group, named(group).finished() - 1, operator, contributors);
    }

    /** Such a task's work is in what it has sent, and the master may tell it to stop just as its share changes. */
    private boolean answersToMaster() {
        return spec.groups().stream().anyMatch(group -> group.roots().contains(TaskIds.MASTER));
    }

    private GroupException staleShare(String deed) {
        return startAgain("its share of the input had changed, but it " + deed + " without asking for it again. To"
                + " carry on in place, call Shards.load() or Shards.current() after each rejoin(), or after the"
                + " broadcast that begins each round.");
    }

    /** Has the job start again. The driver hears of it first, so a program that catches the exception cannot go on. */
    private GroupException startAgain(String mistake) {
        String reason = spec.task() + " cannot go on: " + mistake;
        link.send(new ToDriver.StartAgain(ToDriver.StartAgain.Cause.MISCOUNTED_INPUT, reason));
        return new GroupException(reason);
    }

    @Override
    public Object instance(String className) {
        return instances.computeIfAbsent(className, absent -> {
            try {
                return injector.getInstance(className);
            } catch (InjectionException e) {
                throw new BadInputException("Cannot make " + className + ": " + Causes.root(e), e);
            }
        });
    }

    @Override
    public void ready(String group) {
        if (!calledGroups.contains(group) && calledGroups.add(group)) {
            link.send(new ToDriver.Ready(group));
        }
    }

    @Override
    public void fault(RuntimeException fault) {
        if (!stopped().isDone()) {
            Failures.log(spec, fault);
            failed(fault);
        }
    }

    @Override
    public void stopped(ToTask.Stop stop, boolean first) {
        namedGroups.values().forEach(group -> group.abort(stop.reason()));
        List.of(updates, memberLists, blockChecks, shardDescriptions).forEach(replies -> replies.stop(stop.reason()));
        if (first) {
            onStop.run();
        }
    }

    @Override
    public void close() {
        member.close();
    }

    @Override
    public void receive(ToTask message) {
        if (message instanceof ToTask.Assign assignment) {
            assignedShards.add(assignment);
        } else if (message instanceof ToTask.Holders holders) {
            partialResults.add(holders);
        } else if (message instanceof ToTask.BlockChecked checked) {
            blockChecks.answer(checked.accepted());

        } else if (message instanceof ToTask.ViewDelta delta) {
            named(delta.group()).change(delta.view(), delta.joined(), delta.left());
        } else if (message instanceof ToTask.Changes changes && changes.exist()) {
            changedGroups.add(changes.group());
        } else if (message instanceof ToTask.Changes changes) {
            changedGroups.remove(changes.group());
        } else if (message instanceof ToTask.Updated updated) {
            updates.answer(updated);

        } else if (message instanceof ToTask.ShardDescriptions shards) {
            shardDescriptions.answer(shards.descriptions());

        } else if (message instanceof ToTask.Members members) {
            memberLists.answer(members.members());
        }
    }

    private List<Integer> share() {
        Verification own = verification;
        return own != null
                ? own.share(spec.shardCount())
                : assignedShards.current(group -> named(group).finished());
    }

    private NamedGroup named(String group) {
        return Objects.requireNonNull(namedGroups.get(group), group);
    }

    @Override
    public Report report() {
        return metrics.report(groupProgress());
    }

    private List<Progress> groupProgress() {
        return Stream.concat(
                        namedGroups.values().stream().map(NamedGroup::progress),
                        Stream.ofNullable(strictGroup.progress()))
                .filter(Objects::nonNull)
                .toList();
    }
}
