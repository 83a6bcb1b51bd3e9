package org.atoll.testcluster;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.nodemanager.webapp.WebServer;

/** A DataNode and a NodeManager, as one machine of a cluster would run them. */
final class Node {
    static final int MEMORY_MB = 4096;
    static final int CORES = 8;

    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);

    /** Each is 0.0.0.0 and a fixed port by default. */
    private static final List<String> PORTS = List.of(
            "dfs.datanode.address",
            "dfs.datanode.ipc.address",
            "dfs.datanode.http.address",
            "yarn.nodemanager.address",
            "yarn.nodemanager.localizer.address",
            "yarn.nodemanager.webapp.address");

    private final NodeManager manager;

    private Node(NodeManager manager) {
        this.manager = manager;
    }

    /** Returns once both daemons have registered with their masters. */
    static Node start(Configuration site, String host, Path storage, Path confDir)
            throws IOException, InterruptedException, IllegalAccessException {
        Configuration settings = SiteFiles.withDefaults(site);
        PORTS.forEach(key -> settings.set(key, host + ":0"));
        settings.set("dfs.datanode.hostname", host);
        settings.set("dfs.datanode.data.dir", storage.resolve("blocks").toUri().toString());
        DataNode dataNode = DataNode.createDataNode(null, new Configuration(settings));

        settings.set("yarn.nodemanager.hostname", host);
        settings.set(
                "yarn.nodemanager.local-dirs", storage.resolve("containers").toString());
        settings.set("yarn.nodemanager.log-dirs", storage.resolve("logs").toString());
        settings.setInt("yarn.nodemanager.resource.memory-mb", MEMORY_MB);
        settings.setInt("yarn.nodemanager.resource.cpu-vcores", CORES);
        // The default leaves the limit to cgroups, which are not set up here; this way the NodeManager polls.
        settings.setBoolean("yarn.nodemanager.resource.memory.enforced", false);
        // With the default of 3 s, a short job would never be measured.
        settings.setInt("yarn.nodemanager.container-monitor.interval-ms", 1000);
        // A daemon that the system starts has no locale.
        settings.set("yarn.nodemanager.env-whitelist", "JAVA_HOME,PATH");
        // A developer's disk may well be 90% full.
        settings.setBoolean("yarn.nodemanager.disk-health-checker.enable", false);
        settings.set("yarn.nodemanager.admin-env.HADOOP_CONF_DIR", confDir.toString());
        NodeManager manager = new NodeManager();
        manager.init(settings);
        manager.start();
        for (Service service : manager.getServices()) {
            if (service instanceof WebServer) {
                Pages.keepRoutes(service);
            }
        }

        long deadlineNanos = System.nanoTime() + START_TIMEOUT.toNanos();
        while (!dataNode.isDatanodeFullyStarted(true)) {
            if (System.nanoTime() - deadlineNanos > 0) {
                throw new IOException("A DataNode did not reach the NameNode; see the log in " + confDir);
            }
            Thread.sleep(50);
        }
        return new Node(manager);
    }

    /** Ends the node's containers, with every process that they have started. */
    void stop() {
        manager.stop();
    }
}
