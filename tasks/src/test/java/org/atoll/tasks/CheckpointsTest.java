package org.atoll.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.atoll.tasks.FaultyFileSystem.ALWAYS;

import java.io.DataInput;
import java.io.IOException;
import java.io.UTFDataFormatException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.atoll.core.internal.checkpoint.CheckpointName;
import org.atoll.tasks.FaultyFileSystem.Operation;
import org.atoll.tasks.internal.storage.FileIdentity;
import org.atoll.tasks.internal.storage.LastCheckpoint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointsTest {
    private static final Map<String, String> IDENTITY = Map.of("--lambda", "0.1", "data", "a");
    private static final Map<String, String> OTHER = Map.of("--lambda", "0.1", "data", "b");

    @TempDir
    Path folder;

    private final List<Object> warnings = new CopyOnWriteArrayList<>();
    private final FaultyFileSystem disk = FaultyFileSystem.create();
    private String digests = "{}";

    @Test
    void aNewAttemptGetsTheNewestOfTheTwoThatAreKept() throws Exception {
        assertThat(restore(IDENTITY)).isEmpty();
        Files.writeString(folder.resolve("notes.txt"), "the user's");
        Files.writeString(folder.resolve(".checkpoint-000000000001.1f.tmp"), "a killed master's");

        save(1, 2, 3);

        assertThat(restore(IDENTITY)).contains(3);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("notes.txt", name(2), name(3));
    }

    @Test
    void anyDamageFallsBackToTheOneBefore() throws Exception {
        save(1, 2);
        Path newest = folder.resolve(name(2));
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
        Files.writeString(folder.resolve(name(2)), "damaged");
        Checkpoints checkpoints = attempt(folder.toString());
        checkpoints.restore(IDENTITY, DataInput::readInt);

        checkpoints.save(IDENTITY, out -> out.writeInt(3));

        assertThat(folder.toFile().list()).containsExactlyInAnyOrder(name(1), name(3));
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

    @Test
    void oneWithTheNameOfEarlierReleasesIsRestoredOrRefusedAndInTimeDeleted() throws Exception {
        save(1);
        Files.move(folder.resolve(name(1)), folder.resolve("checkpoint-000000000001"));

        assertThat(restore(IDENTITY)).contains(1);
        assertThatThrownBy(() -> restore(OTHER)).isInstanceOf(BadInputException.class);
        save(2, 3);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder(name(2), name(3));
    }

    @Test
    void aFullDiskIsOneWarningAndKeepsWhatWasSaved() throws Exception {
        Checkpoints checkpoints = attempt(disk.path(folder));
        checkpoints.save(IDENTITY, out -> out.writeInt(1));

        disk.fail(Operation.WRITE, 0, ALWAYS);
        checkpoints.save(IDENTITY, out -> out.writeInt(2));
        checkpoints.save(IDENTITY, out -> out.writeInt(3));

        assertThat(warnings).singleElement().asString().contains(folder.toString(), FaultyFileSystem.ERROR);
        assertThat(folder.toFile().list()).containsExactly(name(1));
        disk.fail(Operation.CREATE, 0, ALWAYS);
        assertThat(attempt(disk.path(folder)).restore(IDENTITY, DataInput::readInt))
                .contains(1);
        disk.repair();
        checkpoints.save(IDENTITY, out -> out.writeInt(4));
        assertThat(restore(IDENTITY)).contains(4);
    }

    @ParameterizedTest
    @EnumSource(Operation.class)
    void noFaultOfTheFileSystemFailsASaveOrLosesTheOneBefore(Operation operation) throws Exception {
        save(1, 2);
        disk.fail(operation, 0, ALWAYS);

        attempt(disk.path(folder)).save(IDENTITY, out -> out.writeInt(3));

        assertThat(restore(IDENTITY)).contains(warnings.isEmpty() ? 3 : 2);
    }

    @Test
    void theProgramsOwnErrorIsNotTakenForAFullDisk() {
        assertThatThrownBy(() -> attempt(folder.toString()).save(IDENTITY, out -> out.writeUTF("x".repeat(1 << 16))))
                .isInstanceOf(UTFDataFormatException.class);
        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"LIST,0", "OPEN,0", "OPEN,1", "READ,0", "READ,1", "READ,3", "END_EARLY,1", "END_EARLY,3"})
    void oneErrorInReadingIsRetried(Operation operation, int successes) throws Exception {
        save(1, 2);
        disk.fail(operation, successes, 1);

        assertThat(attempt(disk.path(folder)).restore(IDENTITY, DataInput::readInt))
                .contains(2);
        assertThat(disk.failures()).isOne();
        assertThat(warnings).isEmpty();
    }

    @Test
    void aLastingErrorInReadingIsNeitherBadInputNorDamage() throws Exception {
        save(1, 2);
        disk.fail(Operation.READ, 0, ALWAYS);

        assertThatThrownBy(() -> attempt(disk.path(folder)).restore(IDENTITY, DataInput::readInt))
                .isInstanceOf(IOException.class)
                .hasMessageContaining(name(2));
        assertThat(warnings).isEmpty();
    }

    @Test
    void onlyAFirstAttemptRefusesAFolderAndNotForOneError() throws Exception {
        disk.fail(Operation.CREATE, 0, 1);
        assertThat(attempt(disk.path(folder)).restore(IDENTITY, DataInput::readInt))
                .isEmpty();

        disk.fail(Operation.CREATE, 0, ALWAYS);
        assertThat(attempt(disk.path(folder), JobInfo.MASTER, 2).restore(IDENTITY, DataInput::readInt))
                .isEmpty();
        assertThatThrownBy(() -> attempt(disk.path(folder)).restore(IDENTITY, DataInput::readInt))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(folder.toString());
    }

    @Test
    void aNewMasterIsNotRefusedBecauseAnotherJobHasSavedSince() throws Exception {
        save(1);

        assertThat(attempt(folder.toString(), JobInfo.MASTER, 2).restore(OTHER, DataInput::readInt))
                .isEmpty();
    }

    @ParameterizedTest(name = "through Hadoop: {0}")
    @ValueSource(booleans = {false, true})
    void anotherJobThatSavesInTheMiddleOfASaveBreaksNothing(boolean hadoop) throws Exception {
        String path = hadoop ? disk.path(folder) : folder.toString();
        Checkpoints first = attempt(path);
        Checkpoints second = attempt(path);
        for (int step = 1; step <= 3; step++) {
            int state = step;
            first.save(IDENTITY, out -> {
                second.save(OTHER, other -> other.writeInt(-state));
                out.writeInt(state);
            });
        }

        assertThat(restore(IDENTITY)).contains(3);
        assertThat(restore(OTHER)).contains(-3);
        assertThat(folder.toFile().list()).hasSize(4);
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest(name = "through Hadoop: {0}")
    @ValueSource(booleans = {false, true})
    void anEvictedAttemptDoesNotDisplaceItsReplacementsCheckpoints(boolean hadoop) throws Exception {
        String path = hadoop ? disk.path(folder) : folder.toString();
        Checkpoints evicted = attempt(path);
        Checkpoints replacement = attempt(path, JobInfo.MASTER, 2);
        evicted.save(IDENTITY, out -> out.writeInt(1));

        evicted.save(IDENTITY, out -> {
            replacement.save(IDENTITY, next -> next.writeInt(20));
            replacement.save(IDENTITY, next -> next.writeInt(30));
            out.writeInt(2);
        });
        assertThat(warnings).isEmpty();
        evicted.save(IDENTITY, out -> out.writeInt(3));

        assertThat(restore(IDENTITY)).contains(30);
        assertThat(folder.toFile().list()).hasSize(2);
        // The next run of the job starts at attempt 1 again.
        save(40);
        assertThat(restore(IDENTITY)).contains(40);
    }

    @Test
    @Timeout(60)
    void workersSaveAndRestoreAtOnce() throws Exception {
        List<Callable<Optional<Integer>>> workers = new ArrayList<>();
        for (int number = 0; number < 4; number++) {
            String task = JobInfo.slave(number);
            Map<String, String> identity = Map.of("task", task);
            int state = number;
            workers.add(() -> {
                Checkpoints checkpoints = attempt(folder.toString(), task, 1);
                checkpoints.restore(identity, DataInput::readInt);
                for (int step = 0; step < 10; step++) {
                    checkpoints.save(identity, out -> out.writeInt(state));
                }
                return attempt(folder.toString(), task, 2).restore(identity, DataInput::readInt);
            });
        }
        ExecutorService threads = Executors.newFixedThreadPool(workers.size());
        try {
            List<Future<Optional<Integer>>> restored = threads.invokeAll(workers);
            for (int number = 0; number < workers.size(); number++) {
                assertThat(restored.get(number).get()).contains(number);
            }
        } finally {
            threads.shutdownNow();
        }
        assertThat(warnings).noneMatch(warning -> warning.toString().contains("not saved"));
    }

    @Test
    void anyTaskMayRestoreWhatOneHasSavedButNoSecondMaySave() throws Exception {
        attempt(folder.toString(), JobInfo.slave(0), 1).save(IDENTITY, out -> out.writeInt(1));
        Checkpoints second = attempt(folder.toString(), JobInfo.slave(1), 2);

        assertThat(second.restore(IDENTITY, DataInput::readInt)).contains(1);
        assertThatThrownBy(() -> second.save(IDENTITY, out -> out.writeInt(2)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("SlaveTask-0 and SlaveTask-1", "add the task's id");
        assertThat(restore(IDENTITY)).contains(1);
    }

    @Test
    void tasksThatSaveUnderOneIdentityAtOnceAreRefusedAndSoIsWhatTheyLeave() {
        Checkpoints first = attempt(folder.toString(), JobInfo.slave(0), 1);
        Checkpoints second = attempt(folder.toString(), JobInfo.slave(1), 1);

        assertThatThrownBy(() -> first.save(IDENTITY, out -> second.save(IDENTITY, other -> other.writeInt(2))))
                .hasMessageContaining("SlaveTask-0 and SlaveTask-1");
        assertThatThrownBy(() -> restore(IDENTITY)).hasMessageContaining("SlaveTask-0 and SlaveTask-1");
    }

    @Test
    void oneWithoutDigestsIsRestoredUntilOneWithThemIsSaved() throws Exception {
        save(1, 2);

        digests = "{\"the input\": \"a\"}";
        assertThat(restore(IDENTITY)).contains(2);
        save(3);
        assertThat(restore(IDENTITY)).contains(3);

        digests = "{\"the input\": \"b\"}";
        assertThatThrownBy(() -> restore(IDENTITY)).hasMessageContaining("the input was a and is now b");
    }

    private static String name(int number) {
        return new CheckpointName(number, CheckpointName.seriesOf(IDENTITY), JobInfo.MASTER, 1).toString();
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
        return attempt(path, JobInfo.MASTER, 1);
    }

    private Checkpoints attempt(String path, String task, int number) {
        Object job = Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {JobInfo.class},
                (proxy, method, arguments) -> method.getName().equals("task") ? task : number);
        Object reporter = Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Reporter.class},
                (proxy, method, arguments) -> warnings.add(arguments[0]));
        return new Checkpoints(
                path, (Reporter) reporter, (JobInfo) job, new LastCheckpoint.Unwanted(), new FileIdentity(digests));
    }
}
