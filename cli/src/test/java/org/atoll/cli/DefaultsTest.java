package org.atoll.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.atoll.cli.DispatcherTest.Export;
import org.atoll.tasks.BadInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DefaultsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "true, --json --strict, true",
        "true, --workers 2, true",
        "true, --json=false --strict=false, false",
        "false, --json --strict, true",
        "false, --workers 2, false"
    })
    void aSwitchOnTheCommandLineMeansTheSameWhateverItsDefault(String usual, String line, boolean on)
            throws IOException {
        Export export = parse("json=" + usual + "\nexport.strict=" + usual, line.split(" "));
        assertThat(export.options.json()).isEqualTo(on);
        assertThat(export.strict).isEqualTo(on);
    }

    @Test
    void theDefaultOfASwitchIsTrueOrFalse() {
        assertThatThrownBy(() -> parse("json=yes"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("defaults.properties", "--json", "true or false");
    }

    @Test
    void aDefaultForAllJobsSparesACommandsOwnOptionOfThatName() throws IOException {
        assertThat(parse("output=kept").output).isNull();
        assertThat(parse("output=kept\nexport.output=table.csv").output).isEqualTo("table.csv");
    }

    private Export parse(String defaults, String... words) throws IOException {
        Export export = new Export();
        Defaults.parse(Syntax.of(export), Files.writeString(folder.resolve("defaults.properties"), defaults), words);
        return export;
    }
}
