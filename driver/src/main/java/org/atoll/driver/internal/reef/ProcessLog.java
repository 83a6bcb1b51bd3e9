package org.atoll.driver.internal.reef;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** One log for a process, a line a record. REEF's default is two files, with hundreds of lines about its insides. */
final class ProcessLog extends Formatter {
    /** The log manager holds loggers weakly, and would forget their levels. */
    private static final List<Logger> QUIET = new ArrayList<>();

    private ProcessLog() {}

    /** Leaves the loggers alone if the user has configured them. */
    static void install() {
        System.setOut(System.err);
        if (System.getProperty("java.util.logging.config.file") != null
                || System.getProperty("java.util.logging.config.class") != null) {
            return;
        }
        for (Handler handler : Logger.getLogger("").getHandlers()) {
            handler.setFormatter(new ProcessLog());
        }
        for (String name : List.of("org.apache.reef.runtime", "org.apache.reef.wake", "org.apache.reef.util")) {
            Logger logger = Logger.getLogger(name);
            logger.setLevel(Level.WARNING);
            QUIET.add(logger);
        }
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
