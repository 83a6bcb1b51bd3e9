package org.atoll.trainer.table;

import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;

/**
 * What a text table does not say of itself.
 *
 * @param delimiter one character; empty to take the comma, semicolon or tab that the header has
 * @param backslashEscapes whether a quote inside quotes follows a backslash, as Spark writes it
 * @param encoding that of a file with no byte-order mark
 * @param missingWords what stands for a missing cell, beside the usual words
 * @param dateFormat a pattern of {@code DateTimeFormatter}; empty for none
 */
public record Dialect(
        String delimiter,
        boolean decimalComma,
        boolean backslashEscapes,
        String encoding,
        List<String> missingWords,
        String dateFormat) {
    public static final Dialect DEFAULT = new Dialect("", false, false, "UTF-8", List.of(), "");

    /** Adds the words that a model has kept. */
    Dialect withMissingWords(List<String> more) {
        List<String> all =
                Stream.concat(missingWords.stream(), more.stream()).distinct().toList();
        return new Dialect(delimiter, decimalComma, backslashEscapes, encoding, all, dateFormat);
    }

    CSVFormat format(char separator) {
        return CSVFormat.RFC4180
                .builder()
                .setDelimiter(separator)
                .setEscape(backslashEscapes ? Character.valueOf('\\') : null)
                .setIgnoreSurroundingSpaces(true)
                .get();
    }
}
