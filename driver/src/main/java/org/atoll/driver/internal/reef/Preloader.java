package org.atoll.driver.internal.reef;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.crypto.Mac;
import org.apache.reef.tang.JavaClassHierarchy;
import org.apache.reef.tang.Tang;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.net.Daemon;
import org.atoll.core.internal.net.Secret;
import org.atoll.driver.internal.loading.ProcessClasses;
import org.atoll.parameters.Workers;
import org.atoll.tasks.internal.agent.HostedTask;
import org.atoll.tasks.internal.agent.TaskBindings;

/** A starting process is busy on one core. Another can meanwhile set up the libraries that it needs next. */
public final class Preloader {
    private static final Logger LOG = Logger.getLogger(Preloader.class.getName());

    private static volatile CompletableFuture<?> tang = CompletableFuture.completedFuture(true);

    private Preloader() {}

    /** Sets up what a process needs to talk to another. */
    public static void begin() {
        Daemon.start("atoll-preload", () -> {
            Json.read(Json.write(new Address("", 0)), Address.class);
            Secret.random();
            try {
                Mac.getInstance("HmacSHA256");
            } catch (NoSuchAlgorithmException e) {
                LOG.log(Level.FINE, "The first handshake will report this", e);
            }
        });
    }

    /**
     * Sets up what a local driver needs between reading its configuration and launching its evaluators.
     *
     * @param messages one of each family of messages that it will write
     */
    public static void beginDriver(List<Object> messages) {
        Daemon.start("atoll-preload-driver", () -> {
            // Wake names its threads with a format, and REEF's local runtime asks for the machine's memory.
            LOG.fine(String.format("The machine has %d bytes", memoryBytes()));
            messages.forEach(Json::write);
        });
    }

    private static long memoryBytes() {
        return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
    }

    /** Has Tang study the classes that every job's plan binds, while a client parses its command line. */
    public static void beginTang() {
        tang = CompletableFuture.runAsync(Preloader::study, work -> Daemon.start("atoll-preload-tang", work));
    }

    /** Waits for {@link #beginTang}, since Tang is not safe for two threads while it studies classes. */
    public static void awaitTang() {
        tang.join();
    }

    private static void study() {
        ProcessClasses.cacheLookups();
        JavaClassHierarchy classes = Tang.Factory.getTang().getDefaultClassHierarchy();
        for (Class<?> type : List.of(Workers.class, HostedTask.class, TaskBindings.class)) {
            classes.getNode(type);
        }
    }
}
