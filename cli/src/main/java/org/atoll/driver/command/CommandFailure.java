package org.atoll.driver.command;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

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
    private final transient Map<String, Object> figures;

    /** A failure with exit status 1. The message should name the cause and the remedy. */
    public CommandFailure(String message) {
        this(FAILED, message);
    }

    /** A failure with the given exit status. */
    public CommandFailure(int exitStatus, String message) {
        this(exitStatus, message, Map.of());
    }

    /** A failure that leaves a result. Under {@code --json}, its figures are in the one object that is printed. */
    public CommandFailure(int exitStatus, String message, Map<String, Object> figures) {
        super(message);
        this.exitStatus = exitStatus;
        this.figures = new LinkedHashMap<>(figures);
    }

    /** Returns those of the result that it leaves, if any. */
    public Map<String, Object> figures() {
        return Collections.unmodifiableMap(figures);
    }

    /** Returns the status that the process exits with. */
    public int exitStatus() {
        return exitStatus;
    }
}
