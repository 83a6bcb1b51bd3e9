package org.atoll.core.internal.group;

import org.atoll.core.internal.collective.Participants;
import org.atoll.core.internal.transport.CreditLimits;

/**
 * What all members must agree on. Tests change it, to reach every path with short arrays and few calls.
 *
 * @param callsBeforeSharing how many of a view's collectives go over the links even on one host
 * @param bytesForSharing a reduction of this size does not wait for those
 * @param mailboxCredit how much a peer may send before its receives have been posted
 */
public record Tuning(int chunkBytes, int callsBeforeSharing, long bytesForSharing, CreditLimits mailboxCredit) {
    static final Tuning DEFAULT = new Tuning(Participants.CHUNK_BYTES, 8, 512 << 10, CreditLimits.DEFAULT);

    Tuning(int chunkBytes, int callsBeforeSharing) {
        this(chunkBytes, callsBeforeSharing, Long.MAX_VALUE, CreditLimits.DEFAULT);
    }
}
