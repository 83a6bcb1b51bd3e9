package org.atoll.driver.internal.runtime;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.internal.storage.WriteException;

/** Turns an exception in the client or the driver into a job's outcome. */
public final class StepFailure {
    private static final Logger LOG = Logger.getLogger(StepFailure.class.getName());

    private StepFailure() {}

    /** {@code step} completes "Could not ... the job". */
    public static Outcome of(String step, Exception cause) {
        if (cause instanceof BadInputException || cause instanceof InvalidPathException) {
            return Outcome.of(Outcome.Kind.BAD_INPUT, String.valueOf(cause.getMessage()));
        }
        LOG.log(Level.WARNING, "Could not " + step + " the job", cause);
        Throwable shown = cause instanceof UncheckedIOException wrapper ? wrapper.getCause() : cause;
        // A plain IOException carries a sentence; the message of a subclass is often a bare path or host.
        boolean sentence = shown instanceof WriteException || (shown != null && shown.getClass() == IOException.class);
        return Outcome.of(
                Outcome.Kind.FAILED, "Could not " + step + " the job: " + (sentence ? cause.getMessage() : shown));
    }
}
