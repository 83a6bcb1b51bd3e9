package org.atoll.trainer.libsvm;

import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Shows a user's text in a message: short, and with nothing in it that a terminal would act on. */
public final class Excerpt {
    private static final int MAX_CHARACTERS = 80;

    private Excerpt() {}

    public static String of(String text) {
        StringBuilder shown = new StringBuilder("\"");
        text.codePoints().limit(MAX_CHARACTERS).forEach(character -> {
            if (character == '"' || character == '\\') {
                // So that the job's page can tell where the text ends, and leave it out.
                shown.append('\\').appendCodePoint(character);
            } else if (isVisible(character)) {
                shown.appendCodePoint(character);
            } else {
                shown.append(character == '\t' ? "\\t" : String.format(Locale.ROOT, "\\u%04x", character));
            }
        });
        return shown + (text.codePointCount(0, text.length()) > MAX_CHARACTERS ? "...\"" : "\"");
    }

    static String of(byte[] bytes, int from, int to) {
        return of(new String(bytes, from, Math.min(to - from, 4 * MAX_CHARACTERS + 1), StandardCharsets.UTF_8));
    }

    private static boolean isVisible(int character) {
        return character == ' '
                || !(Character.isISOControl(character)
                        || Character.isSpaceChar(character)
                        || Character.getType(character) == Character.FORMAT
                        || character == 0xfffd);
    }
}
