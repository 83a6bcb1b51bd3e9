package org.atoll.core.internal.join;

import java.util.stream.Stream;
import org.atoll.core.internal.errors.Causes;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.operators.GroupException;
import org.atoll.operators.ViewChangedException;

/** Turns what a joined program has thrown into a line for the other members, and a kind of fault. */
final class Faults {
    private static final int MAX_REASON_CHARS = 2000;

    /** Stands for the exception that has left a try-with-resources block, which Java does not show to the resource. */
    static final class UnseenException extends Exception {
        private static final long serialVersionUID = 1L;
    }

    private Faults() {}

    /**
     * Returns the message that reports an exception.
     *
     * @param dispensable whether the others may go on without this member
     * @param viewEnded whether the member's view is over, so that its calls throw
     */
    static ToDriver.Failed describe(Throwable thrown, boolean dispensable, boolean viewEnded) {
        ToDriver.Fault fault = dispensable ? ToDriver.Fault.ERROR : ToDriver.Fault.FATAL;
        if (thrown instanceof UnseenException) {
            return new ToDriver.Failed(
                    viewEnded && !dispensable ? ToDriver.Fault.VIEW_CHANGED : fault,
                    "its program threw an exception, which is in that process's own output. With Atoll.run it would"
                            + " be shown here");
        }
        if (isViewChange(thrown)) {
            fault = ToDriver.Fault.VIEW_CHANGED;
        } else if (thrown instanceof GroupException && !(thrown.getCause() instanceof InterruptedException)) {
            fault = ToDriver.Fault.FATAL;
        }
        Throwable root = Causes.root(thrown);
        String text = root.equals(thrown) ? thrown.toString() : thrown + ", caused by " + root;
        String shown = text.length() <= MAX_REASON_CHARS ? text : text.substring(0, MAX_REASON_CHARS) + "...";
        return new ToDriver.Failed(fault, shown + place(root));
    }

    static boolean isViewChange(Throwable thrown) {
        return Causes.include(thrown, ViewChangedException.class);
    }

    /** Tells whether a call of the group has thrown it, or what it wraps. */
    static boolean isOfGroup(Throwable thrown) {
        return isViewChange(thrown) || Causes.include(thrown, GroupException.class);
    }

    /** Names the innermost frame that is neither the JDK's nor the library's. */
    private static String place(Throwable thrown) {
        return Stream.of(thrown.getStackTrace())
                .filter(frame -> !frame.getClassName().matches("(java|jdk|sun|org\\.atoll\\.(core|operators))\\..*"))
                .findFirst()
                .map(frame -> ", at " + frame)
                .orElse("");
    }
}
