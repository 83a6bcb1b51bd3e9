package org.atoll.driver.internal.runtime.yarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.atoll.tasks.DataFiles;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With this machine's file system in the place of HDFS. */
class TransfersTest {
    @TempDir
    Path client;

    @TempDir
    Path cluster;

    private StagingFolder staging;
    private Transfers transfers;

    @BeforeEach
    void stage() throws IOException {
        Configuration settings = new Configuration();
        settings.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
        settings.setBoolean("fs.file.impl.disable.cache", true);
        staging = StagingFolder.at(settings, "file:" + cluster.resolve("staging"));
        transfers = new Transfers(staging);
    }

    @Test
    void aGlobKeepsItsFilesTheirOrderAndTheirNames() throws IOException {
        for (String name : List.of("b/part [1]", "a/part [1]", "a/_SUCCESS", "a/12:30.gz")) {
            write(client.resolve(name), name);
        }

        List<String> staged = DataFiles.list(List.of(transfers.sendInput(client.resolve("*"))));

        assertThat(staged)
                .map(file -> Files.readString(local(file)))
                .containsExactly("a/12:30.gz", "a/part [1]", "b/part [1]");
        assertThat(staged)
                .map(file -> local(file).getFileName().toString())
                .containsExactly("12_30.gz", "part [1]", "part [1]");
    }

    @Test
    void aFileKeepsThePartitionFoldersBelowItsRoot() throws IOException {
        write(client.resolve("run=1/day=5/at=12:30/part"), "x");

        List<String> staged = DataFiles.list(List.of(transfers.sendInput(client.resolve("run=1"))));

        assertThat(staged).map(DataFiles::partitionOf).containsExactly(Map.of("day", "5", "at", "12:30"));
    }

    @Test
    void aSharedFolderComesBackAsTheJobLeftItEvenAfterAFailure() throws IOException {
        write(client.resolve("shared/old"), "1");
        Path model = write(client.resolve("model"), "earlier");
        Path copy = local(transfers.sendFolder(client.resolve("shared")));
        write(local(transfers.expectFile(model)), "half done");
        assertThat(copy.resolve("old")).hasContent("1");
        Files.delete(copy.resolve("old"));
        write(copy.resolve("new"), "2");
        write(copy.resolve(".new.0123456789abcdef.tmp"), "a killed attempt's");
        write(client.resolve("shared/added meanwhile"), "3");

        staging.deleteAllButResults();
        Transfers.bringBack(staging, transfers.outputs(), false);

        assertThat(client.resolve("shared").toFile().list()).containsExactlyInAnyOrder("new", "added meanwhile");
        assertThat(model).hasContent("earlier");
    }

    @Test
    void aResultThatCannotBeWrittenIsKeptAndNamed() throws IOException {
        Path folder = Files.createDirectory(client.resolve("out"));
        String staged = transfers.expectFile(folder.resolve("model"));
        write(local(staged), "weights");
        Files.delete(folder);

        assertThatThrownBy(() -> Transfers.bringBack(staging, transfers.outputs(), true))
                .hasMessageContaining("kept at " + staged);

        Files.createDirectory(folder);
        Transfers.bringBack(staging, transfers.outputs(), true);
        assertThat(folder.resolve("model")).hasContent("weights");
    }

    private static Path local(String path) {
        return Path.of(path.replaceFirst("^file:", ""));
    }

    private static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }
}
