package org.atoll.driver.internal.runtime.yarn;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.atoll.driver.internal.reef.CrashLog;

/**
 * How a container ended, as its NodeManager tells it.
 *
 * @param status the process's exit status, or one of YARN's negative codes
 */
record ContainerExit(int status, String diagnostics) {
    /** What {@code -XX:+ExitOnOutOfMemoryError} exits with. */
    private static final int OUT_OF_HEAP = 3;

    private static final int SIGNAL_BASE = 128;
    private static final int SIGKILL = 9;
    private static final Pattern USAGE = Pattern.compile("Current usage: (.*?virtual memory used)");
    /** YARN ends its account of a failed process with the end of its log. */
    private static final Pattern LOG_TAIL = Pattern.compile("Last \\d+ bytes of \\w+\\.stderr :\n");

    /** Completes "The task failed: ...", and ends with {@code raise} if more memory would have helped. */
    String explain(String raise) {
        return switch (status) {
            case ContainerExitStatus.KILLED_EXCEEDED_PMEM ->
                "YARN killed its container for using too much memory" + usage() + raise;
            case ContainerExitStatus.KILLED_EXCEEDED_VMEM ->
                "YARN killed its container for using too much virtual memory" + usage() + raise;
            case OUT_OF_HEAP ->
                ranOutOfHeap() ? "it ran out of memory" + raise : "its process " + CrashLog.exit(status);
            // A cluster that limits memory with cgroups leaves the killing to the kernel, and says no more than this.
            case SIGNAL_BASE + SIGKILL ->
                "its process was ended by signal 9, perhaps for its memory" + raise.replace("; ", "; if so, ");
            case ContainerExitStatus.PREEMPTED -> "YARN took its container for another queue";
            case ContainerExitStatus.DISKS_FAILED -> "its node's disks failed";
            default ->
                (status < 0 ? "YARN ended its container" : "its process " + CrashLog.exit(status))
                        + (status > SIGNAL_BASE ? "" : detail());
        };
    }

    /**
     * Tells whether YARN took the container away. These are the ends that it does not count against a driver either.
     */
    static boolean isRevocation(int status) {
        return status == ContainerExitStatus.PREEMPTED
                || status == ContainerExitStatus.ABORTED
                || status == ContainerExitStatus.DISKS_FAILED
                || status == ContainerExitStatus.KILLED_BY_RESOURCEMANAGER;
    }

    /** Tells whether the same container might have lived on another node. */
    boolean mayBeTheNodesFault() {
        return switch (status) {
            case ContainerExitStatus.SUCCESS,
                    ContainerExitStatus.KILLED_EXCEEDED_PMEM,
                    ContainerExitStatus.KILLED_EXCEEDED_VMEM,
                    ContainerExitStatus.PREEMPTED,
                    ContainerExitStatus.KILLED_BY_APPMASTER,
                    ContainerExitStatus.KILLED_BY_RESOURCEMANAGER,
                    OUT_OF_HEAP -> false;
            default -> true;
        };
    }

    /** A task's {@code System.exit} can give the same status. The log tells them apart, if YARN quotes it. */
    private boolean ranOutOfHeap() {
        return !LOG_TAIL.matcher(diagnostics).find() || diagnostics.contains("OutOfMemoryError");
    }

    /** Picks the line that says most out of YARN's pages of diagnostics. */
    private String detail() {
        List<String> parts = LOG_TAIL.splitAsStream(diagnostics).toList();
        Optional<String> line = parts.size() > 1
                ? CrashLog.cause(
                        parts.get(1).lines().takeWhile(text -> !text.isEmpty()).toList())
                : diagnostics.strip().lines().findFirst().map(CrashLog::shorten);
        return line.map(text -> ": " + text).orElse("");
    }

    private String usage() {
        Matcher usage = USAGE.matcher(diagnostics);
        return usage.find() ? " (" + usage.group(1) + ")" : "";
    }
}
