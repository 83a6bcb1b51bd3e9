package org.atoll.core.internal.simulation;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.atoll.core.internal.group.StrictGroup;
import org.atoll.core.internal.group.Tuning;
import org.atoll.core.internal.membership.AttemptId;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.transport.Channel;
import org.atoll.core.internal.transport.CreditLimits;
import org.atoll.core.internal.transport.Transport;
import org.atoll.core.internal.view.Progress;
import org.atoll.core.internal.view.View;

/** A task whose program blocks in the real {@code Group}, with its mailbox and its shared memory. */
abstract sealed class GroupTask extends SimulatedTask permits ElasticTask, PartitionedTask, StrictTask {
    final StrictGroup group;

    /** The latest view that the driver has sent. */
    View view = View.empty(View.STRICT_GROUP);

    /** Whether the program has begun, and has neither returned nor thrown. */
    boolean running;

    boolean terminating;

    private final ProgramThread thread = new ProgramThread();
    private Transport.Activity calls;
    private boolean halted;

    GroupTask(Simulation simulation, AttemptId id, String evaluator) {
        super(simulation, id, evaluator);
        Sizes sizes = simulation.scenario.sizes();
        CreditLimits credit = new CreditLimits(
                sizes.channelBytes(), sizes.minLinkBytes(), sizes.maxLinkBytes(), ByteBuffer::allocate);
        int callsBeforeSharing = (int) (simulation.scenario.seed() / 96 % 3);
        group = new StrictGroup(
                id.task(),
                new SimulatedTransport(),
                simulation.scenario.group().topology(),
                this::nextView,
                new Tuning(sizes.chunkBytes(), callsBeforeSharing, Long.MAX_VALUE, credit));
    }

    /** Runs on the program's thread, from the job's start. */
    abstract void program() throws Exception;

    @Override
    void handle(ToTask message) {
        if (message instanceof ToTask.Start) {
            running = true;
            thread.start(this::program);
        } else if (message instanceof ToTask.ViewDelta delta && delta.group().equals(View.STRICT_GROUP)) {
            view = delta.applyTo(view);
            changesExist &= !simulation.scenario.use().isElastic();
        } else if (message instanceof ToTask.Recall) {
            simulation.happened.add("recall after return");
            running = true;
        } else if (message instanceof ToTask.ViewEnded end) {
            group.viewEnded(end.view(), end.reason());
        }
    }

    @Override
    final boolean advance() {
        // A fault may strike as soon as a byte has moved.
        return !halted && (calls.advance() || (!process.isDead() && !process.isPaused() && thread.resumeIfDue()));
    }

    @Override
    final void beforeSleep() {
        if (!halted) {
            calls.beforeSleep();
        }
    }

    @Override
    final boolean halt() {
        boolean was = running;
        halted |= running;
        running = false;
        return was;
    }

    @Override
    final List<Progress> progress() {
        return Stream.ofNullable(group.progress()).toList();
    }

    @Override
    void close() {
        thread.stop();
        group.close();
    }

    /** Sends a program on {@code Elastic} its SIGTERM. */
    final void terminate() {
        if (running) {
            simulation.happened.add("termination");
            tell(new ToDriver.Terminating());
            terminating = true;
        }
    }

    /** Blocks the program. */
    final void await(BooleanSupplier condition) {
        thread.await(condition);
    }

    /** Keeps the program out of the group for a while. Its async calls go on. */
    final void compute() {
        boolean[] done = {false};
        afterComputing(() -> done[0] = true);
        await(() -> done[0]);
    }

    final void pass(long millis) {
        boolean[] done = {false};
        process.after(millis, () -> done[0] = true);
        await(() -> done[0]);
    }

    /** Tells the driver that the program has returned. */
    final void returned() {
        group.endProgram();
        running = false;
        tell(new ToDriver.Returned(null, report()));
        simulation.faultInjector.atReturn(this);
    }

    private View nextView(int after) {
        tell(new ToDriver.Rejoin(after));
        await(() -> view.number() > after);
        return view;
    }

    /** One thread runs at a time, so it needs no lock. The process moves the bytes, as a progress thread would. */
    private final class SimulatedTransport implements Transport {
        @Override
        public Address address() {
            return process.member.address();
        }

        @Override
        public boolean sharesMemory() {
            return true;
        }

        @Override
        public void onFailure(Consumer<String> handler) {}

        @Override
        public void add(Activity activity, boolean betweenCalls) {
            calls = activity;
        }

        @Override
        public void keepMoving(boolean wanted) {}

        @Override
        public void enter() {}

        @Override
        public void exit() {}

        @Override
        public Channel channel(View opened, int rank, int lane) {
            return GroupTask.this.channel(opened, rank, lane);
        }

        @Override
        public boolean progress(long timeoutNanos) {
            throw new UnsupportedOperationException("A Group has one way to wait");
        }

        @Override
        public boolean await(BooleanSupplier condition) {
            thread.await(condition);
            return true;
        }

        @Override
        public long nanoTime() {
            return simulation.scheduler.now() * 1_000_000;
        }

        @Override
        public void runAside(Runnable work) {
            process.after(simulation.random.nextInt(2), work);
        }

        @Override
        public void wakeUp() {}

        @Override
        public void close() {}
    }
}
