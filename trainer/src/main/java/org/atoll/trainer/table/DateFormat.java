package org.atoll.trainer.table;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.Excerpt;

/** The pattern of {@code --date-format}. It rewrites a cell in the form that needs no pattern. */
public final class DateFormat {
    private static final Pattern YEAR_LAST = Pattern.compile("\\d\\d?([-/.])\\d\\d?\\1\\d\\d(\\d\\d)?( .*)?");

    private static final Pattern SHORT_YEAR = Pattern.compile("(?<![yu])(?:yy|uu)(?![yu])");

    /** A year of two digits is this one, or one of the 99 after it. */
    private static final int FIRST_SHORT_YEAR = 1950;

    private static final int FIRST_FULL_YEAR = 100;
    private static final ZonedDateTime SAMPLE = ZonedDateTime.parse("2001-02-03T16:05:06Z[UTC]");

    private final DateTimeFormatter formatter;

    DateFormat(String pattern) {
        try {
            DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
            String[] parts = SHORT_YEAR.split(pattern, -1);
            builder.appendPattern(parts[0]);
            for (int i = 1; i < parts.length; i++) {
                builder.appendValueReduced(ChronoField.YEAR, 2, 2, FIRST_SHORT_YEAR)
                        .appendPattern(parts[i]);
            }
            formatter = builder.parseDefaulting(ChronoField.ERA, 1)
                    .parseDefaulting(ChronoField.DAY_OF_MONTH, 1)
                    .toFormatter(Locale.US)
                    .withResolverStyle(ResolverStyle.STRICT);
            // This throws if a field is lost on the way, as an hour of 1 to 12 is without AM or PM.
            formatter.formatTo(parse(formatter.format(SAMPLE)), new StringBuilder());
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new BadInputException(
                    "--date-format " + Excerpt.of(pattern) + " is no pattern for a date or a time. Write d for the day,"
                            + " M for the month, yyyy for the year and H:mm or 'h:mm a' for the time.",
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
            TemporalAccessor time = parse(cell);
            boolean lacksCentury = time.isSupported(ChronoField.YEAR) && time.get(ChronoField.YEAR) < FIRST_FULL_YEAR;
            return lacksCentury ? Optional.empty() : Optional.of(time.toString());
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    private TemporalAccessor parse(String cell) {
        return formatter.parseBest(cell, ZonedDateTime::from, LocalDateTime::from, LocalDate::from, LocalTime::from);
    }
}
