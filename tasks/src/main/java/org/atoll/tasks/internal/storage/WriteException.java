package org.atoll.tasks.internal.storage;

import java.io.IOException;
import java.util.Objects;

/** An error of the file system that is written to, as opposed to one of the code that supplies the bytes. */
public final class WriteException extends IOException {
    private static final long serialVersionUID = 1L;

    /** The {@code remark} is empty, or a sentence that starts with a space. */
    WriteException(String file, IOException cause, String remark) {
        super("Cannot write " + file + ": " + Listing.reason(cause) + "." + remark, cause);
    }

    /** Returns the file system's own error. */
    public IOException error() {
        return (IOException) Objects.requireNonNull(getCause());
    }

    /** Runs a step of writing a file, and names the file in its error. */
    public static <T> T naming(String file, Retry.Operation<T> step) throws WriteException {
        try {
            return step.run();
        } catch (IOException e) {
            throw new WriteException(file, e, "");
        }
    }
}
