package org.atoll.trainer.model;

import java.io.Serializable;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.atoll.trainer.libsvm.Excerpt;

/** How many cells of each column were scored by their column's mean effect: new levels, and blanks. */
public final class CellCounts implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int MAX_COLUMNS_NAMED = 10;

    private final TreeMap<String, Long> newLevels = new TreeMap<>();
    private final TreeMap<String, Long> blanks = new TreeMap<>();

    public void add(String column, FeatureColumn.Reading reading) {
        if (reading != FeatureColumn.Reading.KNOWN) {
            (reading == FeatureColumn.Reading.BLANK ? blanks : newLevels).merge(column, 1L, Long::sum);
        }
    }

    public void addAll(CellCounts other) {
        other.newLevels.forEach((column, count) -> newLevels.merge(column, count, Long::sum));
        other.blanks.forEach((column, count) -> blanks.merge(column, count, Long::sum));
    }

    void addTo(Map<String, Object> figures) {
        if (!newLevels.isEmpty()) {
            figures.put("new_levels", newLevels);
        }
        if (!blanks.isEmpty()) {
            figures.put("blanks", blanks);
        }
    }

    public Optional<String> warning() {
        String counts = Stream.concat(
                        describe("levels that training never saw", newLevels), describe("blank cells", blanks))
                .collect(Collectors.joining(", and "));
        return counts.isEmpty()
                ? Optional.empty()
                : Optional.of("the rows have " + counts + ". predict --strict refuses such rows.");
    }

    private static Stream<String> describe(String what, Map<String, Long> counts) {
        String columns = counts.entrySet().stream()
                .limit(MAX_COLUMNS_NAMED)
                .map(column -> column.getValue() + " in " + Excerpt.of(column.getKey()))
                .collect(Collectors.joining(", ", " (", counts.size() > MAX_COLUMNS_NAMED ? " and more)" : ")"));
        return counts.isEmpty() ? Stream.empty() : Stream.of(what + columns);
    }
}
