package org.atoll.it.slurm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.atoll.it.harness.OtherHost;
import org.atoll.it.harness.Run;

/** Jobs under {@code sbatch}, seen from a login host that has neither their processes nor their kernel's locks. */
abstract class OnLoginHost extends OnSlurm {
    private static final int ENDLESS = 1_000_000;

    /**
     * Trains on one worker, in a batch job that has the model's name and a core on each of its nodes. The command that
     * it returns only stands for the job, since {@code sbatch} itself returns at once.
     */
    Run submit(String model, int nodes, Object... options) throws IOException {
        Path script = Files.writeString(atoll.folder().resolve(model + ".sh"), "#!/bin/sh\nexec \"$@\"\n");
        atoll.through(
                cluster.resolve("login"),
                "sh",
                "-c",
                "sbatch \"$@\" && exec sleep 600",
                "sh",
                "--job-name=" + model,
                "--nodes=" + nodes,
                "--ntasks=" + nodes,
                "--cpus-per-task=2",
                script);
        List<Object> words = new ArrayList<>(List.of(options));
        words.add("--workers=1");
        Run job = train(model, ENDLESS, words.toArray());

        List<String> login = new ArrayList<>(List.of(cluster.resolve("login").toString()));
        login.addAll(OtherHost.kernel(atoll.folder()));
        atoll.through(login.toArray());
        return job;
    }

    /** Returns a field of a batch job, as {@code squeue} gives it. */
    String queued(String name, String format) {
        return onLogin("squeue", "--noheader", "--name=" + name, "--format=" + format);
    }

    /** Counts from the newest job. */
    String listedState(int index) {
        return atoll.run("list", "--json")
                .succeeds()
                .json()
                .at("/jobs/" + index + "/state")
                .asText();
    }
}
