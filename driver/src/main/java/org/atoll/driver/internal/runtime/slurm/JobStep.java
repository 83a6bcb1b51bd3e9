package org.atoll.driver.internal.runtime.slurm;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.atoll.driver.internal.runtime.slurm.commands.Slurm;

/**
 * An evaluator as a job step.
 *
 * @param folder its working directory, in which the step leaves a mark when it starts
 */
record JobStep(Slot slot, Path folder) {
    private static final String MARK = ".slurm-started";
    private static final String NOT_SHARED = "Error: --runtime slurm needs a file system that the nodes share, and ";

    /** Takes the folder, the range of its own GPUs, the paths that must be there, an empty word, and the command. */
    private static final String SCRIPT =
            """
            folder=$1; gpus=$2; shift 2
            for path in "$folder" "$@"; do
              [ -n "$path" ] || break
              [ -r "$path" ] || { echo "%s$SLURMD_NODENAME does not share $path." >&2; exit 1; }
            done
            while [ -n "$1" ]; do shift; done; shift
            for name in CUDA_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES GPU_DEVICE_ORDINAL ZE_AFFINITY_MASK; do
              all=$(printenv $name) && export "$name=$(echo "$all" | cut -d, -f"$gpus")"
            done
            cd "$folder" && : > %s && exec "$@"
            """.formatted(NOT_SHARED, MARK).replace("do\n", "do ").replace('\n', ';');

    /** With control groups, and without. */
    private static final Pattern OUT_OF_MEMORY =
            Pattern.compile("oom[-_]kill|Out Of Memory|[Ee]xceeded (job |step )?memory limit");

    /** The refusals that {@code srun} would wait out, were it not told to give up at once. */
    private static final Pattern NOT_YET =
            Pattern.compile("nodes are busy|ports are in use|presently disabled|Prolog\\w* is still running");

    /** Returns the words that go before the evaluator's own. */
    List<String> launcher(String job, StepSize size, List<String> shared) {
        List<String> words = new ArrayList<>(slot.srun(job, size.stepOptions(slot.node())));
        words.addAll(List.of("/bin/sh", "-c", SCRIPT, "sh", folder.toString(), size.ownGpus(slot.index())));
        words.addAll(shared);
        words.add("");
        return words;
    }

    boolean hasStarted() {
        return Files.exists(folder.resolve(MARK));
    }

    /** Tells whether what {@code srun} said of a step that did not start may soon cease to hold. */
    static boolean isTemporary(String refusal) {
        return NOT_YET.matcher(refusal).find() || Slurm.isOutage(refusal);
    }

    /** Returns the complaint of a step that missed a file, from the end of its log. */
    static Optional<String> missingFile(List<String> log) {
        return log.stream()
                .filter(line -> line.startsWith(NOT_SHARED))
                .findFirst()
                .map(line -> SharedPaths.withoutMark(line.substring("Error: ".length())));
    }

    static boolean wasKilledForMemory(List<String> log) {
        return log.stream()
                .anyMatch(line -> isSlurms(line) && OUT_OF_MEMORY.matcher(line).find());
    }

    private static boolean isSlurms(String line) {
        return line.startsWith("srun:") || line.contains("slurmstepd") || line.matches("\\[.*] error: .*");
    }
}
