package org.atoll.driver.internal.monitoring.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.atoll.core.internal.json.Json;
import org.atoll.driver.internal.events.LoggedEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
    @Test
    @Timeout(30)
    void whatAFollowerHasLongPassedIsDeletedAndNothingElse(@TempDir Path folder) throws Exception {
        List<LoggedEvent> written = new ArrayList<>();
        List<LoggedEvent> read = new ArrayList<>();
        try (Journal journal = new Journal(folder.resolve("journal"), 1000)) {
            for (int i = 0; i < 500; i++) {
                written.add(new LoggedEvent.Iteration(1, i, 0.5));
                journal.append(written.get(i));
            }
            journal.seal();
            for (long position = 0; !journal.endsAt(position); ) {
                Reply.Events batch = journal.read(position, Duration.ZERO);
                // The connection breaks with the next batch under way, and the follower asks again.
                journal.read(position + batch.lines().indexOf('\n') + 1, Duration.ZERO);
                assertThat(journal.read(position, Duration.ZERO)).isEqualTo(batch);
                batch.lines().lines().forEach(line -> read.add(Json.read(line, LoggedEvent.class)));
                position = batch.next();
            }

            assertThat(read).isEqualTo(written);
            assertThat(folder.toFile().list()).hasSizeLessThanOrEqualTo(3);
        }
        assertThat(folder).isEmptyDirectory();
    }
}
