package org.atoll.driver.internal.monitoring.rpc;

import java.io.IOException;
import java.net.ConnectException;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.atoll.core.internal.json.JsonChannel;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.net.Encryption;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.net.PeerChannel;
import org.atoll.core.internal.net.Secret;
import org.atoll.driver.internal.monitoring.status.JobStatus;
import org.atoll.tasks.MemberInfo;

/** Asks a job's driver. Each call finds the driver anew and tries once, on a connection of its own. */
public final class DriverClient {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(20);

    /** Finds the job's driver, which moves when it is restarted. */
    public interface Locator {
        /** Returns the latest known {@link JobService#address()}; empty if no driver has given one. */
        Optional<Address> locate() throws IOException;
    }

    private final Network network;
    private final Locator locator;

    public DriverClient(Secret secret, Locator locator) {
        // A client only connects, so the interface that it would listen on plays no part. The driver knows whether the
        // job is encrypted, and asks for that.
        this.network = Network.loopback(secret).withEncryption(Encryption.NEVER);
        this.locator = locator;
    }

    public JobStatus status() throws IOException {
        return ask(new ClientRequest.Status(), Reply.Status.class).status();
    }

    /** Returns the members in rank order; none until the job has formed. */
    public List<MemberInfo> members() throws IOException {
        return ask(new ClientRequest.Members(), Reply.Members.class).members();
    }

    /** Sets the number of slaves, or throws {@link IllegalArgumentException} with the driver's reason why not. */
    public void scale(int workers) throws IOException {
        ask(new ClientRequest.Scale(workers), Reply.Done.class);
    }

    public void showWarnings(List<String> messages) throws IOException {
        ask(new ClientRequest.ShowWarnings(messages), Reply.Done.class);
    }

    /** Tells the driver to end the job, and does not wait for that. Returns the time that its tasks have to end. */
    public Duration kill() throws IOException {
        return Duration.ofMillis(ask(new ClientRequest.Kill(), Reply.Done.class).graceMillis());
    }

    /** Sends a request, and returns the connection that the replies arrive on. */
    public JsonChannel<Reply, ClientRequest> send(ClientRequest request) throws IOException {
        Address address = locator.locate().orElseThrow(() -> new ConnectException("The job has no driver at present"));
        PeerChannel connection = network.connect(address, CONNECT_TIMEOUT);
        try {
            JsonChannel<Reply, ClientRequest> driver = new JsonChannel<>(connection, Reply.class);
            driver.receiveTimeout(REPLY_TIMEOUT);
            driver.send(request);
            return driver;
        } catch (IOException e) {
            connection.close();
            throw e;
        }
    }

    private <R extends Reply> R ask(ClientRequest request, Class<R> expected) throws IOException {
        try (JsonChannel<Reply, ClientRequest> driver = send(request)) {
            Reply reply = driver.receive();
            if (reply instanceof Reply.Refused refused) {
                throw new IllegalArgumentException(refused.reason());
            }
            if (!expected.isInstance(reply)) {
                throw new ProtocolException("The driver answered " + request + " with " + reply);
            }
            return expected.cast(reply);
        }
    }
}
