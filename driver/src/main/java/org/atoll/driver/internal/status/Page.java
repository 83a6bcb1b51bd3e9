package org.atoll.driver.internal.status;

/** The job's page. */
final class Page {
    private Page() {}

    static String html(JobStatus status, Timeline timeline) {
        return "<!doctype html><title>Atoll</title>" + status.state() + ", "
                + timeline.curve().size() + " points";
    }
}
