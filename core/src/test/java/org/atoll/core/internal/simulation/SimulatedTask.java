package org.atoll.core.internal.simulation;

import java.util.List;
import java.util.Map;
import org.atoll.core.internal.control.AssignedShards;
import org.atoll.core.internal.membership.AttemptId;
import org.atoll.core.internal.membership.Event;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.protocol.Report;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.transport.Channel;
import org.atoll.core.internal.transport.CreditLimits;
import org.atoll.core.internal.transport.LinkMonitor;
import org.atoll.core.internal.transport.Notice;
import org.atoll.core.internal.transport.SimulatedProcess;
import org.atoll.core.internal.transport.Transport;
import org.atoll.core.internal.view.Member;
import org.atoll.core.internal.view.Progress;
import org.atoll.core.internal.view.View;
import org.jspecify.annotations.Nullable;

/** One attempt: a process that can pause or die, and its connection to the driver. A subclass is what runs in it. */
abstract sealed class SimulatedTask implements LinkMonitor permits GroupTask, NamedTask {
    final Simulation simulation;
    final AttemptId id;
    final SimulatedProcess process;
    final AssignedShards assignedShards = new AssignedShards();
    final ControlLink toDriver;
    final ControlLink fromDriver;
    boolean changesExist;
    private final String evaluator;
    private @Nullable ObservedChannel mainChannel;
    private boolean connected;

    SimulatedTask(Simulation simulation, AttemptId id, String evaluator) {
        this.simulation = simulation;
        this.id = id;
        this.evaluator = evaluator;
        toDriver = new ControlLink(simulation.scheduler, simulation.random);
        fromDriver = new ControlLink(simulation.scheduler, simulation.random);
        Sizes sizes = simulation.scenario.sizes();
        Address address = new Address("host-" + simulation.random.nextInt(sizes.hosts()), simulation.tasks.size());
        int factor = simulation.mutation == Mutation.DOUBLE_CREDIT ? 2 : 1;
        CreditLimits limits = new CreditLimits(
                factor * sizes.channelBytes(),
                factor * sizes.minLinkBytes(),
                factor * sizes.maxLinkBytes(),
                simulation.invariants::backlog);
        process = simulation.network.start(new Member(id.task(), id.number(), address), limits, this, new Turns());
    }

    /** Takes a message of the driver that concerns the program or its groups. */
    abstract void handle(ToTask message);

    /** Takes the steps that have become possible, and returns whether there were any. */
    abstract boolean advance();

    /** Arranges to be woken by what it awaits from elsewhere than a link. */
    void beforeSleep() {}

    /** Gives back what it holds outside the heap, once the simulation is over. */
    void close() {}

    /** Stops the program, and returns whether it was running. */
    abstract boolean halt();

    abstract List<Progress> progress();

    /** Returns a word of an operation's envelope, as it is to go out. */
    long envelopeWord(MessageStream.Key stream, int operation, int index, long word) {
        return word;
    }

    /** Returns a notice, as it is to go out. */
    Notice posted(Notice notice) {
        return notice;
    }

    /** Notes a message whose envelope has been written. */
    void sent(MessageStream.Key stream, int operation, long payloadBytes) {
        simulation.log(() -> id + " sends " + payloadBytes + " bytes of operation " + operation + " on " + stream);
    }

    final Channel channel(View view, int rank, int lane) {
        boolean confused = simulation.mutation == Mutation.STALE_FRAMES && lane == 0 && mainChannel != null;
        ObservedChannel stale = confused ? mainChannel.reusedFor(view, rank) : null;
        ObservedChannel channel = stale != null ? stale : new ObservedChannel(this, view, rank, lane);
        mainChannel = lane == 0 ? channel : mainChannel;
        return channel;
    }

    @Override
    public final void unreachable(View view, Member peer, String cause) {
        tell(new ToDriver.Unreachable(view.group(), view.number(), peer.task(), cause));
    }

    @Override
    public final void reset(View view, Member peer, String cause) {
        simulation.happened.add("reset");
        tell(new ToDriver.LinkReset(view.group(), view.number(), peer.task(), cause));
    }

    void start() {
        connected = true;
        tell(new ToDriver.Hello(id.task(), id.number(), 0, process.member.address(), Long.MAX_VALUE));
        heartbeat();
    }

    void receive(ToTask message) {
        if (message instanceof ToTask.Assign assignment) {
            boolean late = assignment.group() == null
                    ? simulation.mutation == Mutation.VIEW_BEFORE_SHARDS && this instanceof StrictTask
                    : simulation.mutation == Mutation.LATE_SHARDS;
            if (late) {
                simulation.scheduler.after(20, () -> assignedShards.add(assignment));
            } else {
                assignedShards.add(assignment);
            }
        } else if (message instanceof ToTask.Changes changes) {
            changesExist = changes.exist();
        } else if (message instanceof ToTask.Stop) {
            end(new Event.Vacated(evaluator, null));
        } else {
            handle(message);
        }
    }

    /** Returns the task's shards, as a bit each, when it has finished that many named operations. */
    long shards(long finished) {
        long bits = 0;
        for (int shard : assignedShards.current(group -> finished)) {
            bits += 1L << shard;
        }
        return bits;
    }

    /** Goes on after a while, sometimes long enough for a replacement to start. */
    void afterComputing(Runnable next) {
        int millis = simulation.random.nextInt(12) == 0 ? simulation.random.nextInt(800) : simulation.random.nextInt(3);
        process.after(millis, next);
    }

    void tell(ToDriver message) {
        toDriver.send(() -> simulation.handle(new Event.Message(id, message)));
    }

    void fail() {
        if (connected && halt()) {
            simulation.happened.add("throw");
            tell(new ToDriver.Failed(ToDriver.Fault.ERROR, "thrown"));
        }
    }

    void pause(long millis) {
        noteMidMessage("pause");
        simulation.scheduler.after(millis, () -> {
            if (!process.isDead() && simulation.stopped.contains(id)) {
                simulation.happened.add("woke up stale");
            }
        });
        process.pause(millis);
    }

    void die() {
        if (!process.isDead()) {
            simulation.log(() -> id + " dies");
            end(new Event.Lost(evaluator, "killed"));
        }
    }

    void noteMidMessage(String event) {
        if (mainChannel != null && mainChannel.isInMidMessage()) {
            simulation.happened.add(event + " in mid-message");
        }
    }

    Report report() {
        return new Report(0, -1, Map.of(), progress(), 0, 0, 0);
    }

    private void end(Event seenByRuntime) {
        process.kill();
        if (connected) {
            toDriver.send(() -> simulation.handle(new Event.Disconnected(id)));
        }
        simulation.fromRuntime(seenByRuntime);
    }

    private void heartbeat() {
        tell(new ToDriver.Heartbeat(report()));
        process.after(Scenario.TIMEOUTS.periodMillis(), this::heartbeat);
    }

    private final class Turns implements Transport.Activity {
        @Override
        public boolean advance() {
            return SimulatedTask.this.advance();
        }

        @Override
        public void beforeSleep() {
            SimulatedTask.this.beforeSleep();
        }
    }
}
