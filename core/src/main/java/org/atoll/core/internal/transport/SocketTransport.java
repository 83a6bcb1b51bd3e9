package org.atoll.core.internal.transport;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.net.Daemon;
import org.atoll.core.internal.net.Listener;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.view.Member;
import org.atoll.core.internal.view.View;

/** The transport between processes: a port, a {@link Multiplexer}, and the threads that serve them. */
final class SocketTransport implements Transport {
    private final CompletableFuture<String> failure = new CompletableFuture<>();
    private final CompletableFuture<Connector> connector = new CompletableFuture<>();
    private final ThreadFactory connectors = Daemon.factory("atoll-connector");
    private final ExecutorService callbacks = Executors.newCachedThreadPool(Daemon.factory("atoll-async"));
    private final Medium medium;
    private final Listener listener;
    private final Multiplexer multiplexer;
    private final ProgressEngine engine;

    SocketTransport(Network network, String task, int attempt, Medium medium, Duration linkTimeout, LinkMonitor monitor)
            throws IOException {
        this.medium = medium;
        listener = network.listen("atoll-data-port", socket -> connect(ready -> ready.accept(socket)));
        listener.onFailure(failure::complete);
        Member self = new Member(task, attempt, listener.address());
        multiplexer = new Multiplexer(self, CreditLimits.DEFAULT, this::dial, monitor);
        engine = new ProgressEngine(multiplexer, linkTimeout, failure::complete);
        connector.complete(new Connector(network, medium, linkTimeout, self, multiplexer, engine));
    }

    @Override
    public Address address() {
        return listener.address();
    }

    @Override
    public boolean sharesMemory() {
        return medium != Medium.TCP;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void onFailure(Consumer<String> handler) {
        failure.thenAccept(handler);
    }

    @Override
    public void add(Activity activity, boolean betweenCalls) {
        engine.add(activity, betweenCalls);
    }

    @Override
    public void keepMoving(boolean wanted) {
        engine.keepMoving(wanted);
    }

    @Override
    public void enter() {
        engine.enter();
    }

    @Override
    public void exit() {
        engine.exit();
    }

    @Override
    public Channel channel(View view, int rank, int lane) {
        return multiplexer.channel(view, rank, lane);
    }

    @Override
    public boolean progress(long timeoutNanos) {
        return engine.progress(timeoutNanos);
    }

    @Override
    public void runAside(Runnable work) {
        try {
            callbacks.execute(work);
        } catch (RejectedExecutionException closed) {
            // The futures of open calls must still be completed.
            Transport.super.runAside(work);
        }
    }

    @Override
    public void wakeUp() {
        engine.wakeUp();
    }

    @Override
    public void close() {
        listener.close();
        engine.close();
        callbacks.shutdown();
    }

    private void dial(Dial dial) {
        if (dial.followsClose()) {
            engine.restFromSpinning();
        }
        connect(ready -> ready.dial(dial));
    }

    /** The port opens before the connector exists, since that needs the port's address. */
    private void connect(Consumer<Connector> work) {
        connectors.newThread(() -> work.accept(connector.join())).start();
    }
}
