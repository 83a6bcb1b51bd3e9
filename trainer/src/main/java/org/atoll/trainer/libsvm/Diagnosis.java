package org.atoll.trainer.libsvm;

import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** Works out what to tell the user about a line that is not a row. Speed does not matter here. */
final class Diagnosis {
    static final String EXPECTED = "LIBSVM text in UTF-8 is expected, with rows such as \"+1 3:0.5 10:1\"";

    private Diagnosis() {}

    /** Returns the reason if the whole file seems to be of another kind. */
    static Optional<String> ofFile(byte[] bytes, int from, int to) {
        String line = new String(bytes, from, Math.min(to - from, 1 << 12), StandardCharsets.ISO_8859_1);
        if (line.startsWith("\u00ff\u00fe") || line.startsWith("\u00fe\u00ff")) {
            return Optional.of("this is UTF-16 text. " + EXPECTED);
        }
        if (line.startsWith("\u001f\u008b") || line.startsWith("BZh")) {
            return Optional.of("this is compressed, and the name does not end in .gz or .bz2. " + EXPECTED);
        }
        if (line.chars().anyMatch(c -> c < ' ' && c != '\t')) {
            return Optional.of("this is binary data or UTF-16. " + EXPECTED);
        }
        if (line.indexOf(':') < 0 && (line.indexOf(',') >= 0 || line.indexOf(';') >= 0)) {
            return Optional.of("this looks like CSV. " + EXPECTED + ". For a table, give bgd --label COLUMN");
        }
        return Optional.empty();
    }

    static String ofLabel(String token) {
        if (token.matches("[-+.0-9]+:[-+.0-9eE]+")) {
            return "the row starts with " + Excerpt.of(token)
                    + ", so its label is missing or has a weight. A label is one plain number";
        }
        if (token.matches("[-+.0-9]+,[-+.,0-9]*")) {
            return "the label " + Excerpt.of(token)
                    + " is several labels, or has a decimal comma. A row has one, such as 1 or 0.5. " + EXPECTED;
        }
        return "the label " + Excerpt.of(token) + " is not a finite number. " + EXPECTED;
    }

    static String ofPair(String token) {
        int colon = token.indexOf(':');
        if (colon < 0 || colon == token.length() - 1) {
            return Excerpt.of(token) + " has no value: a feature is index:value. " + EXPECTED;
        }
        if (!token.substring(0, colon).matches("[0-9]+|qid")) {
            return "the index in " + Excerpt.of(token) + " is not a whole number of 0 or more";
        }
        return "the value in " + Excerpt.of(token) + " is not a finite number"
                + (token.indexOf(',') >= 0 ? ". Write a decimal point, and blanks between features" : "");
    }
}
