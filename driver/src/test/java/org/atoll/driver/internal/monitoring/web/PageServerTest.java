package org.atoll.driver.internal.monitoring.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.atoll.core.internal.control.ResultStore;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.membership.Outcome;
import org.atoll.core.internal.net.Encryption;
import org.atoll.core.internal.net.Network;
import org.atoll.core.internal.net.PortRange;
import org.atoll.core.internal.net.Secret;
import org.atoll.core.internal.protocol.Report;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.monitoring.analysis.FakeJob;
import org.atoll.driver.internal.monitoring.rpc.JobService;
import org.atoll.driver.internal.monitoring.status.JobStatus;
import org.atoll.driver.internal.spec.JobTitle;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class PageServerTest {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final FakeJob job = new FakeJob();
    private JobService service;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        service = JobService.start(
                "job-1",
                new JobTitle("test", "", List.of()),
                Network.loopback(Secret.random()),
                folder.resolve("journal"),
                new ResultStore(folder));
        service.attach(job);
    }

    @AfterEach
    void stop() {
        service.close();
    }

    @Test
    void aUsersTextCannotLeaveItsPlaceInThePageOrTheMetrics() throws Exception {
        job.report("SlaveTask-0", FakeJob.counting(0, Map.of("</script><b>\"\n%s", 3L)));

        assertThat(get("")).contains("\\u003c/script>\\u003cb>\\\"\\n%s").doesNotContain("</script><b>");
        assertThat(get("metrics").lines()).contains("atoll_job_counter{name=\"</script><b>\\\"\\n%s\"} 3.0");
    }

    @Test
    void metricsGiveTheJobAndEachTask() throws Exception {
        job.report("SlaveTask-0", Report.NONE).report("SlaveTask-1", Report.NONE);
        service.status();
        job.report("SlaveTask-0", FakeJob.spent(9, 1)).report("SlaveTask-1", FakeJob.spent(1, 9));
        service.record(new LoggedEvent.Iteration(0, 12, 0.5));

        assertThat(get("metrics").lines())
                .contains(
                        "atoll_job_state{id=\"job-1\",state=\"running\"} 1.0",
                        "atoll_job_iteration 12.0",
                        "atoll_job_objective 0.5",
                        "# TYPE atoll_task_waiting_seconds_total counter",
                        "atoll_task_waiting_seconds_total{task=\"SlaveTask-1\"} 9.0",
                        "atoll_task_slow{task=\"SlaveTask-0\"} 1.0",
                        "atoll_task_slow{task=\"SlaveTask-1\"} 0.0");
    }

    @Test
    void valuesThatAreNotFiniteStayInTheStatusAndTheMetrics() throws Exception {
        service.record(new LoggedEvent.Series(0, 1, Map.of("loss", 0.5)));
        service.record(new LoggedEvent.Series(0, 2, Map.of("loss", Double.NaN, "norm", Double.POSITIVE_INFINITY)));
        service.record(new LoggedEvent.Iteration(0, 2, Double.NaN));

        assertThat(get("metrics").lines())
                .contains(
                        "atoll_job_objective NaN",
                        "atoll_job_series{name=\"loss\"} NaN",
                        "atoll_job_series{name=\"norm\"} +Inf");
        String saved = Json.write(service.status());
        assertThat(saved).contains("\"objective\":\"NaN\"", "\"loss\":\"NaN\"", "\"norm\":\"Infinity\"");
        JobStatus read = Json.parse(saved, JobStatus.class);
        assertThat(read.objective()).isNaN();
        assertThat(read.reported().series()).containsEntry("norm", Double.POSITIVE_INFINITY);
    }

    @Test
    void theOwnerSeesWholeMessagesAndTheTrackingUrlNone() throws Exception {
        String reason = "NumberFormatException: For input string: \"private\"\nCaused by: a private cause";
        job.fail("SlaveTask-0", reason, Report.NONE);
        service.record(new LoggedEvent.TaskFailed(0, "SlaveTask-0", 1, reason, false));
        service.record(new LoggedEvent.Warning(0, "SlaveTask-0", "a private warning"));

        assertThat(get("data")).contains(Json.write(reason), "a private warning");
        for (String route : List.of("", "data", "metrics")) {
            assertThat(read(service.trackingUrl() + route))
                    .contains("job-1", "SlaveTask-0")
                    .doesNotContain("private", key(service.pageUrl()));
        }

        service.finish(Outcome.of(Outcome.Kind.BAD_INPUT, "line 3: 1 private:1"));
        assertThat(get("end")).contains("line 3: 1 private:1");
        assertThat(read(service.trackingUrl() + "end")).contains("failed").doesNotContain("private");
    }

    @Test
    void withoutAKeyNothingOfTheJobIsServed() throws Exception {
        String key = key(service.pageUrl());
        String root = service.pageUrl().replace(key + "/", "");
        assertThat(service.pageUrl()).matches("http://127.0.0.1:\\d+/[0-9a-f]{32}/");

        for (String path :
                List.of("", "data", "end", "metrics", key.substring(1) + "/", key + "0/", "x/" + key + "/")) {
            HttpResponse<String> refusal = request("GET", root + path);
            assertThat(refusal.statusCode()).as(path).isEqualTo(403);
            assertThat(refusal.body() + refusal.headers()).doesNotContain("job-1", key, key(service.trackingUrl()));
        }
        assertThat(read(root + key)).contains("job-1").doesNotContain(key);
        assertThat(send("GET", "").headers().firstValue("Referrer-Policy")).contains("no-referrer");
    }

    @Test
    void theOwnersKeyAlsoWorksBelowTheTrackingUrl() throws Exception {
        service.record(new LoggedEvent.Warning(0, "SlaveTask-0", "a private warning"));

        assertThat(read(service.trackingUrl() + key(service.pageUrl()) + "/data"))
                .contains("a private warning");
        assertThat(request("GET", service.trackingUrl() + "0".repeat(32) + "/data")
                        .statusCode())
                .isEqualTo(404);
    }

    @Test
    void aJobsDriversShareItsKeyAndNoOtherJobHasIt() throws Exception {
        Network network = Network.loopback(Secret.random());
        try (PageServer first = PageServer.start(network, () -> null);
                PageServer second = PageServer.start(network, () -> null)) {
            assertThat(key(first.url())).isEqualTo(key(second.url())).isNotEqualTo(key(service.pageUrl()));
        }
    }

    @Test
    void nothingButReadingIsServed() throws Exception {
        assertThat(send("POST", "data").statusCode()).isEqualTo(405);
        assertThat(send("GET", "../secret").statusCode()).isEqualTo(404);
        assertThat(send("HEAD", "").statusCode()).isEqualTo(200);
        assertThatThrownBy(() -> send("GET", "?" + "x".repeat(1 << 20))).isInstanceOf(IOException.class);
    }

    @Test
    void unfinishedRequestsDelayNobodyAndAreDropped() throws Exception {
        List<Socket> stalled = new ArrayList<>();
        URI page = URI.create(service.pageUrl());
        for (int i = 0; i < PageServer.MAX_CONNECTIONS / 2; i++) {
            stalled.add(new Socket(page.getHost(), page.getPort()));
            stalled.get(i).getOutputStream().write("GET / HT".getBytes(StandardCharsets.US_ASCII));
        }

        assertThat(get("data")).contains("job-1");
        for (Socket socket : stalled) {
            try (socket) {
                socket.setSoTimeout(6 * PageServer.REQUEST_SECONDS * 1000);
                assertThat(socket.getInputStream().read()).isEqualTo(-1);
            }
        }
    }

    @Test
    void thePageKeepsToThePortRange() throws Exception {
        int taken = URI.create(service.pageUrl()).getPort();
        InetAddress loopback = InetAddress.getLoopbackAddress();
        Function<Integer, Network> upTo =
                last -> new Network(Secret.random(), loopback, new PortRange(taken, last), Encryption.AUTO);

        assertThatThrownBy(() -> PageServer.start(upTo.apply(taken), () -> null))
                .hasMessageContaining("--port-range");
        try (PageServer next = PageServer.start(upTo.apply(taken + 100), () -> null)) {
            assertThat(URI.create(next.url()).getPort()).isBetween(taken + 1, taken + 100);
        }
    }

    private static String key(String url) {
        return URI.create(url).getPath().replace("/", "");
    }

    private String get(String path) throws Exception {
        return read(service.pageUrl() + path);
    }

    private static String read(String url) throws Exception {
        HttpResponse<String> response = request("GET", url);
        assertThat(response.statusCode()).isEqualTo(200);
        return response.body();
    }

    private HttpResponse<String> send(String method, String path) throws Exception {
        return request(method, service.pageUrl() + path);
    }

    private static HttpResponse<String> request(String method, String url) throws Exception {
        return HTTP.send(
                HttpRequest.newBuilder(URI.create(url))
                        .method(method, HttpRequest.BodyPublishers.noBody())
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
