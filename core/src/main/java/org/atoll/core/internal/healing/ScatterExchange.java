package org.atoll.core.internal.healing;

import java.util.Map;
import org.atoll.core.internal.collective.Participants;
import org.atoll.operators.Slice;

/** The root sends each member its piece. The piece of a member that dies is not sent to another. */
final class ScatterExchange extends Exchange {
    ScatterExchange(Replay replay, Entry entry, Participants group, int root) {
        super(replay, entry, group, root);
    }

    @Override
    void begin() {
        if (group.rank() == root) {
            whenIssued(call -> scatter(((Call.Scatter) call).pieces()));
        } else {
            receive(root, (header, piece) -> entry.deliver(Delivery.of(piece)));
        }
    }

    private void scatter(Map<String, byte[]> pieces) {
        PerRank sendPiece = (rank, then) -> {
            Slice<byte[]> piece = Slice.of(pieces.getOrDefault(replay.task(rank), PackedArrays.EMPTY));
            send(rank, header(piece), piece, then);
        };
        forEach(group.star(root, root).children(), 0, sendPiece, () -> {});
    }
}
