package org.atoll.driver.internal.runtime.yarn;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.UndeclaredThrowableException;
import java.net.HttpURLConnection;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authentication.client.AuthenticatedURL;
import org.apache.hadoop.security.ssl.SSLFactory;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.LogAggregationStatus;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.logaggregation.ContainerLogsRequest;
import org.apache.hadoop.yarn.logaggregation.filecontroller.LogAggregationFileControllerFactory;
import org.apache.hadoop.yarn.webapp.util.WebAppUtils;
import org.atoll.core.internal.net.Address;
import org.jspecify.annotations.Nullable;

/** Reads a container's log from where YARN has it: its NodeManager, or later the file system. For one thread. */
final class LogSources implements Closeable {
    private static final Logger LOG = Logger.getLogger(LogSources.class.getName());
    private static final int TIMEOUT_MILLIS = 5_000;
    private static final int MAX_FILE_BYTES = 16 << 20;

    /** A node deletes each log as it uploads it, and the upload shows only once all are done. */
    private static final Duration AGGREGATION_WAIT = Duration.ofSeconds(20);

    private static final long POLL_MILLIS = 200;
    private static final Set<LogAggregationStatus> AGGREGATING = Set.of(
            LogAggregationStatus.NOT_START, LogAggregationStatus.RUNNING, LogAggregationStatus.RUNNING_WITH_FAILURE);

    /** YARN wraps a file in a few lines of its own. */
    private static final Pattern HEADER = Pattern.compile("LogLength:(\\d{1,18})\nLogContents:\n");

    private static final String FOOTER = "End of LogType:";

    private final YarnCluster cluster;
    private final YarnConfiguration settings;
    private final ApplicationId application;

    /** Each would cost a timeout for every container that it ran. */
    private final Set<String> deadNodes = new HashSet<>();

    private @Nullable SSLFactory tls;
    private @Nullable ApplicationReport report;

    LogSources(YarnCluster cluster, ApplicationId application) {
        this.cluster = cluster;
        this.application = application;
        settings = cluster.settings();
    }

    /** Returns the last 16 MiB of a log, if it can be had. */
    Optional<String> read(LogFiles.Location container, String name) {
        return fromNode(container, name).or(() -> aggregated(container, name));
    }

    /** Asks each ResourceManager in turn, since any of them may be the active one. */
    byte[] askResourceManager(String path) throws IOException {
        IOException failure = new IOException("No ResourceManager answered " + path);
        List<String> managers = YarnConfiguration.useHttps(settings)
                ? cluster.addresses(
                        YarnConfiguration.RM_WEBAPP_HTTPS_ADDRESS, YarnConfiguration.DEFAULT_RM_WEBAPP_HTTPS_PORT)
                : cluster.addresses(YarnConfiguration.RM_WEBAPP_ADDRESS, YarnConfiguration.DEFAULT_RM_WEBAPP_PORT);
        for (String manager : managers) {
            try {
                return get(manager + path);
            } catch (IOException e) {
                failure.addSuppressed(e);
            }
        }
        throw failure;
    }

    @Override
    public void close() {
        if (tls != null) {
            tls.destroy();
        }
    }

    private Optional<String> fromNode(LogFiles.Location container, String name) {
        if (deadNodes.contains(container.node())) {
            return Optional.empty();
        }
        try {
            return unwrap(get(container.node() + "/ws/v1/node/containers/" + container.container() + "/logs/" + name
                    + "?size=-" + MAX_FILE_BYTES));
        } catch (IOException e) {
            LOG.log(Level.FINE, "Could not read " + name + " of " + container, e);
            if (e instanceof SocketTimeoutException || e instanceof SocketException) {
                deadNodes.add(container.node());
            }
            return Optional.empty();
        }
    }

