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
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/** Starts the NameNode and the ResourceManager on free ports, and adds their addresses to the site's settings. */
final class Masters {
    private static final List<String> RESOURCE_MANAGER_PORTS = List.of(
            "yarn.resourcemanager.address",
            "yarn.resourcemanager.scheduler.address",
            "yarn.resourcemanager.resource-tracker.address",
            "yarn.resourcemanager.admin.address");

    private Masters() {}

    static void startNameNode(Configuration site, String host, Path storage) throws IOException {
        site.setInt("dfs.replication", 1);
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
        for (String shared : List.of("/tmp", "/user")) {
            FileSystem.mkdirs(hdfs, new org.apache.hadoop.fs.Path(shared), new FsPermission("1777"));
        }
    }

    static void startResourceManager(Configuration site, String host) throws IOException, IllegalAccessException {
        site.set("yarn.resourcemanager.hostname", host);
        // The web proxy reads its port from the settings before it is bound, so this one cannot be 0.
        site.set("yarn.resourcemanager.webapp.address", host + ":" + freePort(host));
        site.setInt("yarn.scheduler.minimum-allocation-mb", 128);
        site.setInt("yarn.scheduler.maximum-allocation-mb", Node.MEMORY_MB);
        site.setInt("yarn.scheduler.maximum-allocation-vcores", Node.CORES);
        site.setInt("yarn.resourcemanager.am.max-attempts", 4);

        Configuration settings = SiteFiles.withDefaults(site);
        RESOURCE_MANAGER_PORTS.forEach(key -> settings.set(key, host + ":0"));
        settings.set("yarn.scheduler.capacity.root.queues", "default");
        settings.setInt("yarn.scheduler.capacity.root.default.capacity", 100);
        // With the default of a tenth, a second job would wait for the first.
        settings.setFloat("yarn.scheduler.capacity.maximum-am-resource-percent", 0.5f);
        // By default a small request goes anywhere before each node has had one chance to serve it.
        settings.setInt("yarn.scheduler.capacity.rack-locality-additional-delay", 1);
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

    private static int freePort(String host) throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName(host))) {
            return socket.getLocalPort();
        }
    }
}
