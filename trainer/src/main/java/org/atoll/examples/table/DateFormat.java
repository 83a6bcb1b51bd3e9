package org.atoll.examples.table;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.atoll.examples.libsvm.Excerpt;
import org.atoll.tasks.BadInputException;

/** The pattern of {@code --date-format}. It rewrites a cell in the form that needs no pattern. */
public final class DateFormat {
    private static final Pattern YEAR_LAST = Pattern.compile("\\d\\d?([-/.])\\d\\d?\\1\\d\\d(\\d\\d)?( .*)?");

    private final DateTimeFormatter formatter;

    DateFormat(String pattern) {
        try {
            formatter = new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(pattern)
                    .toFormatter(Locale.US);
            parse(formatter.format(OffsetDateTime.parse("2001-02-03T04:05:06Z")));
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new BadInputException(
                    "--date-format " + Excerpt.of(pattern)
                            + " is no pattern for a date or a time. Write d for the day, M"
                            + " for the month, yyyy for the year and H:mm for the time, as in 'd/M/yyyy H:mm'.",
                    e);
        }
    }

    /** Refuses a pattern that cannot read back what it writes, as one with {@code mm} for the month cannot. */
    public static void check(String pattern) {
        new DateFormat(pattern);
    }

    /** Returns nothing for a date that contradicts the pattern, and any other cell as it is. */
    Optional<String> toIso(String cell) {
        ParsePosition position = new ParsePosition(0);
        if (formatter.parseUnresolved(cell, position) == null || position.getIndex() < cell.length()) {
            return YEAR_LAST.matcher(cell).matches() ? Optional.empty() : Optional.of(cell);
        }
        try {
            return Optional.of(parse(cell));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    private String parse(String cell) {
        return formatter
                .parseBest(cell, OffsetDateTime::from, LocalDateTime::from, LocalDate::from, LocalTime::from)
                .toString();
    }
}
