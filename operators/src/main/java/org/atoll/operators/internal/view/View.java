package org.atoll.operators.internal.view;

import java.util.List;

/**
 * Who belongs to a group at one time.
 *
 * @param number rises with each change of the group, and is never used twice in a driver's life
 * @param members in rank order
 */
public record View(String group, int number, List<Member> members) {
    public View {
        members = List.copyOf(members);
    }

    public int size() {
        return members.size();
    }

    /** Returns the task's rank, or -1 if it is no member. */
    public int rankOf(String task) {
        for (int rank = 0; rank < members.size(); rank++) {
            if (members.get(rank).task().equals(task)) {
                return rank;
            }
        }
        return -1;
    }
}
