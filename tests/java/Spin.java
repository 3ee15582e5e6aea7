import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** Uses CPU time, and says how much. */
final class Spin {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static volatile long sink;

    private Spin() {}

    static long cpuNanos() {
        return THREADS.getCurrentThreadCpuTime();
    }

    static void steps(long count) {
        long value = sink;
        for (long i = 0; i < count; i++) {
            value = value * 6364136223846793005L + 1442695040888963407L;
            value ^= value >>> 29;
        }
        sink = value;
    }

    static void until(long nanoTime) {
        while (System.nanoTime() < nanoTime) {
            steps(200);
        }
    }

    static void cpuMillis(long millis) {
        for (long end = cpuNanos() + millis * 1_000_000; cpuNanos() < end; ) {
            steps(50_000);
        }
    }

    static Thread start(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.start();
        return thread;
    }

    static void run(String name, Runnable work) throws InterruptedException {
        start(name, work).join();
    }
}
