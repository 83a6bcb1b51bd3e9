package org.atoll.driver.internal.runtime.yarn;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.client.util.YarnClientUtils;
import org.apache.hadoop.yarn.security.AMRMTokenIdentifier;
import org.apache.reef.runtime.yarn.client.SecurityTokenProvider;
import org.atoll.core.internal.net.Secret;
import org.atoll.tasks.internal.storage.Store;

/**
 * The job's secret and the user's tokens, on their way from the client to the driver and on to the evaluators. YARN
 * carries them, and leaves them in a file that only the container's user can read.
 */
final class JobCredentials implements SecurityTokenProvider {
    private static final Text SECRET = new Text("atoll.secret");
    /** Hadoop's usual setting for file systems that a program uses without the launcher's knowledge. */
    private static final String FURTHER_FILE_SYSTEMS = "mapreduce.job.hdfs-servers";

    @Inject
    JobCredentials() {}

    /** In the client: returns the driver's credentials, with a delegation token for the file system of each path. */
    static ByteBuffer gather(Configuration settings, Secret secret, List<String> paths) throws IOException {
        Credentials credentials = UserGroupInformation.getCurrentUser().getCredentials();
        if (UserGroupInformation.isSecurityEnabled()) {
            String renewer = YarnClientUtils.getRmPrincipal(settings);
            List<String> all = new ArrayList<>(paths);
            all.addAll(settings.getTrimmedStringCollection(FURTHER_FILE_SYSTEMS));
            for (String path : all) {
                if (Store.SCHEME.matcher(path).lookingAt()) {
                    new Path(path).getFileSystem(settings).addDelegationTokens(renewer, credentials);
                }
            }
        }
        credentials.addSecretKey(SECRET, secret.bytes());
        return ByteBuffer.wrap(encode(credentials));
    }

    /** In a container. It reads the file itself, since to ask Hadoop for the user would cost every task a login. */
    static Secret secret() throws IOException {
        Credentials credentials = new Credentials();
        String file = System.getenv(UserGroupInformation.HADOOP_TOKEN_FILE_LOCATION);
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(new java.io.FileInputStream(file)))) {
            credentials.readTokenStorageStream(in);
        }
        return Secret.of(credentials.getSecretKey(SECRET));
    }

    /** In the driver: returns an evaluator's credentials. REEF's own provider would let a task act as the driver. */
    @Override
    public byte[] getTokens() {
        try {
            Credentials own = UserGroupInformation.getCurrentUser().getCredentials();
            Credentials passed = new Credentials();
            own.getSecretKeyMap().forEach(passed::addSecretKey);
            own.getTokenMap().forEach((alias, token) -> {
                if (!token.getKind().equals(AMRMTokenIdentifier.KIND_NAME)) {
                    passed.addToken(alias, token);
                }
            });
            return encode(passed);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void addTokens(byte[] tokens) {
        throw new UnsupportedOperationException("REEF adds tokens only to a driver that runs outside YARN");
    }

    private static byte[] encode(Credentials credentials) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        credentials.writeTokenStorageToStream(new DataOutputStream(bytes));
        return bytes.toByteArray();
    }
}
