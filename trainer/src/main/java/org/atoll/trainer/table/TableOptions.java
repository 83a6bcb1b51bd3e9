package org.atoll.trainer.table;

import java.util.List;
import java.util.stream.Stream;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.Excerpt;

/**
 * What the user has said of a table's columns. Every other column is a feature.
 *
 * @param weight empty for none, as is the id
 * @param foldBy the column whose equal values keep rows in one fold; empty for none
 * @param offset the column that is added to the score; empty for none
 */
public record TableOptions(
        String label,
        String weight,
        String id,
        List<String> ignored,
        List<String> categorical,
        List<String> numeric,
        Scaling scaling,
        Dialect dialect,
        String foldBy,
        String offset) {
    /** Which numeric columns are penalised as if their deviation were 1. */
    public enum Scaling {
        NONE,
        /** Those whose deviation is smaller, which the default penalty would otherwise hold down. */
        SMALL_UNITS,
        STANDARD
    }

    /** For a table whose columns are to be taken as they come. */
    public TableOptions(String label, String weight, String id, Dialect dialect) {
        this(label, weight, id, List.of(), List.of(), List.of(), Scaling.NONE, dialect, "", "");
    }

    public TableOptions withOffset(String column) {
        return new TableOptions(label, weight, id, ignored, categorical, numeric, scaling, dialect, foldBy, column);
    }

    /** Returns the columns that must be there. */
    List<String> named() {
        // A column that is no feature anyway may be that of the groups too.
        String group = foldBy.equals(id) || ignored.contains(foldBy) ? "" : foldBy;
        return Stream.of(
                        Stream.of(label, weight, id, group, offset),
                        ignored.stream(),
                        categorical.stream(),
                        numeric.stream())
                .flatMap(names -> names)
                .filter(name -> !name.isEmpty())
                .toList();
    }

    /** Returns the columns other than features whose cells training uses. */
    public List<String> trainedWith() {
        return Stream.of(label, weight, foldBy, offset)
                .filter(name -> !name.isEmpty())
                .toList();
    }

    /** Refuses a column that has two roles. */
    public void check() {
        List<String> names = named();
        for (String name : names) {
            if (names.indexOf(name) != names.lastIndexOf(name)) {
                throw new BadInputException(
                        "The column " + Excerpt.of(name) + " is named twice among --label, --weight,"
                                + " --offset, --id, --fold-by, --ignore, --categorical and --numeric."
                                + " Give it one role.");
            }
        }
    }

    boolean isFeature(String column) {
        return !ignored.contains(column)
                && (column.isEmpty()
                        || !List.of(label, weight, id, foldBy, offset).contains(column));
    }
}
