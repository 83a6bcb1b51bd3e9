package org.atoll.driver.command;

import java.util.List;

/**
 * What a job does with its input, by which a local job is sized. It is only for a job whose result does not depend on
 * its workers.
 *
 * @param inputs files, folders and globs
 */
public record Workload(Kind kind, List<String> inputs) {
    /** How the workers treat their rows. */
    public enum Kind {
        /** They keep them in memory and work on all their cores, beside a master. */
        TRAINING,
        /** They read them once, on one core, and have no master. */
        SCORING
    }
}
