package org.atoll.it.launch.programs;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.driver.Job;
import org.atoll.driver.JobResult;
import org.atoll.driver.internal.json.Databind;
import org.atoll.operators.Group;
import org.atoll.tasks.DataFiles;

/** A user's program with a main of its own, which ships a file and has a task write one. */
public final class OwnMain implements Task {
    @NamedParameter
    static final class Greeting implements Name<String> {}

    @NamedParameter
    static final class Copy implements Name<String> {}

    private final Group group;
    private final String greeting;
    private final String copy;

    @Inject
    OwnMain(Group group, @Parameter(Greeting.class) String greeting, @Parameter(Copy.class) String copy) {
        this.group = group;
        this.greeting = greeting;
        this.copy = copy;
    }

    public static void main(String[] arguments) throws IOException {
        List<String> heard = new ArrayList<>();
        JobResult result = Job.of(OwnMain.class)
                .set(Greeting.class, "gr\u00fc\u00df \u65e5\u672c")
                .file(Path.of(arguments[0]))
                .outputFile(Copy.class, arguments[1])
                .onSubmitted((id, folder) -> heard.add("submitted"))
                .onPage(page -> heard.add("page"))
                .run(event -> heard.add(event.getClass().getSimpleName()));
        Map<String, Object> summary = new TreeMap<>(Map.of("heard", heard, "message", result.message()));
        result.results().forEach((task, bytes) -> summary.put(task, new String(bytes, StandardCharsets.UTF_8)));
        // No exit: the JVM must end by itself.
        System.out.write(Databind.MAPPER.writeValueAsBytes(summary));
        System.out.flush();
    }

    @Override
    public byte[] call(byte[] memento) throws IOException {
        if (group.rank() == 0) {
            DataFiles.replace(copy, out -> Files.copy(Path.of("reef/global/shipped file.txt"), out));
        }
        return (greeting + " " + Runtime.version().feature()).getBytes(StandardCharsets.UTF_8);
    }
}
