package org.atoll.it.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.atoll.core.internal.control.ResultStore;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.membership.Snapshot;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.net.Secret;
import org.atoll.core.internal.protocol.Report;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.monitoring.rpc.JobService;
import org.atoll.driver.internal.monitoring.status.JobControl;
import org.atoll.driver.internal.spec.JobTitle;
import org.atoll.tasks.Reporter;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The real service and page in a browser, for jobs that would be slow or large to run. */
class PageIT {
    private static Browser browser;

    @TempDir
    Path folder;

    private final List<Snapshot.TaskState> tasks = new CopyOnWriteArrayList<>();
    private JobService service;

    @BeforeAll
    static void startBrowser() {
        browser = new Browser();
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @BeforeEach
    void startService() throws IOException {
        service = JobService.start(
                "job-1",
                new JobTitle("test", "run", List.of(JobTitle.nameOf("/home/ann/parts/*.gz"))),
                Network.loopback(Secret.random()),
                folder.resolve("journal"),
                new ResultStore(folder));
        service.attach(new JobControl() {
            @Override
            public Snapshot snapshot() {
                return new Snapshot(
                        System.currentTimeMillis(),
                        true,
                        1,
                        List.of(),
                        List.of(),
                        List.copyOf(tasks),
                        tasks.size(),
                        0,
                        "");
            }

            @Override
            public void scale(int workers) {
                throw new AssertionError("The page changes nothing");
            }

            @Override
            public void stop(Outcome outcome) {
                throw new AssertionError("The page changes nothing");
            }
        });
        browser.resize(1280);
    }

    @AfterEach
    void stopService() {
        browser.open("about:blank");
        service.close();
    }

    @Test
    void aSlipDoesNotZoomAndKeysReadValues() {
        for (int i = 0; i <= 100; i++) {
            service.record(new LoggedEvent.Series(i, i, Map.of("loss", 100.0 - i)));
        }
        browser.open(service.pageUrl());
        String width = "curve.plot.scales.x.max - curve.plot.scales.x.min";

        browser.drag(".u-over", 2);
        assertThat(browser.evaluate(width)).isEqualTo(100L);
        browser.drag(".u-over", 200);
        assertThat(((Number) browser.evaluate(width)).doubleValue()).isLessThan(50);
        browser.find("#unzoom").click();
        assertThat(browser.evaluate(width)).isEqualTo(100L);

        browser.find("#curve").sendKeys(Keys.END, Keys.ARROW_LEFT, Keys.ARROW_LEFT);
        assertThat(browser.text("#readout")).isEqualTo("2.00000000 at iteration 98");
    }

    @Test
    void theCursorKeepsItsIterationAsTheCurveGrowsAndIsZoomed() {
        plot(0, 100);
        browser.open(service.pageUrl());
        browser.find("#curve").sendKeys(Keys.END, Keys.ARROW_LEFT);

        plot(101, 400);
        browser.evaluate("refresh()");
        assertThat(browser.evaluate("curve.plot.data[0][curve.plot.cursor.idx]"))
                .isEqualTo(99L);
        browser.find("#curve").sendKeys(Keys.ARROW_LEFT);
        assertThat(browser.text("#readout")).isEqualTo("98.0000000 at iteration 98");

        browser.drag(".u-over", 200);
        long first = (Long) browser.evaluate("Math.ceil(curve.plot.scales.x.min)");
        assertThat(first).isGreaterThan(100);
        browser.find("#curve").sendKeys(Keys.HOME, Keys.ARROW_LEFT, Keys.ARROW_RIGHT);
        assertThat(browser.text("#readout")).endsWith("at iteration " + (first + 1));
    }

    @Test
    void stagesAreNamedAndARestartUndoesTheLaterOnes() {
        for (int fit = 1; fit <= 3; fit++) {
            enter("Fit " + fit + " of 21: lambda " + fit);
            plot(10 * fit, 10 * fit + 9);
        }
        enter("Fit 2 of 21: lambda 2");
        plot(25, 26);
        browser.open(service.pageUrl());

        assertThat(browser.text("#figures")).contains("Fit 2 of 21", "lambda 2");
        assertThat(browser.evaluate("curve.stages.map(stage => stage.iteration).join()"))
                .isEqualTo("10,20");
        browser.find("#curve").sendKeys(Keys.HOME);
        assertThat(browser.text("#readout")).endsWith("iteration 10. Fit 1 of 21: lambda 1");
    }

    @Test
    void withoutItsDriverNothingIsSaidToBeRunning() {
        addTask("SlaveTask-0", "");
        browser.open(service.pageUrl());
        assertThat(browser.text("#state")).isEqualTo("running");

        service.close();
        browser.evaluate("refresh()");

        assertThat(browser.text("#state")).isEqualTo("unknown");
        assertThat((String) browser.evaluate("document.title")).startsWith("unknown");
        assertThat(browser.text("body")).contains("does not answer").doesNotContain("running");
    }

    @Test
    void aGlobIsShownWithItsFolderButNotAtTheTrackingUrl() {
        browser.open(service.pageUrl());
        assertThat(browser.text("#command")).isEqualTo("atoll run on parts/*.gz");
        browser.open(service.trackingUrl());
        assertThat(browser.text("#command")).isEqualTo("atoll run on files that match *.gz");
    }

    @Test
    void valuesThatAreNotFiniteAreShown() {
        service.record(new LoggedEvent.Series(0, 0, Map.of("loss", 1.0)));
        service.record(new LoggedEvent.Series(1, 1, Map.of("loss", Double.NaN)));
        service.record(new LoggedEvent.Iteration(1, 1, Double.POSITIVE_INFINITY));
        browser.open(service.pageUrl());

        assertThat(browser.text("#figures")).contains("NaN", "Infinity");
    }

    @Test
    void aLogScaleEndsAtTheLatestValueAndShowsTheTarget() {
        service.record(new LoggedEvent.Described(0, 10, Map.of("gradient", 1e-6), Map.of()));
        for (int i = 0; i < 3; i++) {
            service.record(new LoggedEvent.Iteration(i, i, 1));
            service.record(new LoggedEvent.Series(i, i, Map.of("gradient", Math.pow(10, -i))));
        }
        browser.open(service.pageUrl());
        browser.find("#series option[value=gradient]").click();

        assertThat(browser.evaluate("curve.plot.data[1].join()")).isEqualTo("0,-1,-2");
        assertThat(browser.evaluate("curve.plot.scales.y.min <= -6")).isEqualTo(true);
        assertThat(browser.text("#legend")).contains("Target");
    }

    @Test
    void amongAThousandTasksTheTroubledComeFirstAndAnyCanBeFound() {
        for (int i = 0; i < 1000; i++) {
            addTask("SlaveTask-" + i, i == 876 ? "it broke" : "");
        }
        browser.open(service.pageUrl());

        assertThat(browser.text("#tally")).contains("999 running", "1 failed");
        assertThat(browser.text("[data-task] b")).isEqualTo("SlaveTask-876");
        assertThat(browser.evaluate("document.querySelectorAll('[data-task]').length"))
                .isEqualTo(50L);
        browser.find("#filter").sendKeys("-998");
        assertThat(browser.text("#tasks")).startsWith("SlaveTask-998").doesNotContain("876");
    }

    @Test
    void onAPhoneAReasonCanBeReadAndNamesStayInView() {
        String reason = "its process was ended by signal 9";
        addTask("SlaveTask-0", reason);
        service.record(new LoggedEvent.TaskFailed(0, "SlaveTask-0", 1, reason, false));
        browser.resize(390);
        browser.open(service.pageUrl());
        browser.evaluate("document.querySelector('#tasks').closest('.scrolls').scrollLeft = 1000");

        assertThat(browser.evaluate("document.documentElement.scrollWidth <= 390"))
                .isEqualTo(true);
        for (String selector : List.of("[data-task] b", ".now", ".attempt .reason", "#marks .prose")) {
            String box = "JSON.stringify(document.querySelector(arguments[0]).getBoundingClientRect())";
            assertThat(browser.evaluate(
                            "(b => b.left >= 0 && b.right <= 390 && b.width > 60 && b.height < 80)(JSON.parse(" + box
                                    + "))",
                            selector))
                    .as("%s at %s", selector, browser.evaluate(box, selector))
                    .isEqualTo(true);
        }
    }

    @Test
    void badInputIsToldOnceAndWholeButNotAtTheTrackingUrl() throws IOException {
        String message = "/data/rows, line 3, \"1 private\": \"private\" has no value.";
        addTask("SlaveTask-0", "bad input");
        service.record(new LoggedEvent.TaskFailed(0, "SlaveTask-0", 1, "bad input: " + message, true));
        JobFolder.Description job =
                new JobFolder.Description(JobFolder.VERSION, "job-1", "test", "local", 0, null, null);
        service.finishAlone(Outcome.of(Outcome.Kind.BAD_INPUT, message), new JobFolder(folder, job));

        browser.open(service.pageUrl());
        assertThat(browser.text("body")).containsOnlyOnce(message);
        browser.open(service.trackingUrl());
        assertThat(browser.text("body"))
                .contains("SlaveTask-0", "atoll status job-1")
                .doesNotContain("private");
        browser.open(folder.resolve("report.html").toUri().toString());
        assertThat(browser.text("body")).containsOnlyOnce(message);
    }

    @Test
    void attemptsThatAreUsedUpShowTheirReasons() {
        String message = "SlaveTask-0 failed once, which is all that --max-attempts allows:\n"
                + "  attempt 1 of SlaveTask-0: it broke (log: /logs/a.log)";
        service.finish(Outcome.of(Outcome.Kind.FAILED, message));
        browser.open(service.pageUrl());
        assertThat(browser.text("#notices")).isEqualTo(message);
    }

    private void plot(int first, int last) {
        for (int i = first; i <= last; i++) {
            service.record(new LoggedEvent.Series(i, i, Map.of("loss", (double) i)));
        }
    }

    private void enter(String stage) {
        service.record(new LoggedEvent.Described(0, 0, Map.of(), Map.of(Reporter.STAGE, stage)));
    }

    private void addTask(String task, String failure) {
        Snapshot.Phase phase = failure.isEmpty() ? Snapshot.Phase.RUNNING : Snapshot.Phase.FAILED;
        long future = System.currentTimeMillis() + 3_600_000;
        tasks.add(new Snapshot.TaskState(
                task,
                List.of(new Snapshot.AttemptState(
                        1, phase, "e", "node1", 1, "/logs/a.log", 0, future, failure, List.of(), Report.NONE))));
    }
}
