package org.atoll.driver.internal.runtime.yarn;

import java.util.List;
import java.util.Optional;
import org.atoll.driver.internal.plan.ResourceDemand;
import org.atoll.tasks.BadInputException;

/**
 * The most that a queue could give a job, were it alone on the cluster as that is today.
 *
 * @param containerMb the largest container's memory
 * @param minimumMb the smallest container's
 * @param incrementMb YARN rounds each container up to a multiple of this
 * @param nodesMb the memory of each running node that the job may use
 * @param queueShare the part of those that the queue may use, from 0 to 1
 */
record Capacity(
        long containerMb, int containerCores, int minimumMb, int incrementMb, List<Long> nodesMb, double queueShare) {
    /**
     * Returns a warning if the job cannot start until the cluster grows, as many do on demand.
     *
     * @throws BadInputException if the cluster never gives a container of this size; REEF would shrink it in silence
     */
    Optional<String> check(ResourceDemand demand, int driverMb) {
        if (demand.memoryMb() > containerMb) {
            throw new BadInputException("This cluster gives a container at most " + containerMb + " MB, not "
                    + demand.memoryMb() + "; lower --memory.");
        }
        if (demand.cores() > containerCores) {
            throw new BadInputException("This cluster gives a container at most " + containerCores + " cores, not "
                    + demand.cores() + "; lower --cores.");
        }
        long eachMb = rounded(demand.memoryMb());
        long totalMb = nodesMb.stream().mapToLong(Long::longValue).sum();
        long byNodes = nodesMb.stream().mapToLong(mb -> mb / eachMb).sum();
        long byQueue = Math.max(0, Math.round(totalMb * queueShare) - rounded(driverMb)) / eachMb;
        long most = Math.min(byNodes, byQueue);
        if (demand.needed() <= most) {
            return Optional.empty();
        }
        return Optional.of("the job needs " + demand.needed() + " evaluators of " + eachMb + " MB"
                + (eachMb == demand.memoryMb() ? "" : " (as YARN rounds --memory)")
                + ", and on today's nodes the queue can hold at most " + most + " beside the driver. It waits "
                + demand.allocationTimeout().toSeconds() + " s for the cluster to grow. Otherwise lower --workers or"
                + " --memory, or start with fewer through --min-workers.");
    }

    private long rounded(long memoryMb) {
        return Math.min(containerMb, (Math.max(memoryMb, minimumMb) + incrementMb - 1) / incrementMb * incrementMb);
    }
}
