package org.atoll.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.atoll.driver.JobEvent;
import org.atoll.driver.internal.json.Databind;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code atoll exec}, with shell scripts as the users' programs. */
class ExecIT {
    @RegisterExtension
    final Atoll atoll = new Atoll();

    private static List<String> linesOf(int rank, String output) {
        String prefix = "[" + rank + "] ";
        return output.lines()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()))
                .toList();
    }

    @Test
    void eachRankGetsItsPlaceItsArgumentsAndTheShippedFiles() throws IOException {
        Path script = Files.createDirectory(atoll.folder().resolve("elsewhere")).resolve("my script");
        Files.writeString(script, """
                #!/bin/sh
                echo "$RANK $WORLD_SIZE $LOCAL_RANK $LOCAL_WORLD_SIZE"
                echo "$MASTER_ADDR:$MASTER_PORT"
                echo "$TF_CONFIG"
                echo "$ATOLL_CLUSTER_SPEC"
                printf '<%s>' "$@"
                printf 'red \\033[31m' >&2
                """);

        Run run = atoll.job(
                        "exec",
                        "--file",
                        script,
                        "--",
                        "./my script",
                        "a  b",
                        "",
                        "$HOME;*",
                        "é\"'\\",
                        "--json",
                        "--",
                        "@file")
                .succeeds();

        List<String> first = linesOf(0, run.out());
        JsonNode workers = Databind.MAPPER.readTree(first.get(3)).get("worker");
        assertThat(List.of(first.get(1), workers.get(0).asText(), workers.get(1).asText()))
                .doesNotHaveDuplicates()
                .allMatch(address -> address.matches("127\\.0\\.0\\.1:\\d+"));
        for (int rank = 0; rank < 2; rank++) {
            List<String> lines = linesOf(rank, run.out());
            assertThat(lines).hasSize(5);
            assertThat(lines.get(0)).isEqualTo(rank + " 2 " + rank + " 2");
            assertThat(lines.get(1)).isEqualTo(first.get(1));
            assertThat(Databind.MAPPER.readTree(lines.get(2)))
                    .isEqualTo(Databind.MAPPER.readTree("""
                    {"cluster": {"worker": %s}, "task": {"type": "worker", "index": %d}}
                    """.formatted(workers, rank)));
            assertThat(lines.get(4)).isEqualTo("<a  b><><$HOME;*><é\"'\\><--json><--><@file>");
            assertThat(linesOf(rank, run.err())).containsExactly("red \\x1b[31m");
        }
    }

    @Test
    void aKilledEvaluatorStartsAllRanksAgainAndLeavesNoProcess() {
        Run run = atoll.startJob("exec", "--", "sh", "-c", """
                if [ -e again ]; then echo done; exit; fi
                (setsid sh -c 'echo $$; exec sleep 600' &)
                sh -c 'trap "" TERM; echo $$; exec sleep 600' &
                echo $$; wait""");
        run.awaitThat(
                "six pids", () -> run.out().lines().count() == 6 && run.out().endsWith("\n"));
        List<ProcessHandle> processes = run.out()
                .lines()
                .map(line -> ProcessHandle.of(Long.parseLong(line.substring(4))).orElseThrow())
                .toList();
        try {
            atoll.startProgram("touch", "again").succeeds();
            run.signalTask("SlaveTask-1", "KILL");

            assertThat(run.succeeds().out()).contains("[0] done", "[1] done");
            assertThat(processes).noneMatch(Run::isRunning);
        } finally {
            processes.forEach(ProcessHandle::destroyForcibly);
        }
    }

    @Test
    void aRankThatKeepsFailingRestartsEvenThoseThatHadFinishedAndThenFailsTheJob() {
        Run run = atoll.job("exec", "--max-attempts", 2, "--", "sh", "-c", """
                        echo "start $ATOLL_ATTEMPT"
                        echo "$TORCHELASTIC_RESTART_COUNT of $TORCHELASTIC_MAX_RESTARTS in ${TORCHELASTIC_RUN_ID:?}" >&2
                        if [ $RANK = 0 ]; then : >"finished$ATOLL_ATTEMPT"; exit; fi
                        until [ -e "finished$ATOLL_ATTEMPT" ]; do sleep 0.1; done; sleep 0.5; exit 7""").exits(1);

        assertThat(linesOf(0, run.out())).containsExactly("start 1", "start 2");
        assertThat(linesOf(1, run.out())).containsExactly("start 1", "start 2");
        String id = linesOf(0, run.err()).get(0).substring("0 of 1 in ".length());
        assertThat(linesOf(1, run.err())).containsExactly("0 of 1 in " + id, "1 of 1 in " + id);
        assertThat(run.err()).contains("Rank 1 of sh exited with status 7");
    }

    @Test
    void aProgramThatDoesNotExistIsNotTriedAgain() {
        Run run = atoll.job("exec", "--workers", 1, "--", "no-such-program").exits(2);

        assertThat(run.err()).contains("'no-such-program' is not an executable file on the PATH");
        assertThat(run.events(JobEvent.TaskRunning.class)).hasSize(1);
    }
}
