package org.atoll.it.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.atoll.driver.JobEvent;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Jars;
import org.atoll.it.harness.Run;
import org.atoll.it.monitoring.tasks.Straggler;
import org.atoll.trainer.training.SlowProblem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Watches real jobs from outside, in a terminal and in a browser. */
class MonitoringIT {
    private static final String PROXY_PATH = "/proxy/application_1_0001";

    @RegisterExtension
    final Atoll atoll = new Atoll();

    @Test
    void thePageFollowsTrainingThroughAFailureAndAResize() throws Exception {
        try (Browser browser = new Browser()) {
            Run job = atoll.startJob(
                    "bgd",
                    "--input",
                    SlowProblem.writeSeparable(atoll.folder().resolve("rows.svm")),
                    "--name=census",
                    "--workers=2",
                    "--optimizer",
                    "gd",
                    "--lambda",
                    0,
                    "--eps",
                    0,
                    "--iterations",
                    100_000_000);
            job.awaitEvent(JobEvent.Iteration.class, event -> true);
            browser.open(status(job).path("page").asText());
            long first = lastPlotted(browser);
            job.awaitThat("a longer curve", () -> lastPlotted(browser) > first);

            assertThat(browser.text("header")).contains("census", "atoll bgd on rows.svm");
            job.awaitThat("the time left", () -> browser.text("#figures").contains("Time left"));
            assertThat(browser.text("#figures"))
                    .contains("of 100,000,000", "Gradient")
                    .doesNotContain("View");
            assertThat(browser.text("#counters")).contains("through its rows");

            job.signalTask("SlaveTask-1", "KILL");
            job.awaitThat(
                    "the second attempt",
                    () -> browser.text("[data-task=SlaveTask-1]").matches("(?s)SlaveTask-1\\s+running\\s+2\\s.*"));
            assertThat(browser.text("[data-task=SlaveTask-1] + .attempt"))
                    .startsWith("Attempt 1 failed")
                    .containsPattern("atoll logs local-\\S+ SlaveTask-1");

            atoll.run("scale", job.jobFolder(), 3).succeeds();
            job.awaitThat(
                    "four nodes",
                    () -> browser.evaluate("document.querySelectorAll('#topology circle').length")
                            .equals(4L));
            atoll.run("scale", job.jobFolder(), 1).succeeds();
            job.awaitThat(
                    "one worker with every shard",
                    () -> browser.evaluate("job.tasks.map(t => t.shards.length > 0).join()")
                            .equals("false,true,false,false"));
            assertThatARestartShows(job, browser);
            assertThat(browser.errors()).isEmpty();

            hide(browser);
            job.signal(job.pid(), "TERM");
            job.await().awaitNoProcess();
            assertThat(browser.text("#state")).isEqualTo("killed");
            assertThat(browser.text("#notices")).doesNotContain("does not answer");
            browser.open(Files.copy(
                            job.jobFolder().resolve("report.html"),
                            atoll.folder().resolve("alone.html"))
                    .toUri()
                    .toString());
            assertThat(browser.text("#state")).isEqualTo("killed");
            assertThat(browser.text("#marks")).contains("SlaveTask-1 failed", "Scaled to 3 workers");
            List<JobEvent.Iteration> iterations = job.events(JobEvent.Iteration.class);
            assertThat(lastPlotted(browser))
                    .isEqualTo(iterations.get(iterations.size() - 1).iteration());
            assertThat(browser.evaluate("performance.getEntriesByType('resource').length"))
                    .isEqualTo(0L);
            String log = (String) browser.evaluate(
                    "document.querySelector('[data-task=SlaveTask-1] + .attempt a').getAttribute('href')");
            assertThat(job.jobFolder().resolve(log)).content().contains("Attempt 1 of SlaveTask-1 starts");
        }
    }

    private static void assertThatARestartShows(Run job, Browser browser) {
        job.signalTask("MasterTask", "KILL");
        job.awaitThat("the lost run", () -> browser.text("#legend").contains("Before the restart"));
        assertThat(browser.evaluate("job.curves[0].points[0].at(-1) === job.iteration"))
                .isEqualTo(true);
    }

