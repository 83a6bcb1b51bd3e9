package org.atoll.core.internal.join;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.net.FrameLoop;
import org.atoll.core.internal.net.FramedConnection;
import org.atoll.core.internal.net.PeerChannel;

/**
 * A joining process's end of its {@link Registration}. It ends if the coordinator falls silent, as a lost host does.
 */
final class Registrant {
    private final Address coordinator;
    private final Duration silenceLimit;
    private final CompletableFuture<Registration> answer = new CompletableFuture<>();
    private final CompletableFuture<String> end = new CompletableFuture<>();
    private volatile boolean succeeded;

    Registrant(Address coordinator, Duration silenceLimit) {
        this.coordinator = coordinator;
        this.silenceLimit = silenceLimit;
    }

    /** Returns an admission or a refusal. The coordinator's own limits bound the wait. */
    Registration ask(FrameLoop loop, PeerChannel channel, Registration.JoinRequest request)
            throws InterruptedException {
        loop.serve(channel, connection -> {
            connection.closeAfter(silenceLimit);
            request.sendOn(connection);
            return new Receiver(connection);
        });
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException("The answer is never an exception", e);
        }
    }

    /** Gives the action the reason why this process is no longer in the job, once that is so. */
    @SuppressWarnings("FutureReturnValueIgnored") // To stop an attempt cannot fail.
    void onEnd(Consumer<String> action) {
        end.thenAccept(action);
    }

    /** Returns that reason, if it comes in this time. */
    Optional<String> awaitEnd(Duration limit) throws InterruptedException {
        try {
            return Optional.of(end.get(limit.toMillis(), TimeUnit.MILLISECONDS));
        } catch (ExecutionException | TimeoutException e) {
            return Optional.empty();
        }
    }

    /** Returns whether the coordinator has said that the job succeeded. */
    boolean hasSucceeded() {
        return succeeded;
    }

    private final class Receiver implements FramedConnection.Receiver {
        private final FramedConnection connection;

        Receiver(FramedConnection connection) {
            this.connection = connection;
        }

        @Override
        public void received(byte[] frame) throws IOException {
            connection.closeAfter(silenceLimit);
            Registration message = Json.parse(frame, Registration.class);
            if (message instanceof Registration.Probe) {
                message.sendOn(connection);
                return;
            }
            answer.complete(message);
            if (message instanceof Registration.Refused refused) {
                end.complete(refused.reason());
                connection.close();
            } else if (message instanceof Registration.Succeeded) {
                succeeded = true;
                end.complete(JoinCoordinator.ENDED);
                connection.close();
            }
        }

        @Override
        public void closed() {
            String reason = "The coordinator at " + coordinator + " is gone, or has stopped answering";
            answer.complete(new Registration.Refused(reason, true));
            end.complete(reason);
        }
    }
}