    private Optional<String> aggregated(LogFiles.Location container, String name) {
        if (!settings.getBoolean(YarnConfiguration.LOG_AGGREGATION_ENABLED, false)) {
            return Optional.empty();
        }
        try {
            String owner = awaitAggregation().getUser();
            ContainerLogsRequest request = new ContainerLogsRequest();
            request.setAppId(application);
            request.setAppOwner(owner);
            request.setContainerId(container.container());
            // Only the files whose names contain this are searched.
            request.setNodeId(Address.parse(container.node()).host());
            request.setLogTypes(Set.of(name));
            request.setBytes(-MAX_FILE_BYTES);
            ByteArrayOutputStream page = new ByteArrayOutputStream();
            new LogAggregationFileControllerFactory(settings)
                    .getFileControllerForRead(application, owner)
                    .readAggregatedLogs(request, page);
            return unwrap(page.toByteArray());
        } catch (IOException | RuntimeException e) {
            LOG.log(Level.FINE, "Could not read the aggregated " + name + " of " + container, e);
            return Optional.empty();
        }
    }

    private ApplicationReport awaitAggregation() throws IOException {
        long deadlineNanos = System.nanoTime() + AGGREGATION_WAIT.toNanos();
        while (report == null) {
            ApplicationReport latest =
                    cluster.report(application).orElseThrow(() -> new IOException("YARN has forgotten the job"));
            LogAggregationStatus status = latest.getLogAggregationStatus();
            if (YarnCluster.isOver(latest)
                    && status != null
                    && AGGREGATING.contains(status)
                    && System.nanoTime() - deadlineNanos < 0
                    && !Thread.currentThread().isInterrupted()) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
            } else {
                report = latest;
            }
        }
        return report;
    }

    private static Optional<String> unwrap(byte[] bytes) {
        String page = new String(bytes, StandardCharsets.UTF_8);
        Matcher header = HEADER.matcher(page);
        int end = page.lastIndexOf(FOOTER);
        return header.find() && end >= header.end() ? Optional.of(page.substring(header.end(), end)) : Optional.empty();
    }

    private byte[] get(String address) throws IOException {
        var url = URI.create(WebAppUtils.getHttpSchemePrefix(settings) + withUser(address))
                .toURL();
        try {
            HttpURLConnection connection = UserGroupInformation.isSecurityEnabled()
                    ? UserGroupInformation.getCurrentUser().doAs((PrivilegedExceptionAction<HttpURLConnection>)
                            () -> new AuthenticatedURL(null, this::configure)
                                    .openConnection(url, new AuthenticatedURL.Token()))
                    : configure((HttpURLConnection) url.openConnection());
            connection.setRequestProperty("Accept", "application/json, text/plain");
            try (InputStream in = connection.getInputStream()) {
                return in.readNBytes(2 * MAX_FILE_BYTES);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("Interrupted", e);
        } catch (UndeclaredThrowableException e) {
            throw new IOException("The cluster's web service refused this user", e);
        }
    }

    /** Without Kerberos, Hadoop takes a request that names no user for a stranger's, and its ACLs hide the job. */
    private static String withUser(String address) throws IOException {
        if (UserGroupInformation.isSecurityEnabled()) {
            return address;
        }
        String user = UserGroupInformation.getCurrentUser().getShortUserName();
        return address + (address.contains("?") ? "&" : "?") + "user.name="
                + URLEncoder.encode(user, StandardCharsets.UTF_8);
    }

    /** Applies the trust store of {@code ssl-client.xml}, as Hadoop's own clients do. */
    private HttpURLConnection configure(HttpURLConnection connection) throws IOException {
        connection.setConnectTimeout(TIMEOUT_MILLIS);
        connection.setReadTimeout(TIMEOUT_MILLIS);
        if (tls == null && YarnConfiguration.useHttps(settings)) {
            SSLFactory factory = new SSLFactory(SSLFactory.Mode.CLIENT, settings);
            try {
                factory.init();
            } catch (GeneralSecurityException e) {
                throw new IOException("Hadoop cannot use the settings in ssl-client.xml", e);
            }
            tls = factory;
        }
        return tls == null ? connection : tls.configure(connection);
    }
}
