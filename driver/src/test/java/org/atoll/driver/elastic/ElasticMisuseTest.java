package org.atoll.driver.elastic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.atoll.driver.elastic.ElasticProgram.LIMIT;
import static org.atoll.driver.elastic.ElasticProgram.answer;
import static org.atoll.driver.elastic.ElasticProgram.job;
import static org.atoll.driver.elastic.ElasticProgram.run;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import org.atoll.driver.Job;
import org.atoll.driver.JobEvent;
import org.atoll.driver.JobResult;
import org.atoll.driver.TestJob;
import org.atoll.operators.Group;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Shard;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs that would otherwise hang, or give an answer that depends on which member dies. */
class ElasticMisuseTest {
    private static void assertFails(Job job, String... words) throws Exception {
        JobResult result = run(job);
        assertThat(result.exitStatus()).isEqualTo(1);
        assertThat(result.message()).contains(words);
    }

    private static void assertWarns(Job job, String words) throws Exception {
        try (TestJob started = TestJob.start(job)) {
            answer(started.await(LIMIT));
            assertThat(started.events(JobEvent.Warning.class))
                    .singleElement()
                    .asString()
                    .contains(words);
        }
    }

    @Test
    void statesThatDiverge() throws Exception {
        assertFails(
                job(2, task -> {
                    int[] own = new int[1];
                    task.elastic.keep(own);
                    task.elastic.run(step -> (own[0] += task.group.rank()) < 0);
                    return null;
                }),
                "kept states differ after the last step",
                "the int[1] kept at ElasticMisuseTest.java:");
    }

    @Test
    void statesThatDifferAsACallBegins() throws Exception {
        assertFails(
                job(3, task -> {
                    task.elastic.keep(new double[2]);
                    task.elastic.keep(new int[] {10 + task.group.rank()});
                    task.elastic.once(() -> {
                        throw new BadInputException("It has acted on one member's state");
                    });
                    return null;
                }),
                "kept states differ as the call at ElasticMisuseTest.java:",
                "the int[1] kept at ElasticMisuseTest.java:");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void shardsThatAreReadInOnce(boolean insideAStep, @TempDir Path folder) throws Exception {
        Job job = job(2, task -> {
            if (insideAStep) {
                task.elastic.run(step -> {
                    task.elastic.once(() -> task.shards.current().get(0).read((offset, line) -> {}));
                    return false;
                });
            } else {
                task.elastic.once(() -> task.shards.load(String.class, Shard::file));
            }
            return null;
        });
        assertFails(job.input(ElasticProgram.input(folder)), "has only a part of the input", "Read them in a step");
    }

    @Test
    void onceMayListItsMembersShards(@TempDir Path folder) throws Exception {
        Job job = job(2, task -> {
            boolean[] hasSome = {false};
            task.elastic.keep(hasSome);
            task.elastic.once(() -> hasSome[0] = !task.shards.current().isEmpty());
            return hasSome[0];
        });
        assertThat(answer(run(job.input(ElasticProgram.input(folder))))).isEqualTo("true");
    }

    @Test
    void statesOfDifferentShapes() throws Exception {
        assertFails(
                job(2, task -> {
                    task.elastic.keep(new int[1 + task.group.rank()]);
                    task.elastic.run(step -> false);
                    return null;
                }),
                "this task keeps [int[2]], and SlaveTask-0 keeps [int[1]]");
    }

    @Test
    void aReaderThatAddsToItsObject() throws Exception {
        assertFails(
                job(1, task -> {
                    StringBuilder text = new StringBuilder("start");
                    task.elastic.keep(out -> out.writeUTF(text.toString()), in -> text.append(in.readUTF()));
                    task.elastic.run(step -> false);
                    return text;
                }),
                "The reader of the object kept at ElasticMisuseTest.java:",
                "must replace the object's contents");
    }

    @Test
    void answersThatDiffer() throws Exception {
        assertFails(
                job(2, task -> {
                    task.elastic.run(step -> step < 3 + task.group.rank());
                    return null;
                }),
                "Step 3 returned true on some members and false on others");
    }

    @Test
    void callsThatDiffer() throws Exception {
        assertFails(
                job(2, task -> {
                    if (task.group.rank() == 0) {
                        task.elastic.once(() -> {});
                    }
                    task.elastic.run(step -> false);
                    return null;
                }),
                "SlaveTask-1 has called Elastic.run where SlaveTask-0 has called Elastic.once");
    }

    @Test
    void aCallThatOnlyOneMemberMakes() throws Exception {
        assertFails(
                job(2, task -> {
                    task.elastic.run(step -> false);
                    if (task.group.rank() == 0) {
                        task.elastic.once(() -> {});
                    }
                    return null;
                }),
                "SlaveTask-1, which has returned without making that call");
    }

    @Test
    void shardsThatAreLoadedOnlyBeforeTheSteps(@TempDir Path folder) throws Exception {
        Job job = job(2, task -> {
            // The replacement stays away, so that the survivor gets its shards.
            new CountDownLatch(task.job.attempt() - 1).await();
            task.shards.current();

            task.elastic.run(step -> {
                if (step == 2 && task.isFirstAttemptOf(JobInfo.slave(1))) {
                    throw new IllegalStateException("on purpose");
                }
                return step < 3;
            });
            return null;
        });
        assertFails(job.input(ElasticProgram.input(folder)), "asked for them only outside its steps");
    }

    @Test
    void aCollectiveOutsideTheSteps() throws Exception {
        assertWarns(
                job(2, task -> {
                    Group whole = task.group.split(0, 0);
                    task.elastic.run(step -> {
                        whole.barrier();
                        return step < 2;
                    });
                    return "done";
                }),
                "a collective outside Elastic's steps");
    }

    @Test
    void aSubGroupOfAnEarlierView() throws Exception {
        assertFails(
                job(2, task -> {
                    new CountDownLatch(task.job.attempt() - 1).await();
                    Group whole = task.group.split(0, 0);
                    task.elastic.run(step -> {
                        if (step == 2 && task.isFirstAttemptOf(JobInfo.slave(1))) {
                            throw new IllegalStateException("on purpose");
                        }
                        whole.barrier();
                        return step < 2;
                    });
                    return null;
                }),
                "call split inside the step");
    }

    @Test
    @SuppressWarnings("FutureReturnValueIgnored")
    void aCallbackThatThrowsAndIsNotJoined() throws Exception {
        assertFails(
                job(2, task -> {
                    task.elastic.run(step -> {
                        assertThat(step).isZero();
                        task.group.async().barrier().thenRun(() -> Integer.valueOf("NaN"));
                        return true;
                    });
                    return null;
                }),
                "A callback of an async call threw java.lang.NumberFormatException");
    }

    @Test
    void rejoiningInsideAStep() throws Exception {
        assertFails(
                job(1, task -> {
                    task.elastic.run(step -> {
                        task.group.rejoin();
                        return false;
                    });
                    return null;
                }),
                "A step called Group.rejoin()");
    }

    @Test
    void goingOnAfterAStepHasThrown() throws Exception {
        assertFails(
                job(1, task -> {
                    assertThatThrownBy(() -> task.elastic.run(step -> {
                                throw new IOException("on purpose");
                            }))
                            .isInstanceOf(IOException.class);
                    return "half a result";
                }),
                "cannot follow a call of Elastic that threw");
    }

    @Test
    void keepingInsideAStep() throws Exception {
        assertFails(
                job(1, task -> {
                    task.elastic.run(step -> {
                        task.elastic.keep(new int[1]);
                        return false;
                    });
                    return null;
                }),
                "Elastic.keep cannot be called inside a step");
    }
}
