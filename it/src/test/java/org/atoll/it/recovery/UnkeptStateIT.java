package org.atoll.it.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Jars;
import org.atoll.it.harness.Run;
import org.atoll.it.recovery.programs.Momentum;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A program that forgets to keep a static field, in processes of its own. */
class UnkeptStateIT {
    @RegisterExtension
    final Atoll atoll = new Atoll();

    private Path jar;

    @BeforeEach
    void buildJar() throws IOException {
        jar = Jars.ofPackage(Momentum.class, atoll.folder().resolve("program.jar"));
    }

    private Run run(String... words) {
        Stream<String> own = Stream.of("--jar=" + jar, "--task=" + Momentum.class.getName());
        return atoll.job("run", Stream.concat(own, Stream.of(words)).toArray());
    }

    private static String rightAnswer() {
        double position = 0;
        double velocity = 0;
        for (int step = 0; step < 20; step++) {
            velocity = 0.9 * velocity + position - 100;
            position -= 0.01 * velocity;
        }
        return "position " + position;
    }

    @Test
    void aDeathMakesItStartAgainInNewProcesses() {
        Run run = run("--", "die").succeeds();
        assertThat(run.out().lines()).containsExactly(rightAnswer());
        assertThat(run.err()).containsPattern("warning: .*the double\\[1] kept at Momentum.java:\\d+ differs");
    }

    @Test
    void verifyFindsTheMistakeAndPassesItsRemedy() {
        assertThat(run("--verify").exits(1).err()).containsPattern("step 9 of the run at Momentum.java:\\d+");

        Run mended = run("--verify", "--", "keep").succeeds();
        assertThat(mended.out().lines()).containsExactly(rightAnswer());
        assertThat(mended.err()).contains("Verified");
    }
}
