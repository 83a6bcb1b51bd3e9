package org.atoll.it.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the other users of a machine can read of a job. */
class PrivacyIT {
    @RegisterExtension
    final Atoll atoll = new Atoll();

    @Test
    void aJobInAnOpenFolderKeepsItsFilesAndItsKeyToItsOwner() throws IOException {
        Path folder = open(Files.createDirectory(open(atoll.folder()).resolve("open")));
        Path home = open(Files.createDirectory(atoll.folder().resolve("home")));
        Run job = atoll.start("broadcast", "--workers", 1, "--iterations", 100_000_000, "--job-dir", folder);
        job.awaitThat("a status", () -> Files.exists(folder.resolve("status.json")));
        String page = atoll.run("status", folder, "--json")
                .succeeds()
                .json()
                .path("page")
                .asText();
        String key = URI.create(page).getPath().replace("/", "");

        assertThat(job.err()).contains("Live page: " + page);
        try (InputStream metrics = URI.create(page + "metrics").toURL().openStream()) {
            assertThat(metrics).asString(StandardCharsets.UTF_8).contains("atoll_job_state");
        }
        assertThat(ProcessHandle.current().descendants().flatMap(each -> each.info().commandLine().stream()))
                .isNotEmpty()
                .noneMatch(line -> line.contains(key));
        assertThat(List.of("status.json", "driver.json", "work"))
                .allSatisfy(name -> assertThat(mode(folder.resolve(name))).endsWith("------"));

        atoll.run("kill", folder).succeeds();
        job.await();
        try (Stream<Path> entries = Files.list(folder)) {
            assertThat(entries.filter(entry -> !entry.endsWith(".lock")))
                    .contains(folder.resolve("report.html"))
                    .allSatisfy(entry -> assertThat(mode(entry)).as("%s", entry).endsWith("------"));
        }
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(file -> Files.isRegularFile(file) && !file.endsWith("driver.json")))
                    .allSatisfy(file -> assertThat(file).content().doesNotContain(key));
        }
        assertThat(mode(folder)).isEqualTo("rwxr-xr-x");
        assertThat(mode(home)).isEqualTo("rwx------");
    }

    @Test
    void theKeyStaysOutOfAnOutputFileThatOthersCanRead() throws IOException {
        Path output = open(Files.createFile(open(atoll.folder()).resolve("batch.out")));

        Run job = atoll.through("sh", "-c", "exec \"$@\" 2>batch.out", "sh")
                .job("broadcast", "--runtime", "threads", "--iterations", 1)
                .succeeds();

        assertThat(output).content().contains("Live page: 'atoll status'").doesNotContain("http://");
        assertThat(mode(job.jobFolder())).isEqualTo("rwx------");
    }

    private static Path open(Path path) throws IOException {
        return Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    private static String mode(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
