package org.atoll.core.internal.join;

/**
 * Which start of a program a process belongs to. Two launches may have one port and one secret, and must not mix.
 *
 * @param slurmJob the id of the Slurm job around the process; empty if there is none
 */
public record Launch(String id, Source source, String slurmJob) {
    /** Where the id comes from. */
    public enum Source {
        /** The user has set it. */
        SETTING,
        /** A launcher has started the whole group, and has given it this id. */
        LAUNCHER,
        /** The process was started singly. Its id is that of its Slurm job, or else the same as any other's. */
        DEFAULT
    }

    /** Returns whether a process may be among the first members of this launch's job. */
    boolean includes(Launch process) {
        return id.equals(process.id);
    }

    /**
     * Returns whether a process may take a lost member's place. No launcher starts one member again under the old id,
     * so one that was started singly may, unless its Slurm job or the user's own id shows that it is another's.
     */
    boolean acceptsReplacement(Launch process) {
        return includes(process)
                || (source != Source.SETTING
                        && process.source == Source.DEFAULT
                        && (process.slurmJob.isEmpty() || process.slurmJob.equals(slurmJob)));
    }
}
