import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Selector;
import java.util.concurrent.locks.LockSupport;

/**
 * Starts PARKED threads and SELECTORS idle selectors, and prints "ready". With a third argument,
 * each parked thread wakes for a moment once in so many milliseconds.
 */
public final class Dormitory {
    static volatile long sink;

    static void park(int depth, long nanos) {
        if (depth > 0) {
            park(depth - 1, nanos);
            return;
        }
        LockSupport.parkNanos((long) (Math.random() * nanos));
        while (true) {
            sink++;
            LockSupport.parkNanos(nanos);
        }
    }

    static void select() {
        try (Selector selector = Selector.open()) {
            selector.select();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void main(String[] arguments) {
        long nanos = arguments.length > 2 ? Long.parseLong(arguments[2]) * 1_000_000 : 1L << 60;
        for (int i = Integer.parseInt(arguments[0]); i > 0; i--) {
            new Thread(() -> park(10, nanos)).start();
        }
        for (int i = Integer.parseInt(arguments[1]); i > 0; i--) {
            new Thread(Dormitory::select).start();
        }
        System.out.println("ready");
    }
}
