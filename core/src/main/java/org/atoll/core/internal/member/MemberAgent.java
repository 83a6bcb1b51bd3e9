package org.atoll.core.internal.member;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.atoll.core.internal.control.DriverConnection;
import org.atoll.core.internal.control.Replies;
import org.atoll.core.internal.elastic.ElasticLoop;
import org.atoll.core.internal.elastic.JobHooks;
import org.atoll.core.internal.elastic.MemberStatus;
import org.atoll.core.internal.group.StrictGroup;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.net.Quietly;
import org.atoll.core.internal.protocol.Report;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.spec.TaskSpec;
import org.atoll.core.internal.topology.Topology;
import org.atoll.core.internal.transport.LinkMonitor;
import org.atoll.core.internal.transport.Transport;
import org.atoll.core.internal.view.Member;
import org.atoll.core.internal.view.View;
import org.atoll.operators.GroupException;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's place in a job: its transport, its {@code Group}, and its connection to the driver, whose messages it
 * passes to them. A task's host and a joined program both stand on it.
 */
public final class MemberAgent implements Closeable {
    /** What an attempt has beyond a {@code Group}. */
    public interface Extension {
        /** Returns what the next heartbeat says. */
        Report report();

        /** Takes a message that concerns shards or named groups. */
        default void receive(ToTask message) {}

        /** Ends the host's own waits. It is told of every stop, of which only the first counts. */
        default void stopped(ToTask.Stop stop, boolean first) {}
    }

    private final TaskSpec spec;
    private final Network network;
    private final Extension host;
    private final DriverConnection link;
    private final Transport transport;
    private final StrictGroup group;
    private final Replies<View> views = new Replies<>();
    private final CountDownLatch started = new CountDownLatch(1);
    private final CompletableFuture<ToTask.Stop> stopped = new CompletableFuture<>();
    private final CompletableFuture<ToTask.Preempted> preempted = new CompletableFuture<>();

    /** Has a permit for each {@link ToTask.Recall}, and one when the attempt is stopped. */
    private final Semaphore recalls = new Semaphore(0);

    /** Only the thread that reads the driver's messages writes these three. */
    private volatile View view = View.empty(View.STRICT_GROUP);

    private volatile boolean changePending;
    private volatile List<String> leavers = List.of();
    private volatile boolean terminating;
    private volatile @Nullable ElasticLoop elastic;

    /** Opens the data port. {@code linkTimeout} is the silence after which a peer is dialled again. */
    public MemberAgent(
            TaskSpec spec,
            Network network,
            DriverConnection link,
            String transportKind,
            Topology topology,
            Duration linkTimeout,
            Extension host)
            throws IOException {
        this.spec = spec;
        this.network = network;
        this.link = link;
        this.host = host;
        transport = Transport.open(network, spec.task(), spec.attempt(), transportKind, linkTimeout, new LinkMonitor() {
            @Override
            public void unreachable(View view, Member peer, String cause) {
                link.send(new ToDriver.Unreachable(view.group(), view.number(), peer.task(), cause));
            }

            @Override
            public void reset(View view, Member peer, String cause) {
                link.send(new ToDriver.LinkReset(view.group(), view.number(), peer.task(), cause));
            }
        });
        group = new StrictGroup(
                spec.task(),
                transport,
                topology,
                after -> Replies.unchecked(() -> views.ask(link, new ToDriver.Rejoin(after))));
    }

    public Transport transport() {
        return transport;
    }

    public StrictGroup group() {
        return group;
    }

    /** Says hello to the driver. {@code capacityBytes} is what the attempt can spend on shards. */
    public void connect(long capacityBytes) throws IOException {
        ToDriver.Hello hello = new ToDriver.Hello(
                spec.task(), spec.attempt(), ProcessHandle.current().pid(), transport.address(), capacityBytes);
        link.open(network, spec, hello, host::report, this::receive);
        transport.onFailure(reason -> link.send(new ToDriver.Failed(ToDriver.Fault.ERROR, reason)));
    }

    /** Returns what opens when the job has formed, or the attempt is stopped. */
    public CountDownLatch started() {
        return started;
    }

    /** Completes when the attempt has been ended. */
    public CompletableFuture<ToTask.Stop> stopped() {
        return stopped;
    }

