package org.atoll.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.logging.LogManager;
import java.util.stream.Stream;
import org.atoll.driver.command.Subcommand;
import org.atoll.driver.command.Terminal;
import org.atoll.driver.internal.folder.AtollHome;
import org.atoll.driver.internal.plan.UserClasses;

/** The jar's entry point: it readies the process, and leaves the rest to the {@link Dispatcher}. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        List<Path> hadoop = HadoopClassPath.of(System.getenv());
        if (hadoop.isEmpty() || UserClasses.ownClassPath().containsAll(hadoop)) {
            run(arguments);
            return;
        }
        // A running JVM's class path cannot grow, so Atoll is loaded again from a longer one.
        List<URL> entries = new ArrayList<>();
        for (Path entry : Stream.concat(UserClasses.ownClassPath().stream(), hadoop.stream())
                .toList()) {
            entries.add(entry.toUri().toURL());
        }
        ClassLoader loader = new URLClassLoader(entries.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        Thread.currentThread().setContextClassLoader(loader);
        loader.loadClass(Main.class.getName()).getMethod("run", String[].class).invoke(null, (Object) arguments);
    }

    /** Runs the command with the class path as it is, and exits. */
    public static void run(String[] arguments) {
        // Libraries log to the console by default. A job sends their logs to its folder.
        LogManager.getLogManager().reset();
        // Standard output carries results alone, whatever a user's class prints in this process.
        System.setOut(System.err);
        AtollHome.current().restrict();
        Terminal terminal = new Terminal(utf8(FileDescriptor.out), utf8(FileDescriptor.err), errIsTerminal());
        Dispatcher dispatcher =
                new Dispatcher(ServiceLoader.load(Subcommand.class).stream().toList(), terminal);
        System.exit(dispatcher.execute(arguments));
    }

    private static PrintWriter utf8(FileDescriptor stream) {
        return new PrintWriter(new FileOutputStream(stream), false, StandardCharsets.UTF_8);
    }

    /** Java can only tell whether input and output both are a terminal, so Linux is asked first. */
    @SuppressWarnings("SystemConsoleNull") // Its successor, Console.isTerminal, needs Java 22.
    private static boolean errIsTerminal() {
        if ("dumb".equals(System.getenv("TERM"))) {
            return false;
        }
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException e) {
            return System.console() != null;
        }
    }
}
