package org.atoll.tasks;

/** A failure made on purpose, to exercise recovery. The task starts again, and uses up none of its attempts. */
public final class InjectedFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public InjectedFailure(String message) {
        super(message);
    }
}
