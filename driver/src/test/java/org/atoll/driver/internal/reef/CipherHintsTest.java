package org.atoll.driver.internal.reef;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class CipherHintsTest {
    @Test
    void theJdkHasTheMethodsThatAreCompiledAtOnce() throws ClassNotFoundException {
        for (String hint : CipherHints.COMPILED_AT_ONCE) {
            Class<?> type = Class.forName(hint.substring(0, hint.indexOf(':')));
            assertThat(type.getDeclaredMethods())
                    .extracting(Method::getName)
                    .contains(hint.substring(hint.lastIndexOf(':') + 1));
        }
    }

    /** A JVM that cannot read a command may only print so, and go on without it. */
    @Test
    void theJvmReadsEveryCommand() throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-XX:CompileCommand=quiet"));
        command.addAll(CipherHints.options());
        command.add("--version");
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        try {
            assertThat(process.waitFor(30, TimeUnit.SECONDS)).isTrue();
            assertThat(process.inputReader().lines()).noneMatch(line -> line.startsWith("CompileCommand"));
            assertThat(process.exitValue()).isZero();
        } finally {
            process.destroyForcibly();
        }
    }
}
