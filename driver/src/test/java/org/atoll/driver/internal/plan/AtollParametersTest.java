package org.atoll.driver.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class AtollParametersTest {
    private static final Path SOURCES = Path.of("../parameters/src/main/java/org/atoll/parameters");

    @Test
    void everyParameterIsListed() {
        List<String> listed = AtollParameters.ALL.stream()
                .map(parameter -> parameter.getSimpleName() + ".java")
                .toList();
        String[] files = SOURCES.toFile().list((folder, name) -> name.matches("[A-Z]\\w*\\.java"));

        assertThat(files).hasSizeGreaterThanOrEqualTo(listed.size());
        for (String file : files) {
            assertThat(listed)
                    .withFailMessage("Add the class of %s to AtollParameters.ALL.", file)
                    .contains(file);
        }
    }
}
