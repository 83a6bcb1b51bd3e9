package org.atoll.driver.internal.runtime.yarn;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceInformation;

/**
 * Says why requests for containers are not met, once for each time that they are not. YARN gives a reason only for the
 * driver's container. For the others it gives the headroom: what the job may still have, within the limits of its user,
 * its queue and the cluster. For one thread.
 */
final class Shortage {
    /** Containers that have just ended take a heartbeat or two to count as free. */
    private static final Duration USUAL_WAIT = Duration.ofSeconds(3);

    /** With enough headroom, YARN may only be holding out for the hosts that were asked for. */
    private static final Duration LOCALITY_WAIT = Duration.ofSeconds(20);

    /** How many containers are missing, and why. The reason is a sentence without its full stop. */
    record Report(int count, String reason) {
        String warning() {
            return "the job is waiting for " + count + (count == 1 ? " container" : " containers") + " from YARN. "
                    + reason + ".";
        }
    }

    private final boolean coresCount;
    private long sinceNanos;
    private boolean waiting;
    private boolean reported;

    /** {@code coresCount} is false under a scheduler that looks at memory alone, whose other figures mean nothing. */
    Shortage(boolean coresCount) {
        this.coresCount = coresCount;
    }

    /** Is told that a container has been granted, and whether that was the last. */
    void granted(boolean all) {
        waiting = false;
        reported &= !all;
    }

    /** Is told at each heartbeat how many containers are missing, and returns a report when one is due. */
    Optional<Report> missing(int count, Resource each, Resource headroom, long nowNanos) {
        if (!waiting) {
            waiting = true;
            sinceNanos = nowNanos;
        }
        List<ResourceInformation> lacking = Stream.of(each.getResources())
                .filter(needed -> coresCount || needed.getName().equals(ResourceInformation.MEMORY_URI))
                .filter(needed -> needed.getValue() > Math.max(0, headroom.getResourceValue(needed.getName())))
                .toList();
        if (reported || nowNanos - sinceNanos < (lacking.isEmpty() ? LOCALITY_WAIT : USUAL_WAIT).toNanos()) {
            return Optional.empty();
        }
        reported = true;
        String reason = lacking.isEmpty()
                ? "The queue has room, but no node that the job may use has offered enough for one"
                : "The limits of the user, the queue and the cluster leave the job "
                        + lacking.stream()
                                .map(needed -> describe(needed, headroom))
                                .collect(Collectors.joining(", and "));
        return Optional.of(new Report(count, reason));
    }

    private static String describe(ResourceInformation needed, Resource headroom) {
        long left = Math.max(0, headroom.getResourceValue(needed.getName()));
        return switch (needed.getName()) {
            case ResourceInformation.MEMORY_URI -> left + " MB, where --memory is " + needed.getValue();
            case ResourceInformation.VCORES_URI ->
                left + (left == 1 ? " core" : " cores") + ", where --cores is " + needed.getValue();
            default -> left + " " + needed.getName() + ", where --resource asks for " + needed.getValue();
        };
    }
}
