package org.atoll.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A suite's results as text. */
final class Table {
    private Table() {}

    /** Returns the medians and ratios in Markdown. A ratio above 1, which is a loss, is bold. */
    static String markdown(Results results) {
        boolean limited = !results.limits().isEmpty();
        Map<String, Double> units = limited ? results.limits() : results.roundTrips();
        String unitHeading = units.isEmpty() ? "" : limited ? " Limit, ms |" : " Round trip, ms |";
        String time = ", ms |" + (units.isEmpty() ? "" : limited ? " Over the limit |" : " Round trips |");
        StringBuilder text = new StringBuilder("| Work |" + unitHeading + " Atoll" + time);
        for (String peer : results.peers()) {
            text.append(' ')
                    .append(peer)
                    .append(time)
                    .append(results.namesWinners(peer) ? " Which | Ratio |" : " Ratio |");
        }
        int columns = (int) text.chars().filter(c -> c == '|').count() - 1;
        text.append("\n|---|").append("--:|".repeat(columns - 1));
        for (String work : results.rows()) {
            List<String> cells = new ArrayList<>(List.of(work));
            Double unit = units.get(work);
            if (unit != null) {
                cells.add(rounded(unit, 3));
            }
            cells.addAll(time(results.best(work, Results.ATOLL), unit));
            for (String peer : results.peers()) {
                cells.addAll(time(results.best(work, peer), unit));
                if (results.namesWinners(peer)) {
                    cells.add(results.winner(work, peer).orElse(""));
                }
                cells.add(results.ratio(work, peer).map(Table::ratio).orElse(""));
            }
            text.append("\n| ").append(String.join(" | ", cells)).append(" |");
        }
        text.append('\n');
        results.notes().forEach(note -> text.append('\n').append(note).append('\n'));
        return text.toString();
    }

    /** Returns the median under every setting, the losers too, and that of each run, as tab-separated values. */
    static String allSettings(Results results) {
        StringBuilder text = new StringBuilder("work\timplementation\tsettings\tmillis\truns\n");
        for (String work : results.rows()) {
            for (String implementation : Stream.concat(Stream.of(Results.ATOLL), results.peers().stream())
                    .toList()) {
                results.runs(work, implementation).forEach((settings, runs) -> {
                    String each = runs.stream()
                            .map(run -> rounded(Results.median(run), 3))
                            .collect(Collectors.joining(" "));
                    text.append(String.join(
                                    "\t", work, implementation, settings, rounded(Results.median(runs), 3), each))
                            .append('\n');
                });
            }
        }
        return text.toString();
    }

    static String rounded(double value, int digits) {
        return new BigDecimal(value, new MathContext(digits)).toPlainString();
    }

    private static List<String> time(OptionalDouble millis, @Nullable Double unit) {
        if (millis.isEmpty()) {
            return Collections.nCopies(unit == null ? 1 : 2, "");
        }
        String text = rounded(millis.getAsDouble(), 3);
        return unit == null ? List.of(text) : List.of(text, twoDecimals(millis.getAsDouble() / unit));
    }

    private static String twoDecimals(double value) {
        return String.format(Locale.ROOT, "%.2f", value);
    }

    private static String ratio(Ratio ratio) {
        String median = twoDecimals(ratio.median());
        return (ratio.median() > 1 ? "**" + median + "**" : median)
                + (ratio.pairs() < 2 ? "" : " (" + twoDecimals(ratio.low()) + "-" + twoDecimals(ratio.high()) + ")");
    }
}
