package org.atoll.driver.elastic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.atoll.driver.elastic.ElasticProgram.LIMIT;
import static org.atoll.driver.elastic.ElasticProgram.answer;
import static org.atoll.driver.elastic.ElasticProgram.run;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.apache.reef.task.Task;
import org.atoll.core.internal.group.StrictGroup;
import org.atoll.driver.Job;
import org.atoll.driver.JobResult;
import org.atoll.driver.TestJob;
import org.atoll.operators.Op;
import org.atoll.operators.Partitions;
import org.atoll.parameters.CheckpointDirectory;
import org.atoll.parameters.MaxAttempts;
import org.atoll.parameters.Workers;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.InjectedFailure;
import org.atoll.tasks.PartFiles;
import org.atoll.tasks.Shard;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The folder of a job that succeeded holds each word of the input exactly once, whatever happened on the way. */
class PartFilesTest {
    private static final List<String> WORDS =
            IntStream.range(0, 5000).mapToObj(i -> "word" + i).toList();

    @TempDir
    Path folder;

    private Path out;
    private String input;

    interface Body {
        Object run(ElasticProgram task, PartFiles parts) throws Exception;
    }

    /** Hears of each point that the word count passes. */
    interface Trouble {
        void at(String point, ElasticProgram task);
    }

    static final class Program implements Task {
        private static volatile Body body = (task, parts) -> "";

        private final Body own = body;
        private final ElasticProgram task;
        private final PartFiles parts;

        @Inject
        Program(ElasticProgram task, PartFiles parts) {
            this.task = task;
            this.parts = parts;
        }

        @Override
        public byte[] call(byte[] memento) throws Exception {
            return own.run(task, parts).toString().getBytes(StandardCharsets.UTF_8);
        }
    }

    @Test
    void partsOfPartitionsAreThoseOfTheLastStepThoughALossGoesBackMany() throws Exception {
        Program.body = (task, parts) -> {
            Partitions<long[]> counters = task.elastic.partitions(5, number -> new long[100_000]);
            task.elastic.run(step -> {
                for (int number : counters.mine().keySet()) {
                    long count = counters.get(number)[0] += number;
                    parts.writeLines(out.toString(), number, List.of("" + count));
                }
                if (step == 15 && task.isFirstAttemptOf("SlaveTask-1")) {
                    throw new InjectedFailure("on purpose");
                }
                return step < 19;
            });
            parts.commit();
            return "";
        };
        answer(run(Job.of(Program.class).set(Workers.class, 3)));

        for (int number = 0; number < 5; number++) {
            assertThat(out.resolve("part-0000" + number)).hasContent("" + 20 * number);
        }
        assertThat(out.resolve("_SUCCESS")).exists();
    }

    @Test
    void aStepThatWritesNothingMakesNoCollectiveButItsVote() throws Exception {
        Program.body = (task, parts) -> {
            long[] collectives = new long[4];
            task.elastic.run(step -> {
                collectives[(int) step] = ((StrictGroup) task.group).progress().finished();
                return step < 3;
            });
            return collectives[3] - collectives[0];
        };
        assertThat(answer(run(Job.of(Program.class).set(Workers.class, 2)))).isEqualTo("3");
    }

    @BeforeEach
    void writeTheInput() throws IOException {
        input = Files.write(folder.resolve("words"), WORDS).toString();
        out = folder.resolve("out");
    }

    @ParameterizedTest
    @CsvSource({
        "in part 0, 1",
        "in part 1, 0",
        "written 1, 2",
        "reduced 1, 1",
        "begun 2, 0",
        "before commit, 0",
        "after commit, 0"
    })
    void aKillLeavesEachWordOnce(String point, int rank) throws Exception {
        AtomicBoolean killed = new AtomicBoolean();
        assertWhole(run(job(3, wordCount(2, (at, task) -> {
            if (at.equals(point) && task.group.rank() == rank && !killed.getAndSet(true)) {
                throw new InjectedFailure(at);
            }
        }))));
        assertThat(killed).isTrue();
    }

    @Test
    void aRestartFromTheTopReplacesACommittedFolder() throws Exception {
        assertWhole(run(job(2, wordCount(1, (at, task) -> {
            if (at.equals("after commit") && task.job.attempt() == 1) {
                throw new InjectedFailure(at);
            }
        }))));
    }

