package org.atoll.it.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.atoll.driver.JobEvent;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Whoever gives a warning, and whenever, it shows everywhere. */
class WarningsIT {
    @RegisterExtension
    final Atoll atoll = new Atoll();

    @Test
    void aCommandsWarningBeforeItsJobIsOnTheLivePage() throws IOException {
        String warning = "-timeout has no effect";
        Run job = atoll.startJob("broadcast", "--runtime", "threads", "--iterations", 100_000_000, "-timeout", 5);
        job.awaitEvent(JobEvent.Iteration.class, event -> true);

        String page = atoll.run("status", job.jobFolder(), "--json")
                .succeeds()
                .json()
                .path("page")
                .asText();
        try (InputStream data = URI.create(page).toURL().openStream()) {
            assertThat(data).asString(StandardCharsets.UTF_8).contains(warning);
        }
        assertThat(atoll.run("status", job.jobFolder()).succeeds().out()).contains(warning);
        atoll.run("kill", job.jobFolder()).succeeds();

        assertShownEverywhere(job.await(), "client", warning);
    }

    @Test
    void aCommandsWarningAfterItsJobIsAddedToTheFolder() throws IOException {
        Path rows = Files.writeString(atoll.folder().resolve("rows.svm"), "1 1:1 2:1\n-1 1:-1 2:1\n");
        Path test = Files.writeString(atoll.folder().resolve("test.svm"), "1 0:1 1:1\n");

        Run job = atoll.job("bgd", "--runtime", "threads", "--input", rows, "--test", test)
                .succeeds();

        assertShownEverywhere(job, "client", "test.svm, line 1");
        assertThat(job.events(JobEvent.class)).last().isInstanceOf(JobEvent.JobFinished.class);
        assertThat(job.events(JobEvent.JobFinished.class)).hasSize(1);
    }

    @Test
    void aWarningAboutATablesColumnIsATasks() throws IOException {
        Path table = Files.writeString(
                atoll.folder().resolve("rows.csv"),
                IntStream.range(0, 40)
                        .mapToObj(row -> "person" + row + "," + row % 2)
                        .collect(Collectors.joining("\n", "name,y\n", "\n")));

        Run job = atoll.job("bgd", "--runtime", "threads", "--input", table, "--label", "y")
                .succeeds();

        assertShownEverywhere(job, "MasterTask", "has a level for nearly every row");
    }

    private void assertShownEverywhere(Run job, String source, String warning) {
        assertThat(job.err().lines().filter(line -> line.contains(warning)))
                .singleElement()
                .asString()
                .startsWith("warning: ");
        assertThat(job.events(JobEvent.Warning.class))
                .filteredOn(event -> event.message().contains(warning))
                .extracting(JobEvent.Warning::task)
                .containsExactly(source);
        assertThat(atoll.run("status", job.jobFolder()).succeeds().out()).containsOnlyOnce(warning);
        assertThat(job.jobFolder().resolve("report.html")).content().containsOnlyOnce(warning);
    }
}
