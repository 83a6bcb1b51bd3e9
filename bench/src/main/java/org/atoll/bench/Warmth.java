package org.atoll.bench;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;

/** The JVM compiles in the background, on cores that a benchmark's tasks need. */
public final class Warmth {
    private static final long QUIET_MILLIS = 200;
    private static final int MAX_LOOKS = 50;

    private Warmth() {}

    /** Sleeps until the compiler has finished nothing for a moment, or for ten seconds. */
    public static void awaitCompiler() throws InterruptedException {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        for (int look = 0; look < MAX_LOOKS; look++) {
            long before = compiler.getTotalCompilationTime();
            Thread.sleep(QUIET_MILLIS);
            if (compiler.getTotalCompilationTime() == before) {
                return;
            }
        }
    }
}
