package org.atoll.driver.internal.monitoring.status;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The warnings that a status shows, each once and in the order given. When there are too many, one that a later one
 * repeats with other numbers makes room, so that a warning in every step hides no other. Failing that, the first and
 * the latest stay.
 */
final class Warnings {
    static final int MAX_COUNT = 64;
    static final int MAX_CHARS = 4000;

    private static final Pattern NUMBER = Pattern.compile("-?\\d[\\d.,]*+(?:[eE][-+]?\\d+)?");
    private static final String GAP = " … ";

    private final List<String> messages = new ArrayList<>();
    /** Each of the messages without its numbers. */
    private final List<String> kinds = new ArrayList<>();

    private boolean incomplete;

    void add(String whole) {
        String message = abridge(whole);
        if (messages.contains(message)) {
            return;
        }
        messages.add(message);
        kinds.add(NUMBER.matcher(message).replaceAll(""));
        if (messages.size() > MAX_COUNT) {
            int dropped = IntStream.range(0, MAX_COUNT)
                    .filter(index -> kinds.lastIndexOf(kinds.get(index)) > index)
                    .findFirst()
                    .orElse(MAX_COUNT / 2);
            messages.remove(dropped);
            kinds.remove(dropped);
            incomplete = true;
        }
    }

    List<String> messages() {
        return List.copyOf(messages);
    }

    /** Tells whether any has had to make room. */
    boolean isIncomplete() {
        return incomplete;
    }

    /** Keeps both ends, since a warning tends to end with what to do. */
    private static String abridge(String message) {
        if (message.length() <= MAX_CHARS) {
            return message;
        }
        int half = (MAX_CHARS - GAP.length()) / 2;
        return message.substring(0, half) + GAP + message.substring(message.length() - half);
    }
}
