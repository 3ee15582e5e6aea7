import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Waits on loopback sockets straight after working, and prints how each wait ended. */
final class Timeouts {
    private static final int MILLIS = 150;

    private Timeouts() {}

    /** Nobody accepts, so once the backlog is full a connection gets no answer. */
    private static void connect(ServerSocket server) throws IOException {
        List<Socket> queued = new ArrayList<>();
        while (true) {
            Socket socket = new Socket();
            queued.add(socket);
            Spin.cpuMillis(25);
            long start = System.nanoTime();
            try {
                socket.connect(server.getLocalSocketAddress(), MILLIS);
            } catch (SocketTimeoutException expected) {
                boolean early = System.nanoTime() - start < (MILLIS - 2) * 1_000_000L;
                System.out.println("connect timed out" + (early ? " early" : ""));
                return;
            }
        }
    }

    private static void accept(ServerSocket server) throws IOException {
        Spin.cpuMillis(25);
        Spin.start("caller", () -> {
            LockSupport.parkNanos(MILLIS * 1_000_000L);
            try {
                new Socket(server.getInetAddress(), server.getLocalPort()).close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        server.accept().close();
        System.out.println("accepted");
    }

    public static void main(String[] args) throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket full = new ServerSocket(0, 1, loopback);
                ServerSocket open = new ServerSocket(0, 1, loopback)) {
            connect(full);
            accept(open);
        }
    }
}
