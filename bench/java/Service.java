import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/** An HTTP service on loopback that sorts and formats a small list. It greets with its port. */
public final class Service {
    private static void answer(HttpExchange exchange) throws IOException {
        byte[] body = ThreadLocalRandom.current().ints(50, 0, 100_000).sorted()
                .mapToObj(cents -> String.format("{\"cents\":%d}", cents))
                .collect(Collectors.joining(",", "[", "]"))
                .getBytes(StandardCharsets.UTF_8);
        exchange.sendResponseHeaders(200, body.length);
        try (OutputStream out = exchange.getResponseBody()) {
            out.write(body);
        }
    }

    public static void main(String[] args) throws Exception {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        HttpServer server =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 64);
        server.createContext("/", Service::answer);
        server.setExecutor(Executors.newFixedThreadPool(16));
        server.start();
        Turns.serve(Integer.toString(server.getAddress().getPort()), durationNs -> "");
    }
}