    @Test
    void partsByRankShrinkWithTheJob() throws Exception {
        CompletableFuture<Boolean> wrote = new CompletableFuture<>();
        Body byRank = (task, parts) -> {
            task.elastic.declareNondeterministic();
            task.elastic.run(step -> {
                parts.write(out.toString(), task.group.rank(), file -> {
                    for (int i = task.group.rank(); i < WORDS.size(); i += task.group.size()) {
                        file.write((WORDS.get(i) + "\n").getBytes(StandardCharsets.UTF_8));
                    }
                    file.close();
                });
                if (step == 2) {
                    wrote.complete(true);
                }
                return task.group.size() > 1;
            });
            parts.commit();
            return WORDS.size();
        };
        try (TestJob job = TestJob.start(job(3, byRank))) {
            await(wrote);
            job.scale(1);
            assertWhole(job.await(LIMIT));
        }
        assertThat(names("")).hasSize(4).contains("_SUCCESS", "part-00000");
    }

    @Test
    void aWorkerThatRunsOnAfterItsEvictionDoesNoHarm() throws Exception {
        CompletableFuture<Boolean> stuck = new CompletableFuture<>();
        CompletableFuture<Boolean> released = new CompletableFuture<>();
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        Body body = (task, parts) -> wordCount(2, (at, unused) -> {
                    if (at.equals("begun 1") && task.isFirstAttemptOf("SlaveTask-0")) {
                        stuck.complete(true);
                        await(released);
                        Thread.interrupted();
                        try {
                            parts.writeLines(out.toString(), 0, List.of("x"));
                        } catch (IOException e) {
                            ended.completeExceptionally(e);
                        } finally {
                            ended.complete(true);
                        }
                    }
                })
                .run(task, parts);
        try (TestJob job = TestJob.start(job(2, body))) {
            await(stuck);
            job.fail("SlaveTask-0");
            JobResult result = job.await(LIMIT);
            released.complete(true);
            await(ended);
            assertWhole(result);
        }
    }

    @Test
    void aResumedJobWithOtherShardsLeavesNoPartOfTheFirst() throws Exception {
        assertRefused(run(saving(job(7, wordCount(3, PartFilesTest::endBeforeCommit)))), "ended");
        assertThat(names("_")).isEmpty();
        assertWhole(run(saving(job(7, wordCount(3, (at, task) -> {})))));
        int before = names("part-").size();

        assertWhole(run(saving(job(1, wordCount(3, (at, task) -> {})))));
        assertThat(names("part-")).hasSizeLessThan(before);
    }

    @Test
    void aResumedJobCommitsThePartsOfAStepThatItSkips() throws Exception {
        AtomicInteger shards = new AtomicInteger();
        Trouble ends = (at, task) -> {
            shards.set(task.job.shardCount());
            endBeforeCommit(at, task);
        };
        assertRefused(run(saving(job(7, wordCount(2, ends)))), "ended");
        int before = shards.get();
        assertWhole(run(saving(job(1, wordCount(2, (at, task) -> shards.set(task.job.shardCount()))))));
        assertThat(names("part-")).hasSize(before).hasSizeGreaterThan(shards.get());
    }

    @Test
    void aVerifiedJobLeavesOneOutputWhichTheNextJobIsRefused() throws Exception {
        JobResult verified = TestJob.verify(job(1, wordCount(2, (at, task) -> {})), LIMIT);
        assertWhole(verified);

        assertRefused(run(job(1, wordCount(2, (at, task) -> {}))), "must be a folder that is new or empty");
        assertWhole(verified);
    }

    @Test
    void aSecondJobIsRefusedWhileTheFirstRuns() throws Exception {
        CompletableFuture<Boolean> wrote = new CompletableFuture<>();
        CompletableFuture<Boolean> refused = new CompletableFuture<>();
        try (TestJob first = TestJob.start(job(1, wordCount(1, (at, task) -> {
            if (at.equals("before commit")) {
                wrote.complete(true);
                await(refused);
            }
        })))) {
            await(wrote);
            assertRefused(run(job(1, wordCount(1, (at, task) -> {}))), "Another job is writing to");
            refused.complete(true);
            assertWhole(first.await(LIMIT));
        }
    }

    @Test
    void aDeletedDraftFailsTheJob() throws Exception {
        Body body = (task, parts) -> {
            steps(1, 0).run(task, parts);
            Files.delete(out.resolve(names(".step").get(0)));
            parts.commit();
            return "";
        };
        assertRefused(run(job(1, body)), "part-00000 is missing");
    }

    @Test
    void mistakesAreRefused() throws Exception {
        assertRefused(run(job(2, steps(1, 0))), "Part 0 of " + out.toRealPath() + " was written by two members");
        out = folder.resolve("second");
        assertRefused(run(job(1, steps(2, 1))), "left out part 0");
        out = folder.resolve("third");
        assertRefused(run(job(1, steps(1, 0))), "returned without committing");
        assertRefused(run(job(1, (task, parts) -> write(parts, 0))), "inside a step");
        out = Path.of("relative");
        assertRefused(run(job(1, steps(1, 0))), "is a relative path");
    }

