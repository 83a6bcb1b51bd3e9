package org.atoll.core.internal.join;

import java.nio.charset.StandardCharsets;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.net.FramedConnection;
import org.atoll.core.internal.spec.TaskSpec;

/**
 * What passes between a joining process and the coordinator's public port. That connection stands for the process, as
 * an evaluator does under a runtime; the attempt in it has a control connection like any other.
 */
public sealed interface Registration {
    /** The first message. The host is empty unless a scheduler has a name for it. */
    record JoinRequest(int rank, int size, Launch launch, boolean fixedSize, String host) implements Registration {}

    /** The process is to run this attempt. */
    record Admitted(TaskSpec spec) implements Registration {}

    /** The last message. If {@code retry} is set the coordinator's job is over, and another may soon have its port. */
    record Refused(String reason, boolean retry) implements Registration {}

    /** The last message to a member of a job that has succeeded. */
    record Succeeded() implements Registration {}

    /** Sent by the coordinator every second, and sent back. Each end so learns that the other lives. */
    record Probe(long number) implements Registration {}

    default void sendOn(FramedConnection connection) {
        connection.send(Json.write(this).getBytes(StandardCharsets.UTF_8));
    }
}
