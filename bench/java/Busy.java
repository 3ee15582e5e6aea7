import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.Semaphore;

/**
 * Busy DEPTH THREADS: computes in short steps and watches the clock, to see what is taken from it.
 * One thread works without a pause; several hand the work on every 2 ms; with 0, each 2 ms of work
 * has a new thread. A turn's figures are nanoseconds: useful, taken, the workers' CPU time, and
 * the CPU time of the workers and the main thread since the start. Taken time is the interruptions
 * plus the workers' CPU time outside their loops.
 */
public final class Busy {
    private static final long JOB_NS = 2_000_000;
    /** A step takes a few hundred nanoseconds, so one that takes this long was interrupted. */
    private static final long INTERRUPTED_NS = 1_500;
    /** A pause this long is another process's time slice. */
    private static final long DESCHEDULED_NS = 500_000;
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    /** Larger than the caches, so that the profiler finds them cold. */
    private static final int[] HEAP = new int[1 << 24];

    // One worker runs at a time, and hands these on through a semaphore or a join.
    private static long jobNs, usefulNs, interruptedNs, loopCpuNs, workerCpuNs, allCpuNs;
    private static int position, noise = 1;

    private static final Runnable LOOP = Busy::loop;
    private static Descent descent;
    private static int depth;

    private static void step() {
        int value = noise;
        for (int line = 0; line < 24; line++) {
            position = (position + 16) % HEAP.length;
            value += HEAP[position];
            for (int round = 0; round < 4; round++) {
                value = Integer.rotateLeft(value * 0x2c1b3c6d, 13) + round;
            }
        }
        noise = value;
    }

    private static void loop() {
        long startCpuNs = THREADS.getCurrentThreadCpuTime();
        long last = System.nanoTime();
        for (long end = last + jobNs; last < end; ) {
            step();
            long stepNs = System.nanoTime() - last;
            last += stepNs;
            usefulNs += stepNs < INTERRUPTED_NS ? stepNs : 0;
            interruptedNs += stepNs >= INTERRUPTED_NS && stepNs < DESCHEDULED_NS ? stepNs : 0;
        }
        loopCpuNs += THREADS.getCurrentThreadCpuTime() - startCpuNs;
    }

    /** Does a job, and returns the thread's CPU time, up to which it is now accounted for. */
    private static long job(long accountedNs) {
        descent.descend(depth, LOOP);
        long cpuNs = THREADS.getCurrentThreadCpuTime();
        workerCpuNs += cpuNs - accountedNs;
        return cpuNs;
    }

    private static final class Pool {
        private final Semaphore[] starts;
        private final Semaphore finished = new Semaphore(0);
        private long endNs;
        private int next;

        Pool(int size) {
            starts = new Semaphore[size];
            for (int i = 0; i < size; i++) {
                Semaphore start = starts[i] = new Semaphore(0);
                new Thread(() -> serve(start), "worker-" + i).start();
            }
        }

        private void serve(Semaphore start) {
            for (long accountedNs = 0; ; ) {
                start.acquireUninterruptibly();
                accountedNs = job(accountedNs);
                next = (next + 1) % starts.length;
                (System.nanoTime() < endNs ? starts[next] : finished).release();
            }
        }

        void runUntil(long timeNs) {
            endNs = timeNs;
            starts[next].release();
            finished.acquireUninterruptibly();
        }
    }

    private static String turn(Pool pool, long durationNs) throws InterruptedException {
        usefulNs = interruptedNs = loopCpuNs = workerCpuNs = 0;
        long endNs = System.nanoTime() + durationNs;
        if (pool != null) {
            pool.runUntil(endNs);
        }
        while (System.nanoTime() < endNs) {
            Thread worker = new Thread(() -> job(0), "worker");
            worker.start();
            worker.join();
        }
        allCpuNs += workerCpuNs;
        return usefulNs + " " + (interruptedNs + workerCpuNs - loopCpuNs) + " " + workerCpuNs + " "
                + (allCpuNs + THREADS.getCurrentThreadCpuTime());
    }

    /** Runs short jobs until the compilers have had nothing to do for a while. */
    private static void warmUp(Pool pool) throws InterruptedException {
        for (int i = 0; i < 20_000; i++) {
            jobNs = i % 8 * 500;
            descent.descend(i % 2 == 0 ? depth : Descent.COPIES + 1, LOOP);
        }
        jobNs = 10_000;
        for (long compilingMs = -1, before = -2; compilingMs != before; ) {
            before = compilingMs;
            turn(pool, 100_000_000);
            compilingMs = ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
        }
        jobNs = JOB_NS;
    }

    public static void main(String[] args) throws Exception {
        depth = Integer.parseInt(args[0]);
        descent = Descent.ring();
        int threads = Integer.parseInt(args[1]);
        Pool pool = threads > 0 ? new Pool(threads) : null;
        warmUp(pool);
        Turns.serve("", durationNs -> turn(pool, durationNs));
    }
}
