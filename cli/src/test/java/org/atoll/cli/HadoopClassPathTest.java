package org.atoll.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HadoopClassPathTest {
    @TempDir
    Path folder;

    @Test
    void connectorsAreAddedUnlessTheyComeWithAnotherHadoop() throws IOException {
        Path sdk = Files.createFile(folder.resolve("sdk.jar"));
        Path connector = Files.createFile(folder.resolve("hadoop-aws-3.5.0.jar"));
        Map<String, String> environment =
                Map.of("HADOOP_CONF_DIR", folder.toString(), "HADOOP_CLASSPATH", "::/no/such.jar:" + folder + "/*");
        assertThat(HadoopClassPath.of(environment)).containsExactly(folder, connector, sdk);
        Files.createFile(folder.resolve("hadoop-common-3.3.6.jar"));
        assertThat(HadoopClassPath.of(environment)).containsExactly(folder);
        assertThat(HadoopClassPath.of(Map.of())).isEmpty();
    }
}
