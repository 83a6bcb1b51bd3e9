package org.atoll.core.internal.transport;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.atoll.core.internal.view.Member;
import org.jspecify.annotations.Nullable;

/**
 * All that passes between this task and one other, on one {@link Pipe} at a time. It outlasts views, and pipes too: a
 * pipe that breaks or falls silent is dialled again, and the links then find out whether they have lost anything.
 */
final class Connection {
    /** A peer pings at every tick. This many without a byte are a little more than the link's timeout. */
    private static final int SILENT_TICKS = Multiplexer.TICKS_PER_TIMEOUT + 2;

    /** At this many, the dial that followed has had its time too. */
    private static final int UNREACHABLE_TICKS = SILENT_TICKS + 3;

    final Member peer;

    private final Multiplexer multiplexer;
    private final List<MultiplexedLink> links = new ArrayList<>();
    private @Nullable Pipe pipe;
    private @Nullable Dial dial;
    private long generation;
    private int silentTicks;
    private String lastFailure = "timed out";

    /** Whether a pipe has been made since the last byte came. */
    private boolean unproven;

    /** Whether something could not be written since the last sleep. */
    private boolean blocked;

    // The frame at the head of the pipe. Payload with no target belongs to a view that is over.
    private final long[] header = new long[Frame.STATUS_WORDS];
    private int headerWords;
    private @Nullable MultiplexedLink target;
    private int unreadBytes;

    /** Whether payload lies at the head that its link has not come for, and since when. */
    private boolean held;

    private long heldSinceNanos;

    Connection(Multiplexer multiplexer, Member peer) {
        this.multiplexer = multiplexer;
        this.peer = peer;
    }

    /** Returns a channel's link. Once the peer has gone on to a later view, an earlier one is never opened here. */
    MultiplexedLink linkFor(long channelId, int view) {
        MultiplexedLink link = find(channelId, view);
        if (link == null) {
            dropUnopened(channelId, view);
            link = new MultiplexedLink(this, channelId, view, multiplexer.limits);
            links.add(link);
        }
        return link;
    }

    @Nullable
    MultiplexedLink find(long channelId, int view) {
        for (int i = 0; i < links.size(); i++) {
            if (links.get(i).channelId == channelId && links.get(i).view == view) {
                return links.get(i);
            }
        }
        return null;
    }

    void dropUnopened(long channelId, int belowView) {
        for (int i = links.size() - 1; i >= 0; i--) {
            MultiplexedLink link = links.get(i);
            if (link.channelId == channelId && link.view < belowView && !multiplexer.isCurrent(channelId, link.view)) {
                link.close();
            }
        }
    }

    void remove(MultiplexedLink link) {
        links.remove(link);
        if (target == link) {
            target = null;
            held = false;
        }
    }

    /** Returns at least so much room to write in, or null. The first need of room dials the peer. */
    @Nullable
    Window room(int bytes) {
        for (int tries = 0; tries < 2; tries++) {
            if (pipe == null) {
                dialIfNeeded();
                return null;
            }
            Window room = pipe.output();
            if (room.remaining() >= bytes) {
                return room;
            }
            while (room.remaining() > 0) {
                room.putWord(Frame.PING);
            }
            flush();
        }
        blocked = true;
        return null;
    }

    boolean flush() {
        try {
            boolean flushed = pipe == null || pipe.flush();
            blocked |= !flushed;
            return flushed;
        } catch (IOException e) {
            drain();
            broke(e);
            return false;
        }
    }

    /**
     * Reads frames until payload for a link is at the head, and returns it; or null when there is no more to read.
     *
     * @param storeOthers whether to move other links' payload to their backlogs, or else to stop at it
     */
    @Nullable
    Window read(@Nullable MultiplexedLink wanted, boolean storeOthers) {
        try {
            return pipe == null ? null : readFrames(pipe, wanted, storeOthers);
        } catch (IOException e) {
            readFailed(e);
            return null;
        }
    }

    /** Reads a link's payload as {@link Link#readInto} does. */
    int readInto(MultiplexedLink link, ByteBuffer memory) {
        if (!(pipe instanceof TcpPipe socket)) {
            return Link.BUFFERED;
        }
        try {
            if (unreadBytes == 0) {
                if (!socket.fetchHeader()) {
                    return 0;
                }
                readHeader(socket.input());
            }
            if (!isAtHead(link)) {
                return Link.BUFFERED;
            }
            int bytes = socket.readInto(memory.limit(memory.position() + Math.min(memory.remaining(), unreadBytes)));
            if (bytes > 0) {
                heard();
                consumed(bytes);
            }
            return bytes;
        } catch (IOException e) {
            readFailed(e);
            return 0;
        }
    }

    /** Returns what is left of the payload at the head. */
    int unreadBytes() {
        return unreadBytes;
    }

    boolean isAtHead(MultiplexedLink link) {
        return target == link && unreadBytes > 0;
    }

    /** Notes that payload has been taken from the head. */
    void consumed(int bytes) {
        unreadBytes -= bytes;
        held = false;
        Objects.requireNonNull(pipe).release();
    }

    /** Does what no link has asked for: reads notices, credit and pings, and writes those that are due. */
    void poll(long nowNanos) {
        if (pipe != null && pipe.hasInput()) {
            read(null, held && nowNanos - heldSinceNanos >= Multiplexer.HOLD_NANOS);
        }
        for (int i = 0; i < links.size(); i++) {
            links.get(i).sendStatus();
        }
        flush();
    }

