package org.atoll.operators.internal.healing;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.atoll.operators.internal.view.RankOrder;
import org.atoll.operators.internal.view.View;

/** A view of a named group, with its seats in rank order. */
public record Seating(String group, int view, List<Seat> seats) {
    /** What precedes a group's first view. */
    public static Seating empty(String group) {
        return new Seating(group, 0, List.of());
    }

    /** Returns the view that follows from this one. Views travel as such changes, so that a death costs few bytes. */
    public Seating next(int number, List<Seat> joined, Collection<String> left) {
        Set<String> gone = Set.copyOf(left);
        List<Seat> next = new ArrayList<>(seats);
        next.removeIf(seat -> gone.contains(seat.member().task()));
        if (next.addAll(joined)) {
            next.sort(Comparator.comparing(seat -> seat.member().task(), RankOrder.INSTANCE));
        }
        return new Seating(group, number, next);
    }

    public View toView() {
        return new View(group, view, seats.stream().map(Seat::member).toList());
    }

    public List<String> tasks() {
        return seats.stream().map(seat -> seat.member().task()).toList();
    }
}
