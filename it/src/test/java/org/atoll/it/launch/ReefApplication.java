package org.atoll.it.launch;

import java.io.File;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.reef.examples.group.broadcast.BroadcastDriver;
import org.apache.reef.poison.PoisonedConfiguration;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Jars;
import org.atoll.it.harness.Run;
import org.atoll.it.launch.programs.ReefBroadcast;

/** Starts {@link ReefBroadcast} in a JVM of its own, with Atoll's jar and REEF's published example. */
public final class ReefApplication {
    private ReefApplication() {}

    public static Run start(Atoll atoll, Object where, int receivers) {
        String classPath = Stream.concat(
                        Stream.of(Atoll.jar()),
                        Stream.of(
                                        ReefBroadcast.class,
                                        BroadcastDriver.class,
                                        PoisonedConfiguration.class,
                                        org.mortbay.log.Log.class)
                                .map(Jars::holding))
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        return atoll.startProgram(java, "-cp", classPath, ReefBroadcast.class.getName(), where, receivers);
    }
}
