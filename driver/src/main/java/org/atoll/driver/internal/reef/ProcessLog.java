package org.atoll.driver.internal.reef;

import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;

/** One log for a process, a line a record. REEF's default is two files, with hundreds of lines about its insides. */
public final class ProcessLog extends Formatter {
    /** The log manager holds loggers weakly, and would forget their levels. */
    private static final List<Logger> QUIET = new ArrayList<>();

    /** Whether what the process prints goes to its log too. */
    @NamedParameter(doc = "Whether standard output goes to the log.", default_value = "true")
    public static final class TakesOutput implements Name<Boolean> {
        private TakesOutput() {}
    }

    private ProcessLog() {}

    /** Leaves the loggers alone if the user has configured them. */
    static void install() {

        if (System.getProperty("java.util.logging.config.file") != null
                || System.getProperty("java.util.logging.config.class") != null) {
            return;
        }
        for (Handler handler : Logger.getLogger("").getHandlers()) {
            handler.setFormatter(new ProcessLog());
        }
        for (String insides : List.of("runtime", "wake", "util")) {
            quiet("org.apache.reef." + insides, Level.WARNING);
            // Some of REEF's loggers are named by Class.toString().
            quiet("class org.apache.reef." + insides, Level.SEVERE);
        }
        // The handlers that a driver leaves to REEF say what they were told, and what they did about it.
        quiet("org.apache.reef.runtime.common.driver.defaults", Level.INFO);
        // These warn of what is routine: a first task's start, and an evaluator's end when the driver has killed it.
        quiet("org.apache.reef.runtime.local", Level.SEVERE);
        quiet("org.apache.reef.runtime.common.driver.evaluator.EvaluatorManager", Level.SEVERE);
        quiet("org.apache.reef.runtime.common.driver.task.TaskRepresenter", Level.SEVERE);
    }

    private static void quiet(String name, Level level) {
        Logger logger = Logger.getLogger(name);
        logger.setLevel(level);
        QUIET.add(logger);
    }

    /** Copies this process's log to a file, until the result is closed. */
    public static Closeable copyTo(Path file) throws IOException {
        Handler handler = new StreamHandler(new FileOutputStream(file.toFile(), true), new ProcessLog()) {
            @Override
            public synchronized void publish(LogRecord record) {
                super.publish(record);
                flush();
            }
        };
        Logger.getLogger("").addHandler(handler);
        return () -> {
            Logger.getLogger("").removeHandler(handler);
            handler.close();
        };
    }

    @Override
    public String format(LogRecord record) {
        StringWriter text = new StringWriter();
        PrintWriter out = new PrintWriter(text);
        out.println(Instant.ofEpochMilli(record.getMillis()) + " " + record.getLevel() + " " + record.getLoggerName()
                + ": " + formatMessage(record));
        if (record.getThrown() != null) {
            record.getThrown().printStackTrace(out);
        }
        return text.toString();
    }
}
