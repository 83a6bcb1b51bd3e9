package org.atoll.core.internal.simulation;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.atoll.core.internal.healing.Operator;
import org.atoll.core.internal.membership.AttemptId;
import org.atoll.core.internal.membership.Command;
import org.atoll.core.internal.membership.Event;
import org.atoll.core.internal.membership.ManagedMembership;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.transport.Scheduler;
import org.atoll.core.internal.transport.SimulatedNetwork;
import org.atoll.core.internal.transport.SimulatedProcess;
import org.jspecify.annotations.Nullable;

/** One simulated job: the driver's membership, a runtime that grants evaluators, the tasks and the network. */
final class Simulation {
    private static final long TICK_MILLIS = 100;
    private static final long TIME_LIMIT_MILLIS = 90_000;

    final Scenario scenario;
    final Mutation mutation;
    final SplittableRandom random;
    final Scheduler scheduler;
    final SimulatedNetwork network;
    final List<Operator> operators;
    final Invariants invariants = new Invariants(this);
    final Collectives collectives = new Collectives(this);
    final FaultInjector faultInjector = new FaultInjector(this);
    /** The notable things that have happened in this run. */
    final Set<String> happened = new HashSet<>();

    final Map<AttemptId, SimulatedTask> tasks = new LinkedHashMap<>();
    /** The attempts that the driver has told to stop, whether or not they have heard. */
    final Set<AttemptId> stopped = new HashSet<>();

    final ManagedMembership membership;

    private final @Nullable Consumer<String> transcript;
    private final Map<String, SimulatedTask> byEvaluator = new HashMap<>();
    private final Map<MessageStream.Key, MessageStream> streams = new HashMap<>();
    private @Nullable ElasticScript elasticScript;
    private int evaluators;
    private @Nullable Outcome outcome;

    Simulation(Scenario scenario, Mutation mutation, @Nullable Consumer<String> transcript) {
        this.scenario = scenario;
        this.mutation = mutation;
        this.transcript = transcript;
        random = new SplittableRandom(scenario.seed()).split();
        scheduler = new Scheduler();
        network = new SimulatedNetwork(scheduler, random, scenario.sizes().network());
        network.onArrival(faultInjector::atArrival);
        operators = scenario.operators();
        membership = new ManagedMembership(scenario.shape(), Scenario.TIMEOUTS);
    }

    void run() {
        log(() -> scenario.toString());
        tick();
        try {
            scheduler.runUntil(() -> outcome != null, TIME_LIMIT_MILLIS);
        } catch (SimulatedProcess.Overslept e) {
            throw new Invariants.Violation(Invariants.Invariant.NO_SLEEP_WITH_WORK, e.getMessage());
        } finally {
            tasks.values().forEach(SimulatedTask::close);
        }
        if (outcome != null && outcome.kind() == Outcome.Kind.BAD_INPUT && happened.contains("checkpoint refused")) {
            return;
        }
        invariants.ended(outcome);
        if (elasticScript != null) {
            elasticScript.checkEnd(outcome);
        }
    }

    ElasticScript elasticScript() {
        if (elasticScript == null) {
            elasticScript = new ElasticScript(this);
        }
        return elasticScript;
    }

    /** A job's tasks move bytes in one group only, so the key need not name it. */
    MessageStream stream(MessageStream.Key key) {
        return streams.computeIfAbsent(key, MessageStream::new);
    }

    void log(Supplier<String> line) {
        if (transcript != null) {
            transcript.accept(scheduler.now() + " " + line.get());
        }
    }

    /** REEF's events travel apart from the control connection, and may overtake it. */
    void fromRuntime(Event event) {
        scheduler.after(random.nextInt(100), () -> handle(event));
    }

    void handle(Event event) {
        if (!(event instanceof Event.Tick)) {
            log(() -> "driver gets " + event);
        }
        for (Command command : membership.handle(event, scheduler.now(), random.nextBoolean())) {
            log(() -> "  " + command);
            carryOut(command);
        }
    }

    private void tick() {
        handle(new Event.Tick());
        scheduler.after(TICK_MILLIS, this::tick);
    }

    private void carryOut(Command command) {
        if (command instanceof Command.Send send) {
            if (send.message() instanceof ToTask.Stop stop) {
                stopped.add(send.to());
                noteStop(stop.reason());
            }
            SimulatedTask task = tasks.get(send.to());
            task.fromDriver.send(() -> task.process.run(() -> task.receive(send.message())));
        } else if (command instanceof Command.Allocate request) {
            for (int i = 0; i < request.count(); i++) {
                grant(new Event.Allocated("evaluator-" + evaluators++, "host", "", false));
            }
        } else if (command instanceof Command.Launch launch) {
            SimulatedTask task = switch (scenario.use()) {
                case NAMED, NAMED_WITH_RANK -> new NamedTask(this, launch.attempt(), launch.evaluator());
                case ELASTIC -> new ElasticTask(this, launch.attempt(), launch.evaluator());
                case PARTITIONS -> new PartitionedTask(this, launch.attempt(), launch.evaluator());
                case GROUP, BOTH -> new StrictTask(this, launch.attempt(), launch.evaluator());
            };
            tasks.put(task.id, task);
            byEvaluator.put(launch.evaluator(), task);
            task.process.after(random.nextInt(60), task::start);
        } else if (command instanceof Command.Release release && byEvaluator.containsKey(release.evaluator())) {
            // An evicted task may wake up and act before it is killed.
            scheduler.after(random.nextInt(3000), byEvaluator.get(release.evaluator())::die);
        } else if (command instanceof Command.Finish finish) {
            outcome = finish.outcome();
        }
    }

    /** Some replacements come later than {@code rejoin()} waits for them. */
    private void grant(Event.Allocated allocated) {
        if (!tasks.isEmpty() && random.nextInt(4) == 0) {
            long limit = Scenario.TIMEOUTS.replacementMillis();
            scheduler.after(limit + random.nextLong(limit), () -> {
                happened.add("late replacement");
                handle(allocated);
            });
        } else {
            fromRuntime(allocated);
        }
    }

    private void noteStop(String reason) {
        Map.of("heartbeat", "eviction", "is cut", "cut", "scaled down", "leave", "started again", "restart")
                .forEach((words, what) -> {
                    if (reason.contains(words)) {
                        happened.add(what);
                    }
                });
    }
}
