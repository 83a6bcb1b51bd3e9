package org.atoll.driver;

import java.io.IOException;

/** A job was asked for something that only a running job can give. */
public final class JobEndedException extends IOException {
    private static final long serialVersionUID = 1L;

    /** The message names the job. */
    public JobEndedException(String message) {
        super(message);
    }
}
