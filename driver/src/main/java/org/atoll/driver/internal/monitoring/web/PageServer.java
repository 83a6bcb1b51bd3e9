package org.atoll.driver.internal.monitoring.web;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.atoll.core.internal.net.Network;

/**
 * Serves the page, its data and the metrics, below the {@link PageKeys}. This is the one port of a job that has no
 * handshake, so it changes nothing, and what any request can cost it is bounded. It never redirects, and no error
 * repeats a path. The classes that make the answers load on first use.
 */
public final class PageServer implements Closeable {
    static final int MAX_CONNECTIONS = 128;
    static final int REQUEST_SECONDS = 5;

    /** An open page asks for data every second, so it asks once in this time. */
    private static final Duration VIEWER_INTERVAL = Duration.ofMillis(1300);

    /** Less than the server allows for a response. */
    private static final Duration END_WAIT = Duration.ofSeconds(20);

    private static final int MAX_WAITERS = MAX_CONNECTIONS / 4;
    private static final String JSON = "application/json";
    private static final String TEXT = "text/plain; charset=utf-8";
    private static final String NO_KEY =
            "This address lacks the job's key. 'atoll status' shows the whole address to the job's owner.\n";

    static {
        // The JDK's server takes its limits from these alone, and reads them once. Times are in seconds.
        Map.of(
                        "jdk.httpserver.maxConnections",
                        MAX_CONNECTIONS,
                        "sun.net.httpserver.maxReqHeaderSize",
                        64 << 10,
                        "sun.net.httpserver.maxReqTime",
                        REQUEST_SECONDS,
                        "sun.net.httpserver.maxRspTime",
                        30,
                        "sun.net.httpserver.idleInterval",
                        10)
                .forEach((name, limit) -> System.getProperties().putIfAbsent(name, limit.toString()));
    }

    private final HttpServer server;
    /** One for each connection that is being served: their limit bounds these, and a slow one delays no other. */
    private final ExecutorService threads = Executors.newCachedThreadPool();

    private final PageKeys keys;
    private final Supplier<PageData> source;
    private final CountDownLatch ended = new CountDownLatch(1);
    private final Semaphore waiters = new Semaphore(MAX_WAITERS);

    private volatile long viewedNanos = System.nanoTime() - VIEWER_INTERVAL.toNanos();

    private PageServer(PageKeys keys, Supplier<PageData> source) throws IOException {
        this.server = HttpServer.create();
        this.keys = keys;
        this.source = source;
    }

    public static PageServer start(Network network, Supplier<PageData> source) throws IOException {
        PageServer page = new PageServer(new PageKeys(network.secret()), source);
        page.bind(network);
        page.server.setExecutor(page.threads);
        page.server.createContext("/", page::serve);
        page.server.start();
        return page;
    }

    /** Returns the address for the job's owner. */
    public String url() {
        return root() + keys.owner() + "/";
    }

    /** Returns an address that others may learn. */
    public String trackingUrl() {
        return root() + keys.tracking() + "/";
    }

    private String root() {
        InetSocketAddress bound = server.getAddress();
        String host = bound.getAddress().getHostAddress();
        return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + bound.getPort() + "/";
    }

    /** Answers the pages that wait for the job's end. */
    public void announceEnd() {
        ended.countDown();
    }

    /** Gives a page that is open in a browser the time to see how the job ended. Returns at once if none is. */
    public void awaitViewers() throws InterruptedException {
        if (waiters.availablePermits() < MAX_WAITERS || System.nanoTime() - viewedNanos < VIEWER_INTERVAL.toNanos()) {
            Thread.sleep(VIEWER_INTERVAL.toMillis());
        }
    }

    @Override
    public void close() {
        server.stop(0);
        announceEnd();
        threads.shutdown();
    }

    private void bind(Network network) throws IOException {
        for (int port = network.ports().first(); ; port++) {
            try {
                server.bind(new InetSocketAddress(network.address(), port), MAX_CONNECTIONS);
                return;
            } catch (BindException e) {
                if (port >= network.ports().last()) {
                    throw new BindException("No port of " + network.ports() + " is free for the job's page ("
                            + e.getMessage() + "); widen --port-range");
                }
            }
        }
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Optional<PageKeys.Access> access =
                    keys.check(exchange.getRequestURI().getPath());
            if (access.isEmpty()) {
                send(exchange, HttpURLConnection.HTTP_FORBIDDEN, TEXT, NO_KEY);
            } else if (!List.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
                exchange.getResponseHeaders().set("Allow", "GET, HEAD");
                send(exchange, HttpURLConnection.HTTP_BAD_METHOD, TEXT, "This page is read-only.\n");
            } else {
                answer(exchange, access.get());
            }
        }
    }

    private void answer(HttpExchange exchange, PageKeys.Access access) throws IOException {
        switch (access.route()) {
            case "" -> send(exchange, HttpURLConnection.HTTP_OK, "text/html; charset=utf-8", Page.html(data(access)));
            case "data" -> sendData(exchange, access);
            case "end" -> sendEnd(exchange, access);
            case "metrics" ->
                send(
                        exchange,
                        HttpURLConnection.HTTP_OK,
                        Metrics.CONTENT_TYPE,
                        Metrics.text(source.get().status()));
            default ->
                send(exchange, HttpURLConnection.HTTP_NOT_FOUND, TEXT, "There are only the page and 'metrics'.\n");
        }
    }

    private String data(PageKeys.Access access) {
        return access.isOwner() ? source.get().forOwner() : source.get().forTracking();
    }

    private void sendData(HttpExchange exchange, PageKeys.Access access) throws IOException {
        viewedNanos = System.nanoTime();
        send(exchange, HttpURLConnection.HTTP_OK, JSON, data(access));
    }

    /** A browser stops the timers of a hidden tab, but not its requests. So the page keeps one open, for the end. */
    private void sendEnd(HttpExchange exchange, PageKeys.Access access) throws IOException {
        if (!waiters.tryAcquire()) {
            send(exchange, HttpURLConnection.HTTP_UNAVAILABLE, TEXT, "Too many pages are open.\n");
            return;
        }
        try {
            ended.await(END_WAIT.toMillis(), TimeUnit.MILLISECONDS);
            sendData(exchange, access);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            waiters.release();
        }
    }

    private static void send(HttpExchange exchange, int code, String type, String text) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.getResponseHeaders().set("Cache-Control", "no-store");
        exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
        exchange.getResponseHeaders().set("Referrer-Policy", "no-referrer");
        if (exchange.getRequestMethod().equals("HEAD")) {
            exchange.sendResponseHeaders(code, -1);
        } else {
            byte[] body = text.getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(code, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
