package org.atoll.trainer.model;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the text of a table's cell means. Training and scoring share these rules, whatever the kind of file; {@link
 * Times} has those for dates. Every cell has been stripped of surrounding blanks.
 */
public final class Cells {
    /** What pandas, R, SQL and spreadsheets write for a missing value. */
    private static final Set<String> NULLS = Set.of("", "na", "n/a", "nan", "null", "<na>", "#n/a", "\\n");

    /** These are missing among numbers, and may well be levels among words. */
    private static final Set<String> MISSING_WORDS = Stream.concat(
                    NULLS.stream(),
                    Stream.of(
                            "none",
                            "nat",
                            "-nan",
                            "#na",
                            "#n/a n/a",
                            "#null!",
                            "1.#ind",
                            "-1.#ind",
                            "1.#qnan",
                            "-1.#qnan",
                            "?",
                            "-",
                            "."))
            .collect(Collectors.toUnmodifiableSet());

    private static final int LONGEST_MISSING_WORD = 8;

    /** From here on, a double cannot tell one whole number from the next. */
    public static final double INEXACT = 0x1p53;

    /** Each word for false is followed by its word for true. */
    public static final List<String> BOOLEAN_WORDS = List.of("false", "true", "f", "t", "no", "yes", "n", "y");

    private static final Pattern WHOLE_WITH_ZEROS = Pattern.compile("-?\\d+\\.0+");
    private static final Pattern WITH_EXPONENT = Pattern.compile("-?\\d(\\.\\d+[eE]\\+?|[eE]\\+)\\d\\d?");
    private static final Pattern MONEY =
            Pattern.compile("(?<open>\\()?(?<sign>[-+])?(?<before>\\p{Sc})?\\h*(?<amount>-?[\\d.,]+)"
                    + "\\h*(?<after>\\p{Sc})?(?<close>\\))?");
    private static final Pattern SYMBOL_THEN_BRACKET = Pattern.compile("^(\\p{Sc})\\h*\\(");
    private static final Pattern NOTHING_OWED = Pattern.compile("\\p{Sc}\\h*-|-\\h*\\p{Sc}");
    private static final Pattern THOUSANDS = Pattern.compile("-?[1-9]\\d{0,2}(,\\d{3})+(\\.\\d+)?");

    /** One mark before three digits may be a decimal mark, or may stand for thousands. */
    private static final Pattern EITHER_WAY = Pattern.compile("-?[1-9]\\d{0,2}[.,]\\d{3}");

    private static final Pattern DIGITS_AND_MARKS =
            Pattern.compile("\\(?[-+]?\\p{Sc}?\\h*-?[\\d.,]*\\d[.,]\\d+([eE][-+]?\\d+)?\\h*[%\\p{Sc}]?\\)?");

    private Cells() {}

