package org.atoll.examples.recovery;

import java.nio.file.Path;
import java.util.List;
import org.atoll.examples.harness.Atoll;

/** What a full collection leaves in another JVM's heap, as the words of each line of the JDK's class histogram. */
record LiveHeap(List<List<String>> lines) {
    private static final int INSTANCES = 1;
    private static final int BYTES = 2;

    static LiveHeap of(Atoll atoll, long pid) {
        Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
        String histogram =
                atoll.startProgram(jcmd, pid, "GC.class_histogram").succeeds().out();
        return new LiveHeap(
                histogram.lines().map(line -> List.of(line.strip().split(" +"))).toList());
    }

    long bytes() {
        return figure("Total", BYTES);
    }

    long instances(Class<?> type) {
        return figure(type.getName(), INSTANCES);
    }

    private long figure(String name, int column) {
        List<String> line =
                lines.stream().filter(words -> words.contains(name)).findAny().orElseThrow();
        return Long.parseLong(line.get(column));
    }
}
