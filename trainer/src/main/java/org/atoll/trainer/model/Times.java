package org.atoll.trainer.model;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates and times as days since 1970 began. A time with no zone is in UTC, and one with no date is on that day.
 */
public final class Times {
    private static final double SECONDS_IN_A_DAY = 24 * 60 * 60;
    private static final int LONGEST = 64;

    private static final String TIME = "(?<hour>\\d{1,2}):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?<fraction>\\.\\d+)?)?"
            + "(?:\\h?(?<half>[AP]M))?\\h?(?:Z|UTC|GMT|(?<offset>[-+]\\d\\d(?::?\\d\\d)?))?(?:\\[[\\w/+-]+])?";
    private static final String THEN_TIME = "(?:(?:T|,?\\h+)" + TIME + ")?";

    private static final Pattern TIME_ALONE = pattern(TIME);
    private static final Pattern YEAR_FIRST =
            pattern("(?<year>\\d{4})(?<mark>[-/.])(?<month>\\d{1,2})\\k<mark>(?<day>\\d{1,2})" + THEN_TIME);
    private static final Pattern YEAR_LAST =
            pattern("(?<one>\\d{1,2})(?<mark>[-/.])(?<two>\\d{1,2})\\k<mark>(?<year>\\d{4})" + THEN_TIME);
    private static final Pattern DAY_THEN_NAME =
            pattern("(?<day>\\d{1,2})[-\\h]?(?<name>[a-z]{3,9})\\.?[-\\h]?(?<year>\\d{4})" + THEN_TIME);
    private static final Pattern NAME_THEN_DAY =
            pattern("(?<name>[a-z]{3,9})\\.?\\h(?<day>\\d{1,2}),?\\h(?<year>\\d{4})" + THEN_TIME);
    private static final Pattern SHORT_YEAR =
            pattern("\\d{1,2}(?:/\\d{1,2}/|-(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)-)\\d\\d" + THEN_TIME
                    + "|\\d\\d\\.\\d\\d\\.\\d\\d");

    private Times() {}

    /** Returns NaN for a cell that is no date or time, or that is {@linkplain #isAmbiguous ambiguous}. */
    public static double days(String cell) {
        if (!mayBeTime(cell)) {
            return Double.NaN;
        }
        try {
            Matcher match = YEAR_FIRST.matcher(cell);
            if (match.matches()) {
                return days(match, whole(match, "month"), whole(match, "day"));
            } else if (match.usePattern(YEAR_LAST).matches()) {
                int one = whole(match, "one");
                int two = whole(match, "two");
                return isAmbiguous(cell) ? Double.NaN : days(match, Math.min(one, two), Math.max(one, two));
            } else if (match.usePattern(DAY_THEN_NAME).matches()
                    || match.usePattern(NAME_THEN_DAY).matches()) {
                Month month = month(match.group("name"));
                return month == null ? Double.NaN : days(match, month.getValue(), whole(match, "day"));
            }
            return match.usePattern(TIME_ALONE).matches() ? daysWithTime(0, match) : Double.NaN;
        } catch (DateTimeException e) {
            return Double.NaN;
        }
    }

    /** Tells whether a cell that has {@link #days} has no date. */
    public static boolean isTimeOfDay(String cell) {
        return cell.charAt(1) == ':' || cell.charAt(2) == ':';
    }

    /** Tells whether a cell is a date whose day, month or century cannot be told from its text. */
    public static boolean isAmbiguous(String cell) {
        if (!mayBeTime(cell)) {
            return false;
        }
        Matcher match = YEAR_LAST.matcher(cell);
        if (!match.matches()) {
            return SHORT_YEAR.matcher(cell).matches();
        }
        int one = whole(match, "one");
        int two = whole(match, "two");
        return one != two && Math.max(one, two) <= Month.DECEMBER.getValue();
    }

    /** Spares most words the patterns. */
    private static boolean mayBeTime(String cell) {
        return cell.length() >= "0:00".length()
                && cell.length() <= LONGEST
                && (Character.isDigit(cell.charAt(0)) || cell.indexOf(' ') > 0);
    }

    private static double days(Matcher match, int month, int day) {
        long epochDay = LocalDate.of(whole(match, "year"), month, day).toEpochDay();
        return match.group("hour") == null ? (double) epochDay : daysWithTime(epochDay, match);
    }

    /** Whole seconds are added first, so that one instant has the same bits in every zone. */
    private static double daysWithTime(long epochDay, Matcher match) {
        int hour = whole(match, "hour");
        String half = match.group("half");
        if (half != null) {
            hour = hour % 12 + (half.equalsIgnoreCase("PM") ? 12 : 0);
        }
        int second = LocalTime.of(hour, whole(match, "minute"), whole(match, "second"))
                .toSecondOfDay();
        String offset = match.group("offset");
        String fraction = match.group("fraction");
        double seconds = (double) epochDay * SECONDS_IN_A_DAY
                + second
                - (offset == null ? 0 : ZoneOffset.of(offset).getTotalSeconds());
        return (seconds + (fraction == null ? 0 : Double.parseDouble(fraction))) / SECONDS_IN_A_DAY;
    }

    private static @Nullable Month month(String name) {
        for (Month month : Month.values()) {
            if (month.name().startsWith(name.toUpperCase(Locale.ROOT))) {
                return month;
            }
        }
        return null;
    }

    private static int whole(Matcher match, String group) {
        String digits = match.group(group);
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    private static Pattern pattern(String regex) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
    }
}
