package org.atoll.testcluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.util.resource.DominantResourceCalculator;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/** Starts the NameNode and the ResourceManager on free ports, and adds their addresses to the site's settings. */
final class Masters {
    private static final List<String> RESOURCE_MANAGER_PORTS = List.of(
            "yarn.resourcemanager.address",
            "yarn.resourcemanager.scheduler.address",
            "yarn.resourcemanager.resource-tracker.address",
            "yarn.resourcemanager.admin.address");

    private Masters() {}

    static void startNameNode(Configuration site, String host, Path storage, List<String> users) throws IOException {
        site.setInt("dfs.replication", 1);
        // As on a hardened site, nobody else can read what a user writes.
        site.set("fs.permissions.umask-mode", "077");
        // A writer that closes a file waits this long for the DataNode's report; the default is 400 ms.
        site.setInt("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 20);
        site.setInt("dfs.client.block.write.locateFollowingBlock.retries", 10);
        Configuration settings = SiteFiles.withDefaults(site);
        settings.set("fs.defaultFS", "hdfs://" + host + ":0");
        settings.set("dfs.namenode.http-address", host + ":0");
        settings.set("dfs.namenode.name.dir", storage.toUri().toString());
        NameNode.format(settings);
        site.set(
                "fs.defaultFS",
                "hdfs://" + host + ":"
                        + new NameNode(settings).getNameNodeAddress().getPort());

        FileSystem hdfs = FileSystem.get(SiteFiles.withDefaults(site));
        FileSystem.mkdirs(hdfs, new org.apache.hadoop.fs.Path("/tmp"), new FsPermission("1777"));
        // Only an administrator can make a user's home.
        FileSystem.mkdirs(hdfs, new org.apache.hadoop.fs.Path("/user"), new FsPermission("755"));
        for (String user : users) {
            var home = new org.apache.hadoop.fs.Path("/user", user);
            hdfs.mkdirs(home);
            hdfs.setOwner(home, user, user);
        }
    }

    static void startResourceManager(Configuration site, String host) throws IOException, IllegalAccessException {
        site.set("yarn.resourcemanager.hostname", host);
        // The web proxy reads its port from the settings before it is bound, so this one cannot be 0.
        site.set("yarn.resourcemanager.webapp.address", host + ":" + freePort(host));
        site.setInt("yarn.scheduler.maximum-allocation-mb", Node.MEMORY_MB);
        site.setBoolean("yarn.log-aggregation-enable", true);
        // Only its owner may see or change an application.
        site.setBoolean("yarn.acl.enable", true);
        site.set("yarn.admin.acl", UserGroupInformation.getCurrentUser().getShortUserName());

        Configuration settings = SiteFiles.withDefaults(site);
        RESOURCE_MANAGER_PORTS.forEach(key -> settings.set(key, host + ":0"));
        defineQueues(settings);
        // By default a small request goes anywhere before each node has had one chance to serve it.
        settings.setInt("yarn.scheduler.capacity.rack-locality-additional-delay", 1);
        // By default a new driver may land on the node that broke the last, which would leave a test to chance.
        settings.setBoolean("yarn.resourcemanager.am-scheduling.node-blacklisting-enabled", true);
        settings.setFloat("yarn.resourcemanager.am-scheduling.node-blacklisting-disable-threshold", 0.5f);
        // Containers are granted, and their ends noticed, at the nodes' heartbeats.
        settings.setInt("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", 250);
        settings.setInt("yarn.nm.liveness-monitor.expiry-interval-ms", 30_000);

        // The limits on a container are read once for the JVM, and otherwise from the class path's defaults.
        ResourceUtils.resetResourceTypes(settings);
        ResourceManager manager = new ResourceManager();
        manager.init(settings);
        manager.start();
        Pages.keepRoutes(manager);
        RESOURCE_MANAGER_PORTS.forEach(key -> site.set(key, manager.getConfig().get(key)));
    }

    /**
     * The queue {@code default} has Hadoop's limits: a tenth of it is for drivers, so it runs one job at a time, and a
     * user gets no more than its guaranteed share. The queue {@code shared} has neither limit.
     */
    private static void defineQueues(Configuration settings) {
        String scheduler = "yarn.scheduler.capacity.";
        // The default counts memory alone.
        settings.set(scheduler + "resource-calculator", DominantResourceCalculator.class.getName());
        settings.set(scheduler + "root.queues", "default,shared");
        // By default everyone administers every queue, and so every application.
        settings.set(scheduler + "root.acl_administer_queue", " ");
        settings.setInt(scheduler + "root.default.capacity", 75);
        settings.setInt(scheduler + "root.shared.capacity", 25);
        settings.setInt(scheduler + "root.shared.user-limit-factor", 4);
        settings.setInt(scheduler + "root.shared.maximum-am-resource-percent", 1);
    }

    private static int freePort(String host) throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName(host))) {
            return socket.getLocalPort();
        }
    }
}
