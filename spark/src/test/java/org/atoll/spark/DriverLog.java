package org.atoll.spark;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Collects what Atoll logs in Spark's driver, until it is closed. */
final class DriverLog extends Handler implements AutoCloseable {
    final List<String> lines = new CopyOnWriteArrayList<>();

    private final Logger logger = Logger.getLogger("org.atoll.spark");
    private final Consumer<String> listener;

    DriverLog(Consumer<String> listener) {
        this.listener = listener;
        logger.setLevel(Level.FINE);
        logger.addHandler(this);
    }

    @Override
    public void publish(LogRecord record) {
        lines.add(record.getMessage());
        listener.accept(record.getMessage());
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        logger.removeHandler(this);
    }
}
