package org.atoll.core.internal.group;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.atoll.core.internal.collective.Mailbox;
import org.atoll.core.internal.collective.Operation;
import org.atoll.core.internal.collective.Traffic;
import org.atoll.core.internal.view.Progress;
import org.atoll.core.internal.view.View;

/** Works out a member's {@link Progress} from its open calls and its counters. Any thread may call it. */
final class ProgressTracker {
    final Traffic traffic = new Traffic();

    /** Apart from that of the links, since it is counted without the transport's lock. */
    final Traffic sharedTraffic = new Traffic();

    /** The time that the program has been blocked, in waits that have ended. */
    private final AtomicLong waitedNanos = new AtomicLong();

    /** The last reading's busy time. One taken as a wait ends would miss that wait, and go back. */
    private long busyNanos;

    // The traffic at the last reading, and when a reading first found that much.
    private long seenBytes;
    private long seenNanos;

    ProgressTracker(long nowNanos) {
        seenNanos = nowNanos;
    }

    void addWait(long nanos) {
        waitedNanos.addAndGet(nanos);
    }

    synchronized Progress read(Scope whole, List<Call> calls, long nowNanos) {
        long idleNanos = idleNanos(nowNanos);
        long busy = waitedNanos.get();
        // Read before the calls, which are listed before they are counted.
        long finished = whole.nextNumber();
        Progress.Wait waiting = null;
        List<Progress.Wait> open = new ArrayList<>();
        for (Call call : calls) {
            long since = call.awaitedSinceNanos;
            finished = call.holdsUpCount() ? call.number : finished;
            if (waiting == null && since != Call.NOT_AWAITED) {
                waiting = describe(call, whole.view, nowNanos, Math.min(idleNanos, nowNanos - since));
                busy += nowNanos - since;
            } else {
                open.add(describe(call, whole.view, nowNanos, idleNanos));
            }
        }
        busyNanos = Math.max(busyNanos, busy);
        View view = whole.view;
        return new Progress(view.group(), view.number(), finished, waiting, sent(), received(), busyNanos, open);
    }

    private long sent() {
        return traffic.sent() + sharedTraffic.sent();
    }

    private long received() {
        return traffic.received() + sharedTraffic.received();
    }

    private static Progress.Wait describe(Call call, View view, long nowNanos, long idleNanos) {
        Scope scope = call.scope;
        int[] awaited = call.awaitedRanks();
        boolean fromAny = awaited[0] == Mailbox.ANY;
        IntStream peers = fromAny
                ? Arrays.stream(scope.ranks).filter(rank -> rank != scope.ranks[scope.rank()])
                : Arrays.stream(awaited).filter(rank -> rank != Operation.NO_PEER);
        boolean placed = call.signature.collective() && !call.holdsUpCount();
        long elapsedNanos = nowNanos - call.startNanos;
        return new Progress.Wait(
                call.signature + (fromAny ? " from any member" : "") + scope.suffix(),
                call.holdsUpCount(),
                peers.distinct()
                        .mapToObj(rank -> view.members().get(rank).task())
                        .toList(),
                TimeUnit.NANOSECONDS.toMillis(elapsedNanos),
                TimeUnit.NANOSECONDS.toMillis(Math.min(elapsedNanos, idleNanos)),
                placed ? new Progress.Place(scope.id, call.number) : null,
                fromAny);
    }

    /** Returns for how long no byte has moved, at the least. */
    private long idleNanos(long nowNanos) {
        long bytes = sent() + received();
        if (bytes != seenBytes) {
            seenBytes = bytes;
            seenNanos = nowNanos;
        }
        return nowNanos - seenNanos;
    }
}