    /** Does to the page what a browser does in the end to a hidden tab, and waits for the last timer to have fired. */
    private static void hide(Browser browser) {
        browser.evaluate("new Promise(stopped => window.setTimeout = () => stopped())");
    }

    @Test
    void aWarningAndAKilledCommandReachTheReport() throws IOException {
        Run unfinished = atoll.job("train", "--optimizer", "gd", "--iterations", 2, "--runtime", "threads")
                .succeeds();
        Run rounds = atoll.startJob("broadcast", "--workers", 1, "--iterations", 100_000_000);
        try (Browser browser = new Browser()) {
            browser.open(report(unfinished));
            assertThat(unfinished.err()).containsOnlyOnce("before it converged");
            assertThat(browser.text("#state")).isEqualTo("succeeded, with a warning");
            assertThat(browser.text("#notices")).contains("before it converged");
            assertThat(browser.text("#result")).contains("Not converged", "it reached --iterations", "not tested");
            assertThat(browser.evaluate("job.title.data.join()")).isEqualTo("a synthetic sample");
            assertThat(browser.text("#figures")).contains("2 of 2", "target").doesNotContain("100%");
            assertThat(browser.text("#command")).contains("atoll bgd", "--optimizer gd --iterations 2");

            rounds.awaitEvent(JobEvent.Iteration.class, event -> true);
            rounds.signal(rounds.pid(), "KILL");
            browser.open(report(rounds.awaitNoProcess()));
            assertThat(browser.text("#state")).isEqualTo("killed");
            assertThat(browser.text("main")).contains("Milliseconds a round").doesNotContain("Objective");
        }
    }

    @Test
    void theReportOfASearchSaysWhichPenaltyWonAndHowGoodTheModelIs() throws IOException {
        StringBuilder rows = new StringBuilder("<i>size</i>,label\n");
        for (int i = 0; i < 200; i++) {
            rows.append(i).append(i + i % 7 * 20 > 160 ? ",yes\n" : ",no\n");
        }
        for (String name : List.of("train.csv", "valid.csv", "test.csv")) {
            Files.writeString(atoll.folder().resolve(name), rows);
        }
        String options = "--input train.csv --validate valid.csv --test test.csv --label label --lambda 1000,10,0"
                + " --runtime threads --json";
        Run job = atoll.job("train", (Object[]) options.split(" ", -1)).succeeds();
        double accuracy = job.json().path("test").path("accuracy").asDouble();

        try (Browser browser = new Browser()) {
            browser.open(report(job));
            assertThat(browser.text("#result .facts"))
                    .contains("Converged", "lambda 0\n", String.format(Locale.ROOT, "%.2f%%", 100 * accuracy))
                    .containsPattern("baseline 5\\d\\.\\d\\d%");
            assertThat(browser.text("#result .marked td")).isEqualTo("0");
            assertThat(browser.text("#result")).contains("<i>size</i>", "Calibration", "Predicted yes");
            assertThat(browser.evaluate("result.plots[0].data[0].join()")).isEqualTo("0,1,3");
            assertThat(browser.evaluate("job.title.data.join()")).isEqualTo("train.csv,valid.csv (for validation)");
            assertThat(browser.evaluate("job.stages.map(stage => stageParts(stage.name).heading).join()"))
                    .isEqualTo("Fit 1 of 4,Fit 2 of 4,Fit 3 of 4,Fit 4 of 4");
            assertThat(browser.errors()).isEmpty();
        }
    }

    private static String report(Run job) {
        return job.jobFolder().resolve("report.html").toUri().toString();
    }