    /** Rank 0 saves the run's last checkpoint, so another member could end the job before that is there. */
    private static void endBeforeCommit(String point, ElasticProgram task) {
        if (point.equals("before commit") && task.group.rank() == 0) {
            throw new BadInputException("ended");
        }
    }

    @Test
    void aResumeThatSkipsTheCommitFindsAPartMissing() throws Exception {
        Body body = (task, parts) -> {
            Object total = wordCount(1, (at, unused) -> {}).run(task, parts);
            task.elastic.run(step -> false);
            return total;
        };
        assertWhole(run(saving(job(2, body))));
        Files.delete(out.resolve("part-00003"));

        assertRefused(run(saving(job(2, body))), "deleted or changed after its commit");
    }

    @Test
    void aWriterThatIsLeftOpenCommitsNoEmptyPart() throws Exception {
        Body body = (task, parts) -> {
            task.elastic.run(step -> {
                parts.write(out.toString(), 0, file -> new PrintWriter(file, false, StandardCharsets.UTF_8).println(1));
                return false;
            });
            parts.commit();
            return "";
        };
        assertRefused(run(job(1, body)), "left its stream open");
        assertThat(names("part-")).isEmpty();
    }

    @Test
    void aFolderInsideTheInputIsRefused() throws Exception {
        Path data = Files.createDirectory(folder.resolve("data"));
        Files.move(Path.of(input), data.resolve("words"));
        input = data.toString();
        out = data.resolve("counts");

        assertRefused(run(job(2, wordCount(1, (at, task) -> {}))), "as a part of the input");
        assertThat(out).doesNotExist();
    }

    /** Every member writes the part whose number is the step's times the stride, and none commits. */
    private Body steps(int count, int stride) {
        return (task, parts) -> {
            task.elastic.run(step -> write(parts, (int) step * stride) && step + 1 < count);
            return "";
        };
    }

    private boolean write(PartFiles parts, int number) throws IOException {
        parts.writeLines(out.toString(), number, List.of("x"));
        return true;
    }

    /** Counts the words in each of three steps. The first so many also write them, and count as they write. */
    private Body wordCount(int writingSteps, Trouble trouble) {
        return (task, parts) -> {
            long[] total = new long[1];
            task.elastic.keep(total);
            task.elastic.run(step -> {
                trouble.at("begun " + step, task);
                long[] count = new long[1];
                for (Map.Entry<Integer, String[]> shard :
                        task.shards.load(String[].class, PartFilesTest::read).entrySet()) {
                    if (step >= writingSteps) {
                        count[0] += shard.getValue().length;
                        continue;
                    }
                    parts.write(out.toString(), shard.getKey(), file -> {
                        for (String word : shard.getValue()) {
                            file.write((word + "\n").getBytes(StandardCharsets.UTF_8));
                            count[0]++;
                            trouble.at("in part " + step, task);
                        }
                        file.close();
                    });
                }
                trouble.at("written " + step, task);
                task.group.allReduce(count, Op.SUM);
                trouble.at("reduced " + step, task);
                total[0] += count[0];
                return step < 2;
            });
            trouble.at("before commit", task);
            parts.commit();
            trouble.at("after commit", task);
            return total[0] / 3;
        };
    }

    private static String[] read(Shard shard) throws IOException, InterruptedException {
        List<String> words = new ArrayList<>();
        shard.read((offset, line) -> words.add(line.toString()));
        return words.toArray(String[]::new);
    }

    private Job job(int workers, Body body) {
        Program.body = body;
        return Job.of(Program.class).input(input).set(Workers.class, workers).set(MaxAttempts.class, 5);
    }

    private Job saving(Job job) {
        return job.set(CheckpointDirectory.class, folder.resolve("saved").toString());
    }

    private void assertWhole(JobResult result) throws IOException {
        assertThat(answer(result)).isEqualTo("" + WORDS.size());
        List<String> words = new ArrayList<>();
        for (String part : names("part-")) {
            words.addAll(Files.readAllLines(out.resolve(part)));
        }
        assertThat(words).isEqualTo(WORDS);
        assertThat(names("_")).containsExactly("_SUCCESS");
        assertThat(names(".step")).singleElement().asString().endsWith("manifest");
    }

    private static void assertRefused(JobResult result, String message) {
        assertThat(result.exitStatus()).isNotZero();
        assertThat(result.message()).contains(message);
    }

    private List<String> names(String prefix) throws IOException {
        try (Stream<Path> files = Files.list(out)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.startsWith(prefix))
                    .sorted()
                    .toList();
        }
    }

    /** Ignores interrupts, as a worker does that runs on. */
    private static void await(CompletableFuture<Boolean> event) {
        event.orTimeout(LIMIT.toSeconds(), TimeUnit.SECONDS).join();
    }
}
