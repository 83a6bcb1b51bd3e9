package org.atoll.driver.internal.runtime.yarn;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.logging.Logger;
import org.apache.hadoop.yarn.api.records.NodeId;

/** Finds out whether a NodeManager runs. A connection does not show that, since a frozen daemon's kernel accepts it. */
final class NodeProbe {
    private static final Logger LOG = Logger.getLogger(NodeProbe.class.getName());
    private static final int TIMEOUT_MILLIS = 3_000;

    /**
     * Hadoop's RPC servers answer this with a notice that they speak no HTTP, and need no credentials for that. It is
     * as long as their own header, since bytes that they left unread would reset the connection.
     */
    private static final String REQUEST = "GET /\r\n";

    private NodeProbe() {}

    static boolean answers(NodeId node) {
        try (Socket probe = new Socket()) {
            probe.connect(new InetSocketAddress(node.getHost(), node.getPort()), TIMEOUT_MILLIS);
            probe.setSoTimeout(TIMEOUT_MILLIS);
            probe.getOutputStream().write(REQUEST.getBytes(StandardCharsets.US_ASCII));
            return probe.getInputStream().read() >= 0;
        } catch (IOException e) {
            LOG.warning("The node at " + node + " does not answer: " + e.getMessage());
            return false;
        }
    }
}
