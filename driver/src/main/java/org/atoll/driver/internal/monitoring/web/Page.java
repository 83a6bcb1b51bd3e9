package org.atoll.driver.internal.monitoring.web;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.UUID;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.monitoring.status.JobStatus;
import org.atoll.driver.internal.monitoring.status.StatusFiles;
import org.atoll.driver.internal.monitoring.status.Timeline;

/**
 * The job's page as one file, with its styles, scripts and data inside. The live page and {@code report.html} are the
 * same but for their data. The script asks for newer data for as long as the job has not ended.
 */
public final class Page {
    /** The version is that of the WebJar in the build. */
    private static final String CHART_LIBRARY = "/META-INF/resources/webjars/uplot/1.6.30/dist/";

    private static final String TEMPLATE = resources("page.html");
    private static final String STYLES = resources(CHART_LIBRARY + "uPlot.min.css", "page.css");
    private static final String SCRIPTS = resources(
            CHART_LIBRARY + "uPlot.iife.min.js",
            "elements.js",
            "curve.js",
            "topology.js",
            "tasks.js",
            "sections.js",
            "page.js");

    private Page() {}

    /** Writes the last status of a job, and its report. */
    public static void saveFinal(JobFolder folder, JobStatus last, Timeline timeline) {
        JobStatus status = timeline.addWarningsTo(last);
        new StatusFiles(folder.path()).saveFinal(status, report(folder, status, timeline));
    }

    /** Returns the text of {@code report.html}. */
    public static String report(JobFolder folder, JobStatus status, Timeline timeline) {
        return html(new PageData(folder.description().title(), status, timeline).forReport(folder));
    }

    static String html(String json) {
        // With no '<' in it, no text of a user's can end the element that holds the data.
        String data = json.replace("<", "\\u003c");
        return String.format(TEMPLATE, UUID.randomUUID(), STYLES, data, SCRIPTS);
    }

    private static String resources(String... names) {
        StringBuilder text = new StringBuilder();
        for (String name : names) {
            try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream(name), name)) {
                text.append(new String(in.readAllBytes(), StandardCharsets.UTF_8));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return text.toString();
    }
}
