package org.atoll.core.internal.group;

/** What a collective is made for. Errors name this, since the program has not made such a collective itself. */
public enum Purpose {
    /** The program's own call, which has its own name. */
    PROGRAM(""),
    SUMS("allReduce(Sums)"),
    /** The members compare where they stand, as a call of {@code Elastic} or a view begins. */
    CALL_START("Elastic.run or Elastic.once (at its start)"),
    /** The vote on a step. */
    STEP_END("Elastic.run (at the end of a step)"),
    HAND_OVER("Elastic.run or Elastic.once (handing over the kept state)"),
    ONCE("Elastic.once"),
    PARTITIONS("Partitions.exchange or Elastic.run (moving partitions)");

    /** Stands where the name of a call would. A signature has room for eight purposes. */
    final String words;

    Purpose(String words) {
        this.words = words;
    }
}
