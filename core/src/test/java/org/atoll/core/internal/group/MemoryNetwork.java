package org.atoll.core.internal.group;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.atoll.core.internal.collective.Envelope;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.transport.Channel;
import org.atoll.core.internal.transport.Link;
import org.atoll.core.internal.transport.Notice;
import org.atoll.core.internal.transport.Transport;
import org.atoll.core.internal.transport.Window;
import org.atoll.core.internal.view.Member;
import org.atoll.core.internal.view.View;
import org.atoll.operators.Group;
import org.jspecify.annotations.Nullable;

/**
 * Links within one JVM that have room for any message, so that each flush is one message, and is counted. There are no
 * connections under them, and members take turns: one runs until it has to wait. That makes a million links affordable,
 * and spares a thousand threads most of their switches.
 *
 * <p>What goes between hosts arrives only when no member can go on without it. That is one <i>hop</i>, or half a round
 * trip on links of unlimited speed. Making a connection between hosts takes a hop too.
 */
final class MemoryNetwork {
    private static final int LONGEST_MESSAGE_BYTES = 16 << 10;

    private final List<Port> ports;
    private final Deque<Port> runnable;

    /** What the next hop brings about. */
    private final Queue<Runnable> inFlight = new ArrayDeque<>();

    /** For each pair of ranks that has begun to connect, whether it has finished. */
    private final Map<Set<Integer>, Boolean> connections = new HashMap<>();

    private int hops;

    /** Takes the name of each rank's host. */
    MemoryNetwork(List<String> hosts) {
        ports = IntStream.range(0, hosts.size())
                .mapToObj(rank -> new Port(rank, hosts.get(rank)))
                .toList();
        runnable = new ArrayDeque<>(ports);
        passTurn();
    }

    View view() {
        List<Member> members = ports.stream()
                .map(port -> new Member("task-" + port.rank, 1, port.address()))
                .toList();
        return new View("memory", 1, members);
    }

    /** Wraps the program that every member is to run, once. */
    Consumer<Group> inTurns(Consumer<Group> program) {
        return group -> {
            port(group.rank()).awaitTurn();
            program.accept(group);
            passTurn();
        };
    }

    /** Lets the members run another program, once all have finished the last. Returns the hops that it took. */
    int restart() {
        int taken = hops;
        hops = 0;
        runnable.addAll(ports);
        passTurn();
        return taken;
    }

    private void passTurn() {
        while (runnable.isEmpty() && !inFlight.isEmpty()) {
            hops++;
            while (!inFlight.isEmpty()) {
                inFlight.remove().run();
            }
        }
        if (!runnable.isEmpty()) {
            runnable.remove().turn.release();
        }
    }

    Port port(int rank) {
        return ports.get(rank);
    }

    /** One member's transport, which is also its only channel. */
    final class Port implements Transport, Channel {
        long messages;
        long bytes;

        // Without the envelopes.
        long payloadToOtherHosts;
        long payloadFromOtherHosts;

        private final int rank;
        private final String host;
        private final Semaphore turn = new Semaphore(0);
        private final List<Activity> activities = new ArrayList<>();
        private final Map<Integer, Queue<byte[]>> inbox = new HashMap<>();
        private final Window output = new Window(ByteBuffer.allocate(LONGEST_MESSAGE_BYTES));
        private final Window input = new Window(ByteBuffer.allocate(LONGEST_MESSAGE_BYTES));

        /** The peer whose input this member last asked for. */
        private @Nullable Port source;

        private boolean waiting;

        private Port(int rank, String host) {
            this.rank = rank;
            this.host = host;
        }

        @Override
        public Address address() {
            return new Address(host, rank);
        }

        @Override
        public boolean sharesMemory() {
            return false;
        }

        @Override
        public void onFailure(Consumer<String> handler) {}

        @Override
        public void add(Activity activity, boolean betweenCalls) {
            activities.add(activity);
        }

        @Override
        public void keepMoving(boolean wanted) {}

        @Override
        public void enter() {}

        @Override
        public void exit() {}

        @Override
        public Channel channel(View view, int member, int lane) {
            return this;
        }

        @Override
        public Link link(int peer) {
            return new MemoryLink(this, port(peer));
        }

        @Override
        public List<Link> links() {
            throw new UnsupportedOperationException("Only a healing group asks");
        }

        @Override
        public int nextNews() {
            return NO_NEWS;
        }

        @Override
        public boolean progress(long timeoutNanos) {
            boolean moved = false;
            for (Activity activity : activities) {
                moved |= activity.advance();
            }
            if (!moved) {
                waiting = true;
                passTurn();
                awaitTurn();
            }
            return true;
        }

        @Override
        public void wakeUp() {}

        @Override
        public void close() {}

        private void awaitTurn() {
            try {
                turn.acquire();
            } catch (InterruptedException e) {
                throw new AssertionError("The test is over", e);
            }
        }

        private void deliver(Port from, byte[] message) {
            from.messages++;
            from.bytes += message.length;
            if (!from.host.equals(host)) {
                int payload = message.length - Envelope.WORDS * Window.WORD_BYTES;
                from.payloadToOtherHosts += payload;
                payloadFromOtherHosts += payload;
                inFlight.add(() -> arrive(from, message));
            } else {
                arrive(from, message);
            }
        }

        private void arrive(Port from, byte[] message) {
            inbox.computeIfAbsent(from.rank, key -> new ArrayDeque<>(2)).add(message);
            if (source == from) {
                wake();
            }
        }

        private void wake() {
            if (waiting) {
                waiting = false;
                runnable.add(this);
            }
        }

        /** Returns whether the connection is made, and begins to make it if nobody has. */
        private boolean connectTo(Port other) {
            return other.host.equals(host)
                    || connections.computeIfAbsent(Set.of(rank, other.rank), pair -> {
                        inFlight.add(() -> {
                            connections.put(pair, true);
                            wake();
                            other.wake();
                        });
                        return false;
                    });
        }

        private byte @Nullable [] take(int from) {
            Queue<byte[]> queue = inbox.get(from);
            byte[] next = queue == null ? null : queue.remove();
            if (queue != null && queue.isEmpty()) {
                inbox.remove(from);
            }
            return next;
        }
    }

    private record MemoryLink(Port near, Port far) implements Link {
        @Override
        public int peer() {
            return far.rank;
        }

        @Override
        public void connect() {
            near.connectTo(far);
        }

        @Override
        public Window output() {
            near.output.frame(0, near.connectTo(far) ? LONGEST_MESSAGE_BYTES : 0);
            return near.output;
        }

        @Override
        public boolean flush() {
            if (near.output.position() > 0) {
                far.deliver(near, Arrays.copyOf(near.output.bytes().array(), near.output.position()));
            }
            return true;
        }

        @Override
        public Window input() {
            near.source = far;
            byte[] message = near.input.remaining() == 0 ? near.take(far.rank) : null;
            if (message != null) {
                near.input.bytes().put(0, message);
                near.input.frame(0, message.length);
            }
            return near.input;
        }

        @Override
        public void release() {}

        @Override
        public boolean hasInput() {
            return near.inbox.containsKey(far.rank);
        }

        @Override
        public void expect(long bytes) {}

        @Override
        public void post(Notice notice, boolean urgent) {
            throw new UnsupportedOperationException("Only a healing group posts");
        }

        @Override
        public Notice notice() {
            return Notice.NONE;
        }
    }
}
