package org.atoll.core.internal.checkpoint;

/** Keeps the saving of checkpoints to 3% of a job's time. */
public final class SaveBudget {
    private static final double SHARE_OF_TIME = 0.03;

    /** A job has run for at least this long by the time that its program starts. */
    private static final long START_UP_NANOS = 2_000_000_000L;

    private final long startedNanos = System.nanoTime() - START_UP_NANOS;
    private long spentNanos;
    private long lastNanos;
    private long lastBytes = 1;

    /** Tells whether a state of about this size can be saved now. The first always can. */
    public boolean allows(long bytes) {
        double expectedNanos = (double) lastNanos * Math.max(1, (double) bytes / (double) lastBytes);
        return (double) spentNanos + expectedNanos <= SHARE_OF_TIME * (double) (System.nanoTime() - startedNanos);
    }

    /** Takes the length of a file that has been written. */
    public void wrote(long bytes) {
        lastBytes = bytes;
    }

    /** Takes the time of a save, whether or not it succeeded. */
    public void spent(long nanos) {
        lastNanos = nanos;
        spentNanos += nanos;
    }
}
