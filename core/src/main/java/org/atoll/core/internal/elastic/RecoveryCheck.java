package org.atoll.core.internal.elastic;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.atoll.core.internal.group.Reductions;
import org.atoll.core.internal.group.Reductions.Rounding;
import org.atoll.core.internal.group.Reductions.Sample;

/**
 * Judges the repetition of a step. Healing in place is right only if a step depends on nothing but the kept state and
 * the data, and then a repetition has the same outcome on any members.
 */
final class RecoveryCheck {
    static final String LIKELY_CAUSES = "The likely causes are a value that a step or once() leaves for later and that"
            + " is not kept, such as momentum or a random generator; a kept array that was replaced by a new one;"
            + " rank(), size() or shards that were read only once; and data that was changed in place. If the steps are"
            + " meant to depend on the members or on chance, call Elastic.declareNondeterministic().";

    private RecoveryCheck() {}

    /**
     * Returns how the present state, and what the repetition has reduced, differ from the step's first outcome.
     *
     * @param after the state that the step left the first time
     */
    static Optional<String> difference(KeptState kept, FinishedStep step, StateCopy after, Reductions again)
            throws IOException {
        Reductions first = step.reductions();
        StateComparison state = new StateComparison(kept, step.start(after), after);
        boolean sameSums = areIdentical(first.sums(), again.sums());
        // Sums of each member's subtotals depend on the members as plain sums do.
        Rounding rounding = first.rounding().or(again.rounding()).or(sameSums ? Rounding.NONE : Rounding.DOUBLE);
        Optional<String> difference = state.difference(rounding);
        if (difference.isPresent()) {
            return difference;
        }
        String unchanged = step.start(after).hasValuesOf(after) ? ", and it changed nothing of " + kept.describe() : "";
        if (!sameSums && !areClose(first.sums(), again.sums(), rounding, state.magnitude())) {
            return Optional.of("the Sums that it reduced differ" + unchanged);
        }
        // A plain sum may rightly depend on the members, as a sum of their means does. It counts if nothing else can.
        if (!areIdentical(first.plain(), again.plain())
                && first.sums().isEmpty()
                && !state.changesNumbers()
                && !areClose(first.plain(), again.plain(), rounding, state.magnitude())) {
            return Optional.of("the result of its allReduce differs" + unchanged);
        }
        return Optional.empty();
    }

    private static boolean areIdentical(List<Sample> first, List<Sample> again) {
        boolean same = first.size() == again.size();
        for (int call = 0; same && call < first.size(); call++) {
            same = Arrays.equals(first.get(call).values(), again.get(call).values());
        }
        return same;
    }

    private static boolean areClose(List<Sample> first, List<Sample> again, Rounding rounding, double magnitude) {
        if (first.size() != again.size()) {
            return false;
        }
        Tolerance tolerance = Tolerance.of(rounding);
        for (int call = 0; call < first.size(); call++) {
            double[] expected = first.get(call).values();
            double[] actual = again.get(call).values();
            if (expected.length != actual.length) {
                return false;
            }
            double scale = Math.max(first.get(call).scale(), again.get(call).scale());
            for (int i = 0; i < expected.length; i++) {
                if (!tolerance.allows(expected[i], actual[i], scale, magnitude)) {
                    return false;
                }
            }
        }
        return true;
    }
}
