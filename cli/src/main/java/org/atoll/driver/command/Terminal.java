package org.atoll.driver.command;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import org.atoll.core.internal.json.Json;
import org.atoll.driver.internal.json.Databind;
import org.jspecify.annotations.Nullable;

/**
 * Where a command prints: results on standard output, progress and errors on standard error. Every line passes through
 * {@link #safe}, so no text from a task or a file can drive the user's terminal. Safe for many threads.
 */
public final class Terminal {
    private static final String ERASE_LINE = "\r\033[K";
    private static final String ERASE_SCREEN = "\033[H\033[2J";
    private static final HexFormat HEX = HexFormat.of();
    /** Escapes make text up to six times as long, so a long line is made safe in pieces. */
    private static final int PIECE_CHARS = 1 << 16;

    private static final int MAX_UNRECORDED = 1024;

    private final PrintWriter out;
    private final PrintWriter err;
    private final boolean interactive;
    private final List<String> unrecorded = new ArrayList<>();
    private @Nullable Consumer<String> recorder;
    private String progress = "";

    /** Prints to the given writers; {@code interactive} says that a person is watching the second. */
    public Terminal(PrintWriter out, PrintWriter err, boolean interactive) {
        this.out = out;
        this.err = err;
        this.interactive = interactive;
    }

    /**
     * Returns text that is one harmless line: line ends, other control characters and the marks that reorder text
     * become escapes such as {@code \x1b}. Tabs stay.
     */
    public static String safe(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (Character.isISOControl(c) && c != '\t') {
                safe.append("\\x").append(HEX.toHexDigits((byte) c));
            } else if (breaksOrReorders(c)) {
                safe.append("\\u").append(HEX.toHexDigits(c));
            } else {
                safe.append(c);
            }
        }
        return safe.toString();
    }

    private static boolean breaksOrReorders(char c) {
        return (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    }

    /** Tells whether a person is watching standard error. */
    public boolean isInteractive() {
        return interactive;
    }

    /**
     * Prints one or more lines on standard output.
     *
     * @throws UncheckedIOException if they cannot be written, so that no command succeeds with its results lost
     */
    public void out(String text) {
        print(out, text);
        checkOut();
    }

    /** Prints one or more lines on standard error. */
    public void err(String text) {
        print(err, text);
    }

    /** Prints a warning on standard error. If the command runs a job, its events, status and report get it too. */
    public synchronized void warn(String text) {
        err("warning: " + text);
        if (recorder != null) {
            recorder.accept(text);
        } else if (unrecorded.size() < MAX_UNRECORDED) {
            unrecorded.add(text);
        }
    }

    /** Returns the warnings that no job has recorded, for one that is about to start. */
    synchronized List<String> takeWarnings() {
        List<String> taken = List.copyOf(unrecorded);
        unrecorded.clear();
        recorder = null;
        return taken;
    }

    /** Hands over the warnings since {@link #takeWarnings}, and then each later one. */
    synchronized void recordWarnings(Consumer<String> recorder) {
        takeWarnings().forEach(recorder);
        this.recorder = recorder;
    }

    /** Prints a map or a record on standard output, as one line of JSON in ASCII. */
    public void json(Object value) {
        aboveProgress(out, () -> {
            try {
                Json.write(value, new AsciiWriter(), (other, text) -> Databind.MAPPER.writeValue(text, other));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            out.println();
        });
        checkOut();
    }

    /**
     * Shows a short line, such as a progress bar, below all others until the next call replaces it; an empty one
     * removes it. Does nothing unless a person is watching.
     */
    public synchronized void progress(String line) {
        if (interactive && !(line.isEmpty() && progress.isEmpty())) {
            progress = safe(line);
            draw(ERASE_LINE + progress);
        }
    }

    /** Erases the screen, if a person is watching. */
    public synchronized void clear() {
        if (interactive) {
            draw(ERASE_SCREEN);
        }
    }

    private void checkOut() {
        if (out.checkError()) {
            throw new UncheckedIOException(
                    new IOException("Cannot write to standard output: its pipe is closed, or its disk is full."));
        }
    }

    private void print(PrintWriter to, String text) {
        aboveProgress(to, () -> {
            for (String line : text.split("\r?\n", -1)) {
                for (int start = 0; start < line.length(); start += PIECE_CHARS) {
                    to.print(safe(line.substring(start, Math.min(line.length(), start + PIECE_CHARS))));
                }
                to.println();
            }
        });
    }

    private synchronized void aboveProgress(PrintWriter to, Runnable printing) {
        if (!progress.isEmpty()) {
            draw(ERASE_LINE);
        }
        printing.run();
        to.flush();
        if (!progress.isEmpty()) {
            draw(progress);
        }
    }

    private void draw(String text) {
        err.print(text);
        err.flush();
    }

    /** Passes JSON to standard output as it is written, with every character from DEL on as an escape. */
    private final class AsciiWriter extends Writer {
        @Override
        public void write(char[] chars, int offset, int length) {
            StringBuilder ascii = new StringBuilder(length);
            for (int i = offset; i < offset + length; i++) {
                if (chars[i] < 0x7f) {
                    ascii.append(chars[i]);
                } else {
                    ascii.append("\\u").append(HEX.toHexDigits(chars[i]));
                }
            }
            out.append(ascii);
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    }
}
