package org.atoll.testcluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code scripts/test-cluster}. */
@Command(
        name = "test-cluster",
        description = "Runs HDFS and YARN on this machine, prints a line that begins with \"ready\", and stops"
                + " everything on SIGTERM or Ctrl-C. Nothing that was stored in it is kept.",
        showDefaultValues = true)
public final class TestCluster implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "CONF_DIR", description = "Gets the client configuration and the log.")
    private Path confDir;

    @Parameters(index = "1..*", paramLabel = "FILE", description = "Copied to hdfs:///data/.")
    private List<Path> files = new ArrayList<>();

    @Option(names = "--nodes", description = "NodeManagers of 4 GiB, each with a DataNode.")
    private int nodeCount = 2;

    @Option(names = "--host", description = "What the daemons bind. Whoever reaches it can run commands as you.")
    private String host = "localhost";

    @Option(
            names = "--user",
            paramLabel = "NAME",
            description = "Gets a home in HDFS. You need none, as its superuser.")
    private List<String> users = new ArrayList<>();

    @Option(names = "--join", description = "Only add nodes, to the running cluster that CONF_DIR describes.")
    private boolean join;

    @Option(names = "--kerberos", description = "Secure the cluster; clients then source CONF_DIR/kerberos.env.")
    private boolean kerberos;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    @SuppressWarnings("UnusedVariable") // picocli acts on it
    private boolean help;

    private final List<Node> nodes = new CopyOnWriteArrayList<>();

    public static void main(String[] args) {
        // The daemons' threads would keep a half-started cluster alive.
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            System.exit(CommandLine.ExitCode.SOFTWARE);
        });
        System.exit(new CommandLine(new TestCluster()).execute(args));
    }

    @Override
    public Integer call() throws Exception {
        for (Path file : files) {
            if (!Files.isReadable(file)) {
                System.err.println("Cannot read " + file);
                return CommandLine.ExitCode.USAGE;
            }
        }
        confDir = Files.createDirectories(confDir).toRealPath();
        System.setProperty(
                "atoll.cluster.log",
                confDir.resolve(join ? host + ".log" : "cluster.log").toString());
        Path storage = Files.createTempDirectory("atoll-test-cluster-");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(storage)));
        // Jetty unpacks the daemons' pages there.
        System.setProperty("java.io.tmpdir", storage.toString());
        // Lets daemons of one kind share a JVM.
        DefaultMetricsSystem.setMiniClusterMode(true);

        Configuration site = join ? SiteFiles.read(confDir) : startMasters(storage);
        for (int i = 0; i < nodeCount; i++) {
            nodes.add(Node.start(site, host, storage.resolve("node-" + i), confDir));
        }
        if (!files.isEmpty()) {
            upload(site);
        }
        System.out.println("ready: export HADOOP_CONF_DIR=" + confDir + "  # the cluster's page: http://"
                + site.get(YarnConfiguration.RM_WEBAPP_ADDRESS));
        new CountDownLatch(1).await();
        return 0;
    }

    private Configuration startMasters(Path storage) throws Exception {
        Configuration site = new Configuration(false);
        if (kerberos) {
            Realm.start(site, host, storage.resolve("kdc"), confDir);
        }
        UserGroupInformation.setConfiguration(SiteFiles.withDefaults(site));
        Masters.startNameNode(site, host, storage.resolve("namenode"), users);
        Masters.startResourceManager(site, host);
        SiteFiles.write(site, confDir);
        return site;
    }

    private void upload(Configuration site) throws IOException {
        FileSystem hdfs = FileSystem.get(SiteFiles.withDefaults(site));
        var data = new org.apache.hadoop.fs.Path("/data");
        FileSystem.mkdirs(hdfs, data, new FsPermission("755"));
        for (Path file : files) {
            hdfs.copyFromLocalFile(new org.apache.hadoop.fs.Path(file.toUri()), data);
        }
        for (FileStatus copy : hdfs.listStatus(data)) {
            hdfs.setPermission(copy.getPath(), new FsPermission(copy.isDirectory() ? "755" : "644"));
        }
    }

    /** The masters end with the JVM. Only containers and files would outlast it. */
    private void stop(Path storage) {
        List<ProcessHandle> containers = ProcessHandle.current().descendants().toList();
        nodes.parallelStream().forEach(Node::stop);
        Stream.concat(containers.stream(), ProcessHandle.current().descendants())
                .forEach(ProcessHandle::destroyForcibly);
        FileUtil.fullyDelete(storage.toFile());
    }
}
