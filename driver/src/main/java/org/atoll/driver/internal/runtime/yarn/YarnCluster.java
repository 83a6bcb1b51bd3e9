package org.atoll.driver.internal.runtime.yarn;

import java.io.Closeable;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.HAUtil;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.atoll.core.internal.net.Interfaces;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.internal.storage.HadoopSite;

/** A client's connection to the ResourceManager. Safe for many threads. */
final class YarnCluster implements Closeable {
    /** For the first answer: long enough for a failover, and a wrong address is not tried for a quarter of an hour. */
    private static final Duration FIRST_CONTACT_LIMIT = Duration.ofSeconds(30);

    /** One of these is not the host that asks, and the third is a spare. */
    private static final int KNOWN_NODES = 3;

    private final YarnConfiguration settings;
    private final YarnClient hasty;

    /** Waits out a restart of the ResourceManager for as long as Hadoop's settings say. */
    private final YarnClient patient;

    private volatile boolean hasAnswered;

    /** A request to the ResourceManager. */
    interface Call<T> {
        T on(YarnClient client) throws IOException, YarnException;
    }

    private YarnCluster(YarnConfiguration settings) {
        this.settings = settings;
        hasty = started(RetrySettings.within(settings, FIRST_CONTACT_LIMIT));
        patient = started(RetrySettings.prompt(settings));
    }

    private static YarnClient started(YarnConfiguration settings) {
        YarnClient client = YarnClient.createYarnClient();
        client.init(settings);
        client.start();
        return client;
    }

    static YarnCluster connect() throws IOException {
        YarnConfiguration settings;
        try {
            settings = new YarnConfiguration(HadoopSite.configuration());
        } catch (IOException e) {
            throw new BadInputException(String.valueOf(e.getMessage()), e);
        }
        String folder = Objects.toString(System.getenv(HadoopSite.VARIABLE), "");
        if (settings.getResource("yarn-site.xml") == null && !Files.exists(Path.of(folder, "yarn-site.xml"))) {
            throw new BadInputException("YARN needs " + HadoopSite.VARIABLE
                    + " to name the folder with the cluster's yarn-site.xml, and it is "
                    + (folder.isEmpty() ? "not set." : "'" + folder + "', which has none."));
        }
        if (UserGroupInformation.isSecurityEnabled()) {
            UserGroupInformation user = UserGroupInformation.getCurrentUser();
            if (!user.hasKerberosCredentials() && user.getTokens().isEmpty() && user.getRealUser() == null) {
                throw new BadInputException("The cluster wants Kerberos, and there is no ticket. Run kinit first.");
            }
        }
        return new YarnCluster(settings);
    }

    YarnConfiguration settings() {
        return settings;
    }

    /** Returns one kind of address of each ResourceManager. With several, Hadoop's own getters look for this host's. */
    List<String> addresses(String key, int defaultPort) {
        if (!HAUtil.isHAEnabled(settings)) {
            return List.of(settings.getTrimmed(key));
        }
        return HAUtil.getRMHAIds(settings).stream()
                .map(id -> settings.getTrimmed(
                        HAUtil.addSuffix(key, id),
                        settings.getTrimmed(HAUtil.addSuffix(YarnConfiguration.RM_HOSTNAME, id)) + ":" + defaultPort))
                .toList();
    }

    private List<String> addresses() {
        return addresses(YarnConfiguration.RM_ADDRESS, YarnConfiguration.DEFAULT_RM_PORT);
    }

    /** Returns a name that stays the same across restarts and failovers. */
    String name() {
        return settings.get(YarnConfiguration.RM_CLUSTER_ID, settings.get(YarnConfiguration.RM_ADDRESS));
    }

    /** Turns each failure into an {@link IOException} whose message is a sentence, with the original as its cause. */
    <T> T call(Call<T> call) throws IOException {
        try {
            T answer = call.on(hasAnswered ? patient : hasty);
            hasAnswered = true;
            return answer;
        } catch (ConnectException e) {
            throw new IOException(
                    "No ResourceManager answers at " + String.join(" or ", addresses()) + "; check "
                            + HadoopSite.VARIABLE + ", and that the cluster runs.",
                    e);
        } catch (IOException | YarnException e) {
            // A daemon's message goes on with its stack trace.
            String reason = Objects.toString(e.getMessage(), e.toString())
                    .lines()
                    .takeWhile(line -> !line.startsWith("\tat "))
                    .collect(Collectors.joining(" "));
            throw new IOException(reason, e);
        }
    }

    /** Returns nothing for an application that the ResourceManager has forgotten, or never had. */
    Optional<ApplicationReport> report(ApplicationId id) throws IOException {
        return call(yarn -> {
            try {
                return Optional.of(yarn.getApplicationReport(id));
            } catch (ApplicationNotFoundException e) {
                return Optional.empty();
            }
        });
    }

    void kill(ApplicationId id, String diagnostics) throws IOException {
        call(yarn -> {
            yarn.killApplication(id, diagnostics);
            return id;
        });
    }

    List<NodeReport> nodes() throws IOException {
        return call(yarn -> yarn.getNodeReports(NodeState.RUNNING));
    }

    List<String> hosts() throws IOException {
        return nodes().stream()
                .map(node -> node.getNodeId().getHost())
                .distinct()
                .toList();
    }

    /** Returns hosts whose routes show a process which of its addresses the rest of a job can reach. */
    List<String> knownHosts() throws IOException {
        List<String> knownHosts =
                new ArrayList<>(hosts().stream().limit(KNOWN_NODES).toList());
        addresses().forEach(address -> knownHosts.add(address.replaceFirst(":\\d+$", "")));
        knownHosts.add(Interfaces.facing(knownHosts).getHostAddress());
        return knownHosts.stream().distinct().toList();
    }

    /** YARN calls an application finished while its master still runs, so its containers are counted too. */
    static boolean isOver(ApplicationReport report) {
        return switch (report.getYarnApplicationState()) {
            case FINISHED, FAILED, KILLED -> !hasContainers(report);
            default -> false;
        };
    }

    /** A history server's report has no count. */
    static boolean hasContainers(ApplicationReport report) {
        return report.getApplicationResourceUsageReport() != null
                && report.getApplicationResourceUsageReport().getNumUsedContainers() > 0;
    }

    @Override
    public void close() {
        hasty.stop();
        patient.stop();
    }
}
