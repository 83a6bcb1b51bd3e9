package org.atoll.core.internal.collective;

import java.util.ArrayList;
import java.util.List;
import org.atoll.core.internal.transport.Window;
import org.jspecify.annotations.Nullable;

/** A message that a peer has offered to a {@link Mailbox}, with what has come of it before its receive. */
final class Arrival {
    final long id;
    final Mailbox.Key key;
    final Incoming offer;

    /** Whether its payload comes unasked, on the sender's credit. */
    final boolean eager;

    final long bytes;
    long bytesToCome;

    /** Whether its last frame has been read. Even an empty message has one. */
    boolean whole;

    /** Orders the messages that wait for a receive, whoever sent them. */
    long order;

    final List<byte[]> stored = new ArrayList<>();
    Transfer.@Nullable Receive<?> receive;

    Arrival(long id, long context, Incoming offer, boolean eager, long bytes) {
        this.id = id;
        key = new Mailbox.Key(context, offer.envelope().number());
        this.offer = offer;
        this.eager = eager;
        this.bytes = bytes;
        bytesToCome = bytes;
    }

    /** Takes payload off a link. */
    void take(Window input, int count) {
        bytesToCome -= count;
        if (receive != null) {
            receive.read(input, count);
        } else {
            byte[] piece = new byte[count];
            input.bytes().get(input.position(), piece);
            input.advance(count);
            stored.add(piece);
        }
    }
}