    /** Completes when the driver has given notice that this process is about to be ended. */
    public CompletableFuture<ToTask.Preempted> preempted() {
        return preempted;
    }

    /** Makes the attempt's {@code Elastic}. From then on, SIGTERM and preemption make it leave between two steps. */
    @SuppressWarnings("FutureReturnValueIgnored") // To queue a message cannot fail.
    public ElasticLoop useElastic(JobHooks extras) {
        elastic = new ElasticLoop(group, new Status(), extras);
        link.send(new ToDriver.UsesElastic());
        TerminationHook.install(stopped, this::leave);
        preempted.thenRun(this::leave);
        return elastic;
    }

    /** Takes the program's return, which it must not follow with any call of {@code Elastic}. */
    public void endProgram() throws IOException, InterruptedException {
        group.endProgram();
        if (elastic != null) {
            elastic.end();
        }
    }

    /** Reports the program's return, and returns the length of its result. */
    public @Nullable Integer sendResult(byte @Nullable [] result, Report last) {
        for (int start = 0; result != null && start < result.length; start += ToDriver.ResultPart.MAX_BYTES) {
            int length = Math.min(ToDriver.ResultPart.MAX_BYTES, result.length - start);
            link.send(new ToDriver.ResultPart(
                    ByteBuffer.wrap(result, start, length).slice()));
        }
        Integer resultBytes = result == null ? null : result.length;
        link.send(new ToDriver.Returned(resultBytes, last));
        return resultBytes;
    }

    /** Serves the peers after the program's return has been reported, until the attempt is stopped. */
    public ToTask.Stop serve(@Nullable Integer resultBytes) throws Exception {
        for (recalls.acquire(); !stopped.isDone(); recalls.acquire()) {
            if (elastic == null) {
                throw new GroupException(spec.task() + " has returned without using Elastic, as other members do");
            }
            elastic.serve();
            link.send(new ToDriver.Returned(resultBytes, host.report()));
        }
        return stopped.join();
    }

    /** Ends the attempt from any thread. The first reason stays. */
    public void stop(ToTask.Stop stop) {
        // Completing first tells whoever sees an aborted wait that it was no fault of the task.
        boolean first = stopped.complete(stop);
        started.countDown();
        recalls.release();
        group.abort(stop.reason());
        views.stop(stopped.join().reason());
        host.stopped(stop, first);
    }

    @Override
    public void close() {
        stop(new ToTask.Stop("The task has ended", false));
        link.close();
        group.close();
        transport.close();
        Quietly.close(elastic);
    }

    private void leave() {
        // In this order, so that the driver knows why the members rejoin.
        link.send(new ToDriver.Terminating());
        terminating = true;
    }

    private void receive(ToTask message) {
        if (message instanceof ToTask.Start) {
            started.countDown();
        } else if (message instanceof ToTask.ViewDelta delta && delta.group().equals(View.STRICT_GROUP)) {
            view = delta.applyTo(view);
            changePending = false;
            leavers = List.of();
            views.answer(view);
        } else if (message instanceof ToTask.Changes changes && changes.group().equals(View.STRICT_GROUP)) {
            changePending = changes.exist();
        } else if (message instanceof ToTask.Leavers next) {
            leavers = next.tasks();
        } else if (message instanceof ToTask.ViewEnded ended) {
            group.viewEnded(ended.view(), ended.reason());
        } else if (message instanceof ToTask.Preempted notice) {
            preempted.complete(notice);
        } else if (message instanceof ToTask.Recall) {
            recalls.release();
        } else if (message instanceof ToTask.Stop stop) {
            stop(stop);
        } else {
            host.receive(message);
        }
    }

    /** Where this attempt stands in the group. */
    private final class Status implements MemberStatus {
        @Override
        public List<String> tasks() {
            // Waits for the first view.
            group.rank();
            return view.tasks();
        }

        @Override
        public boolean isChangePending() {
            return changePending;
        }

        @Override
        public boolean isTerminating() {
            return terminating;
        }

        @Override
        public List<String> leavers() {
            return leavers;
        }

        @Override
        public void tell(ToDriver message) {
            link.send(message);
        }
    }
}
