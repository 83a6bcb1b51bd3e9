package org.atoll.core.internal.elastic;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.atoll.core.internal.group.Reductions.Rounding;

/** Compares the present values of the kept items with those that they should have. It copies one item at a time. */
final class StateComparison {
    private final KeptState kept;
    private final StateCopy before;
    private final StateCopy expected;
    private final List<List<NumberSpan>> numbers = new ArrayList<>();
    private double largestDouble;
    private double largestFloat;

    /** {@code before} is the state from which {@code expected} was computed. */
    StateComparison(KeptState kept, StateCopy before, StateCopy expected) {
        this.kept = kept;
        this.before = before;
        this.expected = expected;
    }

    /** Returns the first difference, in words. */
    Optional<String> difference(Rounding rounding) throws IOException {
        for (int item = 0; item < expected.parts().size(); item++) {
            Optional<String> difference = kept.item(item) instanceof KeptPartitions<?> partitions
                    ? partitions.difference(before.bytes(item), expected.bytes(item), rounding)
                    : difference(item, kept.item(item).copy(null), rounding);
            if (difference.isPresent()) {
                return difference;
            }
        }
        return Optional.empty();
    }

    /** Returns the size of the largest floating-point number that is expected. */
    double magnitude() throws IOException {
        findNumbers();
        return Math.max(largestDouble, largestFloat);
    }

    /** Returns whether any floating-point number is expected to differ from what it was before. */
    boolean changesNumbers() throws IOException {
        findNumbers();
        for (int item = 0; item < numbers.size(); item++) {
            if (!numbers.get(item).isEmpty() && !Arrays.equals(before.bytes(item), expected.bytes(item))) {
                return true;
            }
        }
        return false;
    }

    private Optional<String> difference(int item, byte[] actual, Rounding rounding) throws IOException {
        byte[] wanted = expected.bytes(item);
        if (Arrays.equals(actual, wanted)) {
            return Optional.empty();
        }
        findNumbers();
        String differs = kept.item(item).describe() + " differs";
        if (actual.length != wanted.length) {
            return Optional.of(differs);
        }
        double change = largestChange(item);
        int compared = 0;
        long place = 0;
        for (NumberSpan span : numbers.get(item)) {
            if (!Arrays.equals(wanted, compared, span.offset(), actual, compared, span.offset())) {
                return Optional.of(differs);
            }
            Tolerance tolerance = Tolerance.of(rounding != Rounding.NONE && span.isFloat() ? Rounding.FLOAT : rounding);
            double magnitude = span.isFloat() ? largestFloat : largestDouble;
            ByteBuffer then = span.wrap(wanted);
            ByteBuffer now = span.wrap(actual);
            for (int i = 0; i < span.count(); i++, place++) {
                if (!tolerance.allows(span.get(then, i), span.get(now, i), change, magnitude)) {
                    return Optional.of(differs + " (its number " + place + " was " + span.get(then, i) + ", and is now "
                            + span.get(now, i) + ")");
                }
            }
            compared = span.end();
        }
        return Arrays.equals(wanted, compared, wanted.length, actual, compared, wanted.length)
                ? Optional.empty()
                : Optional.of(differs);
    }

    /** An object whose length has changed is taken to have changed by as much as it now holds. */
    private double largestChange(int item) {
        byte[] after = expected.bytes(item);
        return largestDifference(
                numbers.get(item), after, before.bytes(item).length == after.length ? before.bytes(item) : new byte[0]);
    }

    private void findNumbers() throws IOException {
        for (int item = numbers.size(); item < expected.parts().size(); item++) {
            byte[] bytes = expected.bytes(item);
            List<NumberSpan> spans = kept.item(item).numbers().stream()
                    .filter(span -> span.end() <= bytes.length)
                    .toList();
            numbers.add(spans);
            for (NumberSpan span : spans) {
                double largest = largestDifference(List.of(span), bytes, new byte[0]);
                largestFloat = span.isFloat() ? Math.max(largestFloat, largest) : largestFloat;
                largestDouble = span.isFloat() ? largestDouble : Math.max(largestDouble, largest);
            }
        }
    }

    /**
     * No bytes stand for zeros. The largest finite values are sentinels, as for a best loss so far, and do not count.
     */
    private static double largestDifference(List<NumberSpan> spans, byte[] one, byte[] other) {
        double largest = 0;
        for (NumberSpan span : spans) {
            ByteBuffer ones = span.wrap(one);
            ByteBuffer others = span.wrap(other);
            for (int i = 0; i < span.count(); i++) {
                double difference = Math.abs(span.get(ones, i) - (other.length == 0 ? 0 : span.get(others, i)));
                largest = difference < Float.MAX_VALUE / 2 ? Math.max(largest, difference) : largest;
            }
        }
        return largest;
    }
}
