package org.atoll.driver.internal.membership;

/** Times how long a condition has held without a break. */
final class Spell {
    private long sinceTime = -1;

    /** Notes whether the condition holds now, and returns for how long it has. */
    long millis(boolean holds, long now) {
        if (!holds || sinceTime < 0) {
            sinceTime = holds ? now : -1;
            return 0;
        }
        return now - sinceTime;
    }
}
