package org.atoll.driver.internal.status;

import com.sun.net.httpserver.HttpServer;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;
import org.atoll.operators.internal.net.Network;

/** Serves the page. */
final class PageServer implements Closeable {
    private final HttpServer server;

    private PageServer(HttpServer server) {
        this.server = server;
    }

    static PageServer start(Network network, Supplier<JobStatus> status, Timeline timeline) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(network.address(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                byte[] body = Page.html(status.get(), timeline).getBytes(StandardCharsets.UTF_8);
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            }
        });
        server.start();
        return new PageServer(server);
    }

    String url() {
        return "http://" + server.getAddress().getAddress().getHostAddress() + ":"
                + server.getAddress().getPort() + "/";
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
