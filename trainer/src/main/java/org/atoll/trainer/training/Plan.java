package org.atoll.trainer.training;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.atoll.trainer.input.ShardLoader;
import org.atoll.trainer.input.TableLoader;
import org.atoll.trainer.libsvm.IndexRange;
import org.atoll.trainer.table.TableOptions;
import org.jspecify.annotations.Nullable;

/**
 * What a training job is asked to do.
 *
 * @param settings with the strongest of the penalties
 * @param table null for LIBSVM text
 * @param lambdas empty for a {@link PenaltyPath}
 * @param folds 0 for none
 * @param validates whether some shards are held out
 * @param holdout the share of the rows that is held out; 0 for none
 */
public record Plan(
        Settings settings,
        @Nullable TableOptions table,
        List<Double> lambdas,
        List<Double> l1s,
        int folds,
        boolean validates,
        double holdout) {
    /** Tells whether it compares fits, or else makes just one. */
    public boolean searches() {
        return heldOutFolds() > 0 || validates;
    }

    /** Returns how many parts of the rows are held out in turn. A share is one. */
    int heldOutFolds() {
        return holdout > 0 ? 1 : folds;
    }

    Plan withLambdas(List<Double> others) {
        return new Plan(settings, table, others, l1s, folds, validates, holdout);
    }

    /** Returns a reader of shards of LIBSVM text, each of whose threads has so much work space. */
    public ShardLoader loader(long workBytes) {
        IndexRange range = settings.indices(settings.indexBase().orElse(1));
        return new ShardLoader(settings.family(), range, workBytes);
    }

    /** Does the same for a table, if the input is one. */
    public @Nullable TableLoader tableLoader(long workBytes) {
        return table == null ? null : new TableLoader(table, settings.family(), workBytes);
    }

    /** Returns each pair of penalties. A stronger comes first, since its model is the better start for a weaker. */
    List<Settings> candidates(Settings base) {
        return descending(l1s)
                .flatMap(l1 -> descending(lambdas).map(lambda -> base.withPenalties(lambda, l1)))
                .toList();
    }

    private static Stream<Double> descending(List<Double> values) {
        return values.stream().distinct().sorted(Comparator.reverseOrder());
    }
}
