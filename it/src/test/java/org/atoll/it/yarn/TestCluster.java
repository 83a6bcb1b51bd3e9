package org.atoll.it.yarn;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;

/** {@code scripts/test-cluster}, and Hadoop's own clients to ask it what happened. */
final class TestCluster {
    /** Not the user who runs the daemons, as on a real cluster. */
    static final String USER = "trainer";

    private final Path confDir;
    private final Run daemons;
    private final YarnClient yarn = YarnClient.createYarnClient();
    private final FileSystem hdfs;

    TestCluster(Atoll owner, Path... files) throws IOException {
        confDir = owner.folder().resolve("conf");
        daemons = owner.startProgram(Stream.concat(
                                Stream.of(Atoll.root().resolve("scripts/test-cluster"), "--user", USER, confDir),
                                Stream.of(files))
                        .toArray())
                .within(Duration.ofMinutes(8));
        daemons.awaitThat("the ready line", () -> daemons.out().startsWith("ready"));
        Configuration settings = new YarnConfiguration();
        for (String name : List.of("core-site.xml", "hdfs-site.xml", "yarn-site.xml")) {
            settings.addResource(confDir.resolve(name).toUri().toURL());
        }
        yarn.init(settings);
        yarn.start();
        hdfs = FileSystem.newInstance(settings);
    }

    Path confDir() {
        return confDir;
    }

    Run daemons() {
        return daemons;
    }

    ApplicationReport report(Run job) {
        try {
            return yarn.getApplicationReport(
                    ApplicationId.fromString(JobFolder.open(job.jobFolder()).id()));
        } catch (IOException | YarnException e) {
            throw new AssertionError("YARN has no report of " + job, e);
        }
    }

    /** Returns the application that was submitted last. */
    ApplicationReport latest() {
        try {
            return Collections.max(yarn.getApplications(), Comparator.comparing(ApplicationReport::getApplicationId));
        } catch (IOException | YarnException e) {
            throw new AssertionError("YARN has no list of its applications", e);
        }
    }

    void kill(ApplicationReport application, String reason) throws IOException, YarnException {
        yarn.killApplication(application.getApplicationId(), reason);
    }

    int containers() {
        try {
            return yarn.getNodeReports(NodeState.RUNNING).stream()
                    .mapToInt(node -> node.getNumContainers())
                    .sum();
        } catch (IOException | YarnException e) {
            throw new AssertionError("YARN has no report of its nodes", e);
        }
    }

    /** Gives another user a home that holds this much. */
    org.apache.hadoop.fs.Path addUser(String user, long quotaBytes) throws IOException {
        var home = new org.apache.hadoop.fs.Path("/user", user);
        hdfs.mkdirs(home);
        hdfs.setOwner(home, user, user);
        hdfs.setQuota(home, Long.MAX_VALUE, quotaBytes);
        return home;
    }

    long countFiles(org.apache.hadoop.fs.Path folder) throws IOException {
        return hdfs.getContentSummary(folder).getFileCount();
    }

    /** Returns the applications that have a staging folder. */
    List<String> staging() {
        try {
            FileStatus[] entries = hdfs.globStatus(new org.apache.hadoop.fs.Path("/user/" + USER + "/.atoll/*"));
            return Stream.of(entries).map(entry -> entry.getPath().getName()).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sends SIGTERM, and waits for the daemons and all their containers to end. */
    void stop() throws IOException {
        yarn.stop();
        hdfs.close();
        if (daemons.isAlive()) {
            daemons.signal(daemons.pid(), "TERM");
        }
        daemons.within(Duration.ofMinutes(1)).awaitNoProcess();
    }
}