    @Test
    void aSlowWorkerIsNamedAndAUsersTextStaysText() throws Exception {
        try (Browser browser = new Browser()) {
            Run job = startStragglers();
            job.awaitTask("SlaveTask-0", 2);
            String finding = "SlaveTask-1 is slow: .* Waiting for it: MasterTask, SlaveTask-0, SlaveTask-2\\.";
            HttpServer proxy = proxy(status(job).path("page").asText());
            try {
                browser.open("http://127.0.0.1:" + proxy.getAddress().getPort() + PROXY_PATH);
                Object loaded = browser.evaluate("job.time");
                job.awaitThat(
                        "an update through the proxy",
                        () -> !browser.evaluate("job.time").equals(loaded));
                job.awaitThat(
                        "the finding on the page",
                        () -> browser.text("#notices").matches(finding));
                assertThat(browser.text("#counters")).isEqualTo("<script>\t4");
                assertThat(browser.text(".attempt")).contains(Straggler.MARKUP);
                assertThat(browser.errors()).isEmpty();
            } finally {
                proxy.stop(0);
            }

            // Each report is a glimpse, and may catch the slow worker in the instant that it waits too.
            Run watch = atoll.start("status", job.jobFolder(), "--watch");
            watch.awaitThat(
                    "the finding in the terminal", () -> watch.out().lines().anyMatch(line -> line.matches(finding)));
            assertThat(watch.out())
                    .containsPattern("SlaveTask-1 +running, slow")
                    .containsPattern("SlaveTask-2 +running .* for SlaveTask-1, .* in allReduce")
                    .contains("alert(1)>\\x1b[2J")
                    .doesNotContain("\033");

            JsonNode spec =
                    atoll.run("spec", job.jobFolder(), "--wait").succeeds().json();
            assertThat(spec.toString())
                    .matches("\\{\"master\":\\[A],\"worker\":\\[A,A,A]}".replace("A", "\"127.0.0.1:\\d+\""));

            job.signal(
                    job.awaitEvent(JobEvent.DriverRunning.class, event -> true).pid(), "KILL");
            job.exits(1);
            watch.succeeds();
            assertThatTheFolderOutlivesItsDriver(job);
        }
    }

    private void assertThatTheFolderOutlivesItsDriver(Run job) {
        JsonNode last = status(job);
        assertThat(last.path("state").asText()).isEqualTo("failed");
        assertThat(last.path("tasks"))
                .hasSize(4)
                .allMatch(task -> task.path("state").asText().equals("stopped"));
        assertThat(job.jobFolder().resolve("report.html")).content().contains("SlaveTask-2");
        assertThat(atoll.run("logs", last.path("job").asText(), "SlaveTask-0")
                        .succeeds()
                        .out())
                .contains(
                        "logged by SlaveTask-0 in attempt 1",
                        "logged by SlaveTask-0 in attempt 2",
                        "printed by SlaveTask-0")
                .doesNotContain("by SlaveTask-2");
        assertThat(atoll.run("logs", job.jobFolder(), "SlaveTask-9").exits(2).err())
                .contains("SlaveTask-2");
        assertThat(atoll.run("scale", job.jobFolder(), 2).exits(1).err()).contains("has ended");
    }

    private Run startStragglers() {
        Path jar = Jars.ofPackage(Straggler.class, atoll.folder().resolve("tasks.jar"));
        String task = Straggler.class.getName();
        return atoll.startJob("run", "--jar", jar, "--master", task, "--task", task, "--workers", 3);
    }

    private JsonNode status(Run job) {
        return atoll.run("status", job.jobFolder(), "--json").succeeds().json();
    }

    private static long lastPlotted(Browser browser) {
        return (Long) browser.evaluate("curve.plot.data[0][curve.plot.data[1].findLastIndex(value => value != null)]");
    }

    /** Serves the page below a path, as YARN's proxy does. */
    private static HttpServer proxy(String page) throws IOException {
        HttpServer proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        proxy.createContext(PROXY_PATH, exchange -> {
            String rest = exchange.getRequestURI().getPath().substring(PROXY_PATH.length());
            var upstream =
                    URI.create(page + rest.replaceFirst("^/", "")).toURL().openConnection();
            try (exchange;
                    InputStream body = upstream.getInputStream()) {
                exchange.getResponseHeaders().set("Content-Type", upstream.getContentType());
                exchange.sendResponseHeaders(200, 0);
                body.transferTo(exchange.getResponseBody());
            }
        });
        // The page keeps one request open.
        proxy.setExecutor(request -> new Thread(request).start());
        proxy.start();
        return proxy;
    }
}
