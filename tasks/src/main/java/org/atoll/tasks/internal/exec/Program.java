package org.atoll.tasks.internal.exec;

import java.util.List;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;

/**
 * What {@code atoll exec} runs on each worker.
 *
 * @param words the program and its arguments
 * @param files the names of the files that were shipped for it
 * @param archives the folders, in the evaluator's own, that were unpacked for it
 * @param clientFolder the client's working directory
 * @param runId the same for every rank and start of this job, and for no other job
 * @param graceMillis the time between SIGTERM and SIGKILL
 * @param ownGpus whether each rank has GPUs of its own, and sees no others
 */
public record Program(
        List<String> words,
        List<String> files,
        List<String> archives,
        String clientFolder,
        String runId,
        long graceMillis,
        boolean ownGpus) {
    /** A program, as JSON. */
    @NamedParameter
    public static final class Encoded implements Name<String> {}
}
