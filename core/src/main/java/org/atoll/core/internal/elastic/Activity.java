package org.atoll.core.internal.elastic;

/** The parts of a program in which a task's other services behave differently. */
public enum Activity {
    ORDINARY,
    STEPPING,
    /** A step runs again to be checked, and has reported its progress the first time. */
    REPEATING,
    /** The action of {@code once} runs, on this member alone. */
    ACTING
}
