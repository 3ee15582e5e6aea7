import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.channels.Selector;

/** Waits straight after working, in every way, and prints each wait that went wrong. */
public final class NativeWaits {
    private static final String[] CALLS = {
        "poll", "select", "epoll_wait", "nanosleep", "sem_timedwait", "raw poll", "recv", "selector",
        "accept", "sleep", "computed poll"
    };
    private static final int MILLIS = 8;

    /** Returns errno, or 0 if the wait timed out. */
    private static native int await(String call, int millis);

    /** Returns errno of a wait that the application's own signal interrupts. */
    private static native int awaitOwnSignal();

    private static int awaitAny(String call) throws IOException, InterruptedException {
        if (call.equals("selector")) {
            try (Selector selector = Selector.open()) {
                return selector.select(MILLIS + 1);
            }
        }
        if (call.equals("accept")) {
            try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                server.setSoTimeout(MILLIS + 1);
                server.accept().close();
                return -1;
            } catch (SocketTimeoutException expected) {
                return 0;
            }
        }
        if (call.equals("sleep")) {
            Thread.sleep(MILLIS);
            return 0;
        }
        return await(call, MILLIS);
    }

    private static void check(String call) {
        try {
            for (int i = 0; i < 3; i++) {
                Spin.cpuMillis(i == 0 ? 3 : 1);
                long start = System.nanoTime();
                int error = awaitAny(call);
                /* A socket's timeout is counted in ticks, and may end up to one early. */
                if (error != 0 || System.nanoTime() - start < (call.equals("recv") ? 0 : MILLIS * 1_000_000L)) {
                    System.out.println(call + " ended early, with error " + error);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        System.loadLibrary("native_waits");
        /* Long enough on the CPU for the profiler to give this thread its cheapest clock. */
        Spin.cpuMillis(300);
        check("poll");
        for (String call : CALLS) {
            Spin.run(call, () -> check(call));
        }
        Spin.run("signalled", () -> System.out.println("own signal: " + awaitOwnSignal()));
    }
}
