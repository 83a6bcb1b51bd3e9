package org.atoll.driver.command;

/** Ends a command with a message and an exit status, and without a stack trace. */
public final class CommandFailure extends RuntimeException {
    /** The exit status of a job that failed. */
    public static final int FAILED = 1;
    /** The exit status for bad arguments or bad input. */
    public static final int BAD_INPUT = 2;
    /** The exit status of a command that was interrupted, or whose job was killed. */
    public static final int INTERRUPTED = 130;

    private static final long serialVersionUID = 1L;

    private final int exitStatus;

    /** A failure with exit status 1. The message should name the cause and the remedy. */
    public CommandFailure(String message) {
        this(FAILED, message);
    }

    /** A failure with the given exit status. */
    public CommandFailure(int exitStatus, String message) {
        super(message);
        this.exitStatus = exitStatus;
    }

    /** Returns the status that the process exits with. */
    public int exitStatus() {
        return exitStatus;
    }
}
