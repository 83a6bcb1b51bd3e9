package org.atoll.driver.internal.folder;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.atoll.core.internal.json.Json;
import org.atoll.driver.internal.events.LoggedEvent;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EventLogTest {
    private static final LoggedEvent OUTPUT = new LoggedEvent.Output(1, "task", false, "a line");
    private static final LoggedEvent FAILURE = new LoggedEvent.TaskFailed(2, "task", 1, "it died", false);
    private static final LoggedEvent.JobFinished END =
            new LoggedEvent.JobFinished(Long.MAX_VALUE, LoggedEvent.State.SUCCEEDED);

    private final List<LoggedEvent> warnings = new ArrayList<>();
    private JobFolder folder;

    @BeforeEach
    void makeFolder(@TempDir Path path) {
        folder = new JobFolder(
                path, new JobFolder.Description(JobFolder.VERSION, "job-1", "test", "local", 0, null, null));
    }

    @Test
    void beyondTheCapFailuresAndTheEndAreStillRecorded() throws IOException {
        try (EventLog log = open(Long.MAX_VALUE, 16_000)) {
            append(log, OUTPUT, 1000);
            append(log, FAILURE, 1000);
            log.finish(END);
        }

        assertThat(warnings).singleElement().asString().contains(folder.events() + " has reached");
        assertThat(recorded()).startsWith(OUTPUT).contains(warnings.get(0)).endsWith(FAILURE, END);
        assertThat(Files.size(folder.events())).isBetween(17_000L, 17_200L);
    }

    @Test
    void whereverTheDiskFillsUpTheLinesAreWholeAndTheEndIsRecorded() throws IOException {
        for (int room = 100; room < 400; room++) {
            Files.deleteIfExists(folder.events());
            warnings.clear();
            try (EventLog log = open(room, 1 << 20)) {
                append(log, OUTPUT, 10);
                assertThat(EventLog.isFinished(folder)).isFalse();
                log.finish(END);
            }

            assertThat(warnings).singleElement().asString().contains(folder.events() + ": No space left on device");
            assertThat(recorded()).isSubsetOf(OUTPUT, END).endsWith(END);
            assertThat(EventLog.finalState(folder)).contains(LoggedEvent.State.SUCCEEDED);
        }
    }

    @Test
    void halfALineOfAKilledClientIsReplacedByTheEnd() throws IOException {
        Files.writeString(folder.events(), Json.write(OUTPUT) + "\n{\"line\":\"" + "x".repeat(20_000));

        try (EventLog log = new EventLog(folder)) {
            log.finish(END);
        }

        assertThat(recorded()).containsExactly(OUTPUT, END);
    }

    @Test
    void aLateWarningGoesBeforeTheEnd() throws IOException {
        Files.writeString(folder.events(), Json.write(OUTPUT) + "\n" + Json.write(END) + "\n");

        try (EventLog log = new EventLog(folder)) {
            log.appendLate("late");
        }

        assertThat(recorded()).containsExactly(OUTPUT, new LoggedEvent.Warning(END.time(), "client", "late"), END);
    }

    @Test
    void aClientsWarningDoesNotCountAsHavingSeenTheDriversEvents() throws IOException {
        LoggedEvent warning = EventLog.warning("its clock is ahead");
        try (EventLog log = new EventLog(folder)) {
            log.append(warning);
            log.resume().accept(FAILURE);
        }

        assertThat(recorded()).containsExactly(warning, FAILURE);
    }

    private void append(EventLog log, LoggedEvent event, int times) {
        for (int i = 0; i < times; i++) {
            log.append(event).ifPresent(warnings::add);
        }
    }

    private List<LoggedEvent> recorded() throws IOException {
        return Files.readAllLines(folder.events()).stream()
                .map(line -> Json.read(line, LoggedEvent.class))
                .toList();
    }

    private EventLog open(long diskBytes, long maxBytes) throws IOException {
        RandomAccessFile file = new RandomAccessFile(folder.events().toFile(), "rw") {
            @Override
            public void write(byte[] bytes) throws IOException {
                long room = diskBytes - getFilePointer();
                write(bytes, 0, (int) Math.min(room, bytes.length));
                if (room < bytes.length) {
                    throw new IOException("No space left on device");
                }
            }
        };
        return new EventLog(folder.events(), file, maxBytes);
    }
}
