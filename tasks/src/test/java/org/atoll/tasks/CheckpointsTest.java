package org.atoll.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.DataInput;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointsTest {
    private static final Map<String, String> IDENTITY = Map.of("--lambda", "0.1", "data", "a");

    @TempDir
    Path folder;

    private final List<Object> warnings = new ArrayList<>();

    @Test
    void aNewAttemptGetsTheNewestOfTheTwoThatAreKept() throws Exception {
        assertThat(restore(IDENTITY)).isEmpty();
        Files.writeString(folder.resolve("notes.txt"), "the user's");
        Files.writeString(folder.resolve(".checkpoint-000000000001.1f.tmp"), "a killed master's");

        save(1, 2, 3);

        assertThat(restore(IDENTITY)).contains(3);
        assertThat(folder.toFile().list())
                .containsExactlyInAnyOrder("notes.txt", "checkpoint-000000000002", "checkpoint-000000000003");
    }

    @Test
    void anyDamageFallsBackToTheOneBefore() throws Exception {
        save(1, 2);
        Path newest = folder.resolve("checkpoint-000000000002");
        byte[] whole = Files.readAllBytes(newest);
        for (int at = 0; at < whole.length; at++) {
            byte[] flipped = whole.clone();
            flipped[at] ^= 1;
            for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, at))) {
                Files.write(newest, damaged);
                warnings.clear();

                assertThat(restore(IDENTITY)).contains(1);
                assertThat(warnings).singleElement().asString().contains(newest + " is damaged");
            }
        }
    }

    @Test
    void theGoodOneIsKeptInPreferenceToADamagedOne() throws Exception {
        save(1, 2);
        Files.writeString(folder.resolve("checkpoint-000000000002"), "damaged");
        Checkpoints checkpoints = attempt(folder.toString());
        checkpoints.restore(IDENTITY, DataInput::readInt);

        checkpoints.save(IDENTITY, out -> out.writeInt(3));

        assertThat(folder.toFile().list())
                .containsExactlyInAnyOrder("checkpoint-000000000001", "checkpoint-000000000003");
    }

    @Test
    void anotherJobsIsRefusedByName() throws Exception {
        save(1);

        assertThatThrownBy(() -> restore(Map.of("--lambda", "0.2", "data", "a")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("another job: --lambda was 0.1 and is now 0.2. ");
    }

    @Test
    void aSlowSaveIsNotDueAgainSoon() throws Exception {
        Checkpoints checkpoints = attempt(folder.toString());
        assertThat(checkpoints.due(Long.MAX_VALUE)).isTrue();

        checkpoints.save(IDENTITY, out -> LockSupport.parkNanos(300_000_000));

        assertThat(checkpoints.due(1)).isFalse();
    }

    @Test
    void withoutAFolderNothingIsDueOrFound() throws Exception {
        Checkpoints checkpoints = attempt("");
        checkpoints.save(IDENTITY, out -> out.writeInt(1));

        assertThat(checkpoints.due(1)).isFalse();
        assertThat(checkpoints.restore(IDENTITY, DataInput::readInt)).isEmpty();
    }

    private void save(int... states) throws Exception {
        Checkpoints checkpoints = attempt(folder.toString());
        for (int state : states) {
            checkpoints.save(IDENTITY, out -> out.writeInt(state));
        }
    }

    private Optional<Integer> restore(Map<String, String> identity) throws Exception {
        return attempt(folder.toString()).restore(identity, DataInput::readInt);
    }

    private Checkpoints attempt(String path) {
        Object reporter = Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Reporter.class},
                (proxy, method, arguments) -> warnings.add(arguments[0]));
        return new Checkpoints(path, (Reporter) reporter);
    }
}
