package org.atoll.core.internal.transport;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.view.Member;
import org.atoll.core.internal.view.View;

/** Rank 0 of a pair, whose connection plays given bytes as far as they have arrived, and discards what it is sent. */
public final class Playback implements Pipe {
    static final int VIEW = 2;
    static final long CHANNEL = Frame.channel("playback", 0);

    private static final Member SELF = new Member("self", 1, new Address("memory", 1));
    private static final Member PEER = new Member("peer", 1, new Address("memory", 2));
    private static final CreditLimits LIMITS = new CreditLimits(256, 256, 1 << 20, ByteBuffer::allocate);

    final Queue<Peers.Report> reports = new ArrayDeque<>();
    final Queue<Dial> dials = new ArrayDeque<>();

    final Multiplexer multiplexer = new Multiplexer(SELF, LIMITS, dials::add, Peers.monitor(0, reports));
    final Channel channel = multiplexer.channel(new View("playback", VIEW, List.of(SELF, PEER)), 0, 0);
    boolean writesFail;
    private final Window input;
    private final Window output = new Window(ByteBuffer.allocate(256));

    Playback(byte[] stream) {
        input = new Window(ByteBuffer.wrap(stream));
        multiplexer.accepted(PEER, 1, this);
    }

    /** Returns a channel on which rank 1 has sent these words. */
    public static Channel channelWith(long... words) {
        return of(words).channel;
    }

    static Playback of(long... words) {
        ByteBuffer stream = ByteBuffer.allocate((Frame.DATA_WORDS + words.length) * Long.BYTES);
        stream.order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer()
                .put(Frame.firstWord(VIEW, Frame.DATA, words.length * Long.BYTES))
                .put(CHANNEL)
                .put(words);
        Playback playback = new Playback(stream.array());
        playback.arrive(stream.capacity());
        return playback;
    }

    /** Lets so many more bytes arrive, and returns false if there were none left. */
    boolean arrive(int bytes) {
        int limit = input.limit();
        input.frame(input.position(), Math.min(input.capacity(), limit + bytes));
        return input.limit() > limit;
    }

    @Override
    public Window output() {
        return output;
    }

    @Override
    public boolean flush() throws IOException {
        if (writesFail) {
            throw new IOException("broken pipe");
        }
        output.frame(0, output.capacity());
        return true;
    }

    @Override
    public Window input() {
        return input;
    }

    @Override
    public void release() {}

    @Override
    public boolean hasInput() {
        return true;
    }

    @Override
    public void arm(boolean forInput, boolean forOutput) {}

    @Override
    public void disarm() {}

    @Override
    public void close() {}
}
