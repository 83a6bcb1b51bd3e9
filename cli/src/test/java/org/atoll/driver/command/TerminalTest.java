package org.atoll.driver.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.atoll.driver.JobEvent;
import org.atoll.driver.command.internal.EventPrinter;
import org.atoll.driver.internal.json.Databind;
import org.junit.jupiter.api.Test;

class TerminalTest {
    private static final String HOSTILE = "\033]0;title\007 \u009b2J \r \u202e é\t🙂";

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    private Terminal terminal(boolean interactive) {
        return new Terminal(new PrintWriter(out), new PrintWriter(err), interactive);
    }

    @Test
    void textStaysText() {
        terminal(false).out(HOSTILE + "\nnext");
        assertThat(out).hasToString("\\x1b]0;title\\x07 \\x9b2J \\x0d \\u202e é\t🙂\nnext\n");
        assertThat(Terminal.safe("one\nline")).isEqualTo("one\\x0aline");
    }

    @Test
    void jsonKeepsEveryCharacter() throws Exception {
        terminal(false).json(Map.of("text", HOSTILE + "\177\n"));
        assertThat(out.toString()).matches("[ -~]*\n");
        assertThat(Databind.MAPPER.readTree(out.toString()).get("text").asText())
                .isEqualTo(HOSTILE + "\177\n");
    }

    @Test
    void progressStaysBelowOtherLinesAndOutOfFiles() {
        terminal(false).progress("10%");
        terminal(false).clear();
        assertThat(err).hasToString("");
        Terminal watched = terminal(true);
        watched.progress("10%");
        watched.err("line");
        watched.progress("");
        assertThat(err).hasToString("\r\033[K10%\r\033[Kline\n10%\r\033[K");
    }

    @Test
    void aJobIsToldInALineAnEventAndJsonHasStandardOutputToItself() {
        Terminal terminal = terminal(false);
        List.of(
                        new JobEvent.ViewChanged(0, 1, List.of("a", "b")),
                        new JobEvent.TaskFailed(0, "b", 1, "boom\n\tat a stack", false),
                        new JobEvent.TaskFailed(0, "a", 1, "told by the outcome", true),
                        new JobEvent.ViewChanged(0, 2, List.of("a")),
                        new JobEvent.ViewChanged(0, 3, List.of("a", "b")),
                        new JobEvent.Output(0, "a", false, "hello"))
                .forEach(new EventPrinter(terminal::err, terminal::err));
        assertThat(out).hasToString("");
        assertThat(err).hasToString("""
                View 1: 2 members
                b failed in attempt 1: boom
                View 2: 1 member, without b
                View 3: 2 members, now with b
                hello
                """);
    }
}
