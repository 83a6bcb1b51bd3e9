package org.atoll.driver.internal.runtime.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.util.Records;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With this machine's file system in the place of HDFS. */
class StagingSweepTest {
    @TempDir
    Path home;

    /** The reports are a history server's, with no count of containers. */
    @ParameterizedTest
    @CsvSource({
        "FINISHED, ours, 0, true",
        "RUNNING, ours, 99, false",
        ", ours, 0, false",
        ", ours, 2, true",
        ", theirs, 2, false",
        ", theirs, 31, true"
    })
    void onlyWhatNoJobCanStillNeedIsDeleted(YarnApplicationState state, String cluster, int days, boolean swept)
            throws IOException {
        Configuration settings = new Configuration();
        settings.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
        settings.setBoolean("fs.file.impl.disable.cache", true);
        Path other = home.resolve("application_1_0001");
        StagingFolder.at(settings, "file:" + other).create(cluster);
        Path model = Files.writeString(
                Files.createDirectory(other.resolve("results")).resolve("0"), "weights");
        Optional<ApplicationReport> report = Optional.ofNullable(state).map(known -> {
            ApplicationReport made = Records.newRecord(ApplicationReport.class);
            made.setYarnApplicationState(known);
            return made;
        });
        StagingFolder own = StagingFolder.at(settings, "file:" + home.resolve("application_1_0002"));
        StagingSweep.run(own, "ours", id -> report, Instant.now().plus(Duration.ofDays(days)));
        assertThat(Files.notExists(other.resolve("job"))).isEqualTo(swept);
        assertThat(model).exists();
    }
}
