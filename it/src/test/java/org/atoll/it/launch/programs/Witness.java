package org.atoll.it.launch.programs;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.tasks.JobInfo;

/** Returns what it was started with. On the way it prints, and with {@code write=true} it leaves files. */
public final class Witness implements Task {
    private final JobInfo job;
    private final boolean writes;

    /** Whether it writes in its working folder. */
    @NamedParameter(short_name = "write", default_value = "false")
    public static final class Writes implements Name<Boolean> {}

    @Inject
    Witness(JobInfo job, @Parameter(Writes.class) boolean writes) {
        this.job = job;
        this.writes = writes;
    }

    @Override
    public byte[] call(byte[] memento) throws IOException {
        if (job.arguments().equals(List.of("exit"))) {
            System.exit(0);
        }
        System.out.println("printed by " + job.task());
        System.err.print("unfinished line");
        if (writes) {
            Files.writeString(Files.createDirectories(Path.of("deep", "er")).resolve("note.txt"), job.task());
            Runtime.getRuntime().addShutdownHook(new Thread(Witness::writeLate));
        }
        List<String> seen = new ArrayList<>(job.arguments());
        seen.add(String.valueOf(System.getenv("WITNESS")));
        seen.add(String.valueOf(System.getProperty("witness")));
        return String.join("|", seen).getBytes(StandardCharsets.UTF_8);
    }

    private static void writeLate() {
        try {
            Thread.sleep(200);
            Files.writeString(Path.of("hook.txt"), "late");
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