    /** Takes the blanks off both ends, also those that forbid a line break. */
    public static String strip(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isBlank(text.charAt(start))) {
            start++;
        }
        while (start < end && isBlank(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    /** Tells whether a cell that is not quoted is missing in a column of any kind. */
    public static boolean isNull(String cell) {
        boolean endsAsNumbersDo = !cell.isEmpty() && Character.isDigit(cell.charAt(cell.length() - 1));
        return !endsAsNumbersDo && cell.length() <= LONGEST_MISSING_WORD && NULLS.contains(lowerCase(cell));
    }

    /** Tells whether a cell is missing in a column of numbers, booleans or times. */
    public static boolean isMissingValue(String cell) {
        return cell.length() <= LONGEST_MISSING_WORD && MISSING_WORDS.contains(lowerCase(cell));
    }

    /** Tells whether a cell is one of the user's own words for a missing value, in any case or spelling of a number. */
    public static boolean isAmong(String cell, List<String> words) {
        for (String word : words) {
            if (word.equalsIgnoreCase(cell) || number(word) == number(cell)) {
                return true;
            }
        }
        return false;
    }

    /** Returns the value of a finite decimal number, a percentage or an amount of money, and otherwise NaN. */
    public static double number(String cell) {
        double plain = decimal(cell);
        if (!Double.isNaN(plain) || cell.length() < 2) {
            return plain;
        } else if (cell.indexOf(',') > 0
                && !EITHER_WAY.matcher(cell).matches()
                && THOUSANDS.matcher(cell).matches()) {
            return decimal(cell.replace(",", ""));
        } else if (cell.endsWith("%")) {
            // To divide by 100 would round a second time.
            return decimal(cell.substring(0, cell.length() - 1).replaceFirst("\\h+$", "") + "e-2");
        }
        return cell.chars().anyMatch(c -> Character.getType(c) == Character.CURRENCY_SYMBOL) ? money(cell) : Double.NaN;
    }

    /**
     * Tells whether a cell that is no {@link #number} would be one, if it were known what its commas and points are.
     */
    public static boolean isAmbiguousNumber(String cell) {
        return (cell.indexOf(',') >= 0 || cell.indexOf('€') >= 0)
                && DIGITS_AND_MARKS.matcher(cell).matches();
    }

    /** Tells whether a cell is digits with a leading zero, as a postal code is. */
    public static boolean isCode(String cell) {
        return cell.length() > 1 && cell.charAt(0) == '0' && isDigits(cell);
    }

    public static boolean isDigits(String cell) {
        for (int i = 0; i < cell.length(); i++) {
            if (cell.charAt(i) < '0' || cell.charAt(i) > '9') {
                return false;
            }
        }
        return !cell.isEmpty();
    }

    /** Returns a cell's place in {@link #BOOLEAN_WORDS}, which is odd for true; or -1. */
    public static int booleanWord(String cell) {
        return cell.length() <= "false".length() ? BOOLEAN_WORDS.indexOf(lowerCase(cell)) : -1;
    }

    /**
     * Returns a cell's level. Tools differ in whether they write a whole number with a point or an exponent, and an
     * accent as a character of its own.
     */
    public static String level(String cell) {
        if (cell.isEmpty() || !Character.isDigit(cell.charAt(cell.length() - 1)) || isDigits(cell)) {
            return Normalizer.normalize(cell, Normalizer.Form.NFC);
        } else if (WHOLE_WITH_ZEROS.matcher(cell).matches()) {
            return cell.substring(0, cell.indexOf('.'));
        }
        BigDecimal value = WITH_EXPONENT.matcher(cell).matches() ? new BigDecimal(cell).stripTrailingZeros() : null;
        return value != null && value.scale() <= 0
                ? value.toPlainString()
                : Normalizer.normalize(cell, Normalizer.Form.NFC);
    }

    /** Returns what is left of a level after a tool has changed its case or line ends, or dropped its leading zeros. */
    public static String loosely(String level) {
        return isCode(level)
                ? level.replaceFirst("^0+(?=.)", "")
                : lowerCase(Normalizer.normalize(level, Normalizer.Form.NFKC))
                        .replace("\r\n", "\n")
                        .replace('\r', '\n');
    }

    /** Returns a cell's class, which for a number, true or false does not depend on its spelling. */
    public static String label(String cell) {
        double value = number(cell);
        if (!Double.isNaN(value)) {
            return Numbers.text(value);
        }
        return cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false") ? lowerCase(cell) : cell;
    }

    /** Returns classes in order: by value if all are numbers, and otherwise as text. */
    public static List<String> sorted(Collection<String> classes) {
        boolean numeric = classes.stream().noneMatch(name -> Double.isNaN(decimal(name)));
        return classes.stream()
                .sorted(numeric ? Comparator.comparingDouble(Cells::decimal) : Comparator.<String>naturalOrder())
                .toList();
    }

    private static double decimal(String cell) {
        for (int i = 0; i < cell.length(); i++) {
            char c = cell.charAt(i);
            if ((c < '0' || c > '9') && c != '.' && (i == cell.length() - 1 || "+-eE".indexOf(c) < 0)) {
                return Double.NaN;
            }
        }
        // Dates are common, and an exception for each would be slow.
        if (cell.isEmpty() || cell.lastIndexOf('-') > Math.max(cell.indexOf('e'), cell.indexOf('E')) + 1) {
            return Double.NaN;
        }
        try {
            double value = JavaDoubleParser.parseDouble(cell);
            return Double.isFinite(value) ? value + 0.0 : Double.NaN;
        } catch (NumberFormatException e) {
            return Double.NaN;
        }
    }

    /** An accountant's brackets make an amount negative, and a dash is zero. */
    private static double money(String cell) {
        if (NOTHING_OWED.matcher(cell).matches()) {
            return 0;
        }
        Matcher money = MONEY.matcher(SYMBOL_THEN_BRACKET.matcher(cell).replaceFirst("($1"));
        if (!money.matches()
                || (money.group("before") == null) == (money.group("after") == null)
                || (money.group("open") == null) != (money.group("close") == null)) {
            return Double.NaN;
        }
        String amount = money.group("amount");
        if (cell.indexOf('€') >= 0 && EITHER_WAY.matcher(amount).matches()) {
            return Double.NaN;
        }
        double value = decimal(THOUSANDS.matcher(amount).matches() ? amount.replace(",", "") : amount);
        return money.group("open") != null || "-".equals(money.group("sign")) ? -value + 0.0 : value;
    }

    private static boolean isBlank(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c);
    }

    private static String lowerCase(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
