package org.atoll.operators.internal.healing;

import org.atoll.operators.internal.view.Member;

/**
 * A member of a named group.
 *
 * @param firstOperation it takes part in this operation and all later ones
 */
public record Seat(Member member, long firstOperation) {}
