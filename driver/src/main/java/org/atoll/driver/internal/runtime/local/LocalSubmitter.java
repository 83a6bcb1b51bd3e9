package org.atoll.driver.internal.runtime.local;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import javax.inject.Inject;
import org.apache.reef.client.FailedRuntime;
import org.apache.reef.client.parameters.ResourceManagerErrorHandler;
import org.apache.reef.runtime.common.client.DriverConfigurationProvider;
import org.apache.reef.runtime.common.client.api.JobSubmissionEvent;
import org.apache.reef.runtime.common.client.api.JobSubmissionHandler;
import org.apache.reef.runtime.common.files.ClasspathProvider;
import org.apache.reef.runtime.common.files.FileResource;
import org.apache.reef.runtime.common.files.REEFFileNames;
import org.apache.reef.runtime.local.client.parameters.RootFolder;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.ExternalConstructor;
import org.apache.reef.tang.InjectionFuture;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.tang.formats.ConfigurationSerializer;
import org.apache.reef.wake.EventHandler;
import org.atoll.core.internal.net.Daemon;
import org.atoll.core.internal.net.Encryption;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.net.Secret;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.owndriver.OwnDriver;
import org.atoll.driver.internal.reef.Binding;
import org.atoll.driver.internal.reef.Exit;
import org.atoll.driver.internal.reef.JvmCommand;
import org.atoll.driver.internal.reef.ProcessLog;
import org.atoll.parameters.Encrypt;

/** Starts a user's own REEF driver in the folders that REEF's local runtime would use, and tells REEF if it dies. */
public final class LocalSubmitter implements JobSubmissionHandler {

    /** For a driver that has been told to close, or has finished, to exit by itself. */
    private static final long EXIT_WAIT_SECONDS = 5;

    private final Path root;
    private final OwnDriver.Options options;
    private final Network network;
    private final DriverConfigurationProvider configurations;
    private final ConfigurationSerializer serializer;
    private final ClasspathProvider classPath;
    private final REEFFileNames names;
    private final InjectionFuture<EventHandler<FailedRuntime>> errors;
    private final List<Driver> drivers = new CopyOnWriteArrayList<>();
    private volatile String applicationId = "";
    private volatile boolean closed;

    private record Driver(Process process, String mark, Path secretFile, Path shipped) {}

    @Inject
    LocalSubmitter(
            @Parameter(RootFolder.class) String root,
            OwnDriver.Options options,
            Network network,
            DriverConfigurationProvider configurations,
            ConfigurationSerializer serializer,
            ClasspathProvider classPath,
            REEFFileNames names,
            @Parameter(ResourceManagerErrorHandler.class) InjectionFuture<EventHandler<FailedRuntime>> errors) {
        this.root = Path.of(root).toAbsolutePath();
        this.options = options;
        this.network = network;
        this.configurations = configurations;
        this.serializer = serializer;
        this.classPath = classPath;
        this.names = names;
        this.errors = errors;
    }

    /** Returns what a REEF client merges with the configuration of REEF's local runtime. */
    public static Configuration configuration() {
        return OwnDriver.client(ClientNetwork.class, Provider.class);
    }

    @Override
    public void onNext(JobSubmissionEvent job) {
        try {
            launch(job);
            applicationId = job.getIdentifier();
        } catch (IOException e) {
            throw new UncheckedIOException("Could not start the driver of " + job.getIdentifier(), e);
        }
    }

    @Override
    public String getApplicationId() {
        return applicationId;
    }

    @Override
    public void close() throws IOException {
        closed = true;
        for (Driver driver : drivers) {
            driver.process
                    .onExit()
                    .completeOnTimeout(driver.process, EXIT_WAIT_SECONDS, TimeUnit.SECONDS)
                    .join();
            JobProcesses.killAll(driver.mark);
            Files.deleteIfExists(driver.secretFile);
            LocalFiles.delete(driver.shipped);
        }
        drivers.clear();
    }

    private void launch(JobSubmissionEvent job) throws IOException {
        Path folder = root.resolve(job.getIdentifier() + "-" + System.currentTimeMillis());
        Path home = folder.resolve("driver");
        copy(job.getGlobalFileSet(), home.resolve(names.getGlobalFolderPath()));
        copy(job.getLocalFileSet(), home.resolve(names.getLocalFolderPath()));
        Path secretFile = folder.resolve("secret");
        JobFolder.writeSecret(secretFile, network.secret());

        String mark = LocalRuntime.newId("local");
        List<Binding> bootstrap = new ArrayList<>(
                LocalNetwork.bindings(secretFile, "", LocalNetwork.Peers.NONE, network.ports(), network.encryption()));
        bootstrap.add(Binding.of(ProcessLog.TakesOutput.class, "false"));
        JvmCommand command = new JvmCommand(
                DriverProcess.java(options.javaHome()).toString(),
                String.join(File.pathSeparator, classPath.getDriverClasspath()),
                List.of(JobProcesses.mark(mark)),
                bootstrap);

        Configuration theirs = configurations.getDriverConfiguration(
                folder.toUri(), job.getRemoteId(), job.getIdentifier(), job.getConfiguration());
        Path file = home.resolve(names.getDriverConfigurationPath());
        serializer.toFile(
                Binding.build(OwnDriver.bindings(theirs, command.forEvaluators()), theirs.getClassHierarchy()),
                file.toFile());
        Path log = home.resolve(names.getDriverStderrFileName());
        Process process = DriverProcess.of(command.driver(OwnDriver.memoryMb(job), file.toString()), home, false)
                .redirectOutput(home.resolve(names.getDriverStdoutFileName()).toFile())
                .redirectError(log.toFile())
                .start();
        drivers.add(new Driver(process, mark, secretFile, home.resolve(names.getGlobalFolderPath())));
        Daemon.start("atoll-driver-watch", () -> watch(process, job.getIdentifier(), log));
    }

    private void watch(Process driver, String job, Path log) {
        int status = driver.onExit().join().exitValue();
        if (status != 0 && status != Exit.ORPHANED && !closed) {
            errors.get().onNext(OwnDriver.lost(job, LocalFiles.describeDeath(log, OptionalInt.of(status))));
        }
    }

    /**
     * As in REEF, the first of several files with one name is the one that is shipped. A link would follow a rebuild.
     */
    private static void copy(Set<FileResource> files, Path folder) throws IOException {
        Files.createDirectories(folder);
        for (FileResource file : files) {
            Path target = Path.of(file.getPath()).toAbsolutePath();
            Path copy = folder.resolve(target.getFileName());
            if (Files.isRegularFile(target) && !Files.exists(copy)) {
                Files.copy(target, copy);
            }
        }
    }

    /** Puts this in the place of REEF's own handler. */
    static final class Provider implements ExternalConstructor<JobSubmissionHandler> {
        private final LocalSubmitter submitter;

        @Inject
        Provider(LocalSubmitter submitter) {
            this.submitter = submitter;
        }

        @Override
        public JobSubmissionHandler newInstance() {
            return submitter;
        }
    }

    /** The client draws the secret, and its drivers get it from a file. */
    static final class ClientNetwork implements ExternalConstructor<Network> {
        private final Encryption encryption;

        @Inject
        ClientNetwork(@Parameter(Encrypt.class) String encryption) {
            this.encryption = Encryption.parse(encryption);
        }

        @Override
        public Network newInstance() {
            return Network.loopback(Secret.random()).withEncryption(encryption);
        }
    }
}
