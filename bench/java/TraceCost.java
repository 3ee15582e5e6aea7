import java.lang.management.ManagementFactory;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;

/** Prints the nanoseconds of elapsed and of process CPU time that a call of work() takes. */
public final class TraceCost {
    static int work(int value) {
        return value * 31 + 7;
    }

    static final boolean PAUSES = Boolean.getBoolean("pauses"); // for one thread only
    static long pausedNanos;
    static volatile int sink;

    static void calls(int count) {
        int value = 0;
        for (int i = 0; i < count; i++) {
            value = work(value);
        }
        sink = value;
    }

    static void descend(int depth, int count) {
        if (depth > 0) {
            descend(depth - 1, count);
        } else {
            calls(count);
        }
    }

    /** Lets a recorder keep up, so that no call is cheap for being dropped. */
    static void pause() {
        if (PAUSES) {
            long start = System.nanoTime();
            LockSupport.parkNanos(300_000);
            pausedNanos += System.nanoTime() - start;
        }
    }

    static long cpuNanos() {
        return ((com.sun.management.OperatingSystemMXBean)
                ManagementFactory.getOperatingSystemMXBean()).getProcessCpuTime();
    }

    static ThreadFactory virtual() throws ReflectiveOperationException {
        return (ThreadFactory) Class.forName("java.lang.Thread$Builder").getMethod("factory")
                .invoke(Thread.class.getMethod("ofVirtual").invoke(null));
    }

    static void run(ThreadFactory factory, int threads, int count) throws InterruptedException {
        Thread[] all = new Thread[threads];
        for (int i = 0; i < threads; i++) {
            all[i] = factory.newThread(() -> {
                for (int left = count; left > 0; left -= 1000) {
                    descend(10, 1000);
                    pause();
                }
            });
            all[i].start();
        }
        for (Thread thread : all) {
            thread.join();
        }
    }

    /** Arguments: platform or virtual, the threads, and the calls of all together. */
    public static void main(String[] arguments) throws Exception {
        ThreadFactory factory = arguments[0].equals("virtual") ? virtual() : Thread::new;
        int threads = Integer.parseInt(arguments[1]);
        int calls = Integer.parseInt(arguments[2]);
        int cores = Math.min(threads, Runtime.getRuntime().availableProcessors());
        run(factory, threads, calls / threads / 2);
        pausedNanos = 0;
        long startCpu = cpuNanos();
        long start = System.nanoTime();
        run(factory, threads, calls / threads);
        System.out.println("call " + (double) (System.nanoTime() - start - pausedNanos) * cores
                / calls + " " + (double) (cpuNanos() - startCpu) / calls);
    }
}
