package org.atoll.driver.internal.runtime.yarn;

import java.time.Duration;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Hadoop's limits on the wait for a ResourceManager, where the site has not set its own. */
final class RetrySettings {
    private static final int INTERVAL_MILLIS = 2_000;

    private RetrySettings() {}

    /**
     * Returns a copy that waits as long as Hadoop does, and asks again every few seconds instead of every half minute.
     */
    static YarnConfiguration prompt(Configuration settings) {
        YarnConfiguration copy = new YarnConfiguration(settings);
        setUnlessChosen(copy, YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, INTERVAL_MILLIS);
        setUnlessChosen(copy, "ipc.client.connect.max.retries", 0);
        setUnlessChosen(copy, "ipc.client.connect.max.retries.on.timeouts", 0);
        return copy;
    }

    /** Returns the same, but with a shorter wait. */
    static YarnConfiguration within(Configuration settings, Duration limit) {
        YarnConfiguration copy = prompt(settings);
        setUnlessChosen(copy, YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS, limit.toMillis());
        return copy;
    }

    private static void setUnlessChosen(Configuration settings, String key, long value) {
        String[] sources = settings.getPropertySources(key);
        if (sources == null || sources[sources.length - 1].endsWith("-default.xml")) {
            settings.setLong(key, value);
        }
    }
}