    /** Time is counted in ticks, so that a pause of this process counts as one, and is not blamed on the peer. */
    void tick() {
        if (pipe == null && dial == null) {
            return;
        }
        silentTicks++;
        if (silentTicks >= UNREACHABLE_TICKS) {
            giveUp(noAnswer());
        } else if (silentTicks == SILENT_TICKS) {
            broke(new IOException("timed out"));
        } else if (pipe != null) {
            Window room = room(Window.WORD_BYTES);
            if (room != null) {
                room.putWord(Frame.PING);
                flush();
            }
        }
    }

    /** Prepares for sleep, and returns whether held payload needs a look before long. */
    boolean arm() {
        if (pipe != null) {
            pipe.arm(!held, blocked);
        }
        return held;
    }

    void disarm() {
        blocked = false;
        if (pipe != null) {
            pipe.disarm();
        }
    }

    /** When both ends dial at once, the higher generation stays, and of equal ones the dial of the first task. */
    boolean admits(long offered, boolean peerIsFirst) {
        return (pipe == null && dial == null) || offered > generation || (offered == generation && peerIsFirst);
    }

    boolean isDialling(Dial attempt) {
        return attempt.equals(dial);
    }

    /** Only the first new pipe of a silence gets time of its own, or pipes that all break would be dialled for ever. */
    void connect(Pipe next, long nextGeneration) {
        drain();
        if (!unproven || (pipe == null && dial == null)) {
            silentTicks = 0;
        }
        unproven = true;
        disconnect();
        pipe = next;
        generation = nextGeneration;
        links.forEach(MultiplexedLink::reconnected);
        multiplexer.changed();
    }

    /** Only a refusal is final. Any other error, such as a missing route, gets its time to pass. */
    void dialFailed(String cause, boolean refused) {
        lastFailure = cause;
        dial = null;
        if (refused) {
            giveUp(noAnswer());
        } else {
            redial(false);
        }
    }

    boolean isUnused() {
        return pipe == null && dial == null && links.isEmpty();
    }

    void disconnect() {
        if (pipe != null) {
            pipe.close();
        }
        pipe = null;
        dial = null;
        headerWords = 0;
        target = null;
        unreadBytes = 0;
        held = false;
    }

    private @Nullable Window readFrames(Pipe from, @Nullable MultiplexedLink wanted, boolean storeOthers)
            throws IOException {
        for (Window input = from.input(); input.remaining() >= Window.WORD_BYTES; input = from.input()) {
            heard();
            MultiplexedLink link = target;
            if (unreadBytes == 0) {
                readHeader(input);
            } else if (link != null && link == wanted) {
                return input;
            } else if (link == null || storeOthers || link.hasBacklog()) {
                storeOrDrop(input, link);
            } else {
                hold(link);
                break;
            }
        }
        from.release();
        return null;
    }

    /** Keeps what has arrived on a pipe that is about to be closed. */
    private void drain() {
        try {
            if (pipe != null) {
                readFrames(pipe, null, true);
            }
        } catch (IOException e) {
            // Its end is no news, and must start no dial: that would replace the pipe that replaces this one.
        }
    }

    private void readHeader(Window input) throws ProtocolException {
        while (input.remaining() >= Window.WORD_BYTES) {
            header[headerWords++] = input.getWord();
            if (headerWords == Frame.words(header[0])) {
                headerWords = 0;
                if (header[0] != Frame.PING) {
                    dispatch();
                }
                return;
            }
        }
    }

    private void dispatch() {
        int view = Frame.view(header[0]);
        MultiplexedLink link = find(header[1], view);
        if (link == null) {
            link = multiplexer.linkFor(this, header[1], view);
        }
        target = link == null || link.hasFailed() ? null : link;
        unreadBytes = Frame.payloadBytes(header[0]);
        if (target != null && Frame.kind(header[0]) == Frame.STATUS) {
            target.receiveStatus(header[2], header[3]);
            target.receiveNotice(header[4], header[5], header[6]);
            multiplexer.changed();
        }
    }

    private void storeOrDrop(Window input, @Nullable MultiplexedLink link) throws ProtocolException {
        int bytes = Math.min(unreadBytes, input.remaining() & -Window.WORD_BYTES);
        if (link == null) {
            input.advance(bytes);
        } else {
            link.store(input, bytes);
            multiplexer.changed();
        }
        consumed(bytes);
    }

    private void hold(MultiplexedLink link) {
        if (!held) {
            held = true;
            heldSinceNanos = multiplexer.nowNanos();
            link.announce();
            multiplexer.changed();
        }
    }

    private void heard() {
        silentTicks = 0;
        unproven = false;
    }

    private void readFailed(IOException cause) {
        if (cause instanceof ProtocolException) {
            giveUp(Multiplexer.describe(cause));
        } else {
            broke(cause);
        }
    }

    private void broke(IOException cause) {
        if (pipe != null) {
            lastFailure = Multiplexer.describe(cause);
            disconnect();
            redial(silentTicks < SILENT_TICKS);
        }
    }

    void dialIfNeeded() {
        if (pipe == null && dial == null) {
            silentTicks = 0;
            unproven = false;
            redial(false);
        }
    }

    /** A connection that no view needs is left alone until one does. */
    private void redial(boolean followsClose) {
        for (int i = 0; i < links.size() && dial == null; i++) {
            MultiplexedChannel channel = links.get(i).working();
            if (channel != null) {
                generation = multiplexer.nextGeneration();
                dial = new Dial(peer, generation, channel.neighbours(), followsClose);
                multiplexer.dialer.accept(dial);
            }
        }
    }

    private void giveUp(String cause) {
        disconnect();
        links.forEach(link -> link.fail(false, cause));
    }

    private String noAnswer() {
        return "no answer from " + peer.address() + " (" + lastFailure + ")";
    }
}
