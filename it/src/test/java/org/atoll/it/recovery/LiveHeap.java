package org.atoll.it.recovery;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.atoll.it.harness.Atoll;

/** What a full collection leaves in another JVM's heap, as the words of each line of the JDK's class histogram. */
record LiveHeap(List<List<String>> lines) {
    private static final int INSTANCES = 1;
    private static final int BYTES = 2;
    private static final int NAME = 3;
    private static final int CLASSES_NAMED = 25;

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

    /** Names the classes whose instances have grown the most since an earlier histogram, with the bytes. */
    List<String> growthSince(LiveHeap earlier) {
        Map<String, Long> growth = new HashMap<>(bytesByClass());
        earlier.bytesByClass().forEach((name, bytes) -> growth.merge(name, -bytes, Long::sum));
        return growth.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(CLASSES_NAMED)
                .map(Object::toString)
                .toList();
    }

    private Map<String, Long> bytesByClass() {
        return lines.stream()
                .filter(words -> words.get(0).matches("\\d+:") && words.size() > NAME)
                .collect(Collectors.toMap(
                        words -> words.get(NAME), words -> Long.parseLong(words.get(BYTES)), Long::sum));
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
