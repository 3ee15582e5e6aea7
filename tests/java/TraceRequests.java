import java.util.Arrays;
import java.util.concurrent.CountDownLatch;

/** Workloads for tracing that time themselves. The argument picks one. */
public final class TraceRequests {
    static volatile long sink;

    static void spin(long nanos) {
        for (long end = System.nanoTime() + nanos; System.nanoTime() < end;) {
            sink++;
        }
    }

    static void usual() {
        spin(1_500_000);
    }

    /** By CPU time, so that it is sampled however busy the machine is. */
    static void rare() {
        java.lang.management.ThreadMXBean threads =
                java.lang.management.ManagementFactory.getThreadMXBean();
        for (long end = threads.getCurrentThreadCpuTime() + 120_000_000;
                threads.getCurrentThreadCpuTime() < end;) {
            spin(100_000);
        }
    }

    static void between() {
        spin(500_000);
    }

    /** Returns the time from its first line to its last. */
    static long handle(int request) {
        long start = System.nanoTime();
        if (request % 150 == 75) {
            rare();
        } else {
            usual();
        }
        return System.nanoTime() - start;
    }

    /** Prints p50, p99, the maximum and the sum, as seen from inside and from outside. */
    static void requests() {
        long[][] times = new long[2][300];
        for (int i = 0; i < 300; i++) {
            long start = System.nanoTime();
            times[0][i] = handle(i);
            times[1][i] = System.nanoTime() - start;
            between();
        }
        for (long[] seen : times) {
            Arrays.sort(seen);
            System.out.println(seen[149] + " " + seen[296] + " " + seen[299] + " "
                    + Arrays.stream(seen).sum());
        }
    }

    static void tiny() {
        sink = 1;
    }

    static void batch() {
        for (int i = 0; i < 100_000; i++) {
            tiny();
        }
    }

    /** Until its input ends; prints the number of batches. */
    static void hot() {
        CountDownLatch ended = new CountDownLatch(1);
        new Thread(() -> {
            new java.util.Scanner(System.in, "UTF-8").hasNextLine();
            ended.countDown();
        }).start();
        long batches = 0;
        for (; ended.getCount() > 0; batches++) {
            batch();
            spin(1_000_000);
        }
        System.out.println(batches);
    }

    static void threads() throws InterruptedException {
        Thread[] threads = new Thread[40];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(TraceRequests::batch);
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        if (arguments[0].equals("requests")) {
            requests();
        } else if (arguments[0].equals("hot")) {
            hot();
        } else {
            threads();
        }
    }
}
