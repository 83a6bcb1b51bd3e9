package org.atoll.core.internal.transport;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One channel's part of a {@link Connection}. It exists from the first frame on, which may come before this end has
 * opened the channel.
 *
 * <p>Input is read in place, from the pipe. It is copied to the backlog only when it blocks something behind it, and
 * the sender's credit bounds how much that can be.
 */
final class MultiplexedLink implements Link {
    private static final int HEADER_BYTES = Frame.DATA_WORDS * Window.WORD_BYTES;

    final long channelId;
    final int view;

    private final Connection connection;
    private final CreditLimits limits;
    private final Backlog backlog;
    private @Nullable MultiplexedChannel channel;
    private int peer;
    private int window;

    // Places in the outgoing stream.
    private long sent;
    private long allowed;

    // Places in the incoming stream.
    private long arrived;
    private long consumed;
    private long granted;
    private long expected;

    private Notice posted = Notice.NONE;
    private Notice heard = Notice.NONE;
    private boolean statusDue;
    private boolean hasNews;

    /** Why no more can be sent or received; null while all is well. */
    private @Nullable Failure failure;

    // The window that the caller has, between output() and flush() or between input() and release().
    private @Nullable Window lent;
    private int lentFrom;
    private int ownLimit;
    private boolean lentBacklog;

    private record Failure(boolean reconnected, String cause) {}

    MultiplexedLink(Connection connection, long channelId, int view, CreditLimits limits) {
        this.connection = connection;
        this.channelId = channelId;
        this.view = view;
        this.limits = limits;
        backlog = new Backlog(limits.memory());
    }

    /** Makes it part of a channel that this end has opened. */
    void attach(MultiplexedChannel owner, int rank) {
        channel = owner;
        peer = rank;
        window = limits.window(owner.view.size());
        allowed = Math.max(allowed, window);
        granted = window;
        announce();
        report();
    }

    /** Returns the channel, if this end has opened it and the link still works. */
    @Nullable
    MultiplexedChannel working() {
        return failure == null ? channel : null;
    }

    @Override
    public int peer() {
        return peer;
    }

    @Override
    public void connect() {
        if (failure == null) {
            connection.dialIfNeeded();
        }
    }

    @Override
    public Window output() {
        if (sent == allowed) {
            connection.read(null, true);
        }
        if (failure != null || sent == allowed || !writeStatus()) {
            return Window.EMPTY;
        }
        Window room = connection.room(HEADER_BYTES + Window.WORD_BYTES);
        if (room == null) {
            return Window.EMPTY;
        }
        room.advance(HEADER_BYTES);
        return lend(room, allowed - sent);
    }

    @Override
    public boolean flush() {
        Window room = lent;
        if (room != null) {
            int bytes = takeBack(room);
            int start = lentFrom - HEADER_BYTES;
            room.bytes().putLong(start, Frame.firstWord(view, Frame.DATA, bytes));
            room.bytes().putLong(start + Window.WORD_BYTES, channelId);
            room.advance(bytes == 0 ? -HEADER_BYTES : 0);
            sent += bytes;
        }
        return connection.flush() && failure == null;
    }

    @Override
    public Window input() {
        Window input = backlog.isEmpty() && failure == null ? connection.read(this, true) : null;
        lentBacklog = input == null;
        if (input != null) {
            return lend(input, connection.unreadBytes());
        }
        return backlog.isEmpty() ? Window.EMPTY : lend(backlog.head(), Long.MAX_VALUE);
    }

    @Override
    public int readInto(ByteBuffer target) {
        int bytes = backlog.isEmpty() && failure == null ? connection.readInto(this, target) : BUFFERED;
        if (bytes > 0) {
            arrived += bytes;
            consumed += bytes;
            grant();
        }
        return bytes;
    }

    @Override
    public void release() {
        Window input = lent;
        if (input == null) {
            return;
        }
        int bytes = takeBack(input);
        if (lentBacklog) {
            backlog.remove(bytes, window);
        } else if (bytes > 0) {
            arrived += bytes;
            connection.consumed(bytes);
        }
        consumed += bytes;
        grant();
    }

