package org.atoll.parameters.internal;

/** A runtime. Slurm's is two places, since a job in the user's allocation asks for none of its own. */
public enum Place {
    LOCAL,
    THREADS,
    YARN,
    SLURM,
    ALLOCATION
}
