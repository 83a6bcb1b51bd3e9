package org.atoll.driver.internal.reef;

import java.util.List;
import java.util.stream.Stream;
import org.atoll.core.internal.net.CipherWarmUp;

/** Tells the JVM's compilers how to treat TLS. A job that encrypts nothing runs none of these methods. */
final class CipherHints {
    private static final String PROVIDER = "com.sun.crypto.provider.";

    /**
     * These use the processor's instructions for AES-GCM once the optimising compiler has done them, and are some forty
     * times slower until then. They are tiny, so it costs nothing to compile them after a few records. The JVM ignores
     * a name that it does not know, so a test checks these.
     */
    static final List<String> COMPILED_AT_ONCE =
            List.of(PROVIDER + "GHASH::update", PROVIDER + "CounterMode::crypt", PROVIDER + "AESCrypt::encryptBlock");

    private static final double AT_ONCE_SCALING = 0.002;

    /** The layers around those would be compiled again into each of their callers, just as the first data passes. */
    private static final List<String> NOT_INLINED =
            List.of("sun.security.ssl.SSLEngineImpl::*", "javax.crypto.Cipher::*", PROVIDER + "GaloisCounterMode*::*");

    private CipherHints() {}

    static List<String> options() {
        Stream<String> commands = Stream.concat(
                COMPILED_AT_ONCE.stream().map(method -> "CompileThresholdScaling," + method + "," + AT_ONCE_SCALING),
                NOT_INLINED.stream().map(methods -> "dontinline," + methods));
        return Stream.concat(
                        commands.map(command -> "-XX:CompileCommand=" + command),
                        Stream.of("-D" + CipherWarmUp.UNNEEDED + "=true"))
                .toList();
    }
}