    @Override
    public boolean hasInput() {
        return !backlog.isEmpty() || connection.isAtHead(this);
    }

    @Override
    public void expect(long bytes) {
        expected = consumed + bytes;
        // A write may find the pipe broken, and close it under the caller's window. The release grants it then.
        if (lent == null) {
            grant();
        }
    }

    @Override
    public void post(Notice notice, boolean urgent) {
        posted = notice;
        statusDue = true;
        if (urgent) {
            sendStatus();
        }
    }

    @Override
    public Notice notice() {
        return heard;
    }

    boolean hasBacklog() {
        return !backlog.isEmpty();
    }

    boolean hasFailed() {
        return failure != null;
    }

    /** Takes payload out of the connection's way. */
    void store(Window input, int bytes) throws ProtocolException {
        if (arrived + bytes - consumed > limits.maxLinkBytes()) {
            throw new ProtocolException("the peer sent more than its credit");
        }
        backlog.add(input, bytes);
        arrived += bytes;
        announce();
    }

    void receiveStatus(long peerSent, long peerGranted) {
        if (peerSent != arrived) {
            fail(true, (peerSent - arrived) + " bytes were lost with a connection");
        }
        allowed = Math.max(allowed, peerGranted);
    }

    /** Most statuses repeat the last notice, and then nothing is allocated. */
    void receiveNotice(long sequence, long lowWatermark, long recall) {
        if (sequence != heard.sequence() || lowWatermark != heard.lowWatermark() || recall != heard.recall()) {
            heard = new Notice(sequence, lowWatermark, recall);
            announce();
        }
    }

    /** On a new pipe the status goes first: it may have been lost, and it shows whether anything else was. */
    void reconnected() {
        statusDue = true;
    }

    void sendStatus() {
        if (statusDue && working() != null && writeStatus()) {
            connection.flush();
        }
    }

    /** Tells the channel that there is something to look at. */
    void announce() {
        if (channel != null && !hasNews) {
            hasNews = true;
            channel.announce(this);
        }
    }

    void newsTaken() {
        hasNews = false;
    }

    void fail(boolean reconnected, String cause) {
        if (failure == null) {
            failure = new Failure(reconnected, cause);
            report();
        }
    }

    void close() {
        channel = null;
        fail(false, "the view is over");
        connection.remove(this);
    }

    private void report() {
        if (channel != null && failure != null) {
            channel.report(peer, failure.reconnected, failure.cause);
        }
    }

    /** Credit goes out in steps of half a window. A sender with none left is a window ahead, or is sent more. */
    private void grant() {
        long target = Math.max(consumed + window, Math.min(expected, consumed + limits.maxLinkBytes()));
        if (target - granted >= window / 2) {
            granted = target;
            statusDue = true;
            sendStatus();
        }
    }

    /** Returns whether the peer is up to date, once the connection is flushed. */
    private boolean writeStatus() {
        Window room = statusDue ? connection.room(Frame.STATUS_WORDS * Window.WORD_BYTES) : null;
        if (room != null) {
            room.putWord(Frame.firstWord(view, Frame.STATUS, 0));
            room.putWord(channelId);
            room.putWord(sent);
            room.putWord(granted);
            room.putWord(posted.sequence());
            room.putWord(posted.lowWatermark());
            room.putWord(posted.recall());
            statusDue = false;
        }
        return !statusDue;
    }

    private Window lend(Window whole, long maxBytes) {
        lent = whole;
        lentFrom = whole.position();
        ownLimit = whole.limit();
        whole.frame(lentFrom, lentFrom + (int) Math.min(whole.remaining() & -Window.WORD_BYTES, maxBytes));
        return whole;
    }

    /** Returns the bytes that the caller has written or read. */
    private int takeBack(Window whole) {
        lent = null;
        whole.frame(whole.position(), ownLimit);
        return whole.position() - lentFrom;
    }
}
