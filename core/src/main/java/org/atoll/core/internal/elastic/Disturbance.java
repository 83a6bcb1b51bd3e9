package org.atoll.core.internal.elastic;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.atoll.core.internal.view.TaskIds;
import org.atoll.operators.GroupException;

/**
 * Makes a job that is being verified lose a member, go on without it, and take in its replacement, in that order
 * however fast the steps are. The first slave is the one that is lost, so that its replacement has rank 0 in most jobs.
 * The members tell each other through files in a folder.
 */
final class Disturbance {
    private static final Duration WAIT_LIMIT = Duration.ofMinutes(10);

    private final Path folder;
    private final Verification.Member member;

    /** Exists from a loss until the survivors have done what they are to do alone. */
    private final Path holdBack;

    Disturbance(Path folder, Verification.Member member) {
        this.folder = folder;
        this.member = member;
        holdBack = folder.resolve("hold-back");
    }

    /** Keeps a replacement out of the view that follows the loss. */
    void awaitTurn() throws InterruptedException {
        await(() -> !Files.exists(holdBack), "the survivors to go on without it");
    }

    /** Ends this member, if it is the one to be lost and this call has had no loss yet. */
    void loseMember(long call) throws IOException {
        List<String> tasks = member.tasks();
        int firstSlave = tasks.get(0).equals(TaskIds.MASTER) ? 1 : 0;
        if (member.rank() == firstSlave && !isShortOfOne(call) && !Files.exists(loss(call, tasks.size()))) {
            Files.write(holdBack, new byte[0]);
            Files.createFile(loss(call, tasks.size()));
            throw member.die();
        }
    }

    /** Lets the replacement come, if the call's loss has yet to be made up for, and returns whether it has come. */
    boolean awaitReplacement(long call) throws IOException, InterruptedException {
        if (!isShortOfOne(call)) {
            return false;
        }
        Files.deleteIfExists(holdBack);
        await(member::isChangePending, "a replacement");
        return true;
    }

    boolean isShortOfOne(long call) {
        return Files.exists(loss(call, member.tasks().size() + 1));
    }

    private Path loss(long call, int membersBefore) {
        return folder.resolve("loss-" + call + "-of-" + membersBefore);
    }

    private static void await(BooleanSupplier condition, String what) throws InterruptedException {
        if (!Polling.until(WAIT_LIMIT, condition)) {
            throw new GroupException(
                    "To verify the job, a task waited " + WAIT_LIMIT.toMinutes() + " minutes in vain for " + what);
        }
    }
}
