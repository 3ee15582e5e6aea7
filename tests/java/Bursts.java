import java.util.concurrent.locks.LockSupport;

/**
 * Works in short bursts that keep step with the kernel's tick, beside a thread that never sleeps
 * and whose phases keep step too. Prints the milliseconds of early, late, first and second.
 */
public final class Bursts {
    private static final long PERIOD = 2_000_000;
    private static final long[] NANOS = new long[4];

    private static void early(long until) {
        Spin.until(until);
    }

    private static void late(long until) {
        Spin.until(until);
    }

    private static void first(long until) {
        Spin.until(until);
    }

    private static void second(long until) {
        Spin.until(until);
    }

    private static void burst(long end, long offset) {
        for (long now; (now = System.nanoTime()) < end; ) {
            LockSupport.parkNanos(PERIOD - (now - offset) % PERIOD);
            long start = Spin.cpuNanos();
            early(System.nanoTime() + 200_000);
            long middle = Spin.cpuNanos();
            late(System.nanoTime() + 200_000);
            NANOS[0] += middle - start;
            NANOS[1] += Spin.cpuNanos() - middle;
        }
    }

    private static void steady(long end) {
        for (long now; (now = System.nanoTime()) < end; ) {
            long period = now - now % 1_000_000, start = Spin.cpuNanos();
            first(period + 300_000);
            long middle = Spin.cpuNanos();
            second(period + 1_000_000);
            NANOS[2] += middle - start;
            NANOS[3] += Spin.cpuNanos() - middle;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Spin.cpuNanos();
        long end = System.nanoTime() + Long.parseLong(args[0]) * 1_000_000;
        Thread bursty = Spin.start("bursty", () -> burst(end, Long.parseLong(args[1]) * 1000));
        Spin.run("steady", () -> steady(end));
        bursty.join();
        for (long nanos : NANOS) {
            System.out.print(nanos / 1e6 + " ");
        }
        System.out.println();
    }
}
