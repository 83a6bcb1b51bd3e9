package org.atoll.bench;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How one size of payload is timed. A sample is the mean of some calls in a row.
 *
 * @param warmUps samples that come first, and do not count
 */
public record Case(int bytes, int calls, int warmUps, int samples) {
    /** Reads a list of the form that {@link #toString()} writes, separated by commas. */
    public static List<Case> parseAll(String text) {
        return Stream.of(text.split(",", -1))
                .map(each -> Stream.of(each.split(":", -1))
                        .mapToInt(Integer::parseInt)
                        .toArray())
                .map(fields -> new Case(fields[0], fields[1], fields[2], fields[3]))
                .toList();
    }

    public static String join(List<Case> cases) {
        return cases.stream().map(Case::toString).collect(Collectors.joining(","));
    }

    @Override
    public String toString() {
        return bytes + ":" + calls + ":" + warmUps + ":" + samples;
    }
}
